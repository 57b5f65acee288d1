"""`heldout init` and `heldout upgrade`: a course folder of the instructor's own."""

import json
import re
import stat
from dataclasses import dataclass, field
from pathlib import Path

from tzlocal import get_localzone_name

from helpers.errors import CourseError
from helpers.files import text_fingerprint, visible_files, write_whole
from helpers.material import MATERIAL

PARTS, CONFIG = ("lessons", "source"), "nbgrader_config.py"
GIVEN = ".heldout-course.json"  # each file's fingerprint as it was copied in
IGNORED = """\
# Students' work and marks
/submitted/
/autograded/
/feedback/
/reports/
/colab/
/.exchange/
/.heldout/
gradebook.db*
/*.csv
/*.zip
.ipynb_checkpoints/
"""


@dataclass
class Upgraded:
    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    edited: list[str] = field(default_factory=list)  # by the instructor, and so kept
    in_use: list[str] = field(default_factory=list)  # masters that students have, and so kept


def make_course(folder: Path) -> None:
    """release/ starts empty, so that a class gets each assignment only when it is released."""
    if taken := [part for part in (*PARTS, CONFIG) if (folder / part).exists()]:
        raise CourseError(
            f"{folder} already has {taken[0]}. Choose a new folder, so that nothing is overwritten."
        )
    _copy_material(folder, {}, set())
    folder.chmod(folder.stat().st_mode & ~stat.S_IRWXO)  # students may have accounts on this machine
    zone = f"c.HeldOut.timezone = {json.dumps(get_localzone_name() or 'UTC')}\n"
    write_whole(folder / CONFIG, (MATERIAL / CONFIG).read_bytes() + zone.encode())
    with (folder / ".gitignore").open("a", encoding="utf-8") as ignore:
        ignore.write(IGNORED)


def upgrade(folder: Path, in_use: set[str]) -> Upgraded:
    """`in_use` names the assignments whose questions must not change under students."""
    record = folder / GIVEN if (folder / GIVEN).exists() else MATERIAL / "earlier" / "0.1.0.json"
    changes = _copy_material(folder, json.loads(record.read_bytes())["files"], in_use)
    old = (folder / CONFIG).read_text(encoding="utf-8")
    # This address broke `nbgrader db upgrade`, and named the file that is the default.
    new = re.sub(
        r"(?m)^(#.*\n)?c\.CourseDirectory\.db_url = f\"sqlite:///\{root / 'gradebook.db'\}\?timeout=300\"\n",
        "",
        old,
    )
    for line in re.findall(
        r'(?m)^c\..*"helpers\.grading\.hooks\..*\n', (MATERIAL / CONFIG).read_text(encoding="utf-8")
    ):
        if not re.search(rf"(?m)^{re.escape(line.partition(' ')[0])}\b", new):
            new = f"{new.rstrip()}\n{line}"
    if new != old:
        write_whole(folder / CONFIG, new.encode())
        changes.updated.append(CONFIG)
    return changes


def _copy_material(folder: Path, given: dict[str, str], in_use: set[str]) -> Upgraded:
    changes = Upgraded()
    for source in (path for part in PARTS for path in visible_files(MATERIAL / part)):
        name, content = source.relative_to(MATERIAL).as_posix(), source.read_bytes()
        newest, path = text_fingerprint(content), folder / name
        present = text_fingerprint(path.read_bytes()) if path.exists() else None
        if present == newest:
            given[name] = newest
        elif given.get(name) == newest or (present is None and name in given):
            continue  # there is nothing newer, or the instructor has deleted it
        elif name.startswith("source/") and name.split("/")[1] in in_use:
            changes.in_use.append(name)
        elif present not in (None, given.get(name)):
            changes.edited.append(name)
        else:
            write_whole(path, content)
            given[name] = newest
            (changes.updated if present else changes.added).append(name)
    write_whole(folder / GIVEN, json.dumps({"format": 1, "files": given}, indent=1).encode())
    return changes
