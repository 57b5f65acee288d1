"""The assignments that this copy of the course has, and what a learner's saved work on one earns."""

import hashlib
import json
import re
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path

from helpers.checks.verdict import Status
from helpers.errors import CourseError, suggest
from helpers.files import text_fingerprint, write_whole
from helpers.grading.engine.result import Result
from helpers.grading.engine.workers import FAILED, Workers
from helpers.grading.notebook.intake import Held, find_notebook, read_folder
from helpers.grading.notebook.master import Master, Role
from helpers.grading.settings import Settings
from helpers.learner.corrections import has_answered_a_replaced_question
from helpers.manifest import manifest
from helpers.material import MATERIAL, PACKAGE, WORKSPACE

SETTINGS = Settings(allow_unconfined=True)  # it is the learner's own code
SCORES = ".heldout-scores"  # each notebook's last result, which may be deleted at any time


def assignment_names() -> list[str]:
    return manifest(MATERIAL).in_order([path.parent.name for path in MATERIAL.glob("release/[!.]*/*.ipynb")])


def assignment_named(asked: object) -> str:
    """By its name or its number."""
    known, wanted = assignment_names(), Path(str(asked)).stem.lower()
    for name in known:
        if wanted.zfill(2) in (name.lower(), name.partition("_")[0]):
            return name
    raise CourseError(f"There is no assignment {asked!r}. {suggest(wanted, known)}")


def has_solutions() -> bool:
    """A class's copy has none."""
    return (MATERIAL / "source").is_dir()


@cache
def assignment(name: str) -> Master:
    """As it is handed out, and with its solutions if this copy has them."""
    path = min((MATERIAL / "release" / name).glob("*.ipynb"))
    released = full = json.loads(path.read_bytes())
    if (source := MATERIAL / "source" / name / path.name).exists():
        # Only the answers, so that the checks and the total are those of the learner's own notebook.
        cells = zip(json.loads(source.read_bytes())["cells"], released["cells"], strict=True)
        full = {"cells": [a if a["metadata"].get("nbgrader", {}).get("solution") else b for a, b in cells]}
    beside = {file: each for file, each in read_folder(path.parent, SETTINGS).items() if file != path.name}
    return Master.of(name, path.stem, full, released, beside)


@dataclass(frozen=True)
class Saved:
    """What came of running the saved notebook. All is empty if nothing in it has been answered."""

    trouble: str = ""  # why it cannot be scored
    score: float | None = None
    rows: str = ""
    left: list[str] = field(default_factory=list)  # the titles of the questions still to get right
    tried: dict[str, tuple[bool, str]] = field(default_factory=dict)  # whether each passed, and its mistake
    written: dict[str, str] = field(default_factory=dict)


def saved_work(workspace: Path, name: str) -> Saved:
    """It is run again only when its text, the assignment or Held Out has changed."""
    master, record = assignment(name), workspace / SCORES / f"{name}.json"
    try:
        files = _files(workspace, master)
        facts = [
            master.identity,
            _installed(),
            {file: text_fingerprint(each) for file, each in files.items()},
        ]
        state = hashlib.sha256(json.dumps(facts).encode()).hexdigest()
        with suppress(OSError, ValueError, KeyError):
            return Saved(**json.loads(record.read_bytes())[state])
        saved = _summary(_run(files, master), master)
    except Held as cause:
        return Saved(trouble=str(cause))
    if (workspace / WORKSPACE).exists() and not saved.trouble.startswith(FAILED):
        with suppress(OSError):  # the contents page may be writing it too
            write_whole(record, json.dumps({state: asdict(saved)}).encode())
    return saved


def saved_at(workspace: Path, name: str) -> float:
    return max((path.stat().st_mtime for path in (workspace / "release" / name).glob("*.ipynb")), default=0)


def right_on_other_rows(workspace: Path, name: str, rows: str) -> dict[str, str]:
    """The code of the learner's own answers that hold for another id too, by the id of their test."""
    master = assignment(name)
    with suppress(Held, ValueError, LookupError, TypeError):
        notebook = json.loads((files := _files(workspace, master))[file := f"{master.notebook}.ipynb"])
        for cell in notebook["cells"]:
            cell["source"] = with_id("".join(cell["source"]), rows)
        if result := _run(files | {file: json.dumps(notebook).encode()}, master):
            return {test: work.text for test, work in result.work.items() if work.is_right}
    return {}


def with_id(source: str, rows: str) -> str:
    return re.sub(r"(?m)^STUDENT_ID *=.*", f'STUDENT_ID = "{rows}"', source)


def _files(workspace: Path, master: Master) -> dict[str, bytes]:
    files, own = read_folder(workspace / "release" / master.name, SETTINGS), f"{master.notebook}.ipynb"
    # Beside the assignment's own notebook, any other is a backup or a scratch pad.
    return {
        file: each for file, each in files.items() if file == own or own not in files or ".ipynb" not in file
    }


def _run(files: dict[str, bytes], master: Master) -> Result | None:
    found, own = find_notebook(files, master), f"{master.notebook}.ipynb"
    if not any(cell.attempted for cell in found.cells):
        return None
    if own in files and has_answered_a_replaced_question(found, master):
        edition = json.loads(files[own])  # it has checks of its own
        master = master.after([Master.of(master.name, master.notebook, edition, edition, master.files)])
    with Workers(jobs=1) as workers:
        ((_, result),) = workers.grade([("", files)], master, SETTINGS)
    return result


def _summary(result: Result | None, master: Master) -> Saved:
    if result is None or result.status == "held":
        return Saved(trouble=result.notes[0] if result else "")
    tests = {q: result.answers[q.id] for q in master.questions if q.role is Role.TEST}
    return Saved(
        score=result.auto_score,
        rows=result.typed_id or "",
        left=[test.title for test, answer in tests.items() if answer.score != test.points],
        tried={
            test.checks[0]: (answer.score == test.points, answer.mistake)
            for test, answer in tests.items()
            if test.checks and answer.status != Status.NOT_ATTEMPTED.value
        },
        written={
            question.id: text
            for question in master.questions
            if question.role is Role.WRITTEN and (text := result.work[question.id].text)
        },
    )


@cache
def _installed() -> float:
    return max(path.stat().st_mtime for path in PACKAGE.rglob("*.py"))
