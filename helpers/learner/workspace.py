"""A folder with the lessons and assignments to work in."""

import json
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from helpers.errors import CourseError
from helpers.files import text_fingerprint, visible_files, write_whole
from helpers.learner.contents import with_table
from helpers.manifest import manifest
from helpers.material import EDITION, MATERIAL, WORKSPACE
lazy from helpers.learner.corrections import corrected  # most starts have nothing to correct

DEFAULT = Path("workspace")
PARTS = ("lessons", "release")
BACKUPS = "before-corrections"


@dataclass
class Changes:
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # worked on, and a newer version exists
    corrected: dict[str, tuple[str, list[str]]] = field(default_factory=dict)  # its backup, and what changed
    is_older: bool = False  # the workspace already has a later edition


def find_workspace(start: Path) -> Path:
    """The workspace that `start` is in, or the default one beside it."""
    start = start.resolve()
    for folder in (start / DEFAULT, start, *start.parents):
        if all((folder / part).is_dir() for part in PARTS):
            return folder
    raise CourseError("There is no workspace here. Go to yours, or make one with `heldout start`.")


def set_up(folder: Path) -> Changes:
    """Add what is missing, update what is untouched, and bring corrections into an assignment in hand."""
    try:
        record = json.loads((folder / WORKSPACE).read_bytes())
        given, latest = record["files"], record.get("edition", "")
    except OSError, ValueError, KeyError:
        given, latest = {}, ""
    edition = (MATERIAL / EDITION).read_text() if (MATERIAL / EDITION).exists() else ""
    changes, course = Changes(is_older=edition < latest), manifest(MATERIAL)
    for source in (path for part in PARTS for path in visible_files(MATERIAL / part)):
        name, content = source.relative_to(MATERIAL).as_posix(), source.read_bytes()
        if name == EDITION or (changes.is_older and (folder / name).exists()):
            continue
        if source == course.lesson(course.contents):
            content = with_table(content, course)
            # Learners try things on this page, and its table must not fall behind for that.
            if (page := folder / name).exists() and text_fingerprint(page.read_bytes()) != given.get(name):
                write_whole(page, with_table(page.read_bytes(), course))
                continue
        if _bring_in(folder, name, content, given.get(name), changes):
            given[name] = text_fingerprint(content)
    record = {"format": 1, "edition": max(edition, latest), "files": given}
    write_whole(folder / WORKSPACE, json.dumps(record, indent=1).encode())
    return changes


def _bring_in(folder: Path, name: str, content: bytes, given: str | None, changes: Changes) -> bool:
    """Whether the workspace now has this version of the file. `given` is the last one's fingerprint."""
    path, newest = folder / name, text_fingerprint(content)
    present = text_fingerprint(path.read_bytes()) if path.exists() else None
    if present == newest:
        return True
    if present in (None, given):
        write_whole(path, content)
        (changes.updated if present else changes.added).append(name)
        return True
    if given in (None, newest):
        return False
    work = path.read_bytes()
    if not (name.startswith("release/") and (merged := corrected(work, content, path.parent.name))):
        changes.kept.append(name)
        return False
    copy = f"{BACKUPS}/{path.parent.name}/{path.stem}-{datetime.now():%Y-%m-%d-%H%M%S}.ipynb"
    write_whole(folder / copy, work)
    write_whole(path, merged[0])
    changes.corrected[name] = (copy, merged[1])
    return True
