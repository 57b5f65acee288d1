"""Every assignment, with the answers in tests/course/tries put in place of the master's."""

import ast
import re
from collections import Counter
from importlib import import_module

import numpy as np
import pytest

from helpers.checks.checker import questions_of
from helpers.checks.verdict import Status
from helpers.grading.store.releases import releases
from tests.checks import test_any_fit, test_figures
from tests.course import cold
from tests.course.harness import ASSIGNMENTS, ROOT, Student, cell_names, master, release, student_ids

each_assignment = pytest.mark.parametrize("assignment", ASSIGNMENTS)


@pytest.fixture(autouse=True)
def unhurried(monkeypatch):
    """These tests are of what a search finds, and must not turn on a machine that slows while it runs."""
    monkeypatch.setattr("helpers.checks.answers.INQUIRY_SECONDS", 0.7)
    monkeypatch.setattr("helpers.checks.judging.case.SEEKING_SECONDS", 0.12)


def tries(assignment):
    return import_module(f"tests.course.tries.{assignment[3:]}").TRIES


def retired(assignment):
    return getattr(import_module(f"tests.course.tries.{assignment[3:]}"), "RETIRED", [])


def is_told(verdict, mistake, student):
    """A label or a reading may be a guess, so its verdict describes it without naming a mistake."""
    asked = [each.quantity for each in questions_of(student.variables["check"]) if each.name == verdict.name]
    known = [m for quantity in filter(None, asked) for step in quantity.steps() for m in step.mistakes]
    return verdict.mistake == mistake or any(
        m.name == mistake and m.message in verdict.message for m in known
    )


def shows(verdict, solution):
    """Whether the message has one of the solution's numbers, to three digits or more."""
    values = np.ravel(getattr(solution, "coef", solution))
    numbers = [n for n in re.findall(r"\d+\.\d+", verdict.message) if len(n.replace(".", "").lstrip("0")) > 2]
    is_few = values.dtype.kind == "f" and len(values) <= 5
    return is_few and any(np.isclose(np.abs(values), float(number), 1e-3).any() for number in numbers)


@each_assignment
def test_the_solution_passes_and_each_mistake_is_named(assignment):
    ids, problems, misnamed = student_ids(), [], Counter()
    for student_id in ids:
        student = Student(assignment, student_id)
        verdicts = student.answer_all().values()
        problems += [(student_id, v) for v in verdicts if v.status is not Status.CORRECT]
        for each in tries(assignment):
            verdict, _ = student.attempt(each.question, each.code)
            if verdict.passed != (each.mistake is None) or shows(verdict, student.variables[each.question]):
                problems.append((student_id, each.code, verdict))
            elif each.mistake and not is_told(verdict, each.mistake, student):
                misnamed[each] += 1
                problems += [(student_id, each.code, verdict)] * (not student_id)
    assert not problems, "\n".join(map(str, problems[:12]))
    # Two mistakes can give the same count or label.
    assert not [each for each, count in misnamed.items() if count > max(1, len(ids) / 4)]


@each_assignment
def test_the_blank_notebook_is_not_attempted(assignment):
    names, cells = cell_names(assignment), release(assignment).cells
    blank = {names.get(cell.id, cell.id): cell.source for cell in cells if cell.cell_type == "code"}
    verdicts = Student(assignment).answer_all(**blank)
    assert len(verdicts) >= 14
    assert {verdict.status for verdict in verdicts.values()} == {Status.NOT_ATTEMPTED}


@each_assignment
def test_each_wrong_choice_is_explained_and_each_other_question_has_a_diagnosis(assignment):
    student = Student(assignment)
    diagnosed = {each.question for each in tries(assignment) if each.mistake}
    for question in student.answer_all():
        source = student.cells[f"check_{question}"]
        if "check.choice" not in source:
            assert question in diagnosed
            continue
        letters = re.findall(r'"([a-f])":', source)
        verdicts = [student.attempt(question, f"{question} = {letter!r}")[0] for letter in letters]
        assert sum(verdict.passed for verdict in verdicts) == 1
        assert len({verdict.message for verdict in verdicts if verdict.message}) == len(letters) >= 3


@each_assignment
def test_questions_have_hints_and_written_answers_have_rubrics(assignment):
    cells = master(assignment).cells
    written = [cell for cell in cells if cell.cell_type == "markdown" and "nbgrader" in cell.metadata]
    assert 1 <= len(written) <= 3
    assert all("Model answer" in cell.source and "Rubric" in cell.source for cell in written)
    for prompt, answer, test in zip(cells, cells[1:], cells[2:], strict=False):
        if test.id.startswith("check_"):
            assert test.id == f"check_{answer.id}"
            assert prompt.source.count("<details>") >= (1 if "check.choice" in test.source else 2), answer.id


@pytest.mark.parametrize("assignment", list(filter(retired, ASSIGNMENTS)))
def test_a_replaced_question_still_names_its_mistakes(assignment):
    (first,), student = releases(ROOT / "earlier" / assignment), Student(assignment)
    student.cells = {cell.id: cell.full_source for cell in first.cells if cell.is_code and cell.id}
    student.answer_all()
    for each in retired(assignment):
        verdict, _ = student.attempt(each.question, each.code)
        assert is_told(verdict, each.mistake, student) if each.mistake else verdict.passed, each


def test_every_mistake_that_the_checks_know_is_tried():
    known = {
        node.args[0].value
        for path in (ROOT / "helpers/checks").rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.Call) and ast.unparse(node.func) in ("Mistake", "either")
        if isinstance(node.args[0], ast.Constant)
    }
    assert known
    untried = known - {each.mistake for name in ASSIGNMENTS for each in (*tries(name), *retired(name))}
    untried -= {mistake for _, mistake in (*test_any_fit.MISTAKES, *test_figures.MISTAKES)}
    assert not untried, "\n".join(sorted(untried))


@each_assignment
def test_of_the_answers_written_cold_only_the_right_ones_pass(assignment):
    found = list(cold.verdicts(assignment, "bo"))
    assert found and [answer["code"] for answer, verdict in found if verdict.passed != answer["right"]] == []
