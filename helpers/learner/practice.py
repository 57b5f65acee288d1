"""`heldout practice`: a few questions on fresh rows, beginning with the learner's own mistakes."""

import json
import secrets
from dataclasses import dataclass
from html import escape
from os.path import relpath
from pathlib import Path
from urllib.parse import quote

from helpers.errors import CourseError
from helpers.history import SET, Event, add_events, events_in
from helpers.learner.assignments import (
    assignment,
    assignment_named,
    assignment_names,
    has_solutions,
    right_on_other_rows,
    saved_at,
    saved_work,
)
from helpers.learner.mastery import PRACTICE, Grasp, grasps
from helpers.learner.practice_notebook import Plan, notebook_for
from helpers.learner.questions import Question, questions_in, usable_code
from helpers.learner.workspace import find_workspace
from helpers.material import WORKSPACE

FEWEST, SIZE = 3, 5


@dataclass(frozen=True, repr=False)
class Written:
    path: Path
    titles: list[str]

    def __repr__(self) -> str:
        return "\n".join([f"Your practice is in {self.path}", *(f"  {title}" for title in self.titles)])

    def _repr_html_(self) -> str:
        link = quote(Path(relpath(self.path)).as_posix())
        return f"<p>Open <a href='{link}'>{escape(self.path.name)}</a>: {len(self.titles)} questions.</p>"


def practice(name: object = "", folder: str | Path = ".") -> Written | None:
    """Write a new notebook into practice/, on the assignment that most needs it, or on the one named."""
    workspace = find_workspace(Path(folder))
    if not (workspace / WORKSPACE).exists():
        print("Practice is written into a workspace. Make one with `heldout start`.")
        return None
    names = [assignment_named(name)] if name else assignment_names()
    if not (names := [each for each in names if questions_in(assignment(each))]):
        raise CourseError(
            "There is nothing to practise: exams, and questions without rows of your own, are not set."
        )
    history, saved = events_in(workspace), {each: saved_work(workspace, each) for each in names}
    known = {each: grasps(each, history, saved[each], saved_at(workspace, each)) for each in names}
    begun = [each for each in names if any(grasp.tries for grasp in known[each].values())] or names[:1]
    queues = {each: _by_need(questions_in(assignment(each)), known[each]) for each in begun}
    chosen = min(queues, key=lambda each: queues[each][0][0])

    master, rows = assignment(chosen), PRACTICE + secrets.token_hex(4)
    solutions = {
        q.test.id: "\n".join(c.solution for c in q.answers) for q in questions_in(master) if has_solutions()
    }
    own = right_on_other_rows(workspace, chosen, rows)
    plan = _plan(
        [question for _, question in queues[chosen]],
        known[chosen],
        Plan(master, usable_code(master, own, solutions)),
    )
    notebook = notebook_for(plan, rows, known[chosen], saved[chosen].written if has_solutions() else {})
    path = _write(workspace / "practice", chosen, json.dumps(notebook, indent=1).encode())
    # A mistake that is only in the saved notebook is noted now, or saving it again would make it a new one.
    unnoted = {grasp.lapse for grasp in known[chosen].values() if grasp.lapse} - set(history)
    add_events(workspace, [*unnoted, *(Event(chosen, question.name, rows, SET) for question in plan.asked)])
    return Written(path, [question.test.title for question in plan.asked])


def _by_need(questions: list[Question], known: dict[str, Grasp]) -> list[tuple[tuple[bool, float], Question]]:
    """Mistakes first, then the longest unmet. One never met counts from the last work on the assignment."""
    tries = (event for grasp in known.values() for event in grasp.tries)
    lately = max((event.time for event in tries if not event.rows.startswith(PRACTICE)), default=0)
    needs = [
        ((not known[each.name].lapse, known[each.name].met or lately + 1e-3), each) for each in questions
    ]
    return sorted(needs, key=lambda pair: pair[0])


def _plan(queue: list[Question], known: dict[str, Grasp], plan: Plan) -> Plan:
    """Only a mistake may build on another question of the same notebook, if that can be helped."""
    for question in queue[: max(SIZE, len(queue) * 2 // 3)]:  # a short notebook is better than a repeat
        wider = plan.asking(question)
        is_alone = not (plan.behind(question) & set(plan.asked) or question in plan.steps)
        is_varied = not (question.is_choice and any(each.is_choice for each in plan.asked))
        if known[question.name].lapse:
            fits = len(plan.wanted) < SIZE
        else:
            fits = is_alone and is_varied and (len(wider.asked) <= SIZE or not plan.asked)
        plan = wider if fits else plan
    for question in queue:  # early in an assignment, most questions build on the first
        if len(plan.asked) < FEWEST and len(plan.asking(question).asked) <= SIZE:
            plan = plan.asking(question)
    return plan


def _write(folder: Path, name: str, content: bytes) -> Path:
    folder.mkdir(exist_ok=True)
    numbers = (path.name.partition("_")[0] for path in folder.iterdir())
    path = folder / f"{max(map(int, filter(str.isdecimal, numbers)), default=0) + 1:03}_{name}.ipynb"
    with path.open("xb") as file:
        file.write(content)
    return path
