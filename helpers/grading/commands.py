"""`heldout grade` and `heldout export`, from start to finish."""

from dataclasses import dataclass, replace
from pathlib import Path

from helpers.errors import CourseError
from helpers.grading import lms
from helpers.grading.attention import Matter
from helpers.grading.batch import Track, grade_class, outdated, untracked
from helpers.grading.course import Course
from helpers.grading.gradebook import open_gradebook
from helpers.grading.master import Master
from helpers.grading.record import apply_late_policy
from helpers.grading.report import publish
from helpers.grading.result import Result
from helpers.grading.standings import Standing, standings
from helpers.grading.workers import Workers


@dataclass(frozen=True)
class Graded:
    master: Master
    everyone: list[Standing]
    afresh: int
    attention: list[Matter]


def grade(
    course: Course,
    name: str,
    workers: Workers,
    download: Path | None = None,
    force: bool = False,
    allow_unconfined: bool = False,
    track: Track = untracked,
) -> Graded:
    with course.lock:
        master, settings, unplaced = course.master(name), course.settings(allow_unconfined), []
        if download:
            unpacked = lms.unpack(download, course.folder("submitted"), master.name)
            unplaced = [f"{file}: {why}" for file, why in unpacked.unplaced]
        if not course.students(master.name):
            raise CourseError(
                f"Nothing to grade: there is no folder submitted/STUDENT/{master.name}. To grade a download, "
                f"run `heldout grade {master.name} download.zip`."
                + "".join(f"\n  {line}" for line in unplaced)
            )
        afresh = grade_class(course, master, settings, workers, force, track)
        with open_gradebook(course) as gradebook:
            apply_late_policy(course, master, gradebook)
            everyone = standings(course, master, gradebook)
        attention = publish(course, master, everyone)
    return Graded(
        master, everyone, afresh, [Matter("Files that fit no student", unplaced)] * bool(unplaced) + attention
    )


def export(
    course: Course, name: str, to: str, output: Path, sheet: Path | None = None, column: str | None = None
) -> lms.Exported:
    """Write the import file, and refresh the feedback with the marks given since grading."""
    with course.lock, open_gradebook(course) as gradebook:
        master = course.master(name)
        if not any(each.result.answers for each in standings(course, master, gradebook)):
            raise CourseError(f"There are no marks to export. Run `heldout grade {master.name}` first.")
        apply_late_policy(course, master, gradebook)
        everyone = standings(course, master, gradebook)
        stale = set(outdated(course, master, course.settings(), gradebook))
        publish(course, master, everyone)
    changed = Result.held("it, the master or Held Out has changed since it was graded: run heldout grade")
    marks = [replace(e, result=changed) if e.student in stale and not e.held else e for e in everyone]
    return lms.export([each.mark(master) for each in marks], master.name, to.lower(), output, sheet, column)
