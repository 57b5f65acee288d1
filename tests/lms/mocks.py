"""Downloads and sheets as each LMS makes them, for any class."""

import csv
import io
import re
import zipfile
from dataclasses import dataclass
from datetime import datetime

SYSTEMS = ("canvas", "moodle", "blackboard", "brightspace")
DUE = datetime(2025, 10, 10, 21, 5)


@dataclass(frozen=True)
class Student:
    """One attempt. A resubmission is the same `id` with a later `time`."""

    id: int
    first: str
    last: str
    notebook: bytes = b"{}"
    filename: str = "hw.ipynb"
    time: datetime = DUE
    late: bool = False
    extras: tuple[tuple[str, bytes], ...] = ()

    @property
    def name(self):
        return f"{self.first} {self.last}"

    @property
    def username(self):
        return f"s_{self.id}_x"

    @property
    def files(self):
        return ((self.filename, self.notebook), *self.extras)


def zipped(files, time=DUE):
    """Return the bytes of a zip of `files`, a mapping from name to content."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name, time.timetuple()[:6]), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _latest(students):
    return list({student.id: student for student in sorted(students, key=lambda s: s.time)}.values())


def _canvas_files(students, title):
    for s in _latest(students):
        name = re.sub(r"[\s,.'=()-]", "", f"{s.last}{s.first}".lower())
        for number, (filename, content) in enumerate(s.files):
            attachment = f"{s.time:%y%j%H%M}{s.id:05}{number}"
            yield f"{name}{'_LATE' * s.late}_{s.id}_{attachment}_{filename}", content


def _moodle_files(students, title):
    for s in _latest(students):
        name = s.name.replace("_", " ").replace("'", "")
        for filename, content in s.files:
            yield f"{name}_{s.id}_assignsubmission_file/{filename}", content


def _blackboard_files(students, title):
    for s in students:
        prefix = f"{title}_{s.username}_attempt_{s.time:%Y-%m-%d-%H-%M-%S}"
        yield f"{prefix}.txt", f"Name: {s.name} ({s.username})\nAssignment: {title}\n".encode()
        for filename, content in s.files:
            yield f"{prefix}_{filename}", content


def _brightspace_files(students, title):
    yield "index.html", b"<html></html>"
    for s in students:
        time = f"{s.time:%b} {s.time.day}, {s.time.year} {s.time.hour % 12 or 12}{s.time:%M %p}"
        for filename, content in s.files:
            yield f"{s.id}-500001 - {s.name} - {time}/{filename}", content


def download_files(lms, students, title="hw"):
    """Return a download as a mapping from name to content."""
    builders = (_canvas_files, _moodle_files, _blackboard_files, _brightspace_files)
    return dict(builders[SYSTEMS.index(lms)](students, title))


def download(lms, path, students, title="hw"):
    """Write the zip of all submissions to `path`, and return the path."""
    path.write_bytes(zipped(download_files(lms, students, title), max(s.time for s in students)))
    return path


def _canvas_rows(students, title, maximum, old):
    who = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    yield [*who, "Quiz (70)", f"{title} (71)", "Current Score"]
    yield ["", "", "", "", "", "", "Manual Posting", ""]
    yield ["    Points Possible", "", "", "", "", "5.00", f"{maximum:.2f}", "(read only)"]
    for s in students:
        yield [f"{s.last}, {s.first}", s.id, f"00{s.id}", s.username, "A", "4.50", old, "90.00"]


def _moodle_rows(students, title, maximum, old):
    grade = ["Grade", "Maximum Grade", "Grade can be changed"]
    modified = ["Last modified (submission)", "Last modified (grade)"]
    yield ["Identifier", "Full name", "Email address", "Status", *grade, *modified, "Feedback comments"]
    for s in students:
        who = [f"Participant {s.id}", s.name, f"{s.username}@example.edu", "Submitted for grading"]
        yield [*who, old, f"{maximum:.2f}", "Yes", "Friday, 10 October 2025, 9:05 PM", "-", "- see me"]


def _blackboard_rows(students, title, maximum, old):
    totals = ["Total [Total Pts: up to 15 Score] |69", "Quiz [Total Pts: 5 Score] |70"]
    own = f"{title} [Total Pts: {maximum:g} Score] |71"
    yield ["Last Name", "First Name", "Username", "Student ID", "Availability", *totals, own]
    for s in students:
        yield [s.last, s.first, s.username, f"00{s.id}", "Yes", "4.50", "4.50", old or "Needs Grading"]


def _brightspace_rows(students, title, maximum, old):
    items = [
        "Quiz Points Grade <Numeric MaxPoints:5>",
        f"{title} Points Grade <Numeric MaxPoints:{maximum:g}>",
    ]
    yield ["OrgDefinedId", "Username", "Last Name", "First Name", *items, "End-of-Line Indicator"]
    for s in students:
        yield [f"#00{s.id}", f"#{s.username}", s.last, s.first, "4.50", old, "#"]


def sheet_rows(lms, students, title="hw", maximum=10, old=""):
    """Return the LMS's own export as rows of text. `old` is the mark that everyone already has."""
    builders = (_canvas_rows, _moodle_rows, _blackboard_rows, _brightspace_rows)
    rows = builders[SYSTEMS.index(lms)](_latest(students), title, maximum, old)
    return [[str(cell) for cell in row] for row in rows]


def write_rows(path, rows, encoding="utf-8-sig", **dialect):
    """Write `rows` to `path`, and return the path."""
    with path.open("w", encoding=encoding, newline="") as out:
        csv.writer(out, **dialect).writerows(rows)
    return path


def read_rows(path):
    """Read a comma-separated file."""
    with path.open(encoding="utf-8-sig", newline="") as source:
        return list(csv.reader(source))


def sheet(lms, path, students, title="hw", maximum=10, old=""):
    """Write the LMS's own export to `path`, and return the path."""
    return write_rows(path, sheet_rows(lms, students, title, maximum, old))


def imported(lms, path, title="hw"):
    """Read an import file by the columns that the LMS uses: each `Student.id`'s mark, or None if blank."""
    header, *rows = read_rows(path)
    key = header.index({"canvas": "ID", "moodle": "Identifier"}.get(lms, "Username"))
    column = next(i for i, cell in enumerate(header) if cell == "Grade" or cell.startswith(title))
    return {
        int(re.sub(r"\D", "", row[key])): None if row[column] in ("", "Needs Grading") else float(row[column])
        for row in rows
        if row[key]
    }
