"""Record: write one submission's result, whole or not at all, and keep the instructor's own marks."""

import json
import re
import shutil
from datetime import timedelta
from typing import Any

import sqlalchemy as sql
from nbgrader import api
from nbgrader.preprocessors import AssignLatePenalties

from helpers.files import write_whole
from helpers.grading.course import Course
from helpers.grading.gradebook import MANUAL, RESULTS, SET_ASIDE, keep, set_aside
from helpers.grading.lms import read_origin
from helpers.grading.master import Master
from helpers.grading.result import Result

GRADES, COMMENTS = api.Grade.__table__, api.Comment.__table__


class Recorder:
    """Files are written first and the gradebook last, so a run killed between them redoes the work."""

    def __init__(self, course: Course, master: Master, gradebook: api.Gradebook) -> None:
        self.course, self.master, self.gradebook, self.db = course, master, gradebook, gradebook.db
        notebook = gradebook.find_notebook(master.notebook, master.name)
        self.notebook_id, self.assignment_id = notebook.id, notebook.assignment_id
        self.graded = {cell.name: cell.id for cell in (*notebook.grade_cells, *notebook.task_cells)}
        self.commented = {cell.name: cell.id for cell in (*notebook.solution_cells, *notebook.task_cells)}

    def record(self, student: str, fingerprint: str, result: Result) -> None:
        key = {"assignment": self.master.name, "student": student}
        stored = self.db.scalar(sql.select(RESULTS.c.result).filter_by(**key))
        before = Result.from_json(stored) if stored else Result.held("")
        self._write_files(student, result)
        self._enrol(student)
        if result.status == "held":
            self._withdraw(student)
            # What was marked is remembered, to tell later whether the instructor's marks still apply.
            result = Result("held", result.notes, answers=before.answers)
        else:
            self._enter(student, result, before)
        self.db.execute(RESULTS.delete().filter_by(**key))
        self.db.execute(RESULTS.insert(), key | {"fingerprint": fingerprint, "result": result.to_json()})
        self.db.commit()

    def _write_files(self, student: str, result: Result) -> None:
        path = self.course.autograded(self.master, student)
        if result.status == "held":
            for step in ("autograded", "feedback"):
                shutil.rmtree(self.course.folder(step, self.master.name, student), ignore_errors=True)
            return
        write_whole(path, result.notebook)
        # nbgrader's exchange matches feedback to a submission by these.
        for name in ("timestamp.txt", "submission_secret.txt"):
            if (source := self.course.folder("submitted", self.master.name, student) / name).is_file():
                for step in ("autograded", "feedback"):
                    write_whole(
                        self.course.folder(step, self.master.name, student) / name, source.read_bytes()
                    )

    def _enrol(self, student: str) -> None:
        table = api.Student.__table__
        if self.db.scalar(sql.select(table.c.id).filter_by(id=student)) is None:
            origin = read_origin(self.course.folder("submitted", self.master.name, student))
            # formgrader puts names into its pages as they are.
            first, _, last = re.sub(r'[<>"\\]', "", origin.name if origin else "").rpartition(" ")
            self.db.execute(
                table.insert(), {"id": student, "first_name": first or None, "last_name": last or None}
            )

    def _withdraw(self, student: str) -> None:
        key = {"assignment_id": self.assignment_id, "student_id": student}
        if submission := self.db.query(api.SubmittedAssignment).filter_by(**key).one_or_none():
            extension = submission.extension and submission.extension.total_seconds()
            keep(self.gradebook, (self.master.name, student, "", "extension"), extension)
            for notebook in submission.notebooks:
                for row in (*notebook.grades, *notebook.comments):
                    set_aside(self.gradebook, self.master.name, student, row)
                    self.db.delete(row)
                self.db.delete(notebook)
            self.db.delete(submission)

    def _enter(self, student: str, result: Result, before: Result) -> None:
        submissions, notebooks = api.SubmittedAssignment.__table__, api.SubmittedNotebook.__table__
        submission = self._row(submissions, assignment_id=self.assignment_id, student_id=student)
        notebook = self._row(notebooks, assignment_id=submission, notebook_id=self.notebook_id)
        for table, cells in ((GRADES, self.graded), (COMMENTS, self.commented)):
            have = set(self.db.scalars(sql.select(table.c.cell_id).filter_by(notebook_id=notebook)))
            if new := [
                {"notebook_id": notebook, "cell_id": cell} for cell in cells.values() if cell not in have
            ]:
                self.db.execute(table.insert(), new)
        self._bring_back(student, submission, notebook)
        timestamp = self.course.timestamp(self.master.name, student)
        self.db.execute(submissions.update().filter_by(id=submission), {"timestamp": timestamp})

        grades = {
            row.cell_id: row for row in self.db.execute(GRADES.select().filter_by(notebook_id=notebook))
        }
        changes = []
        for name, answer in result.answers.items():
            grade, old = grades[self.graded[name]], before.answers.get(name, answer)
            if grade.manual_score is None:
                needs_look = answer.score is None
            else:
                # The mark is kept, but it was given to another answer, or before the test changed its mind.
                changed = (old.digest, old.score) != (answer.digest, answer.score)
                needs_look = changed or grade.needs_manual_grade
            changes.append(
                {"cell": grade.cell_id, "auto_score": answer.score, "needs_manual_grade": needs_look}
            )
        self._update(GRADES, notebook, changes)
        remarks = {name: "No response." if name in result.unanswered else None for name in self.commented}
        self._update(
            COMMENTS, notebook, [{"cell": self.commented[n], "auto_comment": r} for n, r in remarks.items()]
        )

    def _row(self, table: sql.Table, **key: str) -> str:
        """The id of the row with this key, which is added if it is new."""
        if (found := self.db.scalar(sql.select(table.c.id).filter_by(**key))) is None:
            self.db.execute(table.insert(), key | {"id": (found := api.new_uuid())})
        return found

    def _update(self, table: sql.Table, notebook: str, changes: list[dict[str, Any]]) -> None:
        if changes:
            where = (table.c.notebook_id == notebook, table.c.cell_id == sql.bindparam("cell"))
            self.db.execute(table.update().where(*where), changes)

    def _bring_back(self, student: str, submission: str, notebook: str) -> None:
        key = {"assignment": self.master.name, "student": student}
        for kept in self.db.execute(SET_ASIDE.select().filter_by(**key)).all():
            value, is_grade = json.loads(kept.value), kept.field in MANUAL[api.Grade]
            table, cells = (GRADES, self.graded) if is_grade else (COMMENTS, self.commented)
            if kept.field == "extension":
                self.db.get(api.SubmittedAssignment, submission).extension = timedelta(seconds=value)
            elif kept.cell in cells:
                change = {"cell": cells[kept.cell], kept.field: value}
                self._update(
                    table, notebook, [change | {"needs_manual_grade": False} if is_grade else change]
                )
            else:
                continue
            self.db.execute(SET_ASIDE.delete().filter_by(**key, cell=kept.cell, field=kept.field))


def apply_late_policy(
    course: Course, master: Master, gradebook: api.Gradebook, only: str | None = None
) -> None:
    """The course's late-penalty plugin. A due date, an extension or a mark may have changed since grading."""
    assignment, policy = gradebook.find_assignment(master.name), AssignLatePenalties(config=course.config)
    query = gradebook.db.query(api.SubmittedNotebook).join(api.SubmittedAssignment)
    query = query.filter_by(assignment_id=assignment.id, **({"student_id": only} if only else {}))
    if assignment.duedate is None:
        query = query.filter(api.SubmittedNotebook.late_submission_penalty.is_not(None))
    policy.init_plugin()
    for notebook in query.all():
        late, student = notebook.assignment.total_seconds_late, notebook.assignment.student_id
        penalty = policy.plugin_inst.late_submission_penalty(student, notebook.score, late) if late else None
        notebook.late_submission_penalty = None if penalty is None else min(max(penalty, 0), notebook.score)
    gradebook.db.commit()
