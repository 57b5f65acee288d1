"""Open nbgrader's gradebook, and keep its idea of an assignment in step with the master."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sql
from nbgrader import api, dbutil

from helpers.errors import CourseError
from helpers.grading.course import Course
from helpers.grading.master import Master, MasterCell, Role

# Two tables of our own, in the same file so that one transaction covers a submission. nbgrader ignores them.
OURS = sql.MetaData()
RESULTS = sql.Table(
    "heldout_result",
    OURS,
    sql.Column("assignment", sql.String(128), primary_key=True),
    sql.Column("student", sql.String(128), primary_key=True),
    sql.Column("fingerprint", sql.String(64)),
    sql.Column("result", sql.Text),
)
# The instructor's own work, while the submission is held or the question is out of the master.
SET_ASIDE = sql.Table(
    "heldout_set_aside",
    OURS,
    sql.Column("assignment", sql.String(128), primary_key=True),
    sql.Column("student", sql.String(128), primary_key=True),
    sql.Column("cell", sql.String(128), primary_key=True),  # empty for the submission as a whole
    sql.Column("field", sql.String(32), primary_key=True),
    sql.Column("value", sql.Text),
)
MANUAL = {api.Grade: ("manual_score", "extra_credit"), api.Comment: ("manual_comment",)}


@contextmanager
def open_gradebook(course: Course) -> Iterator[api.Gradebook]:
    try:
        _stamp_if_new(course.directory.db_url)
        with api.Gradebook(
            course.directory.db_url, course.directory.course_id or "default_course"
        ) as gradebook:
            OURS.create_all(gradebook.engine)
            yield gradebook
    except sql.exc.DatabaseError as error:
        raise CourseError(f"The gradebook cannot be used: {error.orig}. What was recorded is safe.") from None


def _stamp_if_new(url: str) -> None:
    """nbgrader would find its schema's version by running `alembic`, which is slow and may not be on PATH."""
    engine = sql.create_engine(url)
    if not sql.inspect(engine).get_table_names():
        from alembic.script import ScriptDirectory

        head = ScriptDirectory(str(Path(dbutil.__file__).with_name("alembic"))).get_current_head()
        with engine.begin() as connection:
            connection.execute(sql.text(f"CREATE TABLE alembic_version AS SELECT '{head}' AS version_num"))
    engine.dispose()


def register(gradebook: api.Gradebook, master: Master) -> None:
    """Add, change and remove cells to match the master, which nbgrader refuses once there are marks."""
    db = gradebook.db
    assignment = db.query(api.Assignment).filter_by(name=master.name).one_or_none()
    assignment = assignment or api.Assignment(master.name, course_id=gradebook.course_id)
    db.add(assignment)
    notebook = assignment.notebooks[0] if assignment.notebooks else api.Notebook(assignment=assignment)
    notebook.name, notebook.kernelspec = master.notebook, json.dumps(master.metadata.get("kernelspec", {}))
    db.add(notebook)

    wanted = {(kind, cell.id): cell for cell in master.cells for kind in _kinds(cell)}
    present = {(type(row), row.name): row for row in (*notebook._base_cells, *notebook.source_cells)}
    for key in present.keys() - wanted.keys():
        for row in _marks_on(gradebook, present[key]):
            set_aside(gradebook, master.name, row.notebook.student.id, row)
            db.delete(row)
        db.delete(present[key])
    for (kind, name), cell in wanted.items():
        if (row := present.get((kind, name))) is None:
            db.add(row := kind(name=name, notebook=notebook))
        if kind is not api.SolutionCell:
            row.cell_type = "code" if cell.is_code else "markdown"
        if kind is api.SourceCell:
            # As nbgrader stores it: with the hidden tests, and without the solution.
            row.source = cell.full_source if cell.role is Role.TEST else cell.source
            row.locked, row.checksum = (
                cell.role not in (Role.ANSWER, Role.WRITTEN),
                cell.nbgrader.get("checksum"),
            )
        elif kind is not api.SolutionCell:
            row.max_score = cell.points
    db.commit()


def _kinds(cell: MasterCell) -> list[type]:
    flags = {"grade": api.GradeCell, "solution": api.SolutionCell, "task": api.TaskCell}
    kinds = [kind for flag, kind in flags.items() if cell.nbgrader.get(flag)]
    return [*kinds, api.SourceCell] if cell.role is not Role.TEXT else []


def _marks_on(gradebook: api.Gradebook, cell: api.BaseCell) -> list[api.Grade | api.Comment]:
    return [row for kind in MANUAL for row in gradebook.db.query(kind).filter_by(cell_id=cell.id)]


def set_aside(gradebook: api.Gradebook, assignment: str, student: str, row: api.Grade | api.Comment) -> None:
    for field in MANUAL[type(row)]:
        keep(gradebook, (assignment, student, row.name, field), getattr(row, field))


def keep(gradebook: api.Gradebook, key: tuple[str, str, str, str], value: object) -> None:
    if value is not None:
        gradebook.db.execute(SET_ASIDE.delete().where(sql.tuple_(*SET_ASIDE.primary_key) == key))
        gradebook.db.execute(SET_ASIDE.insert().values((*key, json.dumps(value))))
