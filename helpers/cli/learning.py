"""A learner's commands."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from helpers.cli.lab import open_lab
from helpers.material import WORKSPACE
lazy from helpers.learner import scores, solutions
lazy from helpers.learner.practice import practice as write_practice
lazy from helpers.learner.workspace import DEFAULT, set_up
lazy from helpers.manifest import manifest

LabOptions = Annotated[
    list[str] | None, Option("--lab", help="An option for JupyterLab, as --lab=--port=9000.")
]
FOR_LEARNERS = (
    "--ServerApp.jpserver_extensions=helpers.learner.lab=True",
    "--ServerApp.contents_manager_class=helpers.learner.lab.Contents",
    "--custom-css",
)


def start(
    folder: Annotated[Path | None, Argument(metavar="[DIR]", help="By default, ./workspace.")] = None,
    lab: LabOptions = None,
    launch: Annotated[bool, Option(help="Open JupyterLab.")] = True,
) -> None:
    """Set up a workspace, or add what is new to it, and open the course."""
    # Windows' shells leave a ~ as it is.
    folder = folder.expanduser() if folder else Path() if Path(WORKSPACE).exists() else DEFAULT
    changes = set_up(folder)
    added, updated = len(changes.added), len(changes.updated)
    print(f"Your workspace is {folder.resolve()}: {added} files added, {updated} updated.")
    if changes.is_older:
        print("It already has a newer edition of the course, which stays.")
    for name, (copy, questions) in changes.corrected.items():
        print(f"{name} has been corrected, and has your answers in it. Run it again from the top.")
        print("".join(f"  Changed: {title}\n" for title in questions), end="")
        print(f"  Your notebook as it was is in {copy}")
    for name in changes.kept:
        print(f"Your {name} is kept. To get its newer version, move yours elsewhere and start again.")
    if launch:
        open_lab(folder, f"/lab/tree/lessons/{manifest().contents}.ipynb", [*FOR_LEARNERS, *(lab or [])])


def progress() -> None:
    """Show your scores, what you have mastered, and what to do next."""
    print(scores.progress())


def practice(
    name: Annotated[str, Argument(metavar="[NAME]", help="An assignment's name or number.")] = "",
) -> None:
    """Write a few questions on fresh rows, your own mistakes first."""
    if not (written := write_practice(name)):
        raise Exit(1)
    print(written)


def solution(name: Annotated[str, Argument(metavar="NAME", help="Its name or its number.")]) -> None:
    """Write an assignment's worked solution, as a separate file."""
    solutions.solution(name)
