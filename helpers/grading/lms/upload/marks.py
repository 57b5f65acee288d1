"""One student's result, ready to export."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from helpers.grading.lms.origin import Origin


@dataclass(frozen=True)
class Mark:
    """A student's score in one assignment."""

    student: str
    origin: Origin | None
    score: float | None  # None when held, or while written answers are unmarked
    max_score: float
    questions: Mapping[str, float | None] = field(default_factory=dict)
    note: str = ""  # why the score is None
