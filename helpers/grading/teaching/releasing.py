"""Release assignments. `heldout release`, nbgrader's command and formgrader's button all come here."""

import json
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import nbformat

from helpers.errors import CourseError
from helpers.files import remove, visible_files, write_whole
from helpers.grading.engine.survey import lucky_mistakes
from helpers.grading.engine.workers import Workers
from helpers.grading.notebook.audit import audit
from helpers.grading.notebook.master import Master
from helpers.grading.notebook.withholding import COPY, has_solutions
from helpers.grading.reports.attention import Matter, matters_of
from helpers.grading.store.course import Course
from helpers.grading.store.gradebook import open_gradebook, register
from helpers.grading.store.releases import record_release, releases
from helpers.grading.store.tables import voided
from helpers.grading.store.term import deadlines, rubrics
from helpers.grading.teaching.autograder import write_autograder
from helpers.grading.teaching.bundle import BUNDLE, requirement, zipped
from helpers.grading.teaching.hosted.packing import hosted_file
from helpers.grading.teaching.proving import prove_once
from helpers.material import MANIFEST, MATERIAL

HOSTED = "colab/helpers.py"  # in a folder of its own, where it hides the package from nobody
LUCKY = (
    "A wrong method would earn these points on some students' rows. Name it under apart= in check.draw, "
    "or ask for a function: see docs/writing-questions.md"
)


@dataclass(frozen=True)
class Released:
    zip: Path
    masters: list[Master]  # all that the zip holds
    attention: list[Matter]


def release(
    course: Course,
    names: list[str],
    exam: bool | None,
    workers: Workers,
    due: str | None = None,
    gradescope: bool | None = None,
) -> Released:
    """Nothing is written until every master is proved. A choice that is None stays as it was."""
    if due and len(names) != 1:
        raise CourseError(
            "A due date is for one assignment. Name it, as in `heldout release NAME --due WHEN`."
        )
    moment = deadlines.read_time(due, course.settings()) if due else None
    with course.lock:
        names = names or [name for name in course.assignments if not course.has_choice(name, "withdrawn")]
        masters = [course.master(name, exam) for name in names]
        names = [master.name for master in masters]
        # What lies in release/ may have been worked in, so only a record can go into the zip.
        unrecorded = [
            name
            for name in sorted(set(course.assignments) - {master.name for master in masters})
            if course.is_out(name) and not releases(course.records(name))
        ]
        masters += map(course.master, unrecorded)
        # The instructor's own code needs no confinement, but is proved under it where grading will be.
        settings = course.settings(allow_unconfined=True)
        requirements = list(map(requirement, settings.packages))
        slips = [f"{master.name}: {slip}" for master in masters for slip in audit(master)]
        slips += [
            f"{master.name}: {line!r} is no rubric item. Begin one with its points, as in '- 0.5 points:'"
            for master in masters
            for question in master.questions
            for line in rubrics.near_misses(question)
        ]
        for master in masters:
            prove_once(course, master, settings, workers)
        lucky = [f"{master.name}, {tie}" for master in masters for tie in lucky_mistakes(master)]

        with open_gradebook(course) as gradebook:
            for master in masters:
                register(gradebook, master)
                record_release(course.records(master.name), master)
                write_release(course.folder("release", master.name), master)
                course.set_choice(master.name, "withdrawn", False)
            if due:
                deadlines.set_due(gradebook, names[0], moment)
            dates = deadlines.due_dates(gradebook)
        for name in names if gradescope is not None else ():
            course.set_choice(name, "gradescope", bool(gradescope))
        path, in_zip, left_out = _write_zip(course, requirements)
        autograders = write_autograders(course, names)
    kept = [f"source/{m.name}/{file}: {why}" for m in masters for file, why in m.withheld.items()]
    found = {
        "Due": [f"{name}: {deadlines.shown(dates[name], settings)}" for name in names if name in dates],
        "Upload to Gradescope, and give to no student": list(map(str, autograders)),
        "Likely slips": slips,
        LUCKY: lucky,
        "Handed out with the notebook": [f"source/{m.name}/{file}" for m in masters for file in m.handed_out],
        "Not handed out": kept + left_out,
        "Made again from the master, since there was no record of its release": unrecorded,
    }
    return Released(path, in_zip, matters_of(found))


def withdraw(course: Course, name: str, undo: bool) -> Path:
    """Take an assignment out of the class's zip and the exchange, or put its last release back in the zip."""
    name = course.master(name).name
    with course.lock:
        if undo != course.has_choice(name, "withdrawn") or not (undo or course.is_out(name)):
            raise CourseError(f"{name} {'has not been withdrawn' if undo else 'is not in the class zip'}.")
        if lacking := [n for n in course.assignments if course.is_out(n) and not releases(course.records(n))]:
            raise CourseError(f"There is no record of a release. Run `heldout release {lacking[0]}` first.")
        requirements = list(map(requirement, course.settings().packages))
        course.set_choice(name, "withdrawn", not undo)
        if undo:
            write_release(course.folder("release", name), releases(course.records(name))[-1])
        else:
            remove(course.folder("release", name))
            if exchange := course.config.Exchange.get("root"):
                shutil.rmtree(
                    Path(exchange, course.directory.course_id, "outbound", name), ignore_errors=True
                )
        return _write_zip(course, requirements)[0]


def write_autograders(course: Course, names: list[str]) -> list[Path]:
    with open_gradebook(course) as gradebook:
        chosen = [name for name in names if course.has_choice(name, "gradescope")]
        return [write_autograder(course, name, course.settings(), voided(gradebook, name)) for name in chosen]


def released_files(master: Master) -> dict[str, bytes]:
    notebook = nbformat.reads(json.dumps(master.blank()), 4)
    return master.handed_out | {f"{master.notebook}.ipynb": (nbformat.writes(notebook) + "\n").encode()}


def write_release(folder: Path, master: Master) -> None:
    files = {folder / name: content for name, content in released_files(master).items()}
    for path, content in files.items():
        write_whole(path, content)
    for old in set(visible_files(folder)) - set(files):
        remove(old)


def _write_zip(course: Course, requirements: list[str]) -> tuple[Path, list[Master], list[str]]:
    lessons = dict(_files_in(course.root, "lessons"))
    left_out = [f"{name}: {COPY}" for name, content in lessons.items() if has_solutions(content)]
    material = {name: content for name, content in lessons.items() if not has_solutions(content)}
    material.setdefault(MANIFEST, (MATERIAL / MANIFEST).read_bytes())
    masters, of_lessons = [], dict(material)
    for folder in sorted(course.folder("release").glob("[!.]*/")):
        if folder.name not in course.assignments or not (versions := releases(course.records(folder.name))):
            left_out.append(f"release/{folder.name}: it has no master")
            continue
        masters.append(versions[-1])
        material |= {f"release/{folder.name}/{n}": each for n, each in released_files(versions[-1]).items()}
    material[HOSTED] = hosted_file(of_lessons, masters)
    write_whole(course.root / HOSTED, material[HOSTED])
    write_whole(path := course.root / f"{BUNDLE}.zip", zipped(material, requirements))
    return path, masters, left_out


def _files_in(root: Path, folder: str) -> Iterator[tuple[str, bytes]]:
    for path in visible_files(root / folder):
        yield path.relative_to(root).as_posix(), path.read_bytes()
