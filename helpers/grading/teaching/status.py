"""`heldout status`: the term at a glance, and each student's total."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from helpers.grading.lms import write_csv
from helpers.grading.notebook.master import Master
from helpers.grading.store.course import Course
from helpers.grading.store.gradebook import open_gradebook
from helpers.grading.store.roster import read_roster
from helpers.grading.store.standings import Standing, standings
from helpers.grading.store.term import deadlines
from helpers.manifest import manifest

STATES = ("missing", "held", "to grade", "to mark", "final")


@dataclass(frozen=True)
class Week:
    master: Master
    everyone: list[Standing]
    due: datetime | None
    extended: dict[str, datetime | None]
    is_withdrawn: bool

    @property
    def is_begun(self) -> bool:
        """Whether any work has come in."""
        return any(state_of(each) != "missing" for each in self.everyone)

    def is_owed_by(self, each: Standing) -> bool:
        until = self.extended.get(each.identity) or self.due
        return until is None or until < datetime.now(UTC).replace(tzinfo=None)


@dataclass(frozen=True)
class Status:
    table: list[list[str]]
    steps: list[tuple[str, str]]  # a command, and why
    totals: Path | None


def state_of(each: Standing) -> str:
    if each.stale or each.held:
        return "to grade" if each.stale else each.result.status
    return "to mark" if each.final is None else "final"


def status(course: Course) -> Status:
    names, weeks = manifest(course.root).in_order(course.assignments), []
    with course.lock, open_gradebook(course) as gradebook:
        due, has_roster = deadlines.due_dates(gradebook), bool(read_roster(gradebook).people)
        for name in (name for name in names if course.is_out(name) or course.students(name)):
            everyone = standings(course, master := course.master(name), gradebook)
            deadlines.apply_deadlines(course, master, gradebook, everyone)
            extended, is_withdrawn = (
                deadlines.extensions(gradebook, name),
                course.has_choice(name, "withdrawn"),
            )
            weeks.append(Week(master, everyone, due.get(name), extended, is_withdrawn))
        totals = _write_totals(course, [week for week in weeks if week.is_begun])

    table, steps = [["assignment", "due", *STATES]], []
    for week in weeks:
        name, counts = week.master.name, Counter(map(state_of, week.everyone))
        label = name + " (withdrawn)" * week.is_withdrawn + " (exam)" * week.master.is_exam
        when = deadlines.shown(week.due, course.settings()) if week.due else ""
        table.append([label, when, *(str(counts[state] or "") * week.is_begun for state in STATES)])
        steps += _steps(course, week, counts)
    if not has_roster:
        steps.append(("heldout roster FILE", "to see who has handed in nothing"))
    unreleased = (
        n for n in names if not (course.is_out(n) or course.students(n) or course.has_choice(n, "withdrawn"))
    )
    if name := next(unreleased, ""):
        steps.append((f"heldout release {name}", "the next assignment"))
    return Status(table if weeks else [], steps, totals)


def _steps(course: Course, week: Week, counts: Counter[str]) -> list[tuple[str, str]]:
    name = week.master.name
    if not week.is_begun:
        return [(f"heldout grade {name} DOWNLOAD.zip", "when the work is in")]
    if counts["to grade"]:
        return [(f"heldout grade {name}", f"{counts['to grade']} have changed since they were graded")]
    if counts["to mark"]:
        return [(f"heldout mark {name}", f"{counts['to mark']} waiting for you")]
    if not course.was_exported(name, week.everyone):
        return [(f"heldout export {name} --to LMS --output FILE", "these marks have not gone out")]
    held = f"{counts['held']} held, with no mark until you have a good copy"
    return [(f"heldout grade {name} DOWNLOAD.zip", held)] * bool(counts["held"])


def _write_totals(course: Course, weeks: list[Week]) -> Path | None:
    """A total counts final marks, and missing work that is past its date. A note lists the rest."""
    people: dict[str, dict[str, Standing]] = defaultdict(dict)
    for week in weeks:
        for standing in week.everyone:
            people[standing.identity][week.master.name] = standing
    rows: list[list[str | float | None]] = []
    for identity, own in sorted(people.items()):
        counted, notes = [], []
        for week in weeks:
            each = own.get(week.master.name)
            state = state_of(each) if each else "missing"
            is_owed = not week.is_withdrawn and (not each or week.is_owed_by(each))
            if state == "final" or (state == "missing" and is_owed):
                counted.append(((each and each.final) or 0, week.master.max_score))
            notes += [f"{week.master.name}: {state}"] * (state != "final")
        last = [*own.values()][-1]
        notes += ["has left"] * bool(last.person and last.person.has_left)
        scores = [own[week.master.name].final if week.master.name in own else None for week in weeks]
        total, most = sum(score for score, _ in counted), sum(most for _, most in counted)
        rows.append([identity, last.name, *scores, total, most, "; ".join(notes)])
    if not rows:
        return None
    header = ["student", "name", *(week.master.name for week in weeks), "total", "out_of", "note"]
    write_csv(path := course.root / "reports" / "term.csv", [header, *rows])
    return path
