"""`heldout grade`."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import batched
from pathlib import Path
from typing import Any

from helpers.errors import CourseError
from helpers.grading import lms
from helpers.grading.engine.result import Result
from helpers.grading.engine.workers import Files, Workers
from helpers.grading.notebook.intake import Held, assignment_of, read_folder
from helpers.grading.notebook.master import Master
from helpers.grading.reports.attention import Matter, matters_of
from helpers.grading.sandbox.confinement import require_confinement
from helpers.grading.settings import Settings
from helpers.grading.store.course import Course
from helpers.grading.store.fingerprints import fingerprint
from helpers.grading.store.gradebook import open_gradebook, register
from helpers.grading.store.record import Recorder
from helpers.grading.store.roster import read_roster
from helpers.grading.store.standings import Standing, standings
from helpers.grading.teaching.proving import prove_once
from helpers.grading.teaching.refreshing import refresh

Track = Callable[[Iterable[Any], int], Iterable[Any]]  # wraps the work, given its length, to show progress
TOGETHER = 8  # results to a transaction, whose wait for the disk is longer than its work


def untracked(work: Iterable[Any], _: int) -> Iterable[Any]:
    return work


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
    only: Collection[str] | None = None,
    draw_all: bool = False,
) -> Graded:
    """Grade each submission that could now get another result, or with `force` all, of `only` some."""
    with course.lock:
        master, settings = course.master(name), course.settings(allow_unconfined)
        settings.draw_all |= draw_all
        if workers.client is None:
            require_confinement(settings)
        attention = _unpack(download, course, master) if download else []
        present = set(course.students(master.name))
        if not present:
            raise CourseError(
                f"Nothing to grade: there is no folder submitted/STUDENT/{master.name}. To grade a download, "
                f"run `heldout grade {master.name} download.zip`."
                + "".join(f"\n  {line}" for matter in attention for line in matter.items)
            )
        with open_gradebook(course) as gradebook:
            chosen = present if only is None else present & set(only)
            due = [e.student for e in standings(course, master, gradebook) if force or e.is_due]
            if due := [student for student in due if student in chosen]:
                prove_once(course, master, settings, workers)
            register(gradebook, master)
            _grade_each(due, Recorder(course, master, gradebook), settings, workers, track)
        everyone, more = refresh(course, master)
    return Graded(master, everyone, len(due), attention + more)


def _unpack(download: Path, course: Course, master: Master) -> list[Matter]:
    with open_gradebook(course) as gradebook:
        roster = read_roster(gradebook)

    def enrolled(origin: lms.Origin) -> str | None:
        person = roster.whose("", origin)
        return person.id if person else None

    unpacked = lms.unpack(download, course.folder("submitted"), master.name, assignment_of, enrolled)
    found = {"Files that fit no student": unpacked.unplaced, "Files that are not graded": unpacked.notes}
    return matters_of({title: [": ".join(pair) for pair in pairs] for title, pairs in found.items()})


def _grade_each(
    students: list[str], recorder: Recorder, settings: Settings, workers: Workers, track: Track = untracked
) -> None:
    course, master = recorder.course, recorder.master

    def submissions() -> Iterator[tuple[tuple[str, str], Files]]:
        for student in students:
            try:
                files = read_folder(course.folder("submitted", master.name, student), settings)
            except Held as cause:
                recorder.record([(student, "", Result.held(str(cause)))])
            else:
                yield (student, fingerprint(files, master, settings)), files

    results = track(workers.grade(submissions(), master, settings), len(students))
    for batch in batched(results, TOGETHER, strict=False):
        recorder.record([(student, state, result) for (student, state), result in batch])
