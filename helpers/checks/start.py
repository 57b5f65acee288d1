"""`begin`, which gives a notebook its `check`."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from helpers.checks.graph.samples import Drawer, Sample, normal_id
from helpers.errors import DataError
from helpers.files import text_fingerprint, visible_files, write_whole
from helpers.history import diary_for
from helpers.manifest import manifest
from helpers.material import BESIDE, MATERIAL
lazy from helpers.checks.checker import Checker  # a student's process under grading cannot load these
lazy from helpers.checks.hosts import Kernel

Maker = Callable[[str, str, bool], Any]  # of a `check`, from the assignment, the id and whether it is an exam
_maker: ContextVar[Maker | None] = ContextVar("maker", default=None)


def begin(assignment: str, student_id: object = "", *, exam: bool = False) -> Checker:
    """The checker for the calling notebook. The assignment's name and the id pick the student's data."""
    if make := _maker.get():
        return make(assignment, normal_id(student_id), exam)
    _bring_files(assignment)
    caller = inspect.currentframe().f_back  # type: ignore[union-attr]
    student, host = normal_id(student_id), Kernel(caller.f_globals)  # type: ignore[union-attr]
    return Checker(assignment, student, exam, host=host, diary=diary_for(assignment, student))


def _bring_files(assignment: str) -> None:
    """A hosted kernel has only the notebook and helpers.py, which carries the assignment's data."""
    if not (folder := MATERIAL / BESIDE / assignment).parent.exists():
        return
    if not folder.exists() and assignment not in (manifest().contents, *manifest().covers):
        raise DataError(
            "Your helpers.py is older than this assignment. Upload the newest, and restart the session."
        )
    for path in visible_files(folder):
        here, content = path.relative_to(folder), path.read_bytes()
        # Two assignments may each have a data.csv, and the student one too.
        if here.exists() and (other := here.read_bytes()) != content:
            write_whole(here.with_stem(f"{here.stem}-was-{text_fingerprint(other)[:6]}"), other)
        write_whole(here, content)


@contextmanager
def beginning_with(make: Maker) -> Iterator[None]:
    """For whatever runs a notebook's cells in place of its kernel: `begin` gives what `make` does."""
    token = _maker.set(make)
    try:
        yield
    finally:
        _maker.reset(token)


class Inert:
    """Whatever is done with it gives it back."""

    def __call__(self, *args: Any, **kwargs: Any) -> Inert:
        return self

    def __getattr__(self, name: str) -> Inert:
        if name.startswith("_"):
            raise AttributeError(name)
        return self

    __add__ = __sub__ = __mul__ = __truediv__ = __pow__ = __getitem__ = __neg__ = __abs__ = __call__
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rpow__ = __call__
    __iter__ = None


class Blind(Drawer, Inert):
    """`check` in a student's process under grading. It draws their rows, and knows no right answer."""

    def __init__(self, assignment: str, student_id: str, exam: bool, turns: dict[str, int]) -> None:
        super().__init__(assignment, student_id)
        self._turns = turns  # of each sample, as the grader chose it

    def _choose(self, name: str, first: Sample, apart: Any) -> Sample:
        return first.at_turn(self._turns.get(name, 0))
