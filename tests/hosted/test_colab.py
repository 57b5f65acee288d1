"""Notebooks in a kernel that has only helpers.py and the usual scientific packages.

HELDOUT_COLAB names a Python that has tests/hosted/requirements.txt, as .ci/run makes one. Without it the
kernel is this Python, with the rest hidden.
"""

import ast
import json
import os
import shutil
import sys
from copy import deepcopy

import nbformat
import pytest
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from helpers.checks.code.statements import local_names
from helpers.grading.teaching.hosted.older_python import backported
from tests.course.harness import ASSIGNMENTS, ROOT, Student, sample, sweep_only
from tests.course.test_assignments import tries
from tests.grading.classroom import Classroom, code, master

PYTHON = os.environ.get("HELDOUT_COLAB", sys.executable)
BARE = f"""
import sys
sys.path[:] = [each for each in sys.path if each != {str(ROOT)!r}]
sys.modules.update(dict.fromkeys(["jupyterlab", "jupyter_server", "nbgrader", "nbformat", "typer"]))
from ipykernel.kernelapp import launch_new_instance
launch_new_instance()
"""
USUAL = ["02_validation", "13_shrinkage"]


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("course"))
    table = ROOT / "helpers/datasets/auto.csv"
    room.run("heldout", "new", "cars", "--data", table, "--formula", "mpg ~ weight")
    room.release("cars", *USUAL)
    return room


def on_colab(room, notebook, folder):
    """The notebook as Colab gives it back: run, with the cells' ids moved into their metadata."""
    shutil.copy(room.root / "colab/helpers.py", folder)
    manager = AsyncKernelManager()
    manager._kernel_spec = KernelSpec(argv=[PYTHON, "-c", BARE, "-f", "{connection_file}"])
    client = NotebookClient(nbformat.from_dict(deepcopy(notebook)), km=manager)
    done = client.execute(cwd=str(folder), cleanup_kc=True)
    for cell in done.cells:
        cell.metadata.id = cell.pop("id", "own")
    return done | {"nbformat_minor": 0, "metadata": {"colab": {"provenance": []}}}


def shown(notebook):
    outputs = (output for cell in notebook["cells"] for output in cell.get("outputs", ()))
    return "\n".join(
        each.get("text") or each["data"].get("text/html") or each["data"]["text/plain"] for each in outputs
    )


def test_an_assignment_is_checked_there_and_then_grades_like_any_other(room, tmp_path):
    work = room.released(student_id='STUDENT_ID = "ada"', share_close="share_close = (errors <= 5).mean()")
    work.after("score", code("import helpers; print(helpers.__file__)") | {"id": "own"})
    done = on_colab(room, work.json, tmp_path)
    assert "Score so far: 14 of 15" in shown(done) and str(ROOT) not in shown(done)
    assert "See lesson 02_validation" in shown(done)
    room.submit("ada", {"Copy of 02_validation.ipynb": json.dumps(done).encode()} | beside(tmp_path))
    room.grade()
    assert (room.scores()["ada"]["status"], room.scores()["ada"]["auto_score"]) == ("graded", "14")


def beside(folder):
    return {"helpers.py": (folder / "helpers.py").read_bytes()}


@pytest.mark.parametrize(
    "name",
    ["cars", *(each if each == USUAL[1] else pytest.param(each, marks=sweep_only) for each in ASSIGNMENTS)],
)
def test_the_masters_answers_earn_everything_there(room, name, tmp_path):
    (tmp_path / "data.csv").write_text("another table")
    most = master(name).max_auto_score if name in ASSIGNMENTS else None
    score = shown(on_colab(room, room.released(name).json, tmp_path)).partition("Score so far: ")[2].split()
    assert score[0] == score[2] and most in (None, float(score[0]))
    assert b"another table" in [path.read_bytes() for path in tmp_path.glob("data*.csv")]


def test_the_contents_page_says_what_it_needs(room, tmp_path):
    with pytest.raises(CellExecutionError, match="need Held Out installed"):
        on_colab(room, nbformat.read(ROOT / "lessons/00_start.ipynb", 4), tmp_path)


def test_an_older_file_says_so(room, tmp_path):
    newer = nbformat.v4.new_code_cell("from helpers.checks import begin\nbegin('next_week')")
    with pytest.raises(CellExecutionError, match="older than this assignment"):
        on_colab(room, nbformat.v4.new_notebook(cells=[newer]), tmp_path)


@pytest.mark.parametrize(
    "name",
    [
        each if each in ("01_line", "10_capstone") else pytest.param(each, marks=sweep_only)
        for each in ASSIGNMENTS
    ],
)
def test_a_lesson_runs_there(room, name, tmp_path):
    done = on_colab(room, nbformat.read(ROOT / "lessons" / f"{name}.ipynb", 4), tmp_path)
    assert json.dumps(done).count('"image/png": "') >= 5


@pytest.mark.parametrize("name", sample(ASSIGNMENTS, USUAL[0]))
def test_each_listed_answer_is_judged_there_as_it_is_here(room, name, tmp_path):
    student, cells, expected = Student(name, released=True), [], []
    student.answer_all()
    sources = list(student.cells.values())
    for each in tries(name):
        sources += [each.code, f"{student.cells[f'check_{each.question}']}\n# tried"]
        sources += [student.cells[each.question], student.cells[f"check_{each.question}"]]
        expected.append(student.attempt(each.question, each.code)[0].passed)
    for source in sources:
        cells.append(nbformat.v4.new_code_cell(source))
        cells[-1].metadata.tags = ["raises-exception"] * ("check.sealed" not in source)
    done = on_colab(room, nbformat.v4.new_notebook(cells=cells), tmp_path)
    assert ["✗" not in shown({"cells": [c]}) for c in done["cells"] if "# tried" in c.source] == expected


def test_the_file_holds_nothing_of_the_instructors(room, tmp_path):
    look = "import helpers, pathlib; print(*pathlib.Path(helpers.__file__).parents[1].rglob('*'))"
    found = shown(on_colab(room, nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(look)]), tmp_path))
    assert "data.csv" in found and ".ipynb" not in found and "grading" not in found


def test_every_module_is_put_into_the_older_syntax():
    for path in (ROOT / "helpers").rglob("*.py"):
        tree = ast.parse(source := path.read_text(encoding="utf-8"))
        assert ast.parse(backported(source), feature_version=(3, 12))
        lazy = {alias.name for node in tree.body if getattr(node, "is_lazy", 0) for alias in node.names}
        functions = (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
        hidden = lazy & {name for function in functions for name in local_names(function)}
        assert not hidden or "cli" in path.parts, "a local variable would be taken for the import"


def test_a_lazy_import_stays_lazy():
    module = {"__name__": "module"}
    exec(
        backported("lazy import absent\nlazy from math import e as base\ndef f() -> absent.T: return base"),
        module,
    )
    assert "base" not in module and round(module["f"](), 3) == 2.718
