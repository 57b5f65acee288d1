"""Plug Held Out into nbgrader's own commands and formgrader. nbgrader_config.py names these classes."""

import fnmatch
from functools import cache
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbgrader import api
from nbgrader.converters import NbGraderException
from nbgrader.plugins import CsvExportPlugin
from nbgrader.preprocessors import NbGraderPreprocessor

from helpers.errors import CourseError
from helpers.grading.batch import grade_students
from helpers.grading.course import Course
from helpers.grading.feedback import feedback_page, graded_cells
from helpers.grading.gradebook import OURS, RESULTS, open_gradebook, register
from helpers.grading.lms import write_csv
from helpers.grading.master import Master
from helpers.grading.proof import prove
from helpers.grading.record import Recorder, apply_late_policy
from helpers.grading.release import for_students
from helpers.grading.result import Result
from helpers.grading.sandbox.confinement import require_confinement
from helpers.grading.standings import standings
from helpers.grading.workers import Workers

EXPORT_COLUMNS = [
    "assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email",
    "raw_score", "late_submission_penalty", "score", "max_score",
]  # fmt: skip


def _course(hook: Any) -> Course:
    """The course of the nbgrader converter that `hook` is working for."""
    while not hasattr(hook, "coursedir"):
        hook = hook.parent
    return Course(hook.coursedir, hook.config)


class Release(NbGraderPreprocessor):
    """For `generate_assignment`. Unlike the stock steps, it accepts a new question after grading."""

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        course, name = _course(self), resources["nbgrader"]["assignment"]
        if not self.parent.parent.no_database:
            with course.lock, open_gradebook(course) as gradebook:
                register(gradebook, course.master(name))
        return for_students(nb, name), resources


class Autograde(NotebookExporter):
    """For `autograde`. An exporter is given the file before nbgrader parses it, which a damaged one fails."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.course, self.workers = _course(self), Workers(jobs=0)
        self.masters: dict[str, Master] = {}
        directory = self.course.directory
        # nbgrader looks for notebooks by name. Promise it the right one in every folder: we look by content.
        converter: Any = self.parent
        converter.assignments = {}
        try:
            self.settings = self.course.settings()
            require_confinement(self.settings)
            for name in fnmatch.filter(self.course.assignments, directory.assignment_id):
                self.masters[name] = master = self.course.master(name)
                prove(master, self.settings, self.workers)
                with self.course.lock, open_gradebook(self.course) as gradebook:
                    register(gradebook, master)
                for student in self.course.students(name):
                    if student == directory.student_id or fnmatch.fnmatchcase(student, directory.student_id):
                        folder = converter._format_source(name, student)
                        converter.assignments[folder] = [str(Path(folder, f"{master.notebook}.ipynb"))]
        except CourseError as error:
            self.log.error(str(error))
            raise NbGraderException(str(error)) from None

    def from_filename(self, filename: str, resources: Any = None, **kwargs: Any) -> Any:
        master, student = self.masters[resources["nbgrader"]["assignment"]], resources["nbgrader"]["student"]
        graded = self.course.autograded(master, student)
        if Path(filename) != graded:  # nbgrader comes back for a second pass, over our own output
            with self.course.lock, open_gradebook(self.course) as gradebook:
                grade_students(
                    [student], Recorder(self.course, master, gradebook), self.settings, self.workers
                )
                apply_late_policy(self.course, master, gradebook, student)
                result = standings(self.course, master, gradebook, student)[0].result
            if result.status == "held":
                raise NbGraderException(f"The submission of {student} is held: {result.notes[0]}")
            for note in (*result.notes, *result.faults):
                self.log.warning("%s: %s", student, note)
        return graded.read_text(encoding="utf-8"), resources | {"output_extension": ".ipynb"}


class Feedback(NotebookExporter):
    """For `generate_feedback`: the same page that `heldout grade` writes."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.file_extension, self.course = ".html", _course(self)
        self.master = cache(lambda name: self.course.master(name))

    def from_filename(self, filename: str, resources: Any = None, **kwargs: Any) -> Any:
        master, student = self.master(resources["nbgrader"]["assignment"]), resources["nbgrader"]["student"]
        with open_gradebook(self.course) as gradebook:
            (standing,) = standings(self.course, master, gradebook, student)
        page = feedback_page(self.course, master, standing, graded_cells(self.course, master, student))
        return page, resources | {"output_extension": ".html"}


class Export(CsvExportPlugin):
    """For `nbgrader export`: the stock table, with a blank where it would give a held submission zero."""

    def export(self, gradebook: api.Gradebook) -> None:
        OURS.create_all(gradebook.engine)
        results = gradebook.db.execute(RESULTS.select())
        held = {(r.assignment, r.student) for r in results if Result.from_json(r.result).status == "held"}
        rows: list[list[Any]] = [EXPORT_COLUMNS]
        for assignment in gradebook.assignments:
            submissions = {each.student_id: each for each in assignment.submissions}
            for student in gradebook.students:
                if _chosen(assignment.name, self.assignment) and _chosen(student.id, self.student):
                    timestamp, scores = "", [None if (assignment.name, student.id) in held else 0.0] * 3
                    if each := submissions.get(student.id):
                        timestamp, penalty = str(each.timestamp or ""), each.late_submission_penalty
                        scores = [each.score, penalty, max(0.0, each.score - penalty)]
                    who = [student.id, student.last_name, student.first_name, student.email]
                    rows.append(
                        [
                            assignment.name,
                            str(assignment.duedate or ""),
                            timestamp,
                            *who,
                            *scores,
                            assignment.max_score,
                        ]
                    )
        write_csv(Path(self.to or "grades.csv"), rows)


def _chosen(name: str, wanted: list[Any]) -> bool:
    return not wanted or name in map(str, wanted)
