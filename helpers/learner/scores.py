"""How far a learner has got: their saved notebooks' scores, and what they have mastered."""

from dataclasses import dataclass, field
from datetime import datetime
from html import escape
from pathlib import Path

from helpers.history import Event, events_in
from helpers.learner.assignments import assignment, assignment_names, saved_at, saved_work
from helpers.learner.mastery import grasps
from helpers.learner.questions import questions_in
from helpers.learner.workspace import find_workspace
from helpers.manifest import manifest
from helpers.material import MATERIAL

COLUMNS = ("Assignment", "Score", "State", "Mastered", "Questions to revisit")
EXAM = "an exam"
# In a JupyterLab that `heldout start` opened, this keeps the table current. Elsewhere it does nothing.
LIVE = Path(__file__).with_name("progress.js").read_text(encoding="utf-8")


@dataclass(frozen=True)
class Row:
    name: str
    score: str
    state: str
    next_step: str  # empty when it is finished
    saved: float = 0  # when the work in it was last saved
    mastered: str = ""
    lapses: tuple[str, ...] = ()  # the questions to revisit

    @property
    def cells(self) -> tuple[str, ...]:
        return self.name, self.score, self.state, self.mastered, ", ".join(self.lapses)


@dataclass(frozen=True, repr=False)
class Progress:
    rows: list[Row]
    at: datetime = field(default_factory=datetime.now)

    @property
    def advice(self) -> str:
        # The assignment in hand is the one saved last. When that is finished, the course goes on from it.
        at = max(range(len(self.rows)), key=lambda at: self.rows[at].saved, default=0)
        steps = [row.next_step for row in self.rows[at:] + self.rows[:at] if row.next_step]
        step = "Every automatic point is yours. Try a study on your own data"
        if steps:
            step = f"Next: {steps[0]}"
        elif exams := [row.name for row in self.rows if row.state == EXAM]:
            step = f"Only your instructor can score an exam: {', '.join(exams)}"
        return step + ". Practice will return to your mistakes." * any(row.lapses for row in self.rows)

    def __repr__(self) -> str:
        table = [COLUMNS, *(row.cells for row in self.rows)]
        widths = [min(max(map(len, column)), 24) for column in zip(*table, strict=True)]
        lines = ("  ".join(map(str.ljust, cells, widths, strict=True)).rstrip() for cells in table)
        return "\n".join([*lines, "", self.advice])

    def table(self) -> str:
        def line(tag: str, cells: tuple[str, ...]) -> str:
            return f"<tr>{''.join(f'<{tag} style=text-align:left>{escape(c)}</{tag}>' for c in cells)}</tr>"

        rows = "".join(line("td", row.cells) for row in self.rows)
        return f"<table>{line('th', COLUMNS)}{rows}</table><p><b>{escape(self.advice)}</b></p>"

    def _repr_html_(self) -> str:
        stamp = f"<p>As of {self.at:%d %B %Y, %H:%M}. Run this cell again to bring it up to date.</p>"
        return live(stamp + self.table())


def live(meanwhile: str) -> str:
    return f"<div class='heldout-progress'>{meanwhile}</div><script>{LIVE}</script>"


def progress(folder: str | Path = ".") -> Progress:
    """Your score in each assignment, as last saved, what you have mastered, and what to do next."""
    workspace = find_workspace(Path(folder))
    names = [name for name in assignment_names() if (workspace / "release" / name).is_dir()]
    history = events_in(workspace)
    return Progress([_row(workspace, name, history) for name in names])


def _row(workspace: Path, name: str, history: list[Event]) -> Row:
    if (master := assignment(name)).is_exam:
        return Row(name, "", EXAM, "")
    saved, where = saved_work(workspace, name), f"release/{name}/{master.notebook}.ipynb"
    if saved.trouble:
        advice = f"move {where} elsewhere, and run `heldout start` for a new one"
        return Row(name, "", f"cannot be scored: {saved.trouble}", advice)
    if saved.score is None:
        first = f"read lessons/{name}.ipynb, then " * manifest(MATERIAL).lesson(name).exists()
        state, step = "not started", f"{first}open {where}"
    elif saved.left:
        state, step = f"{len(saved.left)} to go", f'"{saved.left[0]}" in {where}'
    else:
        state, step = "finished", ""
    when, questions = saved_at(workspace, name), questions_in(master)
    known = grasps(name, history, saved, when)
    mastered = sum(known[each.name].is_mastered for each in questions)
    return Row(
        name,
        f"{saved.score or 0:g} of {master.max_auto_score:g}",
        state,
        step,
        when * (saved.score is not None),
        f"{mastered} of {len(questions)}" * any(known[each.name].tries for each in questions),
        tuple(each.number or each.name for each in questions if known[each.name].lapse),
    )
