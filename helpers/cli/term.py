"""An instructor's commands that are needed only now and then."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from helpers.cli.printing import print_graded, print_list, print_status, printable, progress_bar
from helpers.cli.teaching import Name
lazy from helpers.grading.engine.workers import Workers
lazy from helpers.grading.store.course import Course
lazy from helpers.grading.teaching import amending, initialise, releasing
lazy from helpers.grading.teaching.authoring import writing
lazy from helpers.grading.teaching.demo import run_term
lazy from helpers.grading.teaching.status import status as term_status
lazy from helpers.manifest import manifest
lazy from helpers.material import MATERIAL

Undo = Annotated[bool, Option("--undo", help="Take it back.")]


def _course() -> Course:
    return Course.at(Path())


def demo(folder: Annotated[Path, Argument(metavar="[DIR]")] = Path("heldout-demo")) -> None:
    """Run a synthetic term, in a folder of its own."""
    with Workers() as workers:
        graded = run_term(folder, workers, progress_bar)
    print_graded(course := Course.at(folder), graded)
    print("\nThe term so far:\n")
    print_status(term_status(course))
    program = "heldout" if shutil.which("heldout") else str(Path(sys.executable).with_name("heldout"))
    # Windows has other quotes, and its PowerShell no &&.
    typed, then = (subprocess.list2cmdline, "\n") if sys.platform == "win32" else (shlex.join, " && ")
    print(f"\nTo go on from here:\n{typed(['cd', str(folder)])}{then}{typed([program, 'status'])}")


def init(folder: Annotated[Path, Argument(metavar="DIR")]) -> None:
    """Make a course folder, with the lessons and the masters."""
    initialise.make_course(folder := folder.expanduser())
    print(f"Your course is in {folder}. Go there and run `heldout release {next(iter(manifest().covers))}`.")


def roster(
    files: Annotated[
        list[Path], Argument(metavar="FILE...", help="The whole class: one file, or one a section.")
    ],
) -> None:
    """Read the class list, and again when students join or leave."""
    enrolled = amending.enrol(_course(), files)
    print(f"The class has {len(enrolled.present)} students.")
    if len(enrolled.joined) < len(enrolled.present):
        print_list("Joined", [f"{each.name} ({each.id})" for each in enrolled.joined])
    print_list("Left, and keep their marks", [f"{each.name} ({each.id})" for each in enrolled.left])


def new(
    name: Annotated[str, Argument(metavar="NAME", help="For the new assignment.")],
    data: Annotated[Path, Option(metavar="FILE", help="Your table, as CSV or .xlsx.")],
    formula: Annotated[str, Option(metavar="F", help='The model, such as "rent ~ area + district".')],
    decimal: Annotated[str | None, Option(help="The table's decimal mark, where it is in doubt.")] = None,
    missing: Annotated[list[str] | None, Option(help="A mark for no value, such as -999.")] = None,
) -> None:
    """Write an assignment on a table of your own."""
    with Workers(jobs=1) as workers:
        path, notes = writing.new(
            _course(), name, data, formula, workers, decimal=decimal, missing=missing or ()
        )
    print(f"Wrote {path}")
    print_list("In the table", notes)
    print(f"\nAdd a sentence on where the data comes from, if you like, and run `heldout release {name}`.")


def status() -> None:
    """Show the term and what to do next, and write the totals."""
    print_status(term_status(_course()))


def extend(
    name: Name,
    student: Annotated[str, Argument(metavar="STUDENT", help="Their name, username, email or number.")],
    until: Annotated[str, Option(metavar="WHEN", help='Such as "2027-03-04 17:00", or none.')],
) -> None:
    """Give a student more time."""
    print(printable(amending.extend(_course(), name, student, until)))


def void(
    name: Name,
    question: Annotated[str, Argument(metavar="QUESTION", help="Its number, or its answer's name.")],
    undo: Undo = False,
) -> None:
    """Give a question's points to everyone who handed in."""
    print(amending.void(_course(), name, question, undo))


def withdraw(name: Name, undo: Undo = False) -> None:
    """Take an assignment out of the class's zip."""
    path = releasing.withdraw(_course(), name, undo)
    print(f"{name} is {'back in' if undo else 'out of'} {path}. Its marks are as they were.")


def upgrade() -> None:
    """Bring the course folder up to this version, keeping your edits."""
    course = _course()
    with course.lock:
        changes = initialise.upgrade(
            course.root, {n for n in course.assignments if course.is_out(n) or course.students(n)}
        )
    print(f"{len(changes.added)} files added, {len(changes.updated)} updated.")
    print_list("Kept, since you have edited them", changes.edited)
    print_list("Kept, since students have them", changes.in_use)
    if changes.edited or changes.in_use:
        print(f"\nThe newer versions are in {MATERIAL}.")
    print("\nThe class gets this version with your next `heldout release`.")
