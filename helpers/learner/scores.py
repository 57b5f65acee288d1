"""How far a learner has got, found by running their saved notebooks against the visible checks."""

import json
from dataclasses import dataclass
from html import escape
from pathlib import Path

from helpers.grading.intake import Held, find_notebook, read_folder
from helpers.grading.master import Master, Role
from helpers.grading.settings import Settings
from helpers.grading.workers import Workers
from helpers.learner.workspace import find_workspace
from helpers.material import MATERIAL


@dataclass(frozen=True)
class Row:
    name: str
    score: str
    state: str
    next_step: str  # empty when it is finished


@dataclass(frozen=True, repr=False)
class Progress:
    rows: list[Row]

    @property
    def advice(self) -> str:
        steps = [row.next_step for row in self.rows if row.next_step]
        return (
            f"Next: {steps[0]}" if steps else "Every automatic point is yours. Try a study on your own data."
        )

    def __repr__(self) -> str:
        return "\n".join(
            [*(f"{row.name:22}{row.score:>9}  {row.state}" for row in self.rows), "", self.advice]
        )

    def _repr_html_(self) -> str:
        rows = (
            "".join(f"<td style='text-align:left'>{escape(text)}</td>" for text in (r.name, r.score, r.state))
            for r in self.rows
        )
        return f"<table><tr>{'</tr><tr>'.join(rows)}</tr></table><p><b>{escape(self.advice)}</b></p>"


def progress(folder: str | Path = ".") -> Progress:
    """Your score in each assignment, as last saved, and what to do next."""
    notebooks = sorted(find_workspace(Path(folder)).glob("release/[!.]*/"))
    return Progress(
        [_row(each) for each in notebooks if any((MATERIAL / "release" / each.name).glob("*.ipynb"))]
    )


def _row(folder: Path) -> Row:
    name, settings = folder.name, Settings(confine=False)  # it is the learner's own code
    path = min((MATERIAL / "release" / name).glob("*.ipynb"))
    released = json.loads(path.read_bytes())
    master = Master.of(name, path.stem, released, released, {})
    where, most = f"release/{name}/{path.name}", f"{master.max_auto_score:g}"
    if "exam=True" in json.dumps(released):
        return Row(name, "", "an exam, which your instructor marks", "")
    try:
        files = read_folder(folder, settings)
        if not any(cell.attempted for cell in find_notebook(files, master).cells):
            return Row(name, f"0 of {most}", "not started", f"read lessons/{name}.ipynb, then open {where}")
        ((_, result),) = Workers(jobs=0).grade([(name, files)], master, settings)
        if result.status == "held":
            raise Held(result.notes[0])
    except Held as cause:
        return Row(
            name,
            "",
            f"cannot be scored: {cause}",
            f"move {where} elsewhere, and run `heldout start` for a new one",
        )
    left = [q for q in master.questions if q.role is Role.TEST and result.answers[q.id].score != q.points]
    score = f"{result.auto_score:g} of {most}"
    if not left:
        return Row(name, score, "finished", "")
    return Row(name, score, f"{len(left)} to go", f'"{left[0].title}" in {where}')
