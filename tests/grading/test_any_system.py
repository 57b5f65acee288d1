"""What differs between Linux, macOS and Windows. The GitHub workflow runs these on all three."""

import subprocess

import psutil

from tests.grading.classroom import ENVIRONMENT, FULL, NAME, PROGRAMS, Classroom, Notebook, wait_until


def test_a_week_of_commands_in_a_folder_with_an_awkward_name(tmp_path):
    room = Classroom(tmp_path / "Zoë's course", fork=False)
    room.submit("zoë", Notebook(advice="Très bien ✓"))
    (room.root / "class.csv").write_text("name,username\nZoë,zoë\nBo,bo\n", encoding="utf-8")
    for words in (
        "roster class.csv",
        f"release {NAME} --due 2030-01-01",
        f"grade {NAME}",
        f"extend {NAME} bo --until 2030-01-05",
        f"mark {NAME} --export sheet.csv",
        f"void {NAME} 15",
        f"export {NAME} --to csv --output marks.csv",
        "status",
        f"withdraw {NAME}",
        "upgrade",
    ):
        room.run("heldout", *words.split())
    assert room.export() == {"zoë": FULL + 4, "bo": None} and "Très bien ✓" in room.feedback("zoë")


def test_files_that_nbgrader_left_read_only_are_replaced(tmp_path):
    room = Classroom(tmp_path)
    room.release(NAME)
    for student in ("ada", "bo"):
        room.submit(student, Notebook())
    room.grade()
    for folder in ("release", "autograded", "feedback"):
        for path in (path for path in (tmp_path / folder).rglob("*") if path.is_file()):
            path.chmod(0o444)
    room.submit("ada", Notebook(fair_split="fair_split = 'b'"))
    room.submit("bo", b"")
    room.release(NAME)
    room.grade()
    assert room.scores()["ada"]["auto_score"] == str(FULL - 1) and "Not yet" in room.feedback("ada")
    assert not (tmp_path / "autograded/bo" / NAME).exists()


def test_no_process_outlives_a_grader_that_is_stopped(tmp_path):
    room = Classroom(tmp_path, fork=False, cell_seconds=300)
    room.release(NAME)
    room.submit("ada", Notebook().after("setup", "open('looping', 'w').close()\nwhile True: pass"))
    (scratch := tmp_path / "scratch").mkdir()
    environment = ENVIRONMENT | dict.fromkeys(("TMPDIR", "TEMP"), str(scratch))
    grader = subprocess.Popen([*PROGRAMS["heldout"], "grade", NAME], cwd=tmp_path, env=environment)
    wait_until(lambda: list(scratch.glob("*/looping")), 120)
    family = psutil.Process(grader.pid).children(recursive=True)
    grader.kill()
    grader.wait()
    assert len(family) >= 2
    wait_until(lambda: not [each for each in family if is_alive(each)], 30)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
