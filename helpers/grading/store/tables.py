"""Our own tables. They share nbgrader's file, so that one transaction covers a submission."""

from collections.abc import Collection
from functools import cache
from typing import Any

import sqlalchemy as sql
from nbgrader import api

from helpers.grading.engine.result import Result

OURS = sql.MetaData()


def _table(name: str, keys: str, **values: Any) -> sql.Table:
    columns = [sql.Column(key, sql.String(128), primary_key=True) for key in keys.split()]
    return sql.Table(f"heldout_{name}", OURS, *columns, *(sql.Column(*each) for each in values.items()))


RESULTS = _table("result", "assignment student", fingerprint=sql.String(64), result=sql.Text)
LEDGER = _table("ledger", "assignment student", entries=sql.Text)
WORK = _table("work", "assignment student question", work=sql.Text)
PEOPLE = _table("person", "id", person=sql.Text)
EXTENSIONS = _table("extension", "assignment student", until=sql.DateTime)
HANDED_IN = _table("handed_in", "assignment student attempt", time=sql.DateTime)
VOIDS = _table("void", "assignment question")
RUBRICS = _table("rubric", "assignment question", rubric=sql.Text)
APPLIED = _table("applied", "assignment question student", applied=sql.Text)
# Without these, finding one student's marks in nbgrader's tables means reading the whole class's.
INDEXES = [
    sql.Index(f"heldout_{column.table.name}_{column.name}", column)
    for column in (
        api.Grade.__table__.c.notebook_id,
        api.Comment.__table__.c.notebook_id,
        api.SubmittedNotebook.__table__.c.assignment_id,
    )
]


def take_the_lock(gradebook: api.Gradebook) -> None:
    """A write does, and so nobody can save a mark between our reading and our writing."""
    gradebook.db.execute(VOIDS.delete().filter_by(assignment=""))


def voided(gradebook: api.Gradebook, assignment: str) -> set[str]:
    return set(gradebook.db.scalars(sql.select(VOIDS.c.question).filter_by(assignment=assignment)))


def stored_results(
    gradebook: api.Gradebook, assignment: str, students: Collection[str] | None = None
) -> dict[str, Result]:
    query = sql.select(RESULTS.c.student, RESULTS.c.result).filter_by(assignment=assignment)
    query = query if students is None else query.where(RESULTS.c.student.in_(students))
    return {student: Result.from_json(text) for student, text in gradebook.db.execute(query)}


def stored_result(gradebook: api.Gradebook, assignment: str, student: str) -> Result | None:
    return stored_results(gradebook, assignment, [student]).get(student)


def cell_rows(
    gradebook: api.Gradebook,
    kind: Any,
    assignment: str,
    students: Collection[str] | None,
    *columns: Any,
    cell: str = "",
) -> list[Any]:
    """nbgrader's grades or comments in an assignment: the student, the cell's name, and `columns`."""
    query = _cell_query(kind, columns).where(api.Assignment.name == assignment)
    query = query if students is None else query.where(api.SubmittedAssignment.student_id.in_(students))
    return gradebook.db.execute(query.where(api.BaseCell.name == cell) if cell else query).all()


@cache
def _cell_query(kind: Any, columns: tuple[Any, ...]) -> Any:
    submission = api.SubmittedAssignment
    return (
        sql.select(submission.student_id, api.BaseCell.name, *columns)
        .select_from(kind)
        .join(api.BaseCell, api.BaseCell.id == kind.cell_id)
        .join(api.SubmittedNotebook, api.SubmittedNotebook.id == kind.notebook_id)
        .join(submission, submission.id == api.SubmittedNotebook.assignment_id)
        .join(api.Assignment, api.Assignment.id == submission.assignment_id)
    )
