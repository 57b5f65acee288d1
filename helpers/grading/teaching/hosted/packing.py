"""Pack what a notebook imports into one Python file, which unpacks itself when it is imported."""

import ast
import io
import zipfile
from base64 import encodebytes
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from helpers.cellcode import calls
from helpers.files import visible_files
from helpers.grading.notebook.master import Master
from helpers.grading.teaching.hosted.older_python import backported
from helpers.material import BESIDE, MANIFEST, PACKAGE

LOADER = Path(__file__).with_name("loader.txt")
LEFT_OUT = ("cli/", "learner/", "grading/")
NO_WORKSPACE = (
    "Progress, practice and solutions read the notebooks saved on your own computer, so they need Held Out "
    "installed there. Here, open each lesson and assignment by itself: an assignment shows its own score."
)
# What `helpers` needs beyond the usual scientific packages. All of it can run as plain Python.
LIBRARIES = ("formulaic", "interface-meta", "narwhals", "typing-extensions", "wrapt")


def hosted_file(lessons: dict[str, bytes], masters: list[Master]) -> bytes:
    """`lessons` has that folder's files by their paths. Their data goes in, as does that of `masters`."""
    files = {name: each for name, each in lessons.items() if name.endswith((MANIFEST, ".csv"))}
    files |= _software()
    files["helpers/learner.py"] = f"raise ImportError({NO_WORKSPACE!r})".encode()
    for master in masters:
        folder = f"{BESIDE}/{_name_begun(master)}/"
        files |= {folder: b""} | {folder + name: each for name, each in master.handed_out.items()}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return LOADER.read_bytes().replace(b"CONTENTS", encodebytes(buffer.getvalue()))


def _name_begun(master: Master) -> str:
    """The name that the notebook gives `begin`, which need not be its folder's."""
    for function, call in (each for cell in master.cells if cell.is_code for each in calls(cell.source)):
        if function.rpartition(".")[2] == "begin" and call.args and isinstance(call.args[0], ast.Constant):
            return str(call.args[0].value)
    return master.name


def _software() -> Iterator[tuple[str, bytes]]:
    for path in visible_files(PACKAGE):
        if not (name := path.relative_to(PACKAGE).as_posix()).startswith(LEFT_OUT):
            content = path.read_bytes()
            yield (
                f"helpers/{name}",
                backported(content.decode()).encode() if path.suffix == ".py" else content,
            )
    for file in (file for library in LIBRARIES for file in metadata.files(library) or ()):
        if file.suffix == ".py" or file.name == "METADATA" or "LICEN" in file.name:
            yield f"libraries/{file}", file.read_binary()
