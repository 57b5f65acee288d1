"""Where each student stands: the grader's result, with the instructor's marks and comments on top."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

import sqlalchemy as sql
from nbgrader import api

from helpers.grading.course import Course
from helpers.grading.gradebook import RESULTS
from helpers.grading.lms import Mark, Origin, read_origin
from helpers.grading.master import Master
from helpers.grading.result import Result


@dataclass
class Standing:
    student: str
    origin: Origin | None
    result: Result
    scores: dict[str, float | None] = field(default_factory=dict)  # None while it waits for the instructor
    comments: dict[str, str] = field(default_factory=dict)
    to_review: list[str] = field(default_factory=list)  # marked by hand, and changed since
    penalty: float = 0

    @property
    def name(self) -> str:
        return (self.origin and self.origin.name) or self.student

    @property
    def held(self) -> bool:
        return self.result.status == "held"

    @property
    def unmarked(self) -> list[str]:
        return [name for name, score in self.scores.items() if score is None]

    @property
    def so_far(self) -> float:
        return max(0, sum(score or 0 for score in self.scores.values()) - self.penalty)

    def mark(self, master: Master) -> Mark:
        """For export. There is a score only when it is final."""
        note = ""
        if self.held:
            note = f"held: {self.result.notes[0]}"
        elif self.unmarked:
            note = f"waits for you in formgrader: {', '.join(self.unmarked)}"
        names = [(q.checks or [q.id])[0] for q in master.questions]
        if len(set(names)) < len(names):  # two tests of one answer
            names = [q.id for q in master.questions]
        scores = [None if self.held else self.scores.get(q.id) for q in master.questions]
        questions = dict(zip(names, scores, strict=True))
        return Mark(
            self.student, self.origin, None if note else self.so_far, master.max_score, questions, note
        )


def standings(
    course: Course, master: Master, gradebook: api.Gradebook, only: str | None = None
) -> list[Standing]:
    """Of everyone who has a submission or a result, or `only` one student."""
    db, submission = gradebook.db, api.SubmittedAssignment
    stored = sql.select(RESULTS.c.student, RESULTS.c.result).filter_by(assignment=master.name)
    results: dict[str, Result] = defaultdict(lambda: Result.held("it has not been graded: run heldout grade"))
    for student, text in db.execute(stored.filter_by(student=only) if only else stored):
        results[student] = Result.from_json(text)
    found = {
        student: Standing(
            student, read_origin(course.folder("submitted", master.name, student)), results[student]
        )
        for student in ([only] if only else sorted({*course.students(master.name), *results}))
    }

    def rows(kind: type[api.Grade] | type[api.Comment], *columns: Any) -> Any:
        query = (
            sql.select(submission.student_id, api.BaseCell.name, *columns)
            .select_from(kind)
            .join(api.BaseCell, api.BaseCell.id == kind.cell_id)
            .join(api.SubmittedNotebook, api.SubmittedNotebook.id == kind.notebook_id)
            .join(submission, submission.id == api.SubmittedNotebook.assignment_id)
            .join(api.Assignment, api.Assignment.id == submission.assignment_id)
            .where(api.Assignment.name == master.name)
        )
        return db.execute(query.where(submission.student_id == only) if only else query)

    grade, penalty = api.Grade, api.SubmittedNotebook.late_submission_penalty
    for student, cell, score, manual, waiting, late in rows(
        grade, grade.score, grade.manual_score, grade.needs_manual_grade, penalty
    ):
        if standing := found.get(student):
            standing.scores[cell], standing.penalty = None if waiting else score, late or 0
            standing.to_review += [cell] * (waiting and manual is not None)
    for student, cell, comment in rows(api.Comment, api.Comment.manual_comment):
        if comment and student in found:
            found[student].comments[cell] = comment
    return list(found.values())
