"""What a student's process may use and reach. Restrictions pass to its children and cannot be lifted."""

import os
import site
import sys
from collections.abc import Iterator
from pathlib import Path
lazy import resource  # Windows has none

from helpers.errors import CourseError
from helpers.grading.sandbox import linux
from helpers.grading.settings import MEGABYTE, Settings
from helpers.material import INSTALLED, MATERIAL, PACKAGE

SYSTEM = (
    "/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/etc/localtime", "/etc/mime.types", "/etc/fonts",
    "/etc/alternatives", "/dev/urandom", "/dev/zero", "/proc/self", "/proc/cpuinfo", "/proc/meminfo",
    "/sys/devices/system/cpu",
)  # fmt: skip
ANSWERS = str(PACKAGE / "checks" / "quantities")  # how every reference value is computed
MORE_TASKS = 256


def can_confine() -> bool:
    return sys.platform == "linux" and linux.is_supported()


def require_confinement(settings: Settings) -> None:
    if not (settings.allow_unconfined or can_confine()):
        raise CourseError(
            "This system cannot confine students' code, which needs Linux 5.13 or later with Landlock: "
            "to let it run as you, pass --allow-unconfined or set c.HeldOut.allow_unconfined = True."
        )


def restrict(scratch: str, settings: Settings) -> None:
    if sys.platform == "win32":
        return

    # These are worked out first, since another user may not be able to look in the same places.
    libraries = [os.path.realpath(entry) for entry in sys.path if entry.endswith("-packages")]
    readable = list(_readable(libraries, settings)) if settings.confine else []
    if settings.run_as and os.getuid() == 0:
        _become(settings.run_as, scratch)
    limits = {resource.RLIMIT_FSIZE: settings.file_mb * MEGABYTE, resource.RLIMIT_CORE: 0}
    if sys.platform == "linux":
        linux.die_with_parent()
        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        limits[resource.RLIMIT_AS] = in_use + settings.memory_mb * MEGABYTE
        # This limit counts all the user's tasks, so it starts from the number that the system has now.
        limits[resource.RLIMIT_NPROC] = (
            int(Path("/proc/loadavg").read_text().split()[3].split("/")[1]) + MORE_TASKS
        )
    for kind, limit in limits.items():
        ceiling = resource.getrlimit(kind)[1]
        resource.setrlimit(kind, (limit if ceiling == resource.RLIM_INFINITY else min(limit, ceiling),) * 2)
    if settings.confine:
        linux.confine(readable, listable=[*libraries, str(PACKAGE)], writable=[scratch, os.devnull])


def _become(user: int, scratch: str) -> None:
    for path in (Path(scratch), *Path(scratch).rglob("*")):
        os.chown(path, user, user)
    os.setgroups([])
    os.setgid(user)
    os.setuid(user)


def _readable(libraries: list[str], settings: Settings) -> Iterator[str]:
    """The system's programs, Python's libraries and `helpers`, less any private folder inside them."""
    # Any installation has a copy of the masters, an editable one included.
    folders = (*libraries, *site.getsitepackages([sys.base_prefix]))
    installed = filter(os.path.exists, (f"{folder}/{INSTALLED.name}" for folder in folders))
    private = [os.path.realpath(path) for path in (*settings.private, str(MATERIAL), ANSWERS, *installed)]
    python = [f"{p}/{part}" for p in {sys.prefix, sys.base_prefix} for part in ("bin", "lib", "pyvenv.cfg")]
    pending = list({os.path.realpath(path) for path in (*SYSTEM, *python, *libraries, str(PACKAGE))})
    seen, holders = set(private), {str(up) for secret in private for up in Path(secret).parents}
    while pending:
        if (path := pending.pop()) in seen:
            continue
        seen.add(path)
        if path not in holders:
            yield path
        elif os.access(path, os.R_OK):
            pending += [entry.path for entry in os.scandir(path) if not entry.is_symlink()]
