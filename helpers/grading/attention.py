"""What the instructor should look at after grading, the most urgent first."""

from collections import defaultdict
from dataclasses import dataclass

from helpers.checks.verdict import Status
from helpers.grading.course import Course
from helpers.grading.master import Master
from helpers.grading.result import STOPPED
from helpers.grading.standings import Standing


@dataclass(frozen=True)
class Matter:
    title: str
    items: list[str]


def matters(course: Course, master: Master, everyone: list[Standing]) -> list[Matter]:
    graded = [each for each in everyone if not each.held]
    present = set(course.students(master.name))
    # Moodle numbers its students afresh for each assignment, so earlier folders say nothing of this one.
    on_moodle = any(each.origin and each.origin.lms == "moodle" for each in everyone)
    by_id = defaultdict(list)
    for each in graded:
        by_id[each.result.typed_id].append(_who(each))

    def blank(each: Standing) -> bool:
        return {answer.status for answer in each.result.answers.values()} <= {Status.NOT_ATTEMPTED.value, ""}

    found = {
        "Held, with no mark": [f"{_who(each)}: {each.result.notes[0]}" for each in everyone if each.held],
        "A test broke, so check the mark": [
            f"{_who(e)}: {fault}" for e in graded for fault in e.result.faults
        ],
        "Lost a question to a crash or the time limit": [
            _who(each)
            for each in graded
            if any(a.mistake.startswith(STOPPED) for a in each.result.answers.values())
        ],
        "Changed since you marked it, so confirm the mark in formgrader": [
            f"{_who(each)}: {', '.join(each.to_review)}" for each in graded if each.to_review
        ],
        "Marks from a submission that is no longer there": [
            _who(e) for e in graded if e.student not in present
        ],
        "No submission": []
        if on_moodle
        else sorted(set(course.everyone()) - {each.student for each in everyone}),
        "Nothing attempted": [_who(each) for each in graded if master.max_auto_score and blank(each)],
        "Sharing a student id, and so their data": [
            f"{typed!r}: {', '.join(who)}" for typed, who in by_id.items() if typed and len(who) > 1
        ],
        "No student id, so graded on the default data": by_id[""],
        "Late": [_who(each) for each in everyone if each.penalty or (each.origin and each.origin.late)],
        "Repaired": [f"{_who(each)}: {'; '.join(each.result.notes)}" for each in graded if each.result.notes],
    }
    return [Matter(title, items) for title, items in found.items() if items]


def _who(each: Standing) -> str:
    return each.student if each.student.startswith(each.name) else f"{each.name} ({each.student})"
