"""What all of a submission's processes use together. The system's own limits hold for each one alone."""

import os
import stat
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from helpers.grading.settings import MEGABYTE, Settings

BLOCK = 4096  # the least that a file takes up


def excess(leader: int, scratch: str, settings: Settings) -> str:
    """The limit that the process group has passed, if any."""
    group = _group(leader) if sys.platform == "linux" else []
    if len(group) > settings.processes:
        return f"started more than {settings.processes} processes"
    room = settings.disk_mb * MEGABYTE
    for size in _sizes(scratch, group):
        if (room := room - max(size, BLOCK)) < 0:
            return f"used more than {settings.disk_mb} MB of disk"
    return ""


def _group(leader: int) -> list[Path]:
    found = []
    for name in filter(str.isdigit, os.listdir("/proc")):  # noqa: PTH208  (a Path for each is slow)
        with suppress(OSError):
            if os.getpgid(int(name)) == leader:
                found.append(Path("/proc", name))
    return found


def _sizes(scratch: str, group: list[Path]) -> Iterator[int]:
    for parent, folders, files in os.walk(scratch):
        for name in folders + files:
            with suppress(OSError):
                yield Path(parent, name).lstat().st_size
    # A file that is deleted while it is open still takes up room.
    deleted = {}
    for process in group:
        with suppress(OSError):
            for descriptor in (process / "fd").iterdir():
                if stat.S_ISREG((found := descriptor.stat()).st_mode) and not found.st_nlink:
                    deleted[found.st_ino] = found.st_size
    yield from deleted.values()
