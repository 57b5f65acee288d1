"""An instructor's commands of each week."""

from pathlib import Path
from typing import Annotated
from urllib.parse import quote

from typer import Argument, Option

from helpers.cli.lab import open_lab
from helpers.cli.learning import LabOptions
from helpers.cli.printing import print_graded, print_list, progress_bar
from helpers.errors import CourseError
lazy from helpers.grading.engine.workers import Workers
lazy from helpers.grading.marking.server import MarkingApp
lazy from helpers.grading.marking.sheet import export_sheet, import_sheet
lazy from helpers.grading.store.course import Course
lazy from helpers.grading.teaching import exporting, grading, releasing

Name = Annotated[str, Argument(metavar="NAME", help="The assignment: its folder's name in source/.")]
Unconfined = Annotated[
    bool, Option("--allow-unconfined", help="Where the system cannot confine code, run it with your rights.")
]


def release(
    names: Annotated[list[str] | None, Argument(metavar="[NAME]...", help="By default, all of them.")] = None,
    exam: Annotated[
        bool | None, Option(help="Checks report only on an answer's form. The choice is remembered.")
    ] = None,
    due: Annotated[
        str | None,
        Option(metavar="WHEN", help='Such as "2027-03-01 17:00", in the course\'s time zone, or none.'),
    ] = None,
    gradescope: Annotated[
        bool | None, Option(help="Also write NAME-gradescope.zip. It is remembered.")
    ] = None,
) -> None:
    """Prove the masters, then write release/ and the students' zip."""
    with Workers() as workers:
        released = releasing.release(Course.at(Path()), names or [], exam, workers, due, gradescope)
    held = ", ".join(master.name + " (an exam)" * master.is_exam for master in released.masters)
    print(f"Give your students {released.zip}\nIt holds the lessons and {held}.")
    print(
        f"On Colab they need the notebook and {released.zip.parent / releasing.HOSTED}, which has its data."
    )
    for matter in released.attention:
        print_list(matter.title, matter.items)


def grade(
    name: Name,
    download: Annotated[
        Path | None, Argument(metavar="[ZIP]", help="An LMS download, or a zip or folder.")
    ] = None,
    jobs: Annotated[int | None, Option(min=1, help="Processes to use. By default, one a core.")] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Grade on this Dask cluster.")] = None,
    force: Annotated[bool, Option("--force", help="Regrade submissions that have not changed.")] = False,
    draw: Annotated[bool, Option("--draw", help="Regrade, and render every figure for formgrader.")] = False,
    allow_unconfined: Unconfined = False,
) -> None:
    """Grade a class, and write the feedback and the report."""
    with Workers(jobs, scheduler) as workers:
        course = Course.at(Path())
        if course.is_busy():
            print("Waiting for another run in this course to finish.", flush=True)
        try:
            graded = grading.grade(
                course, name, workers, download, force or draw, allow_unconfined, progress_bar, draw_all=draw
            )
        except KeyboardInterrupt:
            print("\nStopped. What has been recorded is kept: run the command again to go on.")
            raise
    print_graded(course, graded)


def mark(
    name: Annotated[
        str | None, Argument(metavar="[NAME]", help="Without it, JupyterLab opens in the course.")
    ] = None,
    export: Annotated[
        Path | None, Option(metavar="FILE", help="Write the answers as a sheet to be marked.")
    ] = None,
    sheet: Annotated[
        Path | None, Option("--import", metavar="FILE", help="Take the marks from that sheet.")
    ] = None,
    lab: LabOptions = None,
) -> None:
    """Mark the written answers, and confirm what waits."""
    course = Course.at(Path())
    if (export and sheet) or ((export or sheet) and not name):
        raise CourseError("Give an assignment's name, and either --export FILE or --import FILE.")
    if not name:
        return open_lab(course.root, "/lab", lab or [])
    name = course.master(name).name
    if export:
        print(f"Wrote {export_sheet(course, name, export)} answers to {export}. Fill in mark and comment.")
    elif sheet:
        imported = import_sheet(course, name, sheet)
        print(f"Took {imported.given} rows from {sheet}.")
        print_list("Refused", imported.refused)
    elif not course.reports(name).exists():
        raise CourseError(f"There is nothing to mark. Run `heldout grade {name}` first.")
    else:
        page = [
            f"--ServerApp.root_dir={course.root}",
            f"--MarkingApp.default_url=/heldout/mark/{quote(name)}",
        ]
        MarkingApp.launch_instance([*page, "--ServerApp.allow_root=True", *(lab or [])])
    return None


def export(
    name: Name,
    to: Annotated[str, Option(metavar="LMS", help="canvas, moodle, blackboard, brightspace or csv.")],
    output: Annotated[Path, Option(metavar="FILE", help="The file to write.")],
    gradebook: Annotated[Path | None, Option(metavar="FILE", help="The LMS's own sheet, to fill in.")] = None,
    column: Annotated[str | None, Option(metavar="TITLE", help="The sheet's column for these marks.")] = None,
) -> None:
    """Write the marks and the feedback as your LMS takes them."""
    exported = exporting.export(Course.at(Path()), name, to, output, gradebook, column)
    print(f"Wrote {exported.written} marks to {output}.")
    for title, pairs in (("Left out", exported.blank), ("Not matched to a row", exported.unmatched)):
        print_list(title, [f"{who}: {why}" for who, why in pairs])
    print_list("Notes", list(exported.notes))
