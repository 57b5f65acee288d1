"""A course folder: its configuration, its masters, and where each student's files go."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from datetime import datetime
from functools import cache, cached_property
from pathlib import Path

import nbformat
from filelock import BaseFileLock, FileLock, Timeout
from nbgrader.coursedir import CourseDirectory
from nbgrader.utils import parse_utc
from traitlets.config.loader import Config, PyFileConfigLoader

from helpers.errors import CourseError, suggest
from helpers.files import visible_files
from helpers.grading.master import Master
from helpers.grading.release import for_students
from helpers.grading.settings import Settings
from helpers.material import PACKAGE


@dataclass(frozen=True)
class Course:
    directory: CourseDirectory
    config: Config

    @classmethod
    def at(cls, folder: Path) -> "Course":
        """The course in `folder`, or in a folder above it."""
        for root in (folder.resolve(), *folder.resolve().parents):
            if (root / "nbgrader_config.py").exists():
                try:
                    config = PyFileConfigLoader("nbgrader_config.py", str(root)).load_config()
                except Exception as error:
                    raise CourseError(
                        f"nbgrader_config.py fails with {type(error).__name__}: {error}"
                    ) from None
                config.CourseDirectory.setdefault("root", str(root))
                return cls(CourseDirectory(config=config), config)
        raise CourseError("This is not a course folder. Go to one, or make one with `heldout init DIR`.")

    @property
    def root(self) -> Path:
        return Path(self.directory.root)

    def folder(self, step: str, name: str = ".", student: str = ".") -> Path:
        """`step` is source, release, submitted, autograded or feedback."""
        return Path(self.directory.format_path(getattr(self.directory, f"{step}_directory"), student, name))

    def autograded(self, master: Master, student: str) -> Path:
        return self.folder("autograded", master.name, student) / f"{master.notebook}.ipynb"

    def reports(self, name: str) -> Path:
        return self.root / "reports" / name

    @property
    def assignments(self) -> list[str]:
        return sorted({path.parent.name for path in self.folder("source").glob("[!.]*/*.ipynb")})

    def students(self, name: str) -> list[str]:
        """Those who have a folder for this assignment."""
        return [student for student in self.everyone() if self.folder("submitted", name, student).is_dir()]

    def everyone(self) -> list[str]:
        return sorted(path.name for path in self.folder("submitted").glob("[!.]*") if path.is_dir())

    def timestamp(self, name: str, student: str) -> datetime | None:
        try:
            return parse_utc((self.folder("submitted", name, student) / "timestamp.txt").read_text().strip())
        except (OSError, ValueError, OverflowError):
            return None

    @cached_property
    def lock(self) -> BaseFileLock:
        """Held while marks or reports are written. The system releases it if the holder is killed."""
        (self.root / ".heldout").mkdir(exist_ok=True)
        return FileLock(self.root / ".heldout" / "lock")

    def is_busy(self) -> bool:
        with suppress(Timeout), self.lock.acquire(timeout=0):
            return False
        return True

    def settings(self, allow_unconfined: bool = False) -> Settings:
        chosen = dict(self.config.get("HeldOut", {}))
        known = [each.name for each in fields(Settings) if each.name != "confine"]
        if unknown := sorted(set(chosen) - set(known)):
            raise CourseError(f"nbgrader_config.py sets HeldOut.{unknown[0]}. {suggest(unknown[0], known)}")
        settings = Settings(**chosen)
        private = (*settings.private, self.root, Path.home(), *map(self.folder, ("source", "submitted")))
        allowed = allow_unconfined or settings.allow_unconfined
        return replace(settings, private=tuple(map(str, private)), allow_unconfined=allowed)

    def master(self, name: str, exam: bool = False) -> Master:
        name = Path(name).name.removesuffix(".ipynb")
        if name not in self.assignments:
            raise CourseError(
                f"There is no assignment {name!r} in source/. {suggest(name, self.assignments)}"
            )
        folder = self.folder("source", name)
        path, *others = sorted(folder.glob("[!.]*.ipynb"))
        if others:
            raise CourseError(
                f"An assignment is one notebook, and {name} has {path.name} and {others[0].name}."
            )
        try:
            full = nbformat.reads(path.read_text(encoding="utf-8-sig"), 4)
        except (ValueError, nbformat.ValidationError) as error:
            raise CourseError(f"The master {path.name} is not a readable notebook: {error}") from None
        released = json.loads(json.dumps(for_students(full, name, exam)))
        files = {p.relative_to(folder).as_posix(): p.read_bytes() for p in visible_files(folder) if p != path}
        return Master.of(name, path.stem, full, released, files)


def fingerprint(files: dict[str, bytes], master: Master, settings: Settings) -> str:
    """It changes whenever the marks could: with the submission, the master, the limits or `helpers`."""
    return _hash(files, _context(master, replace(settings, private=(), allow_unconfined=False)))


@cache
def _context(master: Master, settings: Settings) -> str:
    code = {path.relative_to(PACKAGE).as_posix(): path.read_bytes() for path in visible_files(PACKAGE)}
    cells = [(cell.full_source, cell.nbgrader) for cell in master.cells]
    return _hash(master.files, _hash(code, repr((cells, settings))))


def _hash(files: dict[str, bytes], context: str) -> str:
    digests = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
    return hashlib.sha256(json.dumps([context, digests]).encode()).hexdigest()
