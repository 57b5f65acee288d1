"""Write what the instructor reads: the feedback pages, scores.csv and the class report."""

from collections import Counter, defaultdict
from math import ceil
from statistics import median
from typing import Any

from helpers.checks.verdict import Status
from helpers.files import write_whole
from helpers.grading.attention import Matter, matters
from helpers.grading.course import Course
from helpers.grading.feedback import feedback_page, graded_cells, text_of
from helpers.grading.lms import write_csv
from helpers.grading.master import Master, Role
from helpers.grading.pages import TEMPLATES, lesson_title
from helpers.grading.standings import Standing

COLUMNS = [
    "student",
    "name",
    "status",
    "auto_score",
    "max_auto_score",
    "score",
    "max_score",
    "student_id",
    "note",
]


def publish(course: Course, master: Master, everyone: list[Standing]) -> list[Matter]:
    """Bring every page and table up to date with the gradebook, and return what needs attention."""
    written: dict[str, list[tuple[Standing, str]]] = {
        q.id: [] for q in master.questions if q.role is Role.WRITTEN
    }
    graded = [each for each in everyone if not each.held]
    for each in graded:
        if course.autograded(master, each.student).exists():
            cells = graded_cells(course, master, each.student)
            page = course.folder("feedback", master.name, each.student) / f"{master.notebook}.html"
            write_whole(page, feedback_page(course, master, each, cells).encode(errors="replace"))
            for name, answers in written.items():
                if name in each.result.answers and each.result.answers[name].score is None:
                    answers.append((each, text_of(cells.get(name, {}))))

    folder, attention = course.reports(master.name), matters(course, master, everyone)
    folder.mkdir(parents=True, exist_ok=True)
    write_csv(folder / "scores.csv", [COLUMNS, *(_row(each, master) for each in everyone)])
    scores = [each.result.auto_score for each in graded]
    page_text = TEMPLATES.get_template("report.html").render(
        title=master.title,
        master=master,
        everyone=everyone,
        graded=graded,
        median=median(scores) if scores else None,
        spread=_spread(scores, master.max_auto_score),
        rates=_pass_rates(master, graded),
        mistakes=_mistakes(course, master, graded),
        attention=attention,
        written=[(question, written[question.id]) for question in master.questions if question.id in written],
    )
    write_whole(folder / "report.html", page_text.encode(errors="replace"))
    return attention


def _row(each: Standing, master: Master) -> list[Any]:
    result = each.result
    scores = [
        None if each.held else result.auto_score,
        master.max_auto_score,
        each.mark(master).score,
        master.max_score,
    ]
    return [
        each.student,
        each.name,
        result.status,
        *scores,
        result.typed_id,
        "; ".join(result.notes + result.faults),
    ]


def _spread(scores: list[float], most: float) -> list[tuple[int, int]]:
    """The lowest score of each bar, and how many students are in it."""
    width = max(1, ceil(most / 25))
    counts = Counter(int(score // width) for score in scores)
    return [(bar * width, counts[bar]) for bar in range(int(most // width) + 1)]


def _pass_rates(master: Master, graded: list[Standing]) -> list[tuple[str, list[int]]]:
    rates = []
    for test in (question for question in master.questions if question.role is Role.TEST):
        counts = Counter(e.result.answers[test.id].status for e in graded if test.id in e.result.answers)
        order = (Status.CORRECT, Status.NOT_YET, Status.NOT_ATTEMPTED)
        rates.append((test.title or test.id, [counts[status.value] for status in order]))
    return rates


def _mistakes(course: Course, master: Master, graded: list[Standing]) -> list[dict[str, Any]]:
    titles = {question.id: question.title or question.id for question in master.questions}
    students, places, lessons = defaultdict(set), defaultdict(set), {}
    for each in graded:
        for name, answer in each.result.answers.items():
            if answer.mistake and name in titles:
                students[answer.mistake].add(each.student)
                places[answer.mistake].add(name)
                lessons[answer.mistake] = answer.lesson or master.name
    return [
        {
            "name": mistake,
            "count": len(students[mistake]),
            "questions": [title for name, title in titles.items() if name in places[mistake]],
            "lesson": lesson_title(course.root, lessons[mistake]),
        }
        for mistake in sorted(students, key=lambda mistake: (-len(students[mistake]), mistake))[:12]
    ]
