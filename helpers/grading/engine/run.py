"""Run: execute a rebuilt notebook, so that a crash or an endless loop costs one question."""

import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from helpers.checks.graph.samples import normal_id
from helpers.checks.verdict import Status, Verdict
from helpers.grading.engine.figures import is_for_a_marker, with_figures
from helpers.grading.engine.judge import Judge, Marked, Remote
from helpers.grading.engine.result import STOPPED
from helpers.grading.notebook.intake import Found, Held
from helpers.grading.notebook.master import Master, Role
from helpers.grading.notebook.repair import Step
from helpers.grading.notebook.repairs import Repair
from helpers.grading.sandbox.process import Stopped, student_process
from helpers.grading.settings import Settings

MOST_RESTARTS = 60


@dataclass
class Run:
    outputs: dict[int, Any] = field(default_factory=dict)  # by step, as the student's process sent them
    marks: dict[str, Marked] = field(default_factory=dict)
    disturbed: list[str] = field(default_factory=list)  # names that the student's own cells changed
    student_id: str | None = None

    @property
    def score(self) -> float:
        return sum(marked.score for marked in self.marks.values())


def run_notebook(steps: list[Step], found: Found, master: Master, settings: Settings) -> Run:
    runner = _Runner(steps, found, master, settings)
    run = runner.to_the_end(undo=False)
    if run.disturbed and run.score < master.max_auto_score:
        # A scratch cell was often run last, wherever it stands, so the answers never saw what it did.
        other = runner.to_the_end(undo=True)
        if other.score > run.score:
            found.repairs[Repair.UNDONE] += run.disturbed
            run = other
    for at, cause in runner.causes.items():
        cell = steps[at].of
        found.repairs[Repair.SKIPPED].append(f"{cell.id if cell and cell.id else 'a scratch cell'} {cause}")
    return run


class _Runner:
    """When the process stops, start again in a new one, without the statement that stopped it."""

    def __init__(self, steps: list[Step], found: Found, master: Master, settings: Settings) -> None:
        self.steps, self.files, self.master, self.settings = (
            steps,
            found.files | master.files_to_run,
            master,
            settings,
        )
        self.keeps_first_rows = found.keeps_first_rows
        self.deadline: float | None = None
        self.causes: dict[int, str] = {}
        self.skip: dict[int, dict[int, str]] = defaultdict(dict)
        self.dropped: set[int] = set()
        self.at = 0

    def to_the_end(self, undo: bool) -> Run:
        code = "\n".join(step.source for step in self.steps if step.runs)
        for _ in range(MOST_RESTARTS):
            with student_process(self.files, code, self.settings) as process:
                self.deadline = self.deadline or time.monotonic() + self.settings.notebook_seconds
                try:
                    remote = Remote(process, self.settings.cell_seconds)
                    return self._once(Judge(remote, self.master, self.keeps_first_rows), undo)
                except Stopped as stop:
                    self._avoid(stop)
        raise Held(f"it stopped Python {MOST_RESTARTS} times")

    def _avoid(self, stop: Stopped) -> None:
        cell = self.steps[self.at].of
        if cell and cell.sets_up:
            raise Held(f"the set-up cell {stop}")
        self.causes[self.at] = str(stop)
        if stop.at is None or stop.at in self.skip[self.at]:
            self.dropped.add(self.at)
        else:
            self.skip[self.at][stop.at] = f"a statement {stop}"

    def _once(self, judge: Judge, undo: bool) -> Run:
        run = Run()
        for self.at, step in enumerate(self.steps):  # noqa: B020
            if self.deadline and time.monotonic() > self.deadline:
                raise Held(f"it did not finish in {self.settings.notebook_seconds:g} seconds")
            if step.of and step.of.role is Role.TEST:
                run.marks[step.of.id] = self._mark(judge)
            elif step.of and step.of.role is Role.LOCKED and "check.score" in step.of.called:
                continue
            elif step.runs and self.at not in self.dropped:
                self._execute(step, judge, run, undo)
        process, seconds = judge.answers.process, self.settings.cell_seconds
        for at, outputs in run.outputs.items():
            run.outputs[at] = with_figures(outputs, self.steps[at], run.marks, self.master, process, seconds)
        return run

    def _execute(self, step: Step, judge: Judge, run: Run, undo: bool) -> None:
        if step.of and step.of.role is Role.LOCKED and step.of.sets_up:
            judge.follow(step.of.full_source)
            with suppress(KeyError):
                run.student_id = normal_id(judge.answers.get("STUDENT_ID"))[:100]
        ask, seconds = judge.answers.process.ask, self.settings.cell_seconds
        request: dict[str, Any] = {
            "source": step.source,
            "skip": list(self.skip[self.at].items()),
            "turns": judge.turns,
        }
        request["defers"] = not (self.settings.draw_all or is_for_a_marker(step, self.master))
        if step.of:
            given = self.master.constants & step.of.defines if step.of.role is Role.LOCKED else ()
            reply = ask("run", seconds, constants=sorted(given), **request)
        else:
            reply = ask("run_own", seconds, undo=undo, **request, **self._standing_of_names(run))
        if not isinstance(reply, dict) or not isinstance(reply.get("changed"), list):
            raise Stopped("broke the grader's connection")
        run.outputs[self.at] = reply.get("outputs")
        run.disturbed += map(str, reply["changed"][:10])

    def _standing_of_names(self, run: Run) -> dict[str, list[str]]:
        due: set[str] = set()
        settled: set[str] = set()
        for cell in self.master.cells:
            if cell.role is Role.TEST:
                (settled if cell.id in run.marks else due).update(self.master.asked(cell))
            elif cell.role is Role.LOCKED:
                settled |= cell.defines
        return {"due": sorted(due), "settled": sorted(settled)}

    def _mark(self, judge: Judge) -> Marked:
        test = self.steps[self.at].of
        assert test
        answers = self.master.answers_of[test]
        for at, cause in self.causes.items():
            if at == self.at or self.steps[at].of in answers:
                name = (test.checks or [test.id])[0]
                verdict = Verdict(name, Status.NOT_YET, f"Your code {cause}.", f"{STOPPED} {cause}")
                return Marked(0, verdict, obstacle=f"it {cause}")
        marked = judge.mark(test)
        if marked.score < test.points:
            own = [step for step in self.steps if step.of in answers]
            if not test.checks and own and all(step.of and step.source == step.of.source for step in own):
                marked = replace(marked, verdict=Verdict(test.id, Status.NOT_ATTEMPTED))
            marked = replace(marked, **judge.answers.trouble(self.master.asked(test)))
        return marked
