"""A course and a workspace that version 0.1.0 stored open whole, and keep their rows and their marks.

In the course, `cy` was marked and then handed in an empty file, `di` changed an essay after it was marked,
and `ed` is unmarked. marks.csv is what 0.1.0 exported. The students are synthetic.
"""

import json
import zipfile
from datetime import timedelta
from pathlib import Path

import nbformat
import pytest

from helpers.grading.store.releases import releases
from helpers.learner import workspace
from helpers.learner.scores import progress
from tests.course.harness import ROOT, sample
from tests.grading.classroom import FULL, NAME, Classroom, Notebook, lost, scores_in

WORK = f"release/{NAME}/{NAME}.ipynb"


@pytest.fixture
def stored(tmp_path):
    with zipfile.ZipFile(Path(__file__).parent / "fixtures" / "stored_by_0.1.0.zip") as archive:
        archive.extractall(tmp_path)
    return tmp_path


@pytest.mark.parametrize("is_released_again", [False, True])
def test_the_course_gives_the_same_marks(stored, is_released_again):
    room = Classroom(stored / "course", exists=True)
    if is_released_again:
        room.release()
    room.grade()
    before = scores_in(room.root / "marks.csv", "student")
    assert room.export() == before == {"ada": 18, "bo": 15.5, "cy": None, "di": None, "ed": None}
    assert "Well argued." in room.feedback("ada") and "earlier answer" not in room.feedback("ada")
    assert "Quote your numbers." in room.feedback("bo")

    as_marked = (room.root / "submitted/ed" / NAME / f"{NAME}.ipynb").read_bytes()
    room.submit("cy", as_marked)
    room.grade()
    assert room.export()["cy"] == FULL + 4 + 1 and "Held later." in room.feedback("cy")
    with room.gradebook() as gradebook:
        assert gradebook.find_submission(NAME, "cy").extension == timedelta(days=1)
        assert gradebook.find_grade("advice", NAME, NAME, "di").manual_score == 1


@pytest.mark.parametrize("deleted", [None, "setup"])
def test_numbers_typed_from_the_first_rows_are_still_right(stored, deleted):
    """The id `omar` has other rows today. The numbers are what 0.1.0's checks accepted."""
    begun = json.loads((stored / "workspace" / WORK).read_bytes())
    typed = {
        cell["id"]: cell["source"] for cell in begun["cells"] if cell.get("id") in ("student_id", "test_mae")
    }
    begun["cells"] = [cell for cell in begun["cells"] if cell.get("id", "") != deleted]
    room = Classroom(stored / "new")
    room.submit("begun", json.dumps(begun).encode())
    room.submit("new", Notebook(**typed))
    room.grade()
    assert sum(filter(None, room.marks()["begun"].values())) == FULL
    assert lost(room.marks()["new"]) == {"test_mae"}


def test_the_workspace_takes_the_new_release_and_keeps_its_rows_and_answers(stored):
    folder = stored / "workspace"
    before = (folder / WORK).read_bytes()
    ((copy, _),) = workspace.set_up(folder).corrected.values()
    assert (folder / copy).read_bytes() == before
    nbformat.validate(json.loads(after := (folder / WORK).read_text(encoding="utf-8")))
    assert all(words in after for words in ("8.0336", "My advice.", "mine", "check.sealed"))
    assert [row.score for row in progress(folder).rows if row.name == NAME] == [f"{FULL} of {FULL}"]
    assert workspace.set_up(folder) == workspace.Changes()


def test_an_upgrade_keeps_edits_and_marks(stored):
    room = Classroom(stored / "course", exists=True)
    master = (room.root / "source" / NAME / f"{NAME}.ipynb").read_bytes()
    (room.root / "lessons").mkdir(exist_ok=True)
    (edited := room.root / "lessons" / "01_line.ipynb").write_text("{}")
    assert "Kept, since students have them" in room.run("heldout", "upgrade").stdout
    assert edited.read_text() == "{}" and (room.root / "lessons" / "course.toml").exists()
    assert (room.root / "source" / NAME / f"{NAME}.ipynb").read_bytes() == master
    config = (room.root / "nbgrader_config.py").read_text()
    assert "hooks.HandBack" in config and "timeout=300" not in config
    assert room.run("heldout", "upgrade").stdout.startswith("0 files added, 0 updated.")
    room.grade()
    assert room.export() == scores_in(room.root / "marks.csv", "student")


def first_edition(name):
    (master,) = releases(ROOT / "earlier" / name)
    return master


@pytest.mark.parametrize("name", sample(sorted(p.name for p in ROOT.glob("earlier/*/")), "06_diagnostics"))
def test_work_on_a_replaced_question_keeps_its_marks(tmp_path, name):
    first, room = first_edition(name), Classroom(tmp_path / "course")
    room.submit("ada", work := Notebook(name, of=first, student_id="STUDENT_ID = 'ada'"), name)
    room.grade(name)
    assert sum(filter(None, room.marks(name)["ada"].values())) == first.max_auto_score

    # A learner has it in hand when the course is upgraded.
    workspace.set_up(folder := tmp_path / "workspace")
    record = json.loads((folder / workspace.WORKSPACE).read_bytes())
    record["files"][path := f"release/{name}/{name}.ipynb"] = "the first edition's"
    (folder / workspace.WORKSPACE).write_text(json.dumps(record))
    (folder / path).write_bytes(bytes(work))
    workspace.set_up(folder)
    assert [row.state for row in progress(folder).rows if row.name == name] == ["finished"]
