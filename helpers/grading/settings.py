"""A course's settings. Set any of them in nbgrader_config.py, as `c.HeldOut.cell_seconds = 60`."""

import re
from difflib import get_close_matches
from typing import Any, Self
from zoneinfo import ZoneInfo

from traitlets import Bool, Float, HasTraits, Int, List, TraitError, Unicode, validate
from traitlets.config import Config

from helpers.errors import CourseError, suggest
from helpers.grading import CAN_FORK

MEGABYTE = 2**20
SECTION = "HeldOut"
LATE_POLICY = re.compile(r"(?P<amount>\d+(\.\d+)?) ?(?P<unit>%|points?)(?P<daily> (a|per) day)?")


class Settings(HasTraits):
    cell_seconds = Float(30, min=0.1)
    notebook_seconds = Float(600, min=0.1)
    memory_mb = Int(2048, min=1)
    file_mb = Int(64, min=1, help="For each file that the student's code writes.")
    disk_mb = Int(512, min=1, help="For all of them.")
    processes = Int(64, min=1)
    output_mb = Int(16, min=1, help="Kept of a notebook's output.")
    submission_mb = Int(64, min=1)
    packages = List(Unicode(), help="That the class may use, beyond the course's own.")
    timezone = Unicode("UTC", help="Of due dates, and of the times in an LMS's download.")
    late_policy = Unicode("", help='Such as "10% a day", "2 points a day" or "100%".')
    run_as = Int(0, help="For root: the user whose rights students' code is to have.")
    allow_unconfined = Bool(False, help="Grade even where the system cannot confine students' code.")
    draw_all = Bool(False, help="Render every figure, and not only those that a marker needs.")
    confine = Bool(True)
    fork = Bool(CAN_FORK)
    private = List(Unicode(), help="Folders to keep students' code out of, even inside a system folder.")

    @validate("packages")
    def _are_requirements(self, proposal: Any) -> list[str]:
        if odd := [each for each in proposal.value if not re.fullmatch(r"\w[\w.<>=!~*,-]*", each)]:
            raise TraitError(f"{odd[0]!r} is not the name of a package.")
        return proposal.value

    @validate("timezone")
    def _is_a_zone(self, proposal: Any) -> str:
        try:
            return ZoneInfo(proposal.value).key
        except KeyError, ValueError, OSError:
            raise TraitError('Give the name of a time zone, such as "Europe/London".') from None

    @validate("late_policy")
    def _is_a_policy(self, proposal: Any) -> str:
        if proposal.value and not LATE_POLICY.fullmatch(proposal.value):
            raise TraitError('Write it as "10% a day", "2 points a day", "25%" or "3 points".')
        return proposal.value

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    @property
    def limits(self) -> dict[str, Any]:
        """The settings that could change what a submission earns."""
        others = ("timezone", "late_policy", "run_as", "allow_unconfined", "private", "draw_all")
        return {name: value for name, value in self.trait_values().items() if name not in others}

    def but(self, **changes: Any) -> Self:
        return type(self)(**self.trait_values() | changes)

    @classmethod
    def of(cls, config: Config) -> Self:
        """From a course's configuration. Anything that would be ignored or misread is an error."""
        for section in config.keys() - {SECTION}:
            if get_close_matches(section.lower(), [SECTION.lower()], cutoff=0.75):
                raise CourseError(f"nbgrader_config.py sets c.{section}. Did you mean c.{SECTION}?")
        settings, chosen = cls(), dict(config.get(SECTION, {}))
        for section in ("Execute", "ExecutePreprocessor"):
            if "timeout" in config.get(section, {}):
                # For nbgrader, None or -1 means no limit on a cell.
                timeout, longest = (
                    config[section].timeout,
                    chosen.get("notebook_seconds", settings.notebook_seconds),
                )
                chosen.setdefault("cell_seconds", longest if timeout in (None, -1, 0) else timeout)
        known = set(settings.trait_names()) - {"confine"}
        for name, value in chosen.items():
            if name not in known:
                raise CourseError(f"nbgrader_config.py sets {SECTION}.{name}. {suggest(name, sorted(known))}")
            try:
                setattr(settings, name, value)
            except TraitError as error:
                raise CourseError(f"nbgrader_config.py sets {SECTION}.{name} to {value!r}. {error}") from None
        if "notebook_seconds" not in chosen:
            settings.notebook_seconds = max(settings.notebook_seconds, 2 * settings.cell_seconds)
        return settings
