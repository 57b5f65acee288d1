"""What a learner's checks have said, kept in their workspace. Practice and the contents page read it."""

import json
import os
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from helpers.material import WORKSPACE

HISTORY = ".heldout-history.jsonl"
FORMAT = 1
OWN_WORK = ("release", "practice")
RIGHT, WRONG, SET = "right", "wrong", "set"  # the last: a practice notebook has asked it


@dataclass(frozen=True)
class Event:
    assignment: str
    question: str  # its answer's name
    rows: str  # the id that picked them
    outcome: str
    mistake: str = ""
    time: float = field(default_factory=time.time)


Diary = Callable[[str, bool, str], None]  # takes a question, whether it passed, and the mistake


def diary_for(assignment: str, rows: str) -> Diary | None:
    """For an assignment or a practice that a learner is running. A worked solution's checks show nothing."""
    folders = (Path.cwd(), *Path.cwd().parents)
    home = next(
        (up.parent for up in folders if up.name in OWN_WORK and (up.parent / WORKSPACE).exists()), None
    )
    if home is None or os.environ.get("NBGRADER_EXECUTION"):
        return None

    def note(question: str, passed: bool, mistake: str) -> None:
        with suppress(OSError):  # a full disk must not cost a verdict
            add_events(home, [Event(assignment, question, rows, RIGHT if passed else WRONG, mistake)])

    return note


def add_events(workspace: Path, events: list[Event]) -> None:
    # The line break comes first, so that a line that was cut short spoils only itself.
    with (workspace / HISTORY).open("a", encoding="utf-8") as file:
        file.write("".join("\n" + json.dumps({"format": FORMAT} | asdict(event)) for event in events))


def events_in(workspace: Path) -> list[Event]:
    events = []
    for line in (workspace / HISTORY).read_bytes().splitlines() if (workspace / HISTORY).exists() else ():
        with suppress(ValueError, TypeError, AttributeError):
            events.append(Event(**{key: each for key, each in json.loads(line).items() if key != "format"}))
    return events
