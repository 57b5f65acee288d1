"""Tell which of the master's cells each of a student's cells is, from whatever evidence survives."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from helpers.cellcode import bound_names, checked_names, digest, is_placeholder, parsed
from helpers.grading.notebook.master import Json, Master, MasterCell, Role


@dataclass(eq=False)
class Recognised:
    source: str
    kind: str  # code or markdown
    number: int  # its place in the notebook
    given_as: str = ""  # the digest of its text when it was handed out
    of: MasterCell | None = None  # None for a cell of the student's own
    foreign: str = ""  # the other assignment that it was pasted from
    untouched: bool = False  # it is as some release gave it
    has_metadata: bool = False
    attachments: Json = field(default_factory=dict)
    # What the saved notebook shows of its last run.
    turn: int = 0
    failed: bool = False
    shown: str = ""
    pictures: list[Json] = field(default_factory=list)

    @cached_property
    def binds(self) -> set[str]:
        return bound_names(self.source) if self.kind == "code" or self.of else set()

    @property
    def attempted(self) -> bool:
        return self.of is not None and self.of.role in (Role.ANSWER, Role.WRITTEN) and not self.is_blank

    @property
    def is_blank(self) -> bool:
        body = parsed(self.source).body if self.of and self.of.role is Role.ANSWER else None
        return self.untouched or not self.source.strip() or bool(body and all(map(is_placeholder, body)))


def recognise(cells: list[Json], master: Master) -> list[Recognised]:
    by_id = {cell.id: cell for cell in master.cells if cell.id}
    by_check = {name: cell for cell in master.cells for name in cell.checks}
    by_text: dict[str, list[MasterCell]] = {}
    for each in master.cells:
        by_text.setdefault(digest(each.source), []).append(each)

    found = []
    for number, raw in enumerate(cells):
        metadata = _mapping(raw.get("metadata"))
        stamp, grade_id = (
            _mapping(metadata.get("heldout")),
            _mapping(metadata.get("nbgrader")).get("grade_id"),
        )
        cell = Recognised(
            _text(raw.get("source")), "code" if raw.get("cell_type") == "code" else "markdown", number
        )
        cell.attachments, text = _mapping(raw.get("attachments")), digest(cell.source)
        _read_outputs(cell, raw)
        cell.given_as, cell.untouched = str(stamp.get("digest", text)), stamp.get("digest") == text
        found.append(cell)
        if stamp.get("assignment", master.name) != master.name:
            cell.foreign = str(stamp["assignment"])
        elif str(grade_id) in by_id:
            cell.of, cell.has_metadata = by_id[str(grade_id)], True
        elif cell.source.strip() and (same := by_text.get(text)):
            # Cells with the same text, such as two written answers' stubs, are taken in order.
            cell.of = same.pop(0) if len(same) > 1 else same[0]
        elif str(raw.get("id")) in by_id:
            cell.of = by_id[raw["id"]]
        elif cell.kind == "code" and not cell.binds and (names := checked_names(cell.source)):
            cell.of = by_check.get(names[0])
        if cell.of and digest(cell.of.source) == text:
            cell.untouched = True
    return found


def _read_outputs(cell: Recognised, raw: Json) -> None:
    outputs = list(map(_mapping, raw["outputs"])) if isinstance(raw.get("outputs"), list) else []
    cell.turn = raw["execution_count"] if isinstance(raw.get("execution_count"), int) else 0
    cell.failed = any(output.get("output_type") == "error" for output in outputs)
    cell.shown = "\n".join(
        _text(_mapping(each.get("data")).get("text/plain"))[:2000] for each in outputs[:20]
    )
    pictures = (_mapping(each.get("data")).get("image/png") for each in outputs)
    cell.pictures = [{"image/png": _text(picture)} for picture in pictures if picture]


def _mapping(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def _text(source: Any) -> str:
    text = "".join(map(str, source)) if isinstance(source, list) else str(source or "")
    return text.encode(errors="replace").decode().replace("\r\n", "\n")
