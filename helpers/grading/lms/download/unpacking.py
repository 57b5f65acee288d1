"""`unpack`: recognise a download and store each student's attempts."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from helpers.errors import CourseError
from helpers.grading.lms.download.attempts import Attempt, gather
from helpers.grading.lms.download.entries import DAMAGE, Allowance, explained, open_download
from helpers.grading.lms.download.notebooks import other_assignment
from helpers.grading.lms.download.paths import portable, student_folders
from helpers.grading.lms.download.placing import Store, to_grade
from helpers.grading.lms.download.recognising import recognise
from helpers.grading.lms.origin import PLAIN, Origin

DOWNLOAD = Allowance(size=20 * 10**9, count=200_000)


@dataclass(frozen=True)
class Unpacked:
    """What a download held."""

    lms: str  # canvas, moodle, blackboard, brightspace or plain
    students: tuple[str, ...]  # folder names in `submitted/`, changed or not
    unplaced: tuple[tuple[str, str], ...]  # (file, why)
    notes: tuple[tuple[str, str], ...] = ()  # (student, note)


def unpack(
    download: Path,
    submitted: Path,
    assignment: str,
    assignment_of: Callable[[bytes], str] | None = None,
    enrolled: Callable[[Origin], str | None] = lambda _: None,
) -> Unpacked:
    """Write each student's latest attempt in a zip or folder to `submitted/<student>/<assignment>/`.

    `assignment_of` names the assignment that a file belongs to, or gives "". With it, another assignment's
    download is refused, before anything is written. `enrolled` gives a student's id on the roster.
    """
    if assignment != portable(assignment) or assignment.startswith("."):
        raise CourseError(f"{assignment!r} cannot be an assignment's name. Use a folder's name in source/.")
    source, target = download.resolve(), submitted.resolve()
    if target.is_relative_to(source) or (source.is_dir() and source.is_relative_to(target)):
        raise CourseError(f"{download} overlaps {submitted}. Move the download to a folder of its own.")
    known = {path.name for path in submitted.glob("*")}
    store = Store(submitted, assignment, replace(DOWNLOAD))
    with open_download(download, DOWNLOAD) as listed, ExitStack() as stack:
        with explained(download):
            lms, reading, entries = recognise(listed, assignment, known, DOWNLOAD, stack)
            store.allowance.spend(entries)
        if not reading.sees_students:
            raise CourseError(
                f"{download} holds no submissions. Give the zip that your LMS makes of all submissions, "
                "or a folder with a notebook or a folder for each student, named after them."
            )
        people = gather(reading.claims)
        hand_ins = [to_grade(attempts).entries for attempts in people.values()]
        if assignment_of and (other := other_assignment(hand_ins, assignment, assignment_of)):
            raise CourseError(
                f"{download} holds mostly work on {other}, not {assignment}, so nothing was unpacked. "
                f"Grade it as {other}, or give the download of {assignment}."
            )
        students = _store_all(people, store, enrolled)
    unplaced = store.unplaced + [(entry.name, why) for entry, why in reading.set_aside.items() if why]
    form = "a notebook or a folder named after a student" if lms == PLAIN else f"named as {lms.title()} does"
    unplaced += [
        (entry.name, f"it is not {form}, so its owner is unknown") for entry in reading.rest(entries)
    ]
    return Unpacked(lms, tuple(sorted(students)), tuple(sorted(unplaced)), tuple(sorted(set(store.notes))))


def _store_all(
    people: dict[str, list[Attempt]], store: Store, enrolled: Callable[[Origin], str | None]
) -> list[str]:
    latest = [attempts[-1].origin for attempts in people.values()]
    folders = student_folders(latest, store.submitted, store.assignment, enrolled)
    students = []
    try:
        store.sweep()
        for lms_id, attempts in people.items():
            try:
                store.put(folders[lms_id], attempts)
                students.append(folders[lms_id])
            except DAMAGE as error:
                store.sweep()
                why = f"part of this student's work is damaged or encrypted ({error}); download it again"
                store.unplaced.extend((entry.name, why) for attempt in attempts for entry in attempt.entries)
    except OSError as error:
        raise CourseError(
            f"Unpacking stopped: {error}. Check the free space and the permissions, close any open "
            "submission, and run it again to finish."
        ) from error
    finally:
        store.sweep()
    return students
