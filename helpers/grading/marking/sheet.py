"""A sheet of answers, to be marked in a spreadsheet and brought back."""

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from helpers.cellcode import digest
from helpers.errors import CourseError
from helpers.grading.engine.result import Work
from helpers.grading.lms import write_csv
from helpers.grading.lms.upload.sheet import positions, read_sheet
from helpers.grading.notebook.master import MasterCell
from helpers.grading.store.course import Course
from helpers.grading.store.gradebook import open_gradebook
from helpers.grading.store.standings import standings
from helpers.grading.store.term.giving import Entry, Giving, Marker
from helpers.grading.store.term.rubrics import model_answer
from helpers.grading.store.work import class_work
from helpers.grading.teaching.refreshing import refresh

COLUMNS = [
    "student",
    "question",
    "answer",
    "mark",
    "out_of",
    "comment",
    "their_numbers",
    "note",
    "rubric",
    "key",
]
LONGEST = 30_000  # characters that a spreadsheet's cell can hold


@dataclass
class Imported:
    given: int = 0
    refused: list[str] = field(default_factory=list)


def export_sheet(course: Course, name: str, path: Path) -> int:
    """Every written answer, and any automatic mark that waits. Returns the number of rows."""
    master = course.master(name)
    if path.exists():
        raise CourseError(f"{path} is there already, and may have marks in it. Choose another name.")
    rows: list[list[str | float | None]] = []
    with open_gradebook(course) as gradebook:
        marker, work = Marker(master, gradebook), class_work(gradebook, master.name)
        names = {each.student: each.name for each in standings(course, master, gradebook)}
        for question in marker.questions():
            items = [f"{item.points:+g}: {item.text}" for item in marker.rubric(question)]
            rubric = "\n".join([model_answer(question), *items]).strip()
            for each in sorted(marker.entries(question), key=lambda each: each.student):
                if each.student in work and (each.waits or each.answer.score is None):
                    own, (mark, comment) = work[each.student], _shown(each)
                    answer = own.get(question.id, Work("")).whole[:LONGEST]
                    numbers = "\n".join(
                        f"{q.checks[0]} = {own[q.id].value}"
                        + f" (should be {own[q.id].right_value})" * (not own[q.id].is_right)
                        for q in master.questions
                        if q.checks and q.id in own and own[q.id].right_value
                    )
                    key = f"{_place(master.name, question, each)}-{each.answer_stamp}-{_state(mark, comment)}"
                    title = question.title or question.id
                    rows.append(
                        [
                            names[each.student],
                            title,
                            answer,
                            mark,
                            question.points,
                            comment,
                            numbers,
                            each.mark.why,
                            rubric,
                            key,
                        ]
                    )
    if not rows:
        why = "Every mark is automatic" if work else f"Run `heldout grade {master.name}` first"
        raise CourseError(f"There is nothing to mark. {why}.")
    write_csv(path, [COLUMNS, *rows], bom=True)
    return len(rows)


def import_sheet(course: Course, name: str, path: Path) -> Imported:
    master, done = course.master(name), Imported()
    sheet = read_sheet(
        path,
        lambda row, _: len(positions(row, "mark", "key")) > 1,
        "the sheet from --export, with its mark and key columns",
    )
    columns = [sheet.one(title) for title in ("student", "key", "mark", "comment")]
    rows = [[None if at is None else row[at] for at in columns] for row in sheet.rows]
    with course.lock:
        with open_gradebook(course) as gradebook, (marker := Marker(master, gradebook)).writing():
            entries = {
                _place(master.name, q, each): (q, each)
                for q in marker.questions()
                for each in marker.entries(q)
            }
            keys = [(row[1] or "").lower().split("-") for row in rows]
            if not any(key[0] in entries for key in keys):
                raise CourseError(f"No row of {path} is an answer to {master.name}. Nothing was changed.")
            places = Counter(key[0] for key in keys)
            names = {each.student: each.name for each in standings(course, master, gradebook)}
            for (student, _, mark, comment), key in zip(rows, keys, strict=True):
                try:
                    if len(key) != 3 or key[0] not in entries:
                        if mark or comment:
                            raise CourseError("its key is damaged, or the submission or the question is gone")
                    elif places[key[0]] > 1:
                        raise CourseError("the sheet has this answer in two rows")
                    elif student != names[entries[key[0]][1].student] and student in names.values():
                        raise CourseError("its key is another student's. Were only some columns sorted?")
                    else:
                        done.given += _take(marker, *entries[key[0]], key, mark or "", comment)
                except CourseError as error:
                    where = f" ({entries[key[0]][0].title})" if key[0] in entries else ""
                    refusal = f"{student or 'A row with no name'}: {error}{where}"
                    done.refused += [refusal] * (refusal not in done.refused)
        refresh(course, master)
    return done


def _take(
    marker: Marker, question: MasterCell, each: Entry, key: list[str], mark: str, comment: str | None
) -> bool:
    if mark and not re.fullmatch(r"-?\d*[.,]?\d+", mark):
        raise CourseError(f"{mark!r} is not a number")
    if re.fullmatch(r"#[A-Z/0]+[?!]|Err:\d+", comment or ""):
        raise CourseError(f"the spreadsheet took its comment for a formula, and left {comment}")
    score = float(mark.replace(",", ".")) if mark else None
    # The apostrophe is ours, to keep a comment from being run as a formula.
    comment = (
        each.given.comment
        if comment is None
        else re.sub(r"^'(?=\s*[-+=@])", "", comment.replace("\r\n", "\n"))
    )
    now = _state(*_shown(each))
    if _state(score, comment) == key[2] or (_state(score, comment) == now and key[1] == each.answer_stamp):
        return False
    if key[1] != each.answer_stamp:
        raise CourseError("the answer has changed since the sheet was made")
    if key[2] != now:
        raise CourseError("someone else, or an earlier import, has marked it since. Export a new sheet")
    is_kept = score is None or score == _shown(each)[0]
    given = each.given
    giving = (
        Giving(given.score, given.items, comment, given.is_waiting)
        if is_kept
        else Giving(score, None, comment)
    )
    marker.give(question, {each.student: each.stamp}, giving)
    return True


def _shown(each: Entry) -> tuple[float | None, str]:
    return None if each.waits else each.given.score, each.given.comment


def _place(name: str, question: MasterCell, each: Entry) -> str:
    """It begins with a letter, so that no spreadsheet takes it for a number."""
    return "k" + digest(f"{name}/{question.id}/{each.student}")


def _state(mark: float | None, comment: str) -> str:
    return digest(f"{'' if mark is None else format(mark, 'g')}/{comment}")[:8]
