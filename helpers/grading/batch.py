"""Grade a class: every submission that has changed since it was last graded."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import sqlalchemy as sql
from nbgrader import api

from helpers.grading.course import Course, fingerprint
from helpers.grading.gradebook import RESULTS, open_gradebook, register
from helpers.grading.intake import Held, read_folder
from helpers.grading.master import Master
from helpers.grading.proof import prove
from helpers.grading.record import Recorder
from helpers.grading.result import Result
from helpers.grading.sandbox.confinement import require_confinement
from helpers.grading.settings import Settings
from helpers.grading.workers import Files, Workers

Track = Callable[[Iterable[Any], int], Iterable[Any]]  # wraps the work, given its length, to show progress


def untracked(work: Iterable[Any], _: int) -> Iterable[Any]:
    return work


def grade_class(
    course: Course,
    master: Master,
    settings: Settings,
    workers: Workers,
    force: bool = False,
    track: Track = untracked,
) -> int:
    """Returns how many submissions were graded afresh. The caller holds the course's lock."""
    if workers.client is None:
        require_confinement(settings)
    with open_gradebook(course) as gradebook:
        due = course.students(master.name) if force else outdated(course, master, settings, gradebook)
        if due:
            prove(master, settings, workers)
        register(gradebook, master)
        grade_students(due, Recorder(course, master, gradebook), settings, workers, track)
    return len(due)


def grade_students(
    students: list[str], recorder: Recorder, settings: Settings, workers: Workers, track: Track = untracked
) -> None:
    course, master = recorder.course, recorder.master

    def submissions() -> Iterator[tuple[tuple[str, str], Files]]:
        for student in students:
            try:
                files = read_folder(course.folder("submitted", master.name, student), settings)
            except Held as cause:
                recorder.record(student, "", Result.held(str(cause)))
            else:
                yield (student, fingerprint(files, master, settings)), files

    for (student, state), result in track(workers.grade(submissions(), master, settings), len(students)):
        recorder.record(student, state, result)


def outdated(course: Course, master: Master, settings: Settings, gradebook: api.Gradebook) -> list[str]:
    """The students who have no marks for their submission as it is now, under the master as it is now."""
    submission = api.SubmittedAssignment
    marked = sql.select(submission.student_id).join(api.Assignment).where(api.Assignment.name == master.name)
    query = sql.select(RESULTS.c.student, RESULTS.c.fingerprint).filter_by(assignment=master.name)
    recorded = {row[0]: row[1] for row in gradebook.db.execute(query.where(RESULTS.c.student.in_(marked)))}

    def is_current(student: str) -> bool:
        if student not in recorded or not course.autograded(master, student).exists():
            return False
        try:
            files = read_folder(course.folder("submitted", master.name, student), settings)
        except Held:
            return False
        return recorded[student] == fingerprint(files, master, settings)

    return [student for student in course.students(master.name) if not is_current(student)]
