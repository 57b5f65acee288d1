"""`unpack`: recognise a download and store each student's attempts."""

from dataclasses import dataclass, replace
from pathlib import Path

from helpers.errors import CourseError
from helpers.grading.lms.download import blackboard, brightspace, canvas, moodle, plain
from helpers.grading.lms.download.attempts import HAND_IN, Attempt, Reading, gather
from helpers.grading.lms.download.entries import DAMAGE, Allowance, Entry, open_download
from helpers.grading.lms.download.paths import portable, student_folders
from helpers.grading.lms.download.store import Store
from helpers.grading.lms.origin import PLAIN

DOWNLOAD = Allowance(size=20 * 10**9, count=200_000)
# Canvas comes last because its names are the easiest to have by chance.
_READERS = {
    "moodle": moodle.read,
    "blackboard": blackboard.read,
    "brightspace": brightspace.read,
    "canvas": canvas.read,
}


@dataclass(frozen=True)
class Unpacked:
    """What a download held."""

    lms: str  # canvas, moodle, blackboard, brightspace or plain
    students: tuple[str, ...]  # folder names in `submitted/`, changed or not
    unplaced: tuple[tuple[str, str], ...]  # (file, why)


def unpack(download: Path, submitted: Path, assignment: str) -> Unpacked:
    """Write each student's latest attempt in a zip or folder to `submitted/<student>/<assignment>/`."""
    if assignment != portable(assignment) or assignment.startswith("."):
        raise CourseError(f"{assignment!r} cannot be an assignment's name. Use a folder's name in source/.")
    source, target = download.resolve(), submitted.resolve()
    if target.is_relative_to(source) or (source.is_dir() and source.is_relative_to(target)):
        raise CourseError(f"{download} overlaps {submitted}. Move the download to a folder of its own.")
    with open_download(download, DOWNLOAD) as entries:
        lms, reading = _recognise(entries, assignment)
        if not _sees_students(reading):
            raise CourseError(
                f"{download} holds no submissions. Give the zip that your LMS makes of all submissions, "
                "or a folder with a notebook or a folder for each student."
            )
        store = Store(submitted, assignment, replace(DOWNLOAD))
        store.allowance.spend(entries)
        students, unplaced = _store_all(gather(reading.claims), store)
    unplaced += [(entry.name, why) for entry, why in reading.set_aside.items() if why]
    form = "a notebook or a folder named after a student" if lms == PLAIN else f"named as {lms.title()} does"
    unplaced += [
        (entry.name, f"it is not {form}, so its owner is unknown") for entry in _rest(entries, reading)
    ]
    return Unpacked(lms, tuple(sorted(students)), tuple(sorted(unplaced)))


def _recognise(entries: list[Entry], assignment: str) -> tuple[str, Reading]:
    """Choose the LMS that explains most files, provided that it explains at least half of the work."""
    readings = {lms: read(entries, assignment) for lms, read in _READERS.items()}
    rests = {lms: _rest(entries, reading) for lms, reading in readings.items() if _sees_students(reading)}
    if rests:
        lms = min(rests, key=lambda lms: len(rests[lms]))
        if 2 * _count_work(rests[lms]) <= _count_work(entries):
            return lms, readings[lms]
    return PLAIN, plain.read(entries, assignment)


def _sees_students(reading: Reading) -> bool:
    return bool(reading.claims) or any(reading.set_aside.values())


def _rest(entries: list[Entry], reading: Reading) -> list[Entry]:
    explained = {claim.entry for claim in reading.claims} | reading.set_aside.keys()
    return [entry for entry in entries if entry not in explained]


def _count_work(entries: list[Entry]) -> int:
    return sum(bool(HAND_IN.search(entry.parts[-1])) for entry in entries)


def _store_all(people: dict[str, list[Attempt]], store: Store) -> tuple[list[str], list[tuple[str, str]]]:
    latest = [attempts[-1].origin for attempts in people.values()]
    folders = student_folders(latest, store.submitted, store.assignment)
    students, unplaced = [], []
    try:
        store.sweep()
        for lms_id, attempts in people.items():
            try:
                unplaced += store.put(folders[lms_id], attempts)
                students.append(folders[lms_id])
            except DAMAGE as error:
                store.sweep()
                why = f"part of this student's work is damaged or encrypted ({error}); download it again"
                unplaced += [(claim.entry.name, why) for attempt in attempts for claim in attempt.claims]
    except OSError as error:
        raise CourseError(
            f"Unpacking stopped: {error}. Check the free space and the permissions, close any open "
            "submission, and run it again to finish."
        ) from error
    finally:
        store.sweep()
    return students, unplaced
