"""Finding each student's row. Any doubt is reported and never settled by a guess."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence

from helpers.grading.lms.origin import PLAIN, Origin
from helpers.grading.lms.text import fold, words
from helpers.grading.lms.upload.layout import Person
from helpers.grading.lms.upload.marks import Mark

_ZERO_DECIMALS = re.compile(r"(?<=\d)\.0+$")  # a spreadsheet may save the id 102 as 102.0


def match(marks: Sequence[Mark], people: Sequence[Person], lms: str) -> list[Person | str]:
    """Return, for each mark, its one person or the reason why there is none."""
    rows: dict[Hashable, set[int]] = defaultdict(set)
    for position, person in enumerate(people):
        for key in _keys(person):
            rows[key].add(position)
    has_ids = any(person.id for person in people)
    origins = [mark.origin or Origin(PLAIN, mark.student, mark.student) for mark in marks]
    found = [{row for key in _sought(origin, lms, has_ids) for row in rows[key]} for origin in origins]
    claims = Counter(position for positions in found for position in positions)
    return [
        _verdict(origin, [(people[position], claims[position]) for position in positions], lms)
        for origin, positions in zip(origins, found, strict=True)
    ]


def _keys(person: Person) -> Iterator[Hashable]:
    if person.id.strip():
        yield "id", fold(person.id)
        yield "id", _ZERO_DECIMALS.sub("", fold(person.id))
    if words(person.name):
        yield _name(person.name)
    for login in filter(None, map(fold, person.logins)):
        yield "login", login
        yield "login", login.partition("@")[0]
        # Some Brightspace sites put the username or the student number beside the name.
        yield _name(f"{login} {person.name}")


def _sought(origin: Origin, lms: str, has_ids: bool) -> list[Hashable]:
    if origin.lms == PLAIN:
        return [("login", fold(origin.id)), _name(origin.name)]
    if origin.lms != lms:
        return []
    return [("id", fold(origin.id)) if has_ids else _name(origin.name)]


def _name(name: str) -> Hashable:
    # Sites differ on which name comes first, so Li Wei and Wei Li count as namesakes.
    return "name", tuple(sorted(words(name)))


def _verdict(origin: Origin, candidates: list[tuple[Person, int]], lms: str) -> Person | str:
    if origin.lms not in (lms, PLAIN):
        return f"the work came from {origin.lms.title()}, whose ids mean nothing to {lms.title()}"
    if not candidates:
        if origin.lms == "canvas" and not origin.id.isdigit():
            return "the download was anonymous; grade one made after anonymity is turned off"
        return f"no row has the id {origin.id!r} or belongs to {origin.name!r} beyond doubt"
    if len(candidates) > 1:
        return f"{len(candidates)} rows fit {origin.name!r} (id {origin.id})"
    person, claims = candidates[0]
    if claims > 1:
        return f"{claims} submissions fit the one row of {origin.name!r} (id {origin.id})"
    checked = person.alias is not None and origin.lms == lms
    if checked and not _agree(origin.name, person):
        return f"id {origin.id} is {person.name!r} in the sheet but {origin.name!r} in the download"
    return person


def _agree(name: str, person: Person) -> bool:
    spelt = "".join(words(name))
    shares_word = not set(words(name)).isdisjoint(words(person.name))
    return shares_word or "".join(words(person.alias or "")).startswith(spelt)
