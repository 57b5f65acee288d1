"""No LMS: a file or a folder for each student, named after them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePosixPath

from helpers.grading.lms.download.attempts import HAND_IN, Claim, Reading
from helpers.grading.lms.download.entries import Entry
from helpers.grading.lms.download.readers.sections import Parts, is_person
from helpers.grading.lms.origin import PLAIN, Origin


def read(sections: list[tuple[Parts, list[Entry]]], assignment: str) -> Reading:
    """Claim each file for the folder that it is in or, at the top of its section, for its own name."""
    found = [(top, *hit) for top, entries in sections for hit in _read_section(top, entries, assignment)]
    if not any(HAND_IN.search(entry.parts[-1]) for _, entry, _, _ in found):
        return Reading()
    homes = defaultdict(set)
    for top, _, student, _ in found:
        homes[student].add(top)
    reading = Reading()
    for top, entry, student, path in found:
        # Namesakes in two sections may be two people.
        key = student if len(homes[student]) == 1 else "/".join((*top, student))
        reading.claims.append(Claim(entry, Origin(PLAIN, key, student), path))
    return reading


def _read_section(top: Parts, entries: list[Entry], assignment: str) -> Iterator[tuple[Entry, str, Parts]]:
    inside = {entry: entry.parts[len(top) :] for entry in entries if entry.parts[: len(top)] == top}
    folders = {path[0] for path in inside.values() if len(path) > 1}
    stems = {_stem(path[0]) for path in inside.values() if len(path) == 1 and HAND_IN.search(path[0])}
    owners = {
        stem: owner
        for stem, owner in _owners(stems, folders, assignment).items()
        # A notebook that nobody renamed says nothing of whose it is.
        if assignment.casefold() not in owner.casefold() or is_person(owner, assignment)
    }
    for entry, path in inside.items():
        if len(path) > 1 and not path[0].startswith("."):
            # nbgrader's own layout already has the assignment's folder.
            yield entry, path[0], path[2:] if len(path) > 2 and path[1] == assignment else path[1:]
        elif len(path) == 1 and _stem(path[0]) in owners:
            yield entry, owners[_stem(path[0])], path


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
