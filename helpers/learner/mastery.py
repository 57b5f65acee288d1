"""How well a learner knows each question, from their checks' history and their saved work."""

from collections import defaultdict
from dataclasses import dataclass, field

from helpers.history import RIGHT, SET, WRONG, Event
from helpers.learner.assignments import Saved

PRACTICE = "practice-"  # begins the id of a practice notebook's rows


@dataclass
class Grasp:
    events: list[Event] = field(default_factory=list)  # oldest first

    @property
    def tries(self) -> list[Event]:
        return [event for event in self.events if event.outcome != SET]

    @property
    def met(self) -> float:
        """When it was last answered or set."""
        return self.events[-1].time if self.events else 0

    @property
    def lapse(self) -> Event | None:
        """The latest wrong try, unless the question has since been got right at once on other rows."""
        lapse: Event | None = None
        last: dict[str, tuple[str, str]] = {}
        for event in self.tries:
            # Running an old wrong answer again is no new mistake.
            if event.outcome == WRONG and last.get(event.rows) != (WRONG, event.mistake):
                lapse = event
            elif event.rows not in last:
                lapse = None
            last[event.rows] = (event.outcome, event.mistake)
        return lapse

    @property
    def is_mastered(self) -> bool:
        return not self.lapse and len({event.rows for event in self.tries if event.outcome == RIGHT}) > 1


def grasps(name: str, history: list[Event], saved: Saved, saved_at: float) -> dict[str, Grasp]:
    """Of an assignment's questions. A saved answer counts even if its check was never run."""
    events = [event for event in history if event.assignment == name]
    tries = [event for event in events if event.outcome != SET]
    latest = {(event.question, event.rows): event.outcome for event in tries}
    for question, (passed, mistake) in saved.tried.items():
        if not passed and latest.get((question, saved.rows)) != WRONG:
            events.append(Event(name, question, saved.rows, WRONG, mistake, saved_at))
        own = [event for event in tries if event.question == question]
        # Old code under a new id is no second success, and saving it again does not mend a later slip.
        if passed and all(event.rows.startswith(PRACTICE) for event in own):
            when = min([saved_at, *(event.time - 1 for event in own)])
            events.append(Event(name, question, saved.rows, RIGHT, "", when))
    found: dict[str, Grasp] = defaultdict(Grasp)
    for event in sorted(events, key=lambda event: event.time):
        found[event.question].events.append(event)
    return found
