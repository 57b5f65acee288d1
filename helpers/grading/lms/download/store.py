"""Putting attempts into `submitted/`, whole or not at all, without ever losing one."""

import shutil
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from helpers.grading.lms.download.attempts import Attempt
from helpers.grading.lms.download.entries import Allowance
from helpers.grading.lms.download.staging import stage
from helpers.grading.lms.origin import PLAIN, Record, read_record


@dataclass(frozen=True)
class Store:
    """One assignment's part of `submitted/`."""

    submitted: Path
    assignment: str
    allowance: Allowance

    def put(self, student: str, attempts: list[Attempt]) -> list[tuple[str, str]]:
        """Make the last attempt current unless a newer one is there, and return the files to report."""
        *earlier, latest = attempts
        for attempt in earlier:
            self._keep(student, attempt)
        folder = self.submitted / student / self.assignment
        current = read_record(folder)
        if current is None or current.fingerprint != latest.fingerprint:
            if current and self._is_older(student, latest, current):
                self._keep(student, latest)
                why = f"a newer attempt is already in {folder}; to use this one, move that folder away"
                return [(claim.entry.name, why) for claim in latest.claims]
            current = self._install(student, latest, current)
        return list(current.unopened.items())

    def sweep(self) -> None:
        """Remove a half-written attempt, also one left by a run that was killed."""
        shutil.rmtree(self._scratch.parent, ignore_errors=True)

    @property
    def _scratch(self) -> Path:
        # On the same disk, so that a rename puts it in place.
        return self.submitted / f".unpacking-{self.assignment}" / f"{self.assignment}.partial"

    def _shelf(self, student: str, fingerprint: str) -> Path:
        return self.submitted / student / ".earlier" / f"{self.assignment}-{fingerprint}"

    def _is_older(self, student: str, attempt: Attempt, current: Record) -> bool:
        if attempt.sequence and current.sequence and attempt.sequence != current.sequence:
            return attempt.sequence < current.sequence
        return attempt.modified < current.modified or self._shelf(student, attempt.fingerprint).exists()

    def _keep(self, student: str, attempt: Attempt) -> None:
        shelf = self._shelf(student, attempt.fingerprint)
        current = read_record(self.submitted / student / self.assignment)
        if not shelf.exists() and not (current and current.fingerprint == attempt.fingerprint):
            stage(attempt, attempt.origin, self._scratch, self.allowance)
            _move(self._scratch, shelf)

    def _install(self, student: str, attempt: Attempt, current: Record | None) -> Record:
        origin = attempt.origin
        if current and origin.lms == PLAIN:
            # A copy that came by email still belongs to the same person in the LMS.
            origin = replace(current.origin, time=None)
        record = stage(attempt, origin, self._scratch, self.allowance)
        folder = self.submitted / student / self.assignment
        if folder.exists():
            label = current.fingerprint if current else "found"
            shelves = (self._shelf(student, f"{label}-{n}" if n > 1 else label) for n in count(1))
            _move(folder, next(shelf for shelf in shelves if not shelf.exists()))
        _move(self._scratch, folder)
        return record


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.rename(target)
