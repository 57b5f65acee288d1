"""A folder with the lessons and assignments to work in."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from helpers.errors import CourseError
from helpers.files import visible_files, write_whole
from helpers.material import MATERIAL

DEFAULT = Path("workspace")
PARTS = ("lessons", "release")
MANIFEST = ".heldout-workspace.json"  # each file's fingerprint as it was handed out


@dataclass
class Changes:
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # worked on, and a newer version exists


def find_workspace(start: Path) -> Path:
    """The workspace that `start` is in, or the default one beside it."""
    start = start.resolve()
    for folder in (start / DEFAULT, start, *start.parents):
        if all((folder / part).is_dir() for part in PARTS):
            return folder
    raise CourseError("There is no workspace here. Go to yours, or make one with `heldout start`.")


def set_up(folder: Path) -> Changes:
    """Add what is missing, and update what is untouched. A file that has been changed is never written."""
    try:
        given = json.loads((folder / MANIFEST).read_bytes())["files"]
    except (OSError, ValueError, KeyError):
        given = {}
    changes = Changes()
    for source in (path for part in PARTS for path in visible_files(MATERIAL / part)):
        name, content = source.relative_to(MATERIAL).as_posix(), source.read_bytes()
        newest = _fingerprint(content)
        present = _fingerprint((folder / name).read_bytes()) if (folder / name).exists() else None
        if present not in (None, newest, given.get(name)):
            changes.kept += [name] * (given.get(name, newest) != newest)
            continue
        if present != newest:
            write_whole(folder / name, content)
            (changes.updated if present else changes.added).append(name)
        given[name] = newest
    write_whole(folder / MANIFEST, json.dumps({"format": 1, "files": given}, indent=1).encode())
    return changes


def _fingerprint(content: bytes) -> str:
    """Of a notebook's text alone, since JupyterLab rewrites the rest when one is merely opened or run."""
    with suppress(ValueError, LookupError, TypeError):
        content = json.dumps(["".join(cell["source"]) for cell in json.loads(content)["cells"]]).encode()
    return hashlib.sha256(content).hexdigest()
