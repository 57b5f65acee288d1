"""Turn a master notebook into the students' version."""

import ast
import re
from collections.abc import Iterator
from copy import deepcopy

from nbformat import NotebookNode
from nbgrader import preprocessors as stock

from helpers.checks.choices import seal
from helpers.errors import CourseError


def for_students(master: NotebookNode, exam: bool = False) -> NotebookNode:
    """The master without its solutions, hidden tests, rubrics, outputs and readable answer keys."""
    notebook = deepcopy(master)
    # An empty stub, so that Run All reaches the end of an untouched notebook.
    solutions = stock.ClearSolutions(
        code_stub={"python": ""}, text_stub="*Double-click to write your answer.*"
    )
    for step in (
        stock.LockCells(),
        solutions,
        stock.ClearHiddenTests(),
        stock.ClearMarkScheme(),
        stock.ClearOutput(),
    ):
        notebook, _ = step.preprocess(notebook, {})
    points = {
        name: cell.metadata.nbgrader.points
        for cell in notebook.cells
        if cell.cell_type == "code" and cell.metadata.get("nbgrader", {}).get("grade")
        for name in checked_names(cell.source)[:1]
    }
    for cell in notebook.cells:
        cell.source = (
            _sealed(cell.source, points, exam) if cell.cell_type == "code" else cell.source
        ).rstrip()
        if "sealed=" in cell.source:
            cell.metadata.jupyter = {"source_hidden": True}  # folded to its first line
    return stock.ComputeChecksums().preprocess(notebook, {})[0]


def checked_names(source: str) -> list[str]:
    """The answers that a cell's checks ask for."""
    outer = {"check", "check.choice", "check.function", "check.predictor"}
    firsts = (call.args[0] for name, call in _calls(source) if name in outer and call.args)
    return list(dict.fromkeys(str(first.value) for first in firsts if isinstance(first, ast.Constant)))


def _calls(source: str) -> Iterator[tuple[str, ast.Call]]:
    """The cell's calls. Lines for IPython, such as %matplotlib, are passed over."""
    if re.search(r"\b(check|begin)[.(]", source):
        tree = ast.parse(re.sub(r"(?m)^[%!]", "#", source))
        yield from ((ast.unparse(node.func), node) for node in ast.walk(tree) if isinstance(node, ast.Call))


def _sealed(source: str, points: dict[str, float], exam: bool) -> str:
    original = source
    for function, call in _calls(original):
        if function == "check.choice":
            name, right, why = _choice(call)
            key = seal(name, "", dict.fromkeys(why, "")) if exam else seal(name, right, why)
            new = f'check.choice("{name}",\n    sealed="{key}")'
        elif function == "check.score":
            new = "check.score({\n" + "".join(f'    "{n}": {p:g},\n' for n, p in points.items()) + "})"
        elif function == "begin" and exam:
            new = ast.unparse(call)[:-1] + ", exam=True)"
        else:
            continue
        source = source.replace(ast.get_source_segment(original, call) or "", new)
    return source


def _choice(call: ast.Call) -> tuple[str, str, dict[str, str]]:
    try:
        given = dict(zip(("name", "right", "why"), map(ast.literal_eval, call.args), strict=False))
        given |= {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in call.keywords}
        given["why"][given["right"]]
    except (ValueError, KeyError, TypeError):
        raise CourseError(
            f"{ast.unparse(call)[:50]}... must spell out its name, the right letter, and a `why` for every "
            "letter, as plain text, so that the release can hide them."
        ) from None
    return given["name"], given["right"], given["why"]
