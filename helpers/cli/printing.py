"""What the commands print."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

lazy from rich.console import Console
lazy from rich.progress import track

lazy from helpers.grading.store.course import Course
lazy from helpers.grading.teaching.grading import Graded
lazy from helpers.grading.teaching.status import Status

MOST_LISTED = 5


def progress_bar(work: Iterable[Any], total: int) -> Iterable[Any]:
    console = Console(stderr=True)
    return track(work, "Grading", total, console=console, transient=True, disable=not console.is_terminal)


def print_list(title: str, items: list[str], most: int | None = None) -> None:
    if items:
        print(f"\n{title} ({len(items)})")
        for item in items[:most]:
            print("  " + printable(item))
        if most and len(items) > most:
            print(f"  and {len(items) - most} more, in the report")


def printable(text: str) -> str:
    """Students' text must not reach the terminal as control codes."""
    return "".join(c if c.isprintable() else " " for c in text)


def print_graded(course: Course, graded: Graded) -> None:
    name, counts = graded.master.name, Counter(each.result.status for each in graded.everyone)
    tally = ", ".join(f"{counts[status]} {status}" for status in ("graded", "repaired", "held"))
    tally += f", {counts['missing']} missing" * bool(counts["missing"])
    unchanged = len(graded.everyone) - counts["missing"] - graded.afresh
    print(f"{name}: {tally}" + f" ({unchanged} unchanged since the last run)" * bool(unchanged))
    for matter in graded.attention:
        # The report has the rest, but not the files of a download.
        print_list(matter.title, matter.items, None if matter.title.startswith("Files") else MOST_LISTED)
    if waiting := sum(each.final is None and not each.held for each in graded.everyone):
        print(f"\nSubmissions with answers for you to mark: {waiting}. Run `heldout mark {name}`.")
    print(f"\nReport:   {course.reports(name) / 'report.html'}")
    print(f"Feedback: {course.folder('feedback')}")


def print_status(status: Status) -> None:
    widths = [max(map(len, column)) for column in zip(*status.table, strict=True)]
    for row in status.table:
        cells = (
            cell.rjust(w) if at > 1 else cell.ljust(w)
            for at, (cell, w) in enumerate(zip(row, widths, strict=True))
        )
        print("  ".join(cells).rstrip())
    if status.totals:
        print(f"\nTotals: {status.totals}")
    print_list("Next", [f"{command}  # {why}" for command, why in status.steps])
