"""A master is proved again only when something that the proof rests on has changed."""

import platform
import site
from pathlib import Path

from helpers.files import write_whole
from helpers.grading.engine.proof import prove
from helpers.grading.engine.workers import Workers
from helpers.grading.notebook.master import Master
from helpers.grading.settings import Settings
from helpers.grading.store.course import Course
from helpers.grading.store.fingerprints import fingerprint


def prove_once(course: Course, master: Master, settings: Settings, workers: Workers) -> None:
    record = course.root / ".heldout" / "proved" / master.name
    # Installing, upgrading or removing a package changes its folder's time.
    folders = map(Path, (*site.getsitepackages(), site.getusersitepackages()))
    libraries = [(folder, folder.stat().st_mtime_ns) for folder in folders if folder.exists()]
    machine = (platform.node(), platform.release(), libraries, settings.run_as, settings.private)
    state = fingerprint({"machine": repr(machine).encode()}, master, settings).encode()
    if workers.client is not None:  # a cluster's machines may have changed unseen
        prove(master, settings, workers)
    elif not (record.exists() and record.read_bytes() == state):
        prove(master, settings, workers)
        write_whole(record, state)
