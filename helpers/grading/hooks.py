"""Plug Held Out into nbgrader's own commands and formgrader. nbgrader_config.py names these classes.

When nbgrader creates one, it does the whole step as `heldout` does, and leaves nbgrader nothing to do.
"""

import fnmatch
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader import api
from nbgrader.converters import BaseConverter, NbGraderException
from nbgrader.exchange.default import ExchangeReleaseAssignment, ExchangeReleaseFeedback
from nbgrader.plugins import CsvExportPlugin
from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.utils import notebook_hash

from helpers.errors import CourseError, suggest
from helpers.files import write_whole
from helpers.grading.engine.workers import Workers
from helpers.grading.lms import write_csv
from helpers.grading.reports.attention import Matter
from helpers.grading.store.course import Course
from helpers.grading.store.releases import releases
from helpers.grading.store.stock_table import stock_table
from helpers.grading.teaching import grading, refreshing
from helpers.grading.teaching.releasing import release, write_release


@contextmanager
def _in_place_of(converter: BaseConverter) -> Iterator[tuple[Course, list[str]]]:
    """Gives the course, and the assignments that were asked for."""
    course, wanted = Course(converter.coursedir, converter.config), converter.coursedir.assignment_id
    converter.assignments, converter.notebooks = {}, []
    try:
        if not (names := _matching(course.assignments, wanted)):
            raise CourseError(f"There is no assignment {wanted!r}. {suggest(wanted, course.assignments)}")
        converter.run_pre_convert_hook()
        yield course, names
        for name in names if course.directory.groupshared else ():
            for student in (*course.students(name), "."):
                converter.set_permissions(name, student)
        converter.run_post_convert_hook()
    except CourseError as error:
        converter.log.error(str(error))
        raise NbGraderException(str(error)) from None


def _matching(names: list[str], pattern: str) -> list[str]:
    return [name for name in names if name == pattern or fnmatch.fnmatchcase(name, pattern)]


def _warn(converter: BaseConverter, attention: list[Matter]) -> None:
    for matter in attention:
        converter.log.warning("%s:%s", matter.title, "".join(f"\n  {item}" for item in matter.items))


class Release(NbGraderPreprocessor):
    """For `generate_assignment`. Unlike the stock steps, it accepts a new question after grading."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        converter: Any = self.parent.parent
        with _in_place_of(converter) as (course, names):
            new = [name for name in names if converter.force or not course.folder("release", name).exists()]
            for name in set(names) - set(new):
                converter.log.info("Skipping existing assignment: %s. Add --force to release it again.", name)
            if new:
                _warn(converter, release(course, new, None, Workers(jobs=0)).attention)


class Autograde(NotebookExporter):
    """For `autograde`."""

    @classmethod
    def section_names(cls) -> list[str]:
        return []  # c.Autograde is meant for nbgrader's class of the same name

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        converter: Any = self.parent
        with _in_place_of(converter) as (course, names):
            wanted, excluded = course.directory.student_id, course.directory.student_id_exclude.split(",")
            chosen = {name: set(_matching(course.students(name), wanted)) - set(excluded) for name in names}
            if not any(chosen.values()):
                raise CourseError(f"Nothing to grade: there is no folder submitted/{wanted}/{names[0]}.")
            held = []
            for name in filter(chosen.get, names):
                graded = grading.grade(
                    course, name, Workers(jobs=0), force=converter.force, only=chosen[name], draw_all=True
                )
                _warn(converter, graded.attention)
                held += [each for each in graded.everyone if each.held and each.student in chosen[name]]
            if causes := [f"The submission of {e.student} is held: {e.result.notes[0]}" for e in held]:
                raise CourseError("\n".join(causes))


class Feedback(NotebookExporter):
    """For `generate_feedback`."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        converter: Any = self.parent
        with _in_place_of(converter) as (course, names):
            for name in names:
                everyone, _ = refreshing.refresh(course, course.master(name))
                if stale := [f"{each.student}: {each.stale}" for each in everyone if each.stale]:
                    _warn(converter, [Matter("No new feedback", stale)])


class HandOut(ExchangeReleaseAssignment):
    """For `release_assignment`: the exchange gets the recorded release, whatever lies in release/."""

    def copy_files(self) -> None:
        course, name = Course(self.coursedir, self.config), self.coursedir.assignment_id
        if not (versions := releases(course.records(name))):
            self.fail(f"There is no record of a release of {name}. Run `heldout release {name}` first.")
        self.src_path = str(folder := course.root / ".heldout" / "outbound" / name)
        write_release(folder, versions[-1])
        super().copy_files()


class HandBack(ExchangeReleaseFeedback):
    """For `release_feedback`: current pages, for those whose work came through the exchange."""

    def copy_files(self) -> None:
        course, name = Course(self.coursedir, self.config), self.coursedir.assignment_id
        master, excluded = course.master(name), self.coursedir.student_id_exclude.split(",")
        current = [each.student for each in refreshing.refresh(course, master)[0] if not each.stale]
        for student in set(_matching(current, self.coursedir.student_id)) - set(excluded):
            folder, page = course.folder("submitted", name, student), course.feedback(master, student)
            if not (page.exists() and (secret := folder / "submission_secret.txt").exists()):
                continue
            # A student fetches by the name of their own notebook, which need not be the master's.
            for notebook in folder.glob("*.ipynb"):
                key = notebook_hash(secret=secret.read_text(), notebook_id=notebook.stem)
                write_whole(target := Path(self.dest_path, f"{key}.html"), page.read_bytes())
                target.chmod(0o664 if self.coursedir.groupshared else 0o644)
            self.log.info("Released the feedback of %s on %s", student, name)


class Export(CsvExportPlugin):
    """For `nbgrader export`: the stock table, with a blank where a mark is not final."""

    def export(self, gradebook: api.Gradebook) -> None:
        course, everyone = Course(self.parent.coursedir, self.config), {}
        wanted, students = list(map(str, self.assignment)), list(map(str, self.student))
        try:
            for name in (name for name in course.assignments if name in wanted or not wanted):
                if course.students(name) or course.reports(name).exists():
                    everyone[name] = refreshing.refresh(course, course.master(name))[0]
            write_csv(Path(self.to or "grades.csv"), stock_table(course, everyone, wanted, students))
        except CourseError as error:
            self.parent.fail("%s", error)
        for name, standings in everyone.items():
            for each in (
                each for each in standings if each.why_not_final and each.result.status != "missing"
            ):
                self.log.warning("Left blank: %s in %s: %s", each.student, name, each.why_not_final)


def _find_notebooks(converter: BaseConverter, stock: Any = BaseConverter.init_notebooks) -> None:
    if not issubclass(converter.exporter_class, Autograde | Feedback):
        stock(converter)


# nbgrader gives up before it creates a hook if it finds no notebook by name. We look by content.
BaseConverter.init_notebooks = _find_notebooks
