"""Facts that suggest copying, for the instructor to look at. None of them changes a mark.

What many students write is no evidence, and nor is anything that chance would give in a class of this size.
"""

import ast
import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

from helpers.cellcode import bound_names, parsed
from helpers.grading.engine.result import Work
from helpers.grading.notebook.master import Master, MasterCell, Role

Class = dict[str, dict[str, Work]]  # each student's work, by question
RUN = 5  # words in a row
FEWEST_RUNS = 12
NUMBER = re.compile(r"(?<![\w.])\d+\.\d+")
MOST_DECIMALS = 6
FLUKES = 0.2  # of each kind, that a whole class may be expected to show by chance


@dataclass(frozen=True)
class Fact:
    kind: str
    students: tuple[str, str]  # the second is "" for the master
    sides: list[tuple[str, str, str]]  # a question's title, and what each of the two has there


def facts(master: Master, everyone: Class, ids: dict[str, str | None]) -> list[Fact]:
    """`ids` has the id that each student typed."""
    essays = [question for question in master.questions if question.role is Role.WRITTEN]
    found = [fact for question in essays for fact in _essays(question, master, everyone)]
    return [*found, *_numbers(master, everyone, ids), *_code(master, everyone)]


def _few(everyone: Class) -> int:
    """More students than this who write the same have not copied it from one another."""
    return min(max(4, len(everyone) // 20), 30)


def _holders(features: dict[str, Iterable[Hashable]]) -> dict[Hashable, list[str]]:
    holders = defaultdict(list)
    for student in sorted(features):
        for feature in features[student]:
            holders[feature].append(student)
    return holders


def _runs(text: str) -> set[Hashable]:
    """Numbers are masked, since a copier puts in their own."""
    words = re.findall(r"[\u3040-\u9fff]|\w+", re.sub(r"\d[\d.,]*", "0", text.casefold()))
    return set(zip(*(words[start:] for start in range(RUN)), strict=False))


def _essays(question: MasterCell, master: Master, everyone: Class) -> Iterator[Fact]:
    given = _runs(" ".join(cell.source for cell in master.cells if not cell.is_code))
    model = _runs(question.rubric) - given
    texts = {s: work[question.id].whole for s, work in everyone.items()}
    runs = {student: _runs(text) - given for student, text in texts.items()}
    for student in (student for student in runs if len(runs[student] & model) >= FEWEST_RUNS):
        yield Fact(
            "The model answer's own words", (student, ""), [(question.title, texts[student], question.rubric)]
        )
        runs[student] -= model
    groups = [group for group in _holders(dict(runs)).values() if len(group) <= _few(everyone)]
    shared = Counter(pair for group in groups for pair in combinations(group, 2))
    for (one, other), count in shared.items():
        if count >= max(FEWEST_RUNS, 0.4 * min(len(runs[one]), len(runs[other]))):
            yield Fact(
                "Much the same written answer", (one, other), [(question.title, texts[one], texts[other])]
            )


def _numbers(master: Master, everyone: Class, ids: dict[str, str | None]) -> Iterator[Fact]:
    """Numbers that a student typed, which are not their own and are another student's."""
    own = {
        student: {
            f"{abs(n):.{d}f}"
            for each in work.values()
            for n in each.numbers
            for d in range(1, MOST_DECIMALS + 1)
        }
        for student, work in everyone.items()
    }
    holders, size = _holders(dict(own)), len(everyone)
    given = set(NUMBER.findall(" ".join(cell.source for cell in master.cells)))
    for student, work in everyone.items():
        typed = {_cut(n) for each in work.values() for n in NUMBER.findall(each.whole)} - given
        # A copied number that was given as an answer is among the student's own, but is never right.
        mine = {n for each in work.values() if each.is_right for n in each.numbers}
        typed -= {f"{abs(n):.{d}f}" for n in mine for d in range(1, MOST_DECIMALS + 1)}
        matches: dict[str, dict[str, float]] = defaultdict(dict)
        for number in typed:
            others = [other for other in holders.get(number, ()) if ids[other] != ids[student]]
            digits = len(number.replace(".", "").lstrip("0"))
            for other in others:
                matches[other][number] = min(1, (len(others) - 1) / size + 10.0 ** (1 - digits))
        for other, chances in matches.items():
            if math.prod(chances.values()) < FLUKES / max(size, 100) ** 2:
                yield Fact(
                    "Another student's numbers",
                    (student, other),
                    _with(chances, master, work, everyone[other]),
                )


def _cut(number: str) -> str:
    return number if len(number.partition(".")[2]) <= MOST_DECIMALS else f"{float(number):.{MOST_DECIMALS}f}"


def _with(
    numbers: Iterable[str], master: Master, one: dict[str, Work], other: dict[str, Work]
) -> list[tuple[str, str, str]]:
    theirs = "\n".join(
        f"{q.checks[0]} = {other[q.id].value}" for q in master.questions if q.checks and other[q.id].numbers
    )
    quoting = [q for q in master.questions if set(map(_cut, NUMBER.findall(one[q.id].whole))) & set(numbers)]
    return [(q.title, one[q.id].whole, theirs) for q in quoting]


def _code(master: Master, everyone: Class) -> Iterator[Fact]:
    chances: dict[tuple[str, str], dict[MasterCell, float]] = defaultdict(dict)
    for question in (question for question in master.questions if question.role is Role.TEST):
        usual = _shape("\n".join(cell.solution for cell in master.answers_of[question]))
        shapes = {student: _shape(work[question.id].text) for student, work in everyone.items()}
        users = Counter(word for shape in shapes.values() for word in _vocabulary(shape))
        for shape, group in _holders({s: [shape] for s, shape in shapes.items()}).items():
            if shape and shape != usual and 1 < len(group) <= _few(everyone):
                # Functions and constructs that hardly anyone else uses are unlikely to coincide as well.
                rare = sum(
                    users[word] <= len(group) + len(everyone) // 100 for word in _vocabulary(str(shape))
                )
                for pair in combinations(group, 2):
                    chances[pair][question] = ((len(group) - 1) / len(everyone)) ** (1 + rare / 4)
    for (one, other), each in chances.items():
        if math.prod(each.values()) < FLUKES / max(len(everyone), 100) ** 2 / len(master.questions):
            sides = [(q.title, everyone[one][q.id].text, everyone[other][q.id].text) for q in each]
            yield Fact("The same unusual code", (one, other), sides)


@lru_cache(maxsize=512)
def _shape(code: str) -> str:
    """The code, whatever its spacing, its comments and the names of its own variables."""
    dump, names = ast.dump(parsed(code)), bound_names(code)
    order = [name for name in dict.fromkeys(re.findall(r"id='(\w+)'", dump)) if name in names]
    return (
        re.sub(r"id='(\w+)'", lambda m: f"id={order.index(m[1])}" if m[1] in order else m[0], dump)
        if names
        else ""
    )


@lru_cache(maxsize=512)
def _vocabulary(shape: str) -> frozenset[str]:
    return frozenset(re.findall(r"[A-Z]\w+(?=\()|(?:id|attr)='\w+'", shape))
