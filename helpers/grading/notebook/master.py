"""An assignment as the grader sees it. This is plain data, so that it can be sent to a worker."""

import ast
import hashlib
import json
import re
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from helpers.cellcode import (
    bound_names,
    calls,
    checked_names,
    defined_names,
    marked_lines,
    names_bound_by,
    parsed,
)

Json = dict[str, Any]


class Role(Enum):
    TEXT = "text"  # prose, or code that nbgrader does not track
    LOCKED = "locked"
    ANSWER = "answer"
    TEST = "test"
    WRITTEN = "written"  # an answer marked by the instructor
    TASK = "task"  # marked by the instructor, with no answer cell


@dataclass(frozen=True, eq=False)
class MasterCell:
    released: Json  # the cell as students get it
    full_source: str  # with the solution or the hidden tests
    title: str  # the nearest heading above
    prompt: str  # the text under that heading, without the hints

    @property
    def source(self) -> str:
        return self.released["source"]

    @property
    def is_code(self) -> bool:
        return self.released["cell_type"] == "code"

    @property
    def nbgrader(self) -> Json:
        return self.released["metadata"].get("nbgrader", {})

    @property
    def id(self) -> str:
        return self.nbgrader.get("grade_id", "")

    @property
    def points(self) -> float:
        return float(self.nbgrader.get("points", 0))

    @cached_property
    def role(self) -> Role:
        flags = self.nbgrader
        if flags.get("solution"):
            return Role.WRITTEN if flags.get("grade") else Role.ANSWER
        if flags.get("task") or (flags.get("grade") and not self.is_code):
            return Role.TASK
        return Role.TEST if flags.get("grade") else Role.LOCKED if flags.get("locked") else Role.TEXT

    @cached_property
    def called(self) -> set[str]:
        return {name for name, _ in calls(self.full_source)} if self.is_code else set()

    @cached_property
    def defines(self) -> set[str]:
        return defined_names(parsed(self.full_source)) if self.is_code else set()

    @property
    def sets_up(self) -> bool:
        return bool(self.called & {"begin", "check.draw"})

    @cached_property
    def checks(self) -> list[str]:
        return checked_names(self.full_source) if self.role is Role.TEST else []

    @property
    def visible_source(self) -> str:
        """Of a test: its code without the hidden part."""
        return re.sub(r"(?ms)^[^\n]*BEGIN HIDDEN TESTS.*?END HIDDEN TESTS[^\n]*", "", self.full_source)

    @property
    def rubric(self) -> str:
        lines = marked_lines(self.full_source, "SOLUTION") | marked_lines(self.full_source, "MARK SCHEME")
        return "\n".join(line for n, line in enumerate(self.full_source.split("\n"), 1) if n in lines)

    @property
    def solution(self) -> str:
        """The master's answer as a student would write it: without markers and placeholders."""
        lines = [line for line in self.full_source.split("\n") if not re.search("(BEGIN|END) SOLUTION", line)]
        return "\n".join(
            line for line in lines if not (self.is_code and re.fullmatch(r"\s*(\w+ = )?\.\.\.", line))
        )


@dataclass(frozen=True, eq=False)
class Master:
    name: str
    notebook: str  # the file's name, without .ipynb
    cells: tuple[MasterCell, ...]
    metadata: Json
    files: dict[str, bytes]  # what else the assignment's folder holds, apart from copies of the master
    withheld: dict[str, str] = field(default_factory=dict)  # each file that students do not get, and why
    earlier: tuple[Master, ...] = ()  # as it was at each release, oldest first

    @classmethod
    def of(
        cls,
        name: str,
        notebook: str,
        full: Json,
        released: Json,
        files: dict[str, bytes],
        withheld: dict[str, str] | None = None,
    ) -> Master:
        cells, title, prompt = [], "", ""
        for whole, cell in zip(full["cells"], released["cells"], strict=True):
            cell = cell | {"source": "".join(cell["source"])}
            if cell["cell_type"] == "markdown" and not cell["metadata"].get("nbgrader", {}).get("solution"):
                headings = headings_in(cell["source"])
                title = headings[-1][2] if headings else title
                prompt = re.sub(
                    r"(?s)<details>.*?</details>", "", cell["source"][headings[-1].end() if headings else 0 :]
                )
            cells.append(MasterCell(cell, "".join(whole["source"]), title, prompt.strip()))
        return cls(name, notebook, tuple(cells), released["metadata"], files, withheld or {})

    @cached_property
    def identity(self) -> str:
        """The same for two masters only if they release and grade alike."""
        cells = [
            (cell.full_source, cell.source, cell.nbgrader, cell.released.get("attachments"))
            for cell in self.cells
        ]
        files = {name: hashlib.sha256(content).hexdigest() for name, content in self.files.items()}
        facts = json.dumps([self.notebook, cells, files, self.is_exam], sort_keys=True)
        return hashlib.sha256(facts.encode()).hexdigest()

    def after(self, releases: list[Master]) -> Master:
        earlier = {each.identity: each for each in releases if each.identity != self.identity}
        return replace(self, earlier=tuple(earlier.values()))

    @property
    def is_exam(self) -> bool:
        return is_exam(self.blank())

    @cached_property
    def handed_out(self) -> dict[str, bytes]:
        return {name: content for name, content in self.files.items() if name not in self.withheld}

    @cached_property
    def files_to_run(self) -> dict[str, bytes]:
        """A test of plain asserts runs beside the student's code, so its files must be there."""
        plain = "".join(cell.full_source for cell in self.cells if cell.role is Role.TEST and not cell.checks)
        return self.handed_out | {name: each for name, each in self.files.items() if mentions(plain, name)}

    @cached_property
    def lines(self) -> set[str]:
        """Every line that students are given, without a heading's or a comment's marks."""
        return {line.strip("# \t") for cell in self.cells for line in cell.source.split("\n")} - {""}

    @cached_property
    def questions(self) -> list[MasterCell]:
        """The cells that carry points."""
        return [cell for cell in self.cells if cell.role in (Role.TEST, Role.WRITTEN, Role.TASK)]

    @cached_property
    def max_auto_score(self) -> float:
        return sum(cell.points for cell in self.cells if cell.role is Role.TEST)

    @cached_property
    def max_score(self) -> float:
        return sum(cell.points for cell in self.questions)

    @property
    def title(self) -> str:
        return self.cells[0].title or self.name

    @cached_property
    def answers_of(self) -> dict[MasterCell, list[MasterCell]]:
        """For each question, the answer cells under it: those since the question before."""
        found: dict[MasterCell, list[MasterCell]] = {}
        recent: list[MasterCell] = []
        for cell in self.cells:
            if cell.role is Role.ANSWER and "STUDENT_ID" not in bound_names(cell.source):
                recent.append(cell)
            elif cell.role is Role.WRITTEN:
                found[cell] = [cell]
            elif cell.role is Role.TEST:
                earlier = [answers for question, answers in found.items() if question.role is Role.TEST]
                found[cell], recent = recent or [[], *earlier][-1], []
            elif cell.role is Role.TASK:
                found[cell] = []
        return found

    @cached_property
    def names_of(self) -> dict[MasterCell, set[str]]:
        """For each answer cell, the variables by which its content can be recognised."""
        checked = {name for cell in self.cells for name in cell.checks}
        names = {}
        for cell in self.cells:
            if cell.role is Role.ANSWER and cell.is_code:
                asked = bound_names(cell.source, placeholders=True) or bound_names(cell.full_source)
                names[cell] = asked & checked or asked
        return names

    def asked(self, test: MasterCell) -> set[str]:
        """The variables that a test is about."""
        return set(test.checks).union(*(self.names_of.get(cell, ()) for cell in self.answers_of[test]))

    @cached_property
    def constants(self) -> set[str]:
        """The names that tests read, and that only locked cells are meant to bind."""
        read, bound = set(), set()
        for cell in (cell for cell in self.cells if cell.is_code):
            tree = parsed(cell.full_source)
            if cell.role is Role.TEST:
                read |= {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
            if cell.role is not Role.LOCKED:
                bound |= names_bound_by(tree, placeholders=True) | set(cell.checks)
        return read - bound

    def solved(self) -> Json:
        """The notebook that a student with the master's own answers would hand in."""
        answers = (Role.ANSWER, Role.WRITTEN)
        cells = [c.released | {"source": c.solution} if c.role in answers else c.released for c in self.cells]
        return self.as_notebook(cells)

    def blank(self) -> Json:
        return self.as_notebook([cell.released for cell in self.cells])

    def as_notebook(self, cells: list[Json]) -> Json:
        return {"cells": cells, "metadata": self.metadata, "nbformat": 4, "nbformat_minor": 5}


def mentions(text: str, file: str) -> bool:
    """Whether code or prose names a file, a folder that it is in, or the module that it is."""
    *folders, name = file.split("/")
    patterns = [re.escape(name), *(rf"\b{re.escape(folder)}[/\"']" for folder in folders)]
    if name.endswith(".py"):
        patterns.append(rf"\b(import|from) +{re.escape([*folders, name[:-3]][0])}\b")
    return bool(re.search("|".join(patterns), unquote(text)))


def is_exam(released: Json) -> bool:
    return "exam" in released["metadata"].get("heldout", {}) or any(
        re.search(r"\bbegin\(.*exam=True", "".join(cell["source"])) for cell in released["cells"]
    )


def headings_in(markdown: str) -> list[re.Match[str]]:
    """Each one's # signs and its words. A comment in a block of code is no heading."""
    return [match for match in re.finditer(r"(?ms)^```.*?^```|^(#+) +([^\n]+)", markdown) if match[1]]
