"""Downloads that are unsafe or damaged, and runs that are interrupted."""

import os
import sys
import zipfile
from datetime import timedelta
from pathlib import Path

import pytest

from helpers.errors import CourseError
from helpers.grading.lms import read_origin, unpack
from helpers.grading.lms.download import staging, unpacking
from helpers.grading.lms.download.entries import Allowance
from tests.grading.lms import mocks
from tests.grading.lms.mocks import DUE, Student, zipped


def run(root, content):
    (root / "in.zip").write_bytes(content)
    return unpack(root / "in.zip", root / "submitted", "hw")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (zipped({"ada.ipynb": b"", "../out.ipynb": b""}), "points outside"),
        (zipped({"ada.ipynb": b"", "a\\..\\..\\out.ipynb": b""}), "points outside"),
        (zipped({"/out.ipynb": b""}), "points outside"),
        (zipped({"C:\\out.ipynb": b""}), "points outside"),
        (zipped({"ada.ipynb": bytes(2_000_001)}), "more than 2 MB"),
        (zipped({f"{n}.ipynb": b"" for n in range(11)}), "more than 10 files"),
        (zipped({"ada.ipynb": b""})[:-30], "not a zip file, or is cut short"),
        (
            zipped({f"{s}.zip": zipped({f"bo_{s}{n}_{s}{n}_x": b"" for n in range(1, 7)}) for s in (1, 2)}),
            "more than",
        ),
        (zipped({"notes.txt": b""}), "holds no submissions"),
        (zipped({}), "holds no submissions"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refused_before_anything_is_written(content, message, tmp_path, monkeypatch):
    monkeypatch.setattr(unpacking, "DOWNLOAD", Allowance(size=2_000_000, count=10))
    with pytest.raises(CourseError, match=message):
        run(tmp_path, content)
    assert [path.name for path in tmp_path.iterdir()] == ["in.zip"]


@pytest.mark.parametrize(("encoding", "system"), [("utf-8", 3), ("utf-8", 0), ("latin-1", 3), ("cp437", 0)])
def test_names_without_the_zips_utf8_flag(encoding, system, tmp_path):
    raw = "josé/día.ipynb".encode(encoding)
    member = zipfile.ZipInfo("x" * len(raw))
    member.create_system = system
    with zipfile.ZipFile(tmp_path / "made.zip", "w") as archive:
        archive.writestr(member, b"work")
    content = (tmp_path / "made.zip").read_bytes().replace(member.filename.encode(), raw)
    assert run(tmp_path, content).students == ("josé",)
    assert (tmp_path / "submitted/josé/hw/día.ipynb").read_bytes() == b"work"


@pytest.mark.skipif(sys.platform != "linux", reason="other systems' disks hold only Unicode names")
def test_latin1_names_on_disk(tmp_path):
    for name in ("josé", "josè"):
        folder = tmp_path / "in" / os.fsdecode(name.encode("latin-1"))
        folder.mkdir(parents=True)
        (folder / "día.ipynb").write_text("{}")
    assert unpack(tmp_path / "in", tmp_path / "submitted", "hw").students == ("josè", "josé")
    assert (tmp_path / "submitted/josé/hw/día.ipynb").exists()


@pytest.mark.parametrize(
    ("download", "assignment", "message"),
    [("none.zip", "hw", "does not exist"), (".", "hw", "overlaps"), ("none.zip", "../hw", "cannot be")],
)
def test_bad_arguments(download, assignment, message, tmp_path):
    with pytest.raises(CourseError, match=message):
        unpack(tmp_path / download, tmp_path / "submitted", assignment)


@pytest.mark.skipif(os.name == "nt", reason="making a link needs an administrator there")
def test_a_link_out_of_a_folder_is_refused(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "master.ipynb").write_text("{}")
    try:
        (tmp_path / "in/ada.ipynb").symlink_to(tmp_path / "master.ipynb")
    except OSError:
        pytest.skip("this account may not make links")
    with pytest.raises(CourseError, match="points outside"):
        unpack(tmp_path / "in", tmp_path / "submitted", "hw")


@pytest.mark.parametrize(
    ("inner", "why"),
    [(b"no zip", "damaged"), (zipped({"../x": b""}), "outside"), (zipped({"x": bytes(999)}), "more than")],
    ids=["damaged", "outside", "large"],
)
def test_one_students_bad_zip_is_kept_closed_and_listed(inner, why, tmp_path, monkeypatch):
    monkeypatch.setattr(staging, "STUDENT_ZIP", Allowance(size=100, count=10))
    content = zipped({"ada.zip": inner, "bob.ipynb": b""})
    result = run(tmp_path, content)
    assert result.students == ("ada", "bob")
    assert [name for name, reason in result.unplaced if why in reason] == ["ada.zip"]
    assert {path.name for path in (tmp_path / "submitted/ada/hw").iterdir()} == {"ada.zip", "submission.json"}
    assert run(tmp_path, content) == result


def test_a_damaged_entry_costs_only_its_student(tmp_path):
    with zipfile.ZipFile(tmp_path / "whole.zip", "w") as archive:
        archive.writestr("ada.ipynb", "intact")
        archive.writestr("bob.ipynb", "fine")
    result = run(tmp_path, (tmp_path / "whole.zip").read_bytes().replace(b"intact", b"broken"))
    assert [name for name, why in result.unplaced if "damaged" in why] == ["ada.ipynb"]
    assert [path.name for path in (tmp_path / "submitted").iterdir()] == list(result.students) == ["bob"]


@pytest.mark.parametrize("renames", range(4))
def test_an_interrupted_run_leaves_students_whole_and_a_rerun_finishes(renames, tmp_path, monkeypatch):
    def version(content, time):
        students = [Student(n, "A", "B", content, time=time, extras=(("x.csv", content),)) for n in (1, 2)]
        return zipped(mocks.download_files("canvas", students), time)

    def rename_then_stop(path, target):
        if next(done, None) is None:
            raise KeyboardInterrupt
        return rename(path, target)

    run(tmp_path, version(b"old", DUE))
    new, done, rename = version(b"new", DUE + timedelta(1)), iter(range(renames)), Path.rename
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "rename", rename_then_stop)
        patch.setattr("shutil.rmtree", lambda *args, **kwargs: None)  # a killed process tidies nothing
        run(tmp_path, new)
    for folder in (tmp_path / "submitted").glob("*/hw"):
        assert read_origin(folder)
        assert (folder / "hw.ipynb").read_bytes() == (folder / "x.csv").read_bytes()
    run(tmp_path, new)
    assert [path.read_bytes() for path in tmp_path.glob("submitted/*/hw/hw.ipynb")] == [b"new"] * 2
    assert sorted(path.read_bytes() for path in tmp_path.rglob("hw.ipynb")) == [b"new"] * 2 + [b"old"] * 2
