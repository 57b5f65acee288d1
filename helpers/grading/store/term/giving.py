"""Giving marks by question. A change is refused if it would overwrite what its maker has not seen."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import sqlalchemy as sql
from nbgrader import api

from helpers.cellcode import digest
from helpers.errors import CourseError
from helpers.grading.engine.result import Answer
from helpers.grading.notebook.master import Master, MasterCell, Role
from helpers.grading.store import ledger
from helpers.grading.store.marks import Mark, State, basis, mark_of
from helpers.grading.store.tables import RESULTS, cell_rows, take_the_lock, voided
from helpers.grading.store.term.rubrics import (
    Applied,
    Item,
    applied_in,
    rubric_of,
    save_applied,
    save_rubric,
    score_of,
)


class Overtaken(CourseError):
    """Someone else, or a new run of the grader, has changed it meanwhile."""


@dataclass(frozen=True)
class Giving:
    """What a marker sets."""

    score: float | None = None
    items: list[str] | None = None  # if given, they decide the score
    comment: str = ""
    is_waiting: bool = False


@dataclass(frozen=True)
class Entry:
    """One student's answer to one question, as it stands in the gradebook."""

    student: str
    answer: Answer
    mark: Mark
    given: Giving
    rows: tuple[str, str | None]  # the ids of nbgrader's grade and comment

    @property
    def waits(self) -> bool:
        return self.mark.state is not State.MARKED

    @property
    def answer_stamp(self) -> str:
        return digest(json.dumps(basis(self.answer), sort_keys=True))

    @property
    def stamp(self) -> str:
        """The same for two entries only if they have the same answer and have been given the same."""
        return digest(repr((self.answer_stamp, self.answer.doubt, self.given, self.given.comment.count(" "))))


@dataclass(frozen=True)
class Marker:
    """An assignment's marks, by question."""

    master: Master
    gradebook: api.Gradebook

    def questions(self) -> list[MasterCell]:
        """Those for a person come first."""
        void = voided(self.gradebook, self.master.name)
        return sorted(
            (q for q in self.master.questions if q.id not in void), key=lambda q: q.role is Role.TEST
        )

    def question(self, name: str) -> MasterCell:
        if question := next((each for each in self.questions() if each.id == name), None):
            return question
        raise Overtaken(f"The question {name} is void, or is no longer in the master.")

    def waiting(self) -> dict[str, int]:
        """How many marks wait in each question."""
        points, counts = (
            {q.id: q.points for q in self.questions()},
            dict.fromkeys((q.id for q in self.questions()), 0),
        )
        columns = (api.Grade.needs_manual_grade, api.Grade.manual_score, api.Grade.extra_credit)
        for _, name, *given in cell_rows(self.gradebook, api.Grade, self.master.name, None, *columns):
            if name in points and any(given):
                counts[name] += mark_of(Answer(0, ""), points[name], *given).state is not State.MARKED
        return counts

    def entries(self, question: MasterCell, students: Collection[str] | None = None) -> list[Entry]:
        name, grade = self.master.name, api.Grade
        query = sql.select(RESULTS.c.student, RESULTS.c.result).filter_by(assignment=name)
        stored = self.gradebook.db.execute(
            query if students is None else query.where(RESULTS.c.student.in_(students))
        )
        answers = {student: json.loads(text)["answers"].get(question.id) for student, text in stored}
        commented = [question, *self.master.answers_of[question]][-1]  # nbgrader has comments on answer cells
        columns = (api.Comment.id, api.Comment.manual_comment)
        rows = cell_rows(self.gradebook, api.Comment, name, students, *columns, cell=commented.id)
        comments = {student: (row, text or "") for student, _, row, text in rows}
        applied, found = applied_in(self.gradebook, name, question.id, students), []
        marks = (grade.id, grade.needs_manual_grade, grade.manual_score, grade.extra_credit)
        for student, _, row, is_waiting, manual, extra in cell_rows(
            self.gradebook, grade, name, students, *marks, cell=question.id
        ):
            if answers.get(student):
                answer, (comment_row, comment) = Answer(**answers[student]), comments.get(student, (None, ""))
                items = (
                    applied[student].ids if student in applied and applied[student].score == manual else None
                )
                mark = mark_of(answer, question.points, is_waiting, manual, extra)
                found.append(
                    Entry(
                        student, answer, mark, Giving(manual, items, comment, is_waiting), (row, comment_row)
                    )
                )
        return found

    def give(self, question: MasterCell, stamps: dict[str, str], giving: Giving) -> list[Entry]:
        """The same to each of these students, or if any entry no longer has its stamp, to none."""
        if (
            giving.score is not None
            and giving.items is None
            and not giving.is_waiting
            and not 0 <= giving.score <= question.points
        ):
            raise CourseError(f"A mark here is from 0 to {question.points:g}, and not {giving.score:g}.")
        with self.writing():
            entries = self.entries(question, list(stamps))
            if {each.student: each.stamp for each in entries} != stamps:
                raise Overtaken("Someone else has marked this, or it has been graded again.")
            if giving.items is not None:
                rubric = rubric_of(self.gradebook, self.master.name, question)
                save_rubric(self.gradebook, self.master.name, question.id, rubric)
                giving = replace(giving, score=score_of(rubric, giving.items, question.points))
            self._write(question, [(each, giving) for each in entries])
        return self.entries(question, list(stamps))

    def rubric(self, question: MasterCell) -> list[Item]:
        return rubric_of(self.gradebook, self.master.name, question)

    def change_rubric(self, question: MasterCell, old: list[Item], new: list[Item]) -> None:
        """Every mark that was made of items follows, those that are set aside included."""
        with self.writing():
            if self.rubric(question) != old:
                raise Overtaken("Someone else has changed the rubric.")
            save_rubric(self.gradebook, self.master.name, question.id, new)
            entries = self.entries(question)
            changes = [
                (each, replace(each.given, score=score_of(new, each.given.items, question.points)))
                for each in entries
                if each.given.items is not None
            ]
            self._write(question, changes)
            self._follow_set_aside(question, new, {each.student for each in entries})

    def _follow_set_aside(self, question: MasterCell, rubric: list[Item], present: set[str]) -> None:
        name, applied = self.master.name, applied_in(self.gradebook, self.master.name, question.id)
        for student in applied.keys() - present:
            kept = ledger.ledgers(self.gradebook, name, student)[student]
            if (given := kept.marks.get(question.id)) and given.manual == applied[student].score:
                given.manual = score_of(rubric, applied[student].ids, question.points)
                ledger.save(self.gradebook, name, student, kept)
                save_applied(
                    self.gradebook, name, question.id, {student: Applied(applied[student].ids, given.manual)}
                )

    def _write(self, question: MasterCell, changes: list[tuple[Entry, Giving]]) -> None:
        grades, comments, applied = [], [], {}
        for each, giving in changes:
            is_waiting = giving.is_waiting or (giving.score is None and each.answer.score is None)
            grades.append(
                {"row": each.rows[0], "manual_score": giving.score, "needs_manual_grade": is_waiting}
            )
            comments += [{"row": each.rows[1], "manual_comment": giving.comment or None}] * bool(each.rows[1])
            applied[each.student] = (
                None if giving.items is None or giving.score is None else Applied(giving.items, giving.score)
            )
        rows: list[Any]
        for table, rows in ((api.Grade.__table__, grades), (api.Comment.__table__, comments)):
            if rows:
                self.gradebook.db.execute(table.update().where(table.c.id == sql.bindparam("row")), rows)
        save_applied(self.gradebook, self.master.name, question.id, applied)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction, for all that is given inside it."""
        if (facts := self.gradebook.db.info).get("is_writing"):
            yield
            return
        try:
            facts["is_writing"] = True
            take_the_lock(self.gradebook)
            yield
            self.gradebook.db.commit()
        finally:
            facts["is_writing"] = False
            self.gradebook.db.rollback()
