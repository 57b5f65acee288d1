"""What grading one submission found."""

import json
from dataclasses import asdict, dataclass, field

from helpers.errors import CourseError

FORMAT = 1
STOPPED = "wrote code that"  # begins the name of the mistake when an answer crashed or never ended


@dataclass(frozen=True)
class Answer:
    score: float | None  # None when it is for the instructor to mark
    digest: str  # of what the student wrote, to notice a change after marking
    status: str = ""
    mistake: str = ""
    lesson: str = ""


@dataclass(frozen=True)
class Result:
    status: str  # graded, repaired or held
    notes: list[str]
    faults: list[str] = field(default_factory=list)  # tests that broke
    answers: dict[str, Answer] = field(default_factory=dict)  # by the id of the cell with the points
    unanswered: list[str] = field(default_factory=list)
    typed_id: str | None = None  # STUDENT_ID
    notebook: bytes = b""

    @classmethod
    def held(cls, cause: str) -> "Result":
        return cls("held", [cause])

    @property
    def auto_score(self) -> float:
        return sum(answer.score or 0 for answer in self.answers.values())

    def to_json(self) -> str:
        fields = asdict(self)
        return json.dumps(
            {"format": FORMAT} | {k: v for k, v in fields.items() if k not in ("notebook", "unanswered")}
        )

    @classmethod
    def from_json(cls, text: str) -> "Result":
        fields = json.loads(text)
        if fields.pop("format") > FORMAT:
            raise CourseError("This gradebook was written by a newer Held Out. Upgrade to read it.")
        return cls(**fields | {"answers": {name: Answer(**each) for name, each in fields["answers"].items()}})
