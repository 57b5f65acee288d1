import json
import os
import re
import shutil
from contextlib import chdir, redirect_stdout

import matplotlib.pyplot as plt
import nbformat
import pytest

from helpers.errors import CourseError
from helpers.history import HISTORY, RIGHT, SET, WRONG, Event, events_in
from helpers.learner.assignments import assignment
from helpers.learner.mastery import Grasp
from helpers.learner.practice import practice
from helpers.learner.practice_notebook import Plan, notebook_for
from helpers.learner.questions import questions_in, usable_code
from helpers.learner.scores import progress
from helpers.learner.solutions import solution
from helpers.learner.workspace import set_up
from tests.course.harness import ASSIGNMENTS
from tests.grading.classroom import NAME, Classroom, Notebook, master

WORK = f"release/{NAME}/{NAME}.ipynb"
MISTAKES = {
    "residuals": 'residuals = fit.predict(train) - train["weight"]',
    "baseline_mae": 'baseline_mae = mae(test["weight"], test["weight"].mean())',
    "share_close": "share_close = (errors <= 5).mean()",
}


@pytest.fixture
def home(tmp_path):
    set_up(tmp_path)
    return tmp_path


def run_cells(notebook, folder, name, **answers):
    """As a kernel would, with the master's answers in the blanks. Gives what the checks noted."""
    solutions = {cell.id: cell.solution for cell in master(name).cells if cell.nbgrader.get("solution")}
    solutions.pop("student_id")
    variables, before = {"__name__": "__main__"}, len(events_in(home := home_of(folder)))
    with chdir(folder), redirect_stdout(None):
        for cell in (cell for cell in notebook["cells"] if cell["cell_type"] == "code"):
            if "plots.show(" not in cell["source"]:  # a given figure is slow, and decides nothing
                exec((solutions | answers).get(cell["id"], cell["source"]), variables)
            plt.close("all")
    return {event.question: event.outcome for event in events_in(home)[before:]}, variables


def home_of(folder):
    return next(up for up in folder.parents if (up / "lessons").is_dir())


def work_through(path, **answers):
    return run_cells(json.loads(path.read_bytes()), path.parent, path.stem[4:], **answers)


def asked(path):
    return re.findall(r'check\.sealed\(\\"(\w+)', path.read_text(encoding="utf-8"))


def test_three_mistakes_in_saved_work_come_back_until_they_are_got_right_at_once(home):
    (home / WORK).write_bytes(bytes(Notebook(student_id='STUDENT_ID = "ada"', **MISTAKES)))
    first = practice(folder=home).path
    assert set(MISTAKES) <= set(asked(first))
    assert "Last time, you flipped the residual's sign" in first.read_text(encoding="utf-8")
    assert progress(home).rows[1].lapses == ("2", "9", "11")

    work_through(first, share_close=MISTAKES["share_close"])
    work_through(first)
    row = progress(home).rows[1]
    assert (row.lapses, row.mastered) == (("11",), "2 of 14")
    second = practice(folder=home).path
    assert set(asked(second)) & set(asked(first)) == {"share_close"}
    work_through(second)
    assert progress(home).rows[1].lapses == ()


def test_saving_and_running_an_old_mistake_again_does_not_undo_practice(home):
    (home / WORK).write_bytes(old := bytes(work := Notebook(residuals=MISTAKES["residuals"])))
    work_through(practice(folder=home).path)
    (home / WORK).write_bytes(old)
    assert progress(home).rows[1].lapses == ()
    run_cells(work.json, (home / WORK).parent, NAME, residuals=MISTAKES["residuals"])
    assert progress(home).rows[1].lapses == ()


def test_practice_goes_round_all_of_an_assignment_that_is_partly_done(home):
    done = {cell.id: cell.solution for cell in master().cells if cell.id in ("coefficients", "errors_agree")}
    (home / WORK).write_bytes(bytes(Notebook(blank=True, **done)))
    met = {name for _ in range(8) for name in work_through(practice(2, home).path)[0]}
    assert met == {question.name for question in questions_in(assignment(NAME))}


def test_a_mistake_that_was_mended_before_saving_still_comes_back(home):
    for answers in (MISTAKES, {}):
        run_cells(Notebook().json, (home / WORK).parent, NAME, **answers)
    for name in ("01_line", NAME, "03_predictors"):
        (home / f"release/{name}/{name}.ipynb").write_bytes(bytes(Notebook(name)))
    assert set(MISTAKES) <= set(asked(practice(folder=home).path))


def test_a_new_id_in_an_old_notebook_masters_nothing(home):
    for answers in (MISTAKES, {}):
        run_cells(Notebook().json, (home / WORK).parent, NAME, **answers)
    (home / WORK).write_bytes(bytes(Notebook(student_id='STUDENT_ID = "another"')))
    row = progress(home).rows[1]
    assert (row.score, row.mastered, row.lapses) == ("15 of 15", "0 of 14", ("2", "9", "11"))


def test_running_a_worked_solution_counts_for_nothing(home):
    solution(NAME, home)
    (path,) = home.glob("solutions/*/*.ipynb")
    assert run_cells(json.loads(path.read_bytes()), path.parent, NAME)[0] == {}


def test_what_the_questions_are_about_comes_with_them(home):
    report = next(c.source for c in master("10_capstone").cells if "correlations =" in c.source)
    cells = json.loads(practice(10, home).path.read_bytes())["cells"]
    assert re.search(r"correlations =.*", report)[0] in cells[0]["source"]


def test_without_mistakes_the_longest_unmet_comes_first(home):
    for day, name in enumerate((NAME, "01_line")):
        (path := home / f"release/{name}/{name}.ipynb").write_bytes(bytes(Notebook(name)))
        os.utime(path, (10**9 + day * 86400,) * 2)
    paths = [practice(folder=home).path for _ in range(2)]
    assert [path.name for path in paths] == [f"001_{NAME}.ipynb", f"002_{NAME}.ipynb"]
    assert not set(asked(paths[0])) & set(asked(paths[1]))
    assert "01_line" in practice(1, home).path.name


def test_fifty_in_a_row_pass_with_their_own_solutions_and_differ(home):
    seen = set()
    for turn in range(50):
        path = practice(ASSIGNMENTS[turn % 14], home).path
        nbformat.validate(notebook := json.loads(path.read_bytes()))
        outcomes, variables = work_through(path)
        assert outcomes == dict.fromkeys(asked(path), RIGHT) and 3 <= len(outcomes) <= 5, path.name
        links = re.findall(r"\]\((?!http|#)([^)#]+)", "".join(cell["source"] for cell in notebook["cells"]))
        assert links and all((path.parent / link).exists() for link in links)
        rows = next(variables[name] for name in ("train", "birds", "penguins") if name in variables)
        seen.add((path.stem[4:], tuple(rows.index)))
    assert len(seen) == 50


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_every_question_stands_alone(name, home):
    whole = assignment(name)
    questions = questions_in(whole)
    solutions = {each.test.id: each.answers[0].solution for each in questions}
    assert len(questions) == sum(bool(cell.checks) for cell in whole.cells)
    (home / "practice").mkdir()
    for question in questions:
        plan = Plan(whole, usable_code(whole, solutions)).asking(question)
        notebook = notebook_for(plan, "alone", {question.name: Grasp()}, {})
        assert run_cells(notebook, home / "practice", name)[0] == {question.name: RIGHT}


def test_only_own_code_that_holds_on_new_rows_is_handed_back(home):
    own = 'fit = lm("weight ~ height", data=train)  # mine\ncoefficients = fit.coef'
    predicted = run_cells(Notebook().json, (home / WORK).parent, NAME)[1]["predicted"]
    typed = f"predicted = np.array({predicted.tolist()})"
    (home / WORK).write_bytes(bytes(Notebook(coefficients=own, predicted=typed, errors="errors = 0")))
    path = practice(folder=home).path
    assert "# mine" in path.read_text(encoding="utf-8") and "np.array([" not in path.read_text(
        encoding="utf-8"
    )
    assert set(work_through(path)[0].values()) == {RIGHT}


def test_a_written_answer_is_set_beside_the_model_answer_only_once_there_is_one(home):
    assert "Rubric" not in practice(2, home).path.read_text(encoding="utf-8")
    (home / WORK).write_bytes(bytes(Notebook(advice="Use it for the boat.")))
    text = practice(2, home).path.read_text(encoding="utf-8")
    assert "> Use it for the boat." in text and "**Model answer.**" in text and "**Rubric.**" in text


def test_in_a_class_it_reveals_no_solution_no_exam_and_nothing_unreleased(tmp_path):
    room, home = Classroom(tmp_path / "course"), tmp_path / "home"
    room.release("01_line", exam=True)
    shutil.unpack_archive(room.release(NAME).zip, tmp_path)

    def heldout(*words, **options):
        command = ("python", "-P", "-m", "helpers.cli", *words)
        return room.run(
            *command, cwd=home, afresh=True, PYTHONPATH=str(tmp_path / "heldout-course"), **options
        )

    home.mkdir()
    heldout("start", ".", "--no-launch")
    work = Notebook(blank=True, errors='errors = test["weight"]', advice="Use it for the boat.")
    (home / WORK).write_bytes(bytes(work))
    heldout("practice")
    (path,) = home.glob("practice/*.ipynb")
    assert asked(path)[:3] == ["coefficients", "predicted", "errors"]
    text = "\n".join(cell["source"] for cell in json.loads(path.read_bytes())["cells"])
    answers = [cell.solution for cell in master().cells if cell.nbgrader.get("solution")][1:]
    lines = {line for answer in answers for line in answer.split("\n") if line.strip()} - master().lines
    assert lines and not [line for line in lines if line in text]
    assert set(work_through(path)[0].values()) == {RIGHT}
    assert "no assignment '3'" in heldout("practice", "3", check=False).stderr
    (home / WORK).write_bytes(bytes(Notebook()))
    assert "Only your instructor can score an exam: 01_line" in heldout("progress").stdout
    assert "exams" in heldout("practice", "1", check=False).stderr


def test_a_damaged_history_loses_only_its_bad_lines(home):
    (home / HISTORY).write_bytes(b'\xff\n[]\n{"assignment": "01_l')
    path = practice(folder=home).path
    assert [(event.question, event.outcome) for event in events_in(home)] == [
        (name, SET) for name in asked(path)
    ]
    with pytest.raises(CourseError, match="Did you mean '02_validation'"):
        practice("validation", home)


@pytest.mark.parametrize(
    "tries, has_lapsed, is_mastered",
    [
        ("a+", False, False),
        ("a+ a+", False, False),
        ("a+ b+", False, True),
        ("a- a+", True, False),
        ("a- a+ b+", False, True),
        ("a+ b- b+", True, False),
        ("a+ b+ c-", True, False),
        ("a- b+", False, False),
        ("a- b+ a-", False, False),
        ("a- a+ b+ a-", True, False),
    ],
)
def test_mastery(tries, has_lapsed, is_mastered):
    grasp = Grasp([Event("", "", rows, RIGHT if sign == "+" else WRONG) for rows, sign in tries.split()])
    assert (bool(grasp.lapse), grasp.is_mastered) == (has_lapsed, is_mastered)
