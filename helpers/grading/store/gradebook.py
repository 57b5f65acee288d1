"""Open nbgrader's gradebook, and keep its idea of an assignment in step with the master."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sql
from nbgrader import api, dbutil
lazy from alembic.script import ScriptDirectory

from helpers.errors import CourseError
from helpers.grading.engine.result import Result
from helpers.grading.notebook.master import Master, MasterCell, Role
from helpers.grading.store.course import Course
from helpers.grading.store.ledger import migrate, settle
from helpers.grading.store.tables import INDEXES, OURS, stored_result

WAIT_SECONDS = 300  # for formgrader to finish writing


@contextmanager
def open_gradebook(course: Course) -> Iterator[api.Gradebook]:
    try:
        _stamp_if_new(url := _address(course))
        with api.Gradebook(url, course.directory.course_id or "default_course") as gradebook:
            OURS.create_all(gradebook.engine)
            for index in INDEXES:
                index.create(gradebook.engine, checkfirst=True)
            migrate(gradebook)
            yield gradebook
    except sql.exc.DatabaseError as error:
        raise CourseError(f"The gradebook cannot be used: {error.orig}. What was recorded is safe.") from None


def _address(course: Course) -> sql.URL:
    """nbgrader writes a path into a URL as it is, where a ? or a % would mean something else."""
    url = sql.make_url(text := course.directory.db_url)
    if not (literal := re.fullmatch(r"sqlite:///(.+?)(\?timeout=\d+)?", text)):
        return url
    path = course.root / literal[1]
    if not path.exists() and (misread := course.root / str(url.database)).is_file() and literal[2]:
        raise CourseError(
            f"This course's gradebook was saved as {misread}. Move it to {path}, and take the db_url lines "
            "from the nbgrader_config.py of a new course folder."
        )
    return sql.URL.create("sqlite", database=str(path), query={"timeout": str(WAIT_SECONDS)})


def _stamp_if_new(url: sql.URL) -> None:
    """nbgrader would find its schema's version by running `alembic`, which is slow and may not be on PATH."""
    engine = sql.create_engine(url)
    if not sql.inspect(engine).get_table_names():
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
    rows = (*notebook.grade_cells, *notebook.solution_cells, *notebook.task_cells, *notebook.source_cells)
    present = {(type(row), row.name): row for row in rows}
    if removed := [present[key] for key in present.keys() - wanted.keys()]:
        _remove(gradebook, assignment, removed)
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


def _remove(gradebook: api.Gradebook, assignment: api.Assignment, cells: list[api.BaseCell]) -> None:
    """The marks on them stay in the ledger, and come back if the cells do."""
    for student in (submission.student_id for submission in assignment.submissions):
        settle(
            gradebook,
            assignment.name,
            student,
            stored_result(gradebook, assignment.name, student) or Result.held(""),
        )
    for cell in cells:
        for kind in (api.Grade, api.Comment):
            for row in gradebook.db.query(kind).filter_by(cell_id=cell.id):
                gradebook.db.delete(row)
        gradebook.db.delete(cell)
