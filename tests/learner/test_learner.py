import json
import shutil

import nbformat
import pytest

from helpers.learner import assignments, solutions, workspace
from helpers.learner.contents import with_table
from helpers.learner.scores import progress
from helpers.manifest import manifest
from tests.course.harness import ROOT, Student, cell_names
from tests.grading.classroom import Classroom, Notebook, solution, text, typed, write_master

WORK = "release/01_line/01_line.ipynb"


def test_an_upgrade_adds_and_updates_but_never_overwrites_work(tmp_path, monkeypatch):
    for part in workspace.PARTS:
        shutil.copytree(ROOT / part, tmp_path / "course" / part)
    monkeypatch.setattr(workspace, "MATERIAL", course := tmp_path / "course")
    workspace.set_up(mine := tmp_path / "mine")
    (mine / WORK).write_text("my answers")
    opened = json.loads((mine / "lessons/01_line.ipynb").read_bytes()) | {"metadata": {"opened": True}}
    (mine / "lessons/01_line.ipynb").write_text(json.dumps(opened))
    assert workspace.set_up(mine) == workspace.Changes()
    for name in (WORK, "lessons/01_line.ipynb", "lessons/11_new.ipynb"):
        (course / name).write_text("newer")
    assert workspace.set_up(mine) == workspace.Changes(
        ["lessons/11_new.ipynb"], ["lessons/01_line.ipynb"], [WORK]
    )
    (mine / workspace.WORKSPACE).unlink()
    workspace.set_up(mine)
    assert (mine / WORK).read_text() == "my answers"


def test_progress_runs_the_saved_work(tmp_path):
    workspace.set_up(tmp_path)
    assert progress(tmp_path).advice.startswith("Next: read lessons/01_line.ipynb")
    (tmp_path / WORK).write_bytes(bytes(Notebook("01_line")))
    (tmp_path / "release/02_validation/02_validation.ipynb").write_bytes(
        bytes(Notebook(fair_split="fair_split = 'b'"))
    )
    (tmp_path / "release/03_predictors/03_predictors.ipynb").write_text("{")
    now = progress(tmp_path / "lessons")
    assert [(row.score, row.state[:16]) for row in now.rows[:3]] == [
        ("15 of 15", "finished"),
        ("14 of 15", "1 to go"),
        ("", "cannot be scored"),
    ]
    assert "14. A fair split" in now.advice and "As of" in now._repr_html_()


def test_progress_passes_over_a_backup_and_advises_on_the_assignment_in_hand(tmp_path):
    workspace.set_up(tmp_path)
    folder = tmp_path / "release/02_validation"
    (folder / "02_validation-Copy1.ipynb").write_bytes(bytes(Notebook()))
    (folder / "02_validation.ipynb").write_bytes(bytes(Notebook(fair_split="fair_split = ...")))
    now = progress(tmp_path)
    assert now.rows[1].score == "14 of 15" and "14. A fair split" in now.advice


@pytest.mark.parametrize("asked, name", [("1", "01_line"), ("10_capstone", "10_capstone")])
def test_a_solution_is_a_separate_notebook_that_passes(tmp_path, asked, name):
    workspace.set_up(tmp_path)
    solutions.solution(asked, tmp_path)
    (path,) = tmp_path.glob("solutions/*/*.ipynb")
    nbformat.validate(notebook := json.loads(path.read_bytes()))
    student = Student(name)
    solved = {cell_names(name).get(cell["id"], cell["id"]): cell["source"] for cell in notebook["cells"]}
    student.cells = {key: solved[key] for key in student.cells}
    assert all(verdict.passed for verdict in student.answer_all().values())
    released = Student(name, released=True)
    released.answer_all()
    assert student.score() == released.score()
    assert "HIDDEN" not in path.read_text() and "check.again" not in path.read_text()
    path.write_text("my notes")
    solutions.solution(asked, tmp_path)
    assert path.read_text() == "my notes"


def test_in_a_class_the_instructor_has_the_solutions(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(assignments, "MATERIAL", tmp_path)
    solutions.solution("01_line")
    assert "Your instructor has the solutions" in capsys.readouterr().out


def table_in(folder):
    page = json.loads((folder / "lessons/00_start.ipynb").read_bytes())
    return [line for line in "".join(page["cells"][0]["source"]).splitlines()[6:] if line.startswith("|")]


def test_the_committed_contents_page_follows_the_manifest():
    page = (ROOT / "lessons/00_start.ipynb").read_bytes()
    assert with_table(page, manifest()) == page


def test_a_class_gets_its_own_order_and_assignments_and_none_of_the_instructors_code(tmp_path):
    room, mine = Classroom(tmp_path / "course"), tmp_path / "mine"
    write_master(
        room,
        "own",
        text("# Our survey"),
        typed("answer", "x", solution("x = 1")),
        typed("test", "t", "assert x", 1),
    )
    (room.root / "lessons/01_line.ipynb").rename(room.root / "lessons/last.ipynb")
    order = (room.root / "lessons/course.toml").read_text(encoding="utf-8")
    (room.root / "lessons/course.toml").write_text(order + "[last]\ncovers = 'a line'\n", encoding="utf-8")

    def hand_out(name):
        shutil.unpack_archive(room.release(name).zip, tmp_path / name)
        copy = tmp_path / name / "heldout-course"
        assert not (copy / "helpers/grading/store").exists()
        return lambda *words: room.run(
            "python", "-P", "-m", "helpers.cli", *words, cwd=tmp_path, afresh=True, PYTHONPATH=str(copy)
        )

    hand_out("02_validation")("start", mine, "--no-launch")
    page = mine / "lessons/00_start.ipynb"
    page.write_text(page.read_text(encoding="utf-8").replace("residuals.mean()", "my try"), encoding="utf-8")
    heldout = hand_out("own")
    heldout("start", mine, "--no-launch")
    assert table_in(mine)[0].startswith("| 1 | [How well will it predict?](02_validation.ipynb) | [02_val")
    assert table_in(mine)[-2:] == [
        "| 14 | [A line through the data](last.ipynb) | not yet released | a line |",
        "|  |  | [own](../release/own/own.ipynb) | Our survey |",
    ]
    assert "my try" in page.read_text(encoding="utf-8") and "grade" not in heldout("--help").stdout
