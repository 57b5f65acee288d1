"""Listing, reading and writing files."""

import hashlib
import json
import shutil
import stat
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

lazy from bs4 import UnicodeDammit  # slow to load, and most commands read no sheet


def visible_files(folder: Path) -> Iterator[Path]:
    """The files below `folder` in a fixed order, without links, checkpoints and other litter."""
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        if not (path.name.startswith(".") or path.name in ("__pycache__", "__MACOSX") or path.is_symlink()):
            yield from [path] if path.is_file() else visible_files(path)


def write_whole(path: Path, content: bytes) -> None:
    """Replace the file in one step, so that an interruption leaves the old one or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    try:
        partial.write_bytes(content)
        _unprotect(path)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def remove(path: Path) -> None:
    """A file, or a folder with all that is in it. It need not exist."""
    for each in (path, *path.rglob("*")):
        _unprotect(each)
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _unprotect(path: Path) -> None:
    """nbgrader leaves its files read-only, and Windows will neither replace nor delete such a file."""
    if path.is_file() and not path.is_symlink() and not (mode := path.stat().st_mode) & stat.S_IWUSR:
        with suppress(PermissionError):
            path.chmod(mode | stat.S_IWUSR)


def decoded(content: bytes) -> str:
    """Text as spreadsheets save it: by its byte order mark, or else as UTF-8, or else as Windows-1252."""
    return (content and UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup) or ""


def text_fingerprint(content: bytes) -> str:
    """Of a notebook's text alone, since JupyterLab rewrites the rest when one is merely opened or run."""
    with suppress(ValueError, LookupError, TypeError):
        content = json.dumps(["".join(cell["source"]) for cell in json.loads(content)["cells"]]).encode()
    return hashlib.sha256(content).hexdigest()
