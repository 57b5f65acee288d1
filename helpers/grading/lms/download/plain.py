"""No LMS: a file or a folder for each student, named after them."""

import re
from collections import defaultdict
from pathlib import PurePosixPath

from helpers.grading.lms.download.attempts import HAND_IN, Claim, Reading
from helpers.grading.lms.download.entries import Entry
from helpers.grading.lms.origin import PLAIN, Origin
from helpers.grading.lms.text import fold

_WRAPPERS = ("submissions", "submitted", "notebooks")


def read(entries: list[Entry], assignment: str) -> Reading:
    """Claim each file for the folder that it is in or, at the top, for its own name."""
    work = [entry.parts for entry in entries if HAND_IN.search(entry.parts[-1])]
    if not work:
        return Reading()
    top = _wrapper(work, assignment)
    inside = {entry: entry.parts[len(top) :] for entry in entries if entry.parts[: len(top)] == top}
    folders = {path[0] for path in inside.values() if len(path) > 1}
    owners = _owners({_stem(path[-1]) for path in work if len(path) == len(top) + 1}, folders, assignment)
    reading = Reading()
    for entry, path in inside.items():
        if len(path) > 1 and not path[0].startswith("."):
            # nbgrader's own layout already has the assignment's folder.
            student, own = path[0], path[2:] if len(path) > 2 and path[1] == assignment else path[1:]
        elif len(path) == 1 and _stem(path[0]) in owners:
            student, own = owners[_stem(path[0])], path
        else:
            continue
        reading.claims.append(Claim(entry, Origin(PLAIN, student, student), own))
    return reading


def _wrapper(work: list[tuple[str, ...]], assignment: str) -> tuple[str, ...]:
    """Return the folders around the whole class."""
    top = work[0][:-1]
    for path in work:
        while path[:-1][: len(top)] != top:
            top = top[:-1]
    # A PDF beside a notebook that still has the assignment's name is the same student's.
    notebooks = [path for path in work if not path[-1].lower().endswith((".pdf", ".docx"))]
    pieces = {(path[:-1], _stem(path[-1])) for path in work}
    beside = all(path[:-1] == top for path in work) and notebooks == [(*top, f"{assignment}.ipynb")]
    if len(pieces) > 1 and not beside:
        return top
    # One piece of work: the folder around it is the student's, unless its name says otherwise.
    if top[-1:] == (assignment,) and len(top) > 1:
        top = top[:-1]
    return top if top and fold(top[-1]) in (*_WRAPPERS, fold(assignment)) else top[:-1]


def _owners(stems: set[str], folders: set[str], assignment: str) -> dict[str, str]:
    """Name the student `ada` for `ada_hw.ipynb`, unless that would join two hand-ins."""
    title = re.escape(assignment)
    affix = re.compile(rf"^{title}[-_ ]+(?=\w{{2}})|(?<=\w)[-_ ]+{title}$", re.IGNORECASE)
    sharing = defaultdict(list)
    for stem in stems:
        sharing[affix.sub("", stem, count=1)].append(stem)
    return {
        stem: short if len(group) == 1 and short not in folders and short not in stems else stem
        for short, group in sharing.items()
        for stem in group
    }


def _stem(name: str) -> str:
    return HAND_IN.sub("", name) if HAND_IN.search(name) else PurePosixPath(name).stem
