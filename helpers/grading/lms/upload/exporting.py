"""`export`: write the marks as an LMS imports them, or as a plain table."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from helpers.errors import CourseError
from helpers.grading.lms.csvfile import Cell, as_text, write_csv, write_verbatim
from helpers.grading.lms.origin import Origin
from helpers.grading.lms.text import fold
from helpers.grading.lms.upload.blackboard import BLACKBOARD
from helpers.grading.lms.upload.brightspace import BRIGHTSPACE
from helpers.grading.lms.upload.canvas import CANVAS
from helpers.grading.lms.upload.layout import Layout, System
from helpers.grading.lms.upload.marks import Mark
from helpers.grading.lms.upload.matching import match
from helpers.grading.lms.upload.moodle import MOODLE
from helpers.grading.lms.upload.sheet import Sheet, read_sheet

_SYSTEMS = {system.name: system for system in (CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE)}
TARGETS = (*_SYSTEMS, "csv")


@dataclass(frozen=True)
class Exported:
    """What became of the marks. Each is written, blank or unmatched."""

    written: int
    blank: tuple[tuple[str, str], ...]  # (student, why there is no score)
    unmatched: tuple[tuple[str, str], ...]  # (student, why the score has no place in the sheet)
    notes: tuple[str, ...]


def export(
    marks: Sequence[Mark],
    assignment: str,
    to: str,
    output: Path,
    gradebook: Path | None = None,
    column: str | None = None,
) -> Exported:
    """Write `output` for `to`, filling in `column` of the LMS's own sheet `gradebook` if there is one."""
    if to.lower() not in TARGETS:
        raise CourseError(f"Cannot export to {to!r}. Choose one of: {', '.join(TARGETS)}.")
    system = _SYSTEMS.get(to.lower())
    if system is None:
        if gradebook or column:
            raise CourseError("--gradebook and --column do not apply to csv. Give --to with your LMS.")
        return _export_table(marks, output)
    if gradebook:
        sheet, notes = read_sheet(gradebook, system.is_header, system.expected), []
        layout = system.layout(sheet, assignment, column)
    else:
        title = as_text(column or assignment)
        sheet, notes = _new_sheet(system, marks, title), [system.new_sheet_note]
        layout = system.layout(sheet, title, None)
    result = _fill(marks, sheet, layout, system.name, notes)
    for row in sheet.rows:
        for index in layout.student_text if gradebook else range(len(row)):
            row[index] = as_text(row[index])
    # As in the LMS's own export, a byte order mark tells it how to read an accent in a column's title.
    bom = not "".join(sheet.header).isascii()
    write_verbatim(output, [sheet.header, *sheet.rows], bom=bom, quote_all=system.quote_all)
    return result


def _new_sheet(system: System, marks: Sequence[Mark], title: str) -> Sheet:
    people = [mark.origin for mark in marks if mark.origin and mark.origin.lms == system.name]
    if system.new_sheet is None or not people:
        raise CourseError(
            f"The submissions do not carry the ids that {system.name.title()} imports by. "
            f"Give --gradebook with {system.expected}."
        )
    return system.new_sheet(people, title, _points(max(mark.max_score for mark in marks)))


def _fill(marks: Sequence[Mark], sheet: Sheet, layout: Layout, lms: str, notes: list[str]) -> Exported:
    blank, unmatched, cleared, scaled = [], [], [], set()
    for mark, person in zip(marks, match(marks, layout.people, lms), strict=True):
        score = mark.score
        if score is not None and layout.maximum and mark.max_score and layout.maximum != mark.max_score:
            score *= layout.maximum / mark.max_score
            scaled.add(f"Scores out of {mark.max_score:g} were scaled to the sheet's {layout.maximum:g}.")
        if not isinstance(person, str) and fold(person.row[layout.column]) == "ex":
            person = "the sheet has them as excused, and that was kept"
        if score is None:
            blank.append(_blank(mark))
        if isinstance(person, str):
            if score is not None:
                unmatched.append((mark.student, f"{person}; the mark is {_points(score)}"))
            continue
        if score is None and any(map(str.isdigit, person.row[layout.column])):
            cleared.append(mark.student)
        person.row[layout.column] = "" if score is None else _points(score)
    notes = [f"The marks are in the column {sheet.header[layout.column]!r}.", *sorted(scaled), *notes]
    if not layout.maximum:
        notes.append("The sheet states no maximum, so the scores were not scaled. Check it in the LMS.")
    if cleared:
        notes.append(
            f"An older mark was taken out of the sheet for {', '.join(cleared)}. "
            "An LMS may keep its own mark where the sheet is blank, so check there."
        )
    return Exported(len(marks) - len(blank) - len(unmatched), tuple(blank), tuple(unmatched), tuple(notes))


def _export_table(marks: Sequence[Mark], output: Path) -> Exported:
    questions = list(dict.fromkeys(question for mark in marks for question in mark.questions))
    rows: list[Sequence[Cell]] = [
        ["student", "name", "lms_id", "submitted", "late", *questions, "score", "max_score", "note"]
    ]
    for mark in marks:
        origin = mark.origin or Origin("", "", "")
        who = [mark.student, origin.name, origin.id, origin.time, "yes" if origin.late else ""]
        rows.append([*who, *map(mark.questions.get, questions), mark.score, mark.max_score, mark.note])
    write_csv(output, rows, bom=True)
    blank = tuple(_blank(mark) for mark in marks if mark.score is None)
    return Exported(len(marks) - len(blank), blank, (), ())


def _blank(mark: Mark) -> tuple[str, str]:
    return mark.student, mark.note or "there is no score yet"


def _points(score: float) -> str:
    return as_text(round(float(score), 2))
