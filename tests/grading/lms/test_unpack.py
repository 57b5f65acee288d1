"""Downloads: who gets which files."""

import json
import re
from dataclasses import replace
from datetime import datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers.errors import CourseError
from helpers.grading.lms import Origin, read_origin, unpack
from tests.grading.lms import mocks
from tests.grading.lms.mocks import DUE, Student, zipped

every_lms = pytest.mark.parametrize("lms", mocks.SYSTEMS)
CLASS = [
    Student(101, "Ada", "van_der_Berg", b"ada", "01_02_hw (1).ipynb"),
    Student(102, "José", "O'Núñez", b"jose", "tarea - día 1.ipynb", late=True),
    Student(103, "伟", "李", b"wei", "作业.ipynb"),
    Student(104, "Sam", "Lee", b"sam one"),
    Student(105, "sam", "lee", b"sam two"),
    Student(106, "प्रिया", "शर्मा", b"priya", "report.pdf"),
]


def own_files(folder):
    files = {p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()}
    return {name: data for name, data in files.items() if name not in ("submission.json", "timestamp.txt")}


def work(submitted):
    return {folder.parent.name: own_files(folder) for folder in submitted.glob("*/hw")}


def snapshot(folder):
    return {p: (p.read_bytes(), p.stat().st_mtime_ns) for p in folder.rglob("*") if p.is_file()}


def write_folder(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


@every_lms
def test_each_student_gets_their_own_file_and_id(lms, run, submitted):
    result = run(mocks.download_files(lms, CLASS, "Home_work 1"))
    assert (result.lms, result.unplaced) == (lms, ())
    folders = {read_origin(submitted / name / "hw").id: submitted / name / "hw" for name in result.students}
    assert len({name.casefold() for name in result.students}) == len(CLASS)
    for student in CLASS:
        folder = folders[student.username if lms == "blackboard" else str(student.id)]
        assert own_files(folder)[student.filename] == student.notebook
        assert read_origin(folder).late == (student.late and lms == "canvas")


@every_lms
def test_a_wrapped_unzipped_download_is_the_same_download(lms, run, submitted, tmp_path):
    files = mocks.download_files(lms, CLASS)
    first = run(files)
    before = snapshot(submitted)
    wrapped = {f"top/{name}": content for name, content in files.items()}
    wrapped |= {f"__MACOSX/top/._{number}": b"" for number in range(20)} | {"top/.DS_Store": b""}
    assert unpack(write_folder(tmp_path / "folder", wrapped), submitted, "hw") == first
    assert run(files) == first
    assert snapshot(submitted) == before


@every_lms
@pytest.mark.parametrize("order", ["old new", "new old", "old new old", "new old new"])
def test_the_latest_attempt_wins_in_any_order_and_none_is_lost(lms, order, run, submitted):
    old = Student(7, "Bo", "Baker", b"old")
    attempts = {"old": old, "new": replace(old, notebook=b"new", filename="2.ipynb", time=DUE + timedelta(1))}
    for name in order.split():
        result = run(mocks.download_files(lms, [attempts[name]]), attempts[name].time)
    (folder,) = submitted.glob("*/hw")
    assert [path.read_bytes() for path in folder.rglob("*.ipynb")] == [b"new"]
    assert {path.read_bytes() for path in submitted.rglob("*.ipynb")} == {b"old", b"new"}
    assert any("newer attempt" in why for _, why in result.unplaced) == order.endswith("old")


def test_a_replaced_attempt_does_not_return_with_a_fresh_file_date(run, submitted):
    for day, content in enumerate([b"old", b"new", b"old"]):
        run({"ada.ipynb": content}, DUE + timedelta(day))
    assert work(submitted) == {"ada": {"ada.ipynb": b"new"}}


@pytest.mark.parametrize("lms", ["blackboard", "brightspace"])
def test_several_attempts_in_one_download(lms, run, submitted):
    times = [datetime(2025, 10, 9, 23, 5), datetime(2025, 10, 10, 13, 15), datetime(2025, 10, 10, 0, 30)]
    run(mocks.download_files(lms, [Student(7, "Bo", "B", str(t).encode(), time=t) for t in times]))
    (folder,) = submitted.glob("*/hw")
    assert (folder / "hw.ipynb").read_text() == "2025-10-10 13:15:00"
    assert datetime.fromisoformat((folder / "timestamp.txt").read_text()) == times[1]
    assert len(list(submitted.rglob("*.ipynb"))) == 3


def test_a_student_keeps_their_folder_when_their_name_changes(run):
    assert run({"bakerbo_7_1_hw.ipynb": b"1"}).students == ("bakerbo_7",)
    assert run({"cookbo_7_2_hw.ipynb": b"2"}).students == ("bakerbo_7",)


def test_an_emailed_copy_keeps_the_lms_id(run, submitted):
    run({"bakerbo_7_1_hw.ipynb": b"broken"})
    run({"bakerbo_7.ipynb": b"fixed"}, DUE + timedelta(1))
    run({"bakerbo_7_1_hw.ipynb": b"broken"}, DUE + timedelta(2))
    assert work(submitted) == {"bakerbo_7": {"bakerbo_7.ipynb": b"fixed"}}
    assert read_origin(submitted / "bakerbo_7/hw") == Origin("canvas", "7", "bakerbo")


@pytest.mark.parametrize(
    ("name", "origin", "file"),
    [
        ("LATE_anon_Ab3xZ_9_hw.ipynb", Origin("canvas", "anon_Ab3xZ", "", late=True), "hw.ipynb"),
        ("bo_7_9_10_20_hw.ipynb", Origin("canvas", "7", "bo"), "10_20_hw.ipynb"),
        ("bo_7_text.html", Origin("canvas", "7", "bo"), "text.html"),
        ("Bo B_7_assignsubmission_file_a_b.ipynb", Origin("moodle", "7", "Bo B"), "a_b.ipynb"),
        ("Participant_7_assignsubmission_file_/d/a", Origin("moodle", "7", "Participant"), "d/a"),
        (
            "hw_b_b_attempt_2025-01-02-03-04-05_a",
            Origin("blackboard", "b_b", "b_b", "2025-01-02 03:04:05"),
            "a",
        ),
        (
            "7-1 - B-C - Mar 9, 2025 1205 AM - a - b",
            Origin("brightspace", "7", "B-C", "2025-03-09 00:05:00"),
            "a - b",
        ),
        ("7-1 - B - 9 March 2025 2105/a", Origin("brightspace", "7", "B", "2025-03-09 21:05:00"), "a"),
        ("7-1 - B - 9 mrt 2025 2105/a", Origin("brightspace", "7", "B"), "a"),
    ],
)
def test_other_forms_of_name(name, origin, file, run, submitted):
    (student,) = run({name: b"x"}).students
    assert read_origin(submitted / student / "hw") == origin
    assert work(submitted) == {student: {file: b"x"}}


@pytest.mark.parametrize(
    ("names", "why"),
    [
        (["Week_1_b_b_attempt_2025-01-02-03-04-05_a.ipynb"], "receipt"),
        (["7-1 - B - 9 mrt 2025 2105/a.ipynb", "7-1 - B - 1 mei 2025 2105/a.ipynb"], "dates"),
    ],
)
def test_what_cannot_be_told_is_listed(names, why, run):
    result = run(dict.fromkeys(names, b"x"))
    assert result.students == ()
    assert [name for name, reason in result.unplaced if why in reason] == sorted(names)


def test_a_stray_file_is_listed(run):
    result = run(mocks.download_files("canvas", CLASS) | {"stray.ipynb": b""})
    assert [name for name, _ in result.unplaced] == ["stray.ipynb"]


@pytest.mark.parametrize(
    ("names", "expected", "unplaced"),
    [
        ("ada.ipynb ada.pdf bob.pdf notes.txt", "ada/ada.ipynb ada/ada.pdf bob/bob.pdf", "notes.txt"),
        ("ada_hw.ipynb hw-bob.ipynb", "ada/ada_hw.ipynb bob/hw-bob.ipynb", ""),
        ("hw.ipynb hw(1).ipynb ashworth.ipynb", "ashworth/ashworth.ipynb", "hw(1).ipynb hw.ipynb"),
        ("ada_hw.ipynb ada.ipynb", "ada_hw/ada_hw.ipynb ada/ada.ipynb", ""),
        ("a/b/ada.ipynb a/b/bob.ipynb a/read.me", "ada/ada.ipynb bob/bob.ipynb", "a/read.me"),
        ("t/ada/hw.ipynb t/ada/d/x.csv t/bob/b.html", "ada/hw.ipynb ada/d/x.csv bob/b.html", ""),
        ("ada/hw.ipynb ada/report.pdf", "ada/hw.ipynb ada/report.pdf", ""),
        ("s/ada/hw/hw.ipynb s/bob/hw/hw.ipynb", "ada/hw.ipynb bob/hw.ipynb", ""),
        ("ada/hw/hw.ipynb", "ada/hw.ipynb", ""),
        ("submissions/ada.ipynb", "ada/ada.ipynb", ""),
        ("ada\\hw.ipynb bob\\hw.ipynb", "ada/hw.ipynb bob/hw.ipynb", ""),
        ("a_25_10_x.ipynb b_25_10_x.ipynb", "a_25_10_x/a_25_10_x.ipynb b_25_10_x/b_25_10_x.ipynb", ""),
        ("a/hw_1_2_x.ipynb b/hw_1_2_x.ipynb", "a/hw_1_2_x.ipynb b/hw_1_2_x.ipynb", ""),
    ],
)
def test_plain_layouts(names, expected, unplaced, run, submitted):
    result = run(dict.fromkeys(names.split(), b"x"))
    found = {f"{student}/{name}" for student, files in work(submitted).items() for name in files}
    assert (result.lms, found) == ("plain", set(expected.split()))
    assert [name for name, _ in result.unplaced] == unplaced.split()


def test_names_that_differ_only_in_case_stay_apart_across_downloads(run, submitted):
    students = run({"Ada.ipynb": b"1"}).students + run({"ada.ipynb": b"2"}).students
    assert len({student.casefold() for student in students}) == 2
    assert run({"Ada.ipynb": b"1", "ada.ipynb": b"2"}).students == students


NAMES = st.text("aAbB_ -.*?[]:é李", min_size=1, max_size=4) | st.sampled_from(["CON", "nul.x", "李" * 200])


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(st.sets(NAMES.filter(lambda name: name[0] != "." and name[1:] != ":"), min_size=2, max_size=6))
def test_any_names_give_distinct_safe_folders(tmp_path_factory, names):
    root = tmp_path_factory.mktemp("names")
    (root / "in.zip").write_bytes(zipped({f"{name}/hw.ipynb": name.encode() for name in names}))
    result = unpack(root / "in.zip", root / "out", "hw")
    assert len({student.casefold() for student in result.students}) == len(names)
    assert all(re.fullmatch(r"(?!(con|nul)(\.|$))\w[\w.-]*(?<!\.)", s, re.I) for s in result.students)
    assert {files["hw.ipynb"].decode() for files in work(root / "out").values()} == names
    assert unpack(root / "in.zip", root / "out", "hw") == result


def test_clashing_file_names_are_all_kept(run, submitted):
    names = ["a.ipynb", "A.ipynb", "a?.ipynb", "a*.ipynb", "d", "d/x", "aux.py", "é" * 300]
    run({f"B_7_assignsubmission_file/{name}": name.encode() for name in names})
    files = work(submitted)["b_7"]
    assert sorted(content.decode() for content in files.values()) == sorted(names)
    assert len({name.casefold() for name in files}) == len(names)


def test_a_students_own_record_and_timestamp_are_not_ours(run, submitted):
    run({"bo_7_1_hw.ipynb": b"x"})
    forged = (submitted / "bo_7/hw/submission.json").read_bytes()
    run({"cy_8_2_submission.json": forged, "cy_8_3_Timestamp.txt": b"2000-01-01"})
    assert read_origin(submitted / "cy_8/hw").id == "8"
    assert work(submitted)["cy_8"] == {"submission (2).json": forged, "Timestamp (2).txt": b"2000-01-01"}


@pytest.mark.parametrize("content", [b"", b"[1]", b"\xff", b'{"lms": "canvas", "id": "1", "name": "x"}'])
def test_a_foreign_file_is_no_origin(content, tmp_path):
    assert read_origin(write_folder(tmp_path, {"submission.json": content})) is None


def test_a_record_from_a_later_version_is_refused(run, submitted):
    run({"ada.ipynb": b"x"})
    record = submitted / "ada/hw/submission.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"version": 2}))
    with pytest.raises(CourseError, match="Upgrade"):
        read_origin(record.parent)


def test_work_that_was_put_there_by_hand_is_kept(run, submitted):
    write_folder(submitted, {"ada/hw/hw.ipynb": b"by hand", "ada/other/x.ipynb": b"other"})
    run({"ada.ipynb": b"new"})
    assert work(submitted) == {"ada": {"ada.ipynb": b"new"}}
    assert {path.read_bytes() for path in submitted.rglob("*.ipynb")} == {b"by hand", b"other", b"new"}


def test_a_students_zip_is_opened(run, submitted):
    run({"bo_7_1_work.zip": zipped({"d/hw.ipynb": b"x", "__MACOSX/d/._hw.ipynb": b""})})
    assert work(submitted) == {"bo_7": {"work/d/hw.ipynb": b"x"}}
