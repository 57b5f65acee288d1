"""No LMS: telling a folder that holds several students' work from one student's own."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass

from helpers.grading.lms.download.archives import Insides, opened
from helpers.grading.lms.download.attempts import HAND_IN
from helpers.grading.lms.download.entries import Entry
from helpers.grading.lms.text import words

Parts = tuple[str, ...]
_WRAPPERS = [("submissions",), ("submitted",), ("notebooks",)]
_WORK = re.compile(r"\.(ipynb(\.json|\.txt)?|zip)$", re.IGNORECASE)
_SECTION = re.compile(r"sections?\d*")
# Words that name the work or its state, and so no person.
_NOBODY = re.compile(
    r"(hw|homework|assignments?|labs?|notebooks?|untitled|solutions?|answers|work|of|by|copy|backup|draft"
    r"|final|old|new|v|part|data|lessons?|release|submissions?|submitted|late|e?mail(s|ed)?|sections?)"
    r"\d{0,2}"  # no more, as V00123456 is a student's number
)


@dataclass(frozen=True)
class Sections:
    """Divides a download into the folders that have a file or a folder for each student."""

    assignment: str
    insides: Insides
    known: Collection[str]  # the students who are already in `submitted/`

    def split(self, entries: list[Entry], folder: Parts = ()) -> Iterator[tuple[Parts, list[Entry]]]:
        """Yield each such folder with its files. Every file is yielded once, or as a zip's contents."""
        top = max(folder, self._wrapper(entries), key=len)
        below: dict[Parts, list[Entry]] = defaultdict(list)
        for entry in entries:
            parts = (self.insides.get(entry) or [entry])[0].parts
            if parts[: len(top)] == top and len(parts) > len(top) + 1:
                below[parts[: len(top) + 1]].append(entry)
        taken = set()
        for section in self._sections(below):
            own = below[section]
            taken.update(own)
            # Only the zip that is the section is opened: those further down may be students' own.
            zips = {entry: self.insides.get(entry, []) for entry in own if len(entry.parts) == len(section)}
            yield from self.split(opened(own, zips), section)
        yield top, [entry for entry in entries if entry not in taken]

    def _wrapper(self, entries: list[Entry]) -> Parts:
        """Return the folders around the whole class."""
        work = [entry.parts for entry in entries if HAND_IN.search(entry.parts[-1])]
        top = _shared_folder(work)
        # A PDF beside a notebook that still has the assignment's name is the same student's.
        notebooks = [path for path in work if not path[-1].lower().endswith((".pdf", ".docx"))]
        pieces = {(path[:-1], HAND_IN.sub("", path[-1])) for path in work}
        beside = all(path[:-1] == top for path in work) and notebooks == [(*top, f"{self.assignment}.ipynb")]
        if len(pieces) > 1 and not beside:
            return top
        # One piece of work: the folder around it is the student's, unless its name says otherwise.
        if top[-1:] == (self.assignment,) and len(top) > 1:
            top = top[:-1]
        return top if top and words(top[-1]) in (*_WRAPPERS, words(self.assignment)) else top[:-1]

    def _sections(self, folders: Mapping[Parts, list[Entry]]) -> list[Parts]:
        """Pick those of the folders, side by side, that are no student's own."""
        names = {folder: self._names(folder, entries) for folder, entries in folders.items()}
        names = {folder: found for folder, found in names.items() if found}
        # A name that most folders share, such as `analysis`, is nobody's.
        uses = Counter(name for found in names.values() for name in set(found))
        shared = {"", *(name for name, count in uses.items() if count > max(1, len(names) / 2))}
        people = {folder: set(found) - shared for folder, found in names.items()}
        # A large section may hold a notebook that nobody renamed.
        many = [folder for folder in names if len(people[folder]) >= 2 + 5 * names[folder].count("")]
        single = [folder for folder in names if folder not in many and "" in names[folder]]
        # One student's spare notebooks prove nothing: the folders around theirs must look like sections too.
        if len(many) > len(single) and 2 * len(many) >= len(names):
            return [folder for folder in names if folder not in single]
        return [folder for folder in names if people[folder] and self._is_evident(folder[-1], names[folder])]

    def _is_evident(self, folder: str, names: list[str]) -> bool:
        """Whether the folder's name, or the names in it, leave no doubt."""
        said = words(folder)
        if any(map(_SECTION.fullmatch, said)) or (said and all(map(_NOBODY.fullmatch, said))):
            return True
        return folder not in self.known and set(self.known).issuperset(names)

    def _names(self, folder: Parts, entries: list[Entry]) -> list[str]:
        """Return whose each notebook would be if the folder were a section, or "" if it names nobody."""
        work = [entry.parts for entry in opened(entries, self.insides) if _WORK.search(entry.parts[-1])]
        start = len(_shared_folder(work) if len(work) > 1 else folder)
        paths = [[_WORK.sub("", part) for part in path[start:]] for path in work]
        return [
            next((part for part in path if is_person(part, self.assignment, folder[-1])), "")
            for path in paths
        ]


def is_person(name: str, *known: str) -> bool:
    """Whether `name` says more than the `known` names and a copy's number do."""
    said = {word for each in known for word in words(each)}
    rest = [word for word in words(name) if word not in said and not _NOBODY.fullmatch(word)]
    return name.isdigit() or any(len(word) > 4 or not word.isdigit() for word in rest)


def _shared_folder(paths: list[Parts]) -> Parts:
    top = paths[0][:-1] if paths else ()
    for path in paths:
        while path[:-1][: len(top)] != top:
            top = top[:-1]
    return top
