"""Turn a master notebook into the students' version."""

import ast
import json
import re
from collections.abc import Callable
from copy import deepcopy

from nbformat import NotebookNode
from nbgrader import preprocessors as stock
from nbgrader.nbgraderformat import MetadataValidator, ValidationError

from helpers.cellcode import (
    bound_names,
    calls,
    checked_names,
    digest,
    is_placeholder,
    parsed,
    statement_texts,
)
from helpers.checks.code.statements import Statement, needs
from helpers.checks.sealing import seal
from helpers.errors import CourseError
from helpers.grading.notebook.master import mentions

TEXT_STUB = "*Double-click to write your answer.*"


def for_students(master: NotebookNode, name: str, exam: bool = False) -> NotebookNode:
    """The master without its solutions, hidden tests, rubrics, outputs and readable checks."""
    notebook = deepcopy(master)
    notebook.metadata.pop("widgets", None)  # saved widgets hold outputs too
    # An empty stub, so that Run All reaches the end of an untouched notebook.
    solutions = stock.ClearSolutions(code_stub={"python": ""}, text_stub=TEXT_STUB)
    try:
        MetadataValidator().validate_nb(notebook)
        for step in (stock.LockCells(), solutions, stock.ClearHiddenTests(), stock.ClearMarkScheme()):
            notebook, _ = step.preprocess(notebook, {})
    except (RuntimeError, ValidationError) as error:
        raise CourseError(
            f"The master of {name} cannot be released: {getattr(error, 'message', error)}"
        ) from None
    stock.ClearOutput().preprocess(notebook, {})
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    tests = [cell for cell in code if _is_test(cell)]
    if exam:
        notebook.metadata.heldout = {"exam": True}
        for cell in tests:
            cell.source = _only_checks(cell.source)
    for cell in code:
        cell.source = _rewritten(cell.source, exam).rstrip()
    score = seal("score", [_for_the_score(cell) for cell in tests])
    for cell in code:
        names = checked_names(cell.source)
        if names and _is_test(cell):
            key = seal(names[0], [next(i for i, test in enumerate(tests) if test is cell), cell.source])
            cell.source = f'check.sealed({", ".join(map(json.dumps, names))},\n    key="{key}")'
        cell.source = _replaced(cell.source, "check.score", lambda _: f'check.score(key="{score}")')
        if label := _label(cell.source):
            cell.source, cell.metadata.jupyter = f"# {label}\n{cell.source}", {"source_hidden": True}
            cell.metadata.cellView = "form"  # Colab's way to fold it
    for cell in notebook.cells:
        cell.source = cell.source.rstrip()
        if "attachments" in cell:  # a picture may have been part of a solution
            cell.attachments = {n: file for n, file in cell.attachments.items() if mentions(cell.source, n)}
        # By this, grading knows a cell that was pasted from another assignment, or edited.
        cell.metadata.heldout = {"assignment": name, "digest": digest(cell.source)}
    if not exam:
        _note_what_answers_use(master, notebook)
    return stock.ComputeChecksums().preprocess(notebook, {})[0]


def _note_what_answers_use(master: NotebookNode, notebook: NotebookNode) -> None:
    """Practice must bring what a question builds on. Only names that students can see are noted."""
    known: set[str] = set()
    for whole, cell in zip(master.cells, notebook.cells, strict=True):
        if cell.cell_type == "code" and not _is_test(cell):
            if cell.metadata.get("nbgrader", {}).get("solution"):
                code = [Statement(node) for node in parsed(whole.source).body if not is_placeholder(node)]
                cell.metadata.heldout.uses = sorted(needs(code) & known)
            known |= bound_names(cell.source, placeholders=True)


def _only_checks(test: str) -> str:
    """In an exam, a test that passes or fails would tell the student whether they are right."""
    if not checked_names(test):
        return "# This answer is tested at grading."
    statements = [text for _, text in statement_texts(test)]
    return "\n".join(
        text for text in statements if checked_names(text) or not re.search("assert|raise", text)
    )


def _label(source: str) -> str:
    if names := checked_names(source):
        return f"Run this cell to check {' and '.join(names)}."
    return "Run this cell to see your score." if "check.score" in dict(calls(source)) else ""


def _is_test(cell: NotebookNode) -> bool:
    flags = cell.metadata.get("nbgrader", {})
    return bool(flags.get("grade") and not flags.get("solution"))


def _for_the_score(test: NotebookNode) -> tuple[str, float, str, bool]:
    names, flags = checked_names(test.source), test.metadata.nbgrader
    return (names or [flags.grade_id])[0], flags.points, test.source, bool(names)


def _replaced(source: str, function: str, new: Callable[[ast.Call], str]) -> str:
    """The source with other text for each call of a function."""
    original = source
    for name, call in calls(original):
        if name == function:
            source = source.replace(ast.get_source_segment(original, call) or "", new(call))
    return source


def _rewritten(source: str, exam: bool) -> str:
    """Without what would give an answer away outside a sealed test, or in an exam even inside one."""

    def choice(call: ast.Call) -> str:
        name, right, why = _choice(call)
        key = seal(name, ["", dict.fromkeys(why, "")] if exam else [right, why])
        return f'check.choice("{name}",\n    sealed="{key}")'

    for name, call in calls(original := source):
        for rule in (
            keyword.value for keyword in call.keywords if (name, keyword.arg) == ("check.draw", "apart")
        ):
            source = source.replace(
                ast.get_source_segment(original, rule) or "", f'"{seal("apart", ast.unparse(rule))}"'
            )
    source = _replaced(source, "check.choice", choice)
    if source.count("check.choice(") > source.count("sealed="):
        raise CourseError(f"This cell is not valid Python, so its answer key cannot be hidden:\n{source}")
    return _replaced(source, "begin", _as_exam) if exam else source


def _as_exam(begin: ast.Call) -> str:
    keywords = [
        *(each for each in begin.keywords if each.arg != "exam"),
        ast.keyword("exam", ast.Constant(True)),
    ]
    return ast.unparse(ast.Call(begin.func, begin.args, keywords))


def _choice(call: ast.Call) -> tuple[str, str, dict[str, str]]:
    try:
        given = dict(zip(("name", "right", "why"), map(ast.literal_eval, call.args), strict=False))
        given |= {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in call.keywords}
        given["why"][given["right"]]
    except ValueError, KeyError, TypeError:
        raise CourseError(
            f"{ast.unparse(call)[:50]}... must spell out its name, the right letter, and a `why` for every "
            "letter, as plain text, so that the release can hide them."
        ) from None
    return given["name"], given["right"], given["why"]
