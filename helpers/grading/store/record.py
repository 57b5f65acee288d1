"""Record: write each submission's result, whole or not at all, and keep the instructor's own marks."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any

import sqlalchemy as sql
from nbgrader import api

from helpers.files import remove, write_whole
from helpers.grading.engine.result import Result
from helpers.grading.lms import read_origin
from helpers.grading.notebook.master import Master
from helpers.grading.store.course import Course
from helpers.grading.store.ledger import Given, Ledger, save, settle
from helpers.grading.store.marks import waits
from helpers.grading.store.roster import for_formgrader
from helpers.grading.store.tables import RESULTS, cell_rows, stored_results, take_the_lock, voided
from helpers.grading.store.work import save_work

GRADES, COMMENTS = api.Grade.__table__, api.Comment.__table__


class Recorder:
    """Files are written first and the gradebook last, so a run killed between them redoes the work."""

    def __init__(self, course: Course, master: Master, gradebook: api.Gradebook) -> None:
        self.course, self.master, self.gradebook, self.db = course, master, gradebook, gradebook.db
        notebook = gradebook.find_notebook(master.notebook, master.name)
        self.notebook_id, self.assignment_id = notebook.id, notebook.assignment_id
        self.graded = {cell.name: cell.id for cell in (*notebook.grade_cells, *notebook.task_cells)}
        self.commented = {cell.name: cell.id for cell in (*notebook.solution_cells, *notebook.task_cells)}
        void = voided(gradebook, master.name)
        self.void = {question.id: question.points for question in master.questions if question.id in void}

    def record(self, results: Sequence[tuple[str, str, Result]]) -> None:
        """Each student with their fingerprint and result, in one transaction."""
        students = [student for student, _, _ in results]
        theirs = (RESULTS.c.assignment == self.master.name, RESULTS.c.student.in_(students))
        if before := stored_results(self.gradebook, self.master.name, students):
            self.db.execute(RESULTS.update().where(*theirs).values(fingerprint="unfinished"))
            self.db.commit()
        take_the_lock(self.gradebook)
        marked = {student for student, _ in cell_rows(self.gradebook, api.Grade, self.master.name, students)}
        for student, _, result in results:
            seen, is_new = before.get(student, Result.held("")), student not in {*before, *marked}
            ledger = Ledger() if is_new else settle(self.gradebook, self.master.name, student, seen)
            self._write_files(student, result)
            self._enrol(student)
            if result.status == "held":
                self._withdraw(student, ledger)
            else:
                self.enter(student, result, ledger)
            save(self.gradebook, self.master.name, student, ledger)
            save_work(self.gradebook, self.master.name, student, result.work)
        self.db.execute(RESULTS.delete().where(*theirs))
        key = {"assignment": self.master.name}
        rows = [key | {"student": s, "fingerprint": state, "result": r.to_json()} for s, state, r in results]
        self.db.execute(RESULTS.insert(), rows)
        self.db.commit()

    def _write_files(self, student: str, result: Result) -> None:
        # The old page would contradict the new marks until the next one is written.
        remove(self.course.feedback(self.master, student))
        if result.status == "held":
            remove(self.course.folder("autograded", self.master.name, student))
        else:
            write_whole(self.course.autograded(self.master, student), result.notebook)
            self.course.copy_receipts(self.master.name, student, "autograded")

    def _enrol(self, student: str) -> None:
        table = api.Student.__table__
        if self.db.scalar(sql.select(table.c.id).filter_by(id=student)) is None:
            origin = read_origin(self.course.folder("submitted", self.master.name, student))
            first, _, last = (origin.name if origin else "").rpartition(" ")
            names = {"first_name": for_formgrader(first), "last_name": for_formgrader(last)}
            self.db.execute(table.insert(), {"id": student} | names)

    def _withdraw(self, student: str, ledger: Ledger) -> None:
        key = {"assignment_id": self.assignment_id, "student_id": student}
        if submission := self.db.query(api.SubmittedAssignment).filter_by(**key).one_or_none():
            ledger.extension = submission.extension.total_seconds() if submission.extension else None
            for notebook in submission.notebooks:
                for row in (*notebook.grades, *notebook.comments, notebook):
                    self.db.delete(row)
            self.db.delete(submission)

    def enter(self, student: str, result: Result, ledger: Ledger) -> None:
        submissions, notebooks = api.SubmittedAssignment.__table__, api.SubmittedNotebook.__table__
        submission = self._row(submissions, assignment_id=self.assignment_id, student_id=student)
        notebook = self._row(notebooks, assignment_id=submission, notebook_id=self.notebook_id)
        facts: dict[str, Any] = {"timestamp": self.course.timestamp(self.master.name, student)}
        if ledger.extension:
            facts["extension"], ledger.extension = timedelta(seconds=ledger.extension), None
        self.db.execute(submissions.update().filter_by(id=submission), facts)

        grades, comments = {}, {}
        for name, cell in self.graded.items():
            answer, given = result.answers[name], ledger.marks.get(name, Given())
            if name in self.void:
                answer, given = replace(answer, score=self.void[name], doubt=""), Given()
            grades[cell] = {
                "auto_score": answer.score,
                "manual_score": given.manual,
                "extra_credit": given.extra,
                "needs_manual_grade": waits(answer, given.basis, given.manual, given.extra),
            }
        for name, cell in self.commented.items():
            comments[cell] = {
                "auto_comment": "No response." if name in result.unanswered else None,
                "manual_comment": ledger.comments[name].text if name in ledger.comments else None,
            }
        self._put(GRADES, notebook, grades)
        self._put(COMMENTS, notebook, comments)

    def _row(self, table: sql.Table, **key: str) -> str:
        """The id of the row with this key, which is added if it is new."""
        if (found := self.db.scalar(sql.select(table.c.id).filter_by(**key))) is None:
            self.db.execute(table.insert(), key | {"id": (found := api.new_uuid())})
        return found

    def _put(self, table: sql.Table, notebook: str, rows: dict[str, dict[str, Any]]) -> None:
        """A row that is there keeps its id, by which an open page of formgrader knows it."""
        have = set(self.db.scalars(sql.select(table.c.cell_id).filter_by(notebook_id=notebook)))
        if new := [row | {"notebook_id": notebook, "cell_id": c} for c, row in rows.items() if c not in have]:
            self.db.execute(table.insert(), new)
        if old := [row | {"cell": cell} for cell, row in rows.items() if cell in have]:
            where = (table.c.notebook_id == notebook, table.c.cell_id == sql.bindparam("cell"))
            self.db.execute(table.update().where(*where), old)
