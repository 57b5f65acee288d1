"""A worked solution, written beside the learner's work and never over it."""

import json
from pathlib import Path

from helpers.files import write_whole
from helpers.learner.assignments import assignment, assignment_named, has_solutions
from helpers.learner.workspace import find_workspace
from helpers.manifest import manifest


def solution(name: str, folder: str | Path = ".") -> None:
    """Write the worked solution of an assignment, given its name or its number, and say where it is."""
    if not has_solutions():
        print("This copy of the course is for a class. Your instructor has the solutions.")
    elif not name:
        print(f'Name an assignment, as in solution("{next(iter(manifest().covers))}").')
    else:
        print(f"The solution is in {_write(assignment_named(name), Path(folder))}")


def _write(name: str, folder: Path) -> Path:
    # As deep as release/, so that the notebook's links to the lessons work.
    path = find_workspace(folder) / "solutions" / name / f"{name}_solution.ipynb"
    if not path.exists():
        notebook = assignment(name).solved()
        notebook["cells"] = [
            cell | {"metadata": {key: cell["metadata"][key] for key in cell["metadata"].keys() & {"jupyter"}}}
            for cell in notebook["cells"]
        ]
        write_whole(path, json.dumps(notebook, indent=1).encode())
    return path
