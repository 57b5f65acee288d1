"""An assignment as separate questions, each with what it needs in order to stand alone."""

import builtins
import re
from dataclasses import dataclass
from functools import cache
from itertools import takewhile

from helpers.cellcode import bound_names, defined_names, parsed
from helpers.checks.code.statements import Statement, local_names, needed_by
from helpers.checks.sealing import unseal
from helpers.grading.notebook.master import Master, MasterCell, Role, headings_in

POINTS_UP = re.compile(r"printout|panel|\b(plots?|table|curve|figure) above")


@dataclass(frozen=True, eq=False)
class Question:
    test: MasterCell
    answers: list[MasterCell]
    prompt: str  # with its heading and its hints
    section: str  # the heading that it is under, and the words before that section's first question
    shown: MasterCell | None  # the printout or the figure that it is about

    @property
    def name(self) -> str:
        return self.test.checks[0]

    @property
    def number(self) -> str:
        return number[0] if (number := re.match(r"\d+", self.test.title)) else ""

    @property
    def gives(self) -> set[str]:
        """The names that its answer is asked to leave."""
        return {self.name}.union(*(bound_names(cell.source, placeholders=True) for cell in self.answers))

    @property
    def uses(self) -> set[str]:
        """The names that its solution reads, or its words mention."""
        noted = (cell.released["metadata"].get("heldout", {}).get("uses", ()) for cell in self.answers)
        mentioned = re.findall(r"(?<![.\w\"'])\w+", " ".join(re.findall(r"`+([^`]+)`+", self.prompt)))
        arguments = {name for cell in self.answers for name in local_names(parsed(cell.source))}
        return (set(mentioned) - self.gives - arguments).union(*noted)

    @property
    def is_choice(self) -> bool:
        key = re.search(r'key="(.+)"', self.test.source)
        return key is not None and "check.choice" in unseal(self.name, key[1])[1]


@cache
def questions_in(master: Master) -> list[Question]:
    """Those that can be set on fresh rows: an exam's cannot, nor a test of plain asserts."""
    if master.is_exam or not any(cell.sets_up and "STUDENT_ID" in cell.source for cell in master.cells):
        return []
    found: list[Question] = []
    section, prompt, shown, is_fresh = "", "", None, False
    for cell in master.cells:
        if cell.role is Role.TEXT and not cell.is_code:
            for level, text in _parts(cell.source):
                if level == 2:
                    section = text
                prompt = f"{prompt}\n\n{text}".strip() if not level and prompt else text * (level > 1)
        elif cell.role is Role.LOCKED and not cell.sets_up:
            shown, is_fresh = cell, True
        elif cell in master.questions:
            if (
                cell.checks
                and (answers := master.answers_of[cell])
                and not (found and found[-1].answers == answers)
            ):
                about = shown if is_fresh or POINTS_UP.search(prompt) else None
                found.append(Question(cell, answers, prompt, "" if section in prompt else section, about))
            prompt, is_fresh = "", False
    return found


def opening(master: Master) -> list[str]:
    """The story, and all between the set-up and the first question's section. Instructions are left out."""
    set_up = next(at for at, cell in enumerate(master.cells) if cell.sets_up)
    story = [] if master.cells[0].is_code else master.cells[0].source.split("\n\n")[1:2]
    before = takewhile(lambda cell: cell.role is not Role.ANSWER, master.cells[set_up + 1 :])
    first = questions_in(master)[0]
    texts = (text for cell in before if not cell.is_code for _, text in _parts(cell.source))
    return story + [text for text in texts if text not in first.prompt and text not in first.section]


def _parts(text: str) -> list[tuple[int, str]]:
    """The text cut at its headings, each part with its heading's level, or 0 if it has none."""
    cuts = {0: 0} | {match.start(): len(match[1]) for match in headings_in(text) if len(match[1]) <= 3}
    ends = [*cuts, len(text)][1:]
    return [(level, text[start:end].strip()) for (start, level), end in zip(cuts.items(), ends, strict=True)]


def usable_code(master: Master, *offers: dict[str, str]) -> dict[Question, str]:
    """For each question, the first offer, by its test's id, that could be handed over as ready-made.

    It must need nothing but what the questions before it give, and must change none of that.
    """
    fixed = (cell for cell in master.cells if cell.is_code and cell.role in (Role.LOCKED, Role.TEXT))
    known = set(dir(builtins)).union(*(defined_names(parsed(cell.source)) for cell in fixed))
    found: dict[Question, str] = {}
    for question in questions_in(master):
        for code in filter(None, (offer.get(question.test.id) for offer in offers)):
            writes = set().union(*(Statement(node).writes for node in parsed(code).body))
            if (
                needed_by(code) <= known
                and question.gives <= writes
                and not (writes - question.gives) & known
            ):
                found.setdefault(question, code)
        known |= question.gives
    return found
