"""Confinement without privileges on Linux: Landlock for files and signals, and seccomp for the rest."""

import ctypes
import errno
import os
import platform
import signal
import stat
import struct
from collections.abc import Iterable
from functools import cache
from typing import Any

CREATE_RULESET, ADD_RULE, RESTRICT_SELF = 444, 445, 446
EXECUTE, WRITE_FILE, READ_FILE, READ_DIR, TRUNCATE = 1, 2, 4, 8, 1 << 14
SET_PARENT_DEATH_SIGNAL, SET_SECCOMP, SET_NO_NEW_PRIVILEGES = 1, 22, 38

# Each system call's number on x86_64 and on aarch64.
ARCHITECTURES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}
Numbers = dict[str, tuple[int | None, int | None]]
REFUSED: Numbers = {
    # The network, and local services.
    "socket": (41, 198), "io_uring_setup": (425, 425),
    # Leaving the process group, which is killed as one.
    "setsid": (112, 157), "setpgid": (109, 154),
    # Storage that would last until the next student.
    "shmget": (29, 194), "shmat": (30, 196), "semget": (64, 190), "msgget": (68, 186), "mq_open": (240, 180),
    "add_key": (248, 217), "request_key": (249, 218), "keyctl": (250, 219),
    # Filling a disk faster than its use is watched.
    "fallocate": (285, 47),
    "truncate": (76, 45), "unshare": (272, 97), "setpriority": (141, 140),
}  # fmt: skip
# Landlock does not cover a file's mode, owner or times. These do nothing but succeed, so that copying works.
IGNORED: Numbers = {
    "chmod": (90, None), "fchmod": (91, 52), "fchmodat": (268, 53), "fchmodat2": (452, 452),
    "chown": (92, None), "fchown": (93, 55), "lchown": (94, None), "fchownat": (260, 54),
    "utime": (132, None), "utimes": (235, None), "futimesat": (261, None), "utimensat": (280, 88),
    "setxattr": (188, 5), "lsetxattr": (189, 6), "fsetxattr": (190, 7), "setxattrat": (463, 463),
    "removexattr": (197, 14), "lremovexattr": (198, 15), "fremovexattr": (199, 16),
    "removexattrat": (466, 466), "file_setattr": (469, 469),
}  # fmt: skip
# Refused only before Landlock 6, which keeps signals inside the sandbox.
SIGNALS: Numbers = {
    "kill": (62, 129), "tkill": (200, 130), "tgkill": (234, 131), "rt_sigqueueinfo": (129, 138),
    "rt_tgsigqueueinfo": (297, 240), "pidfd_send_signal": (424, 424),
}  # fmt: skip
SOCKETPAIR, PRLIMIT = (53, 199), (302, 261)


def _call(function: str, *args: Any) -> int:
    numbers = [ctypes.c_long(arg) if isinstance(arg, int) else arg for arg in args]
    if (result := getattr(_libc(), function)(*numbers)) < 0:
        raise OSError(ctypes.get_errno(), f"{function} failed")
    return result


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def _landlock_version() -> int:
    try:
        return _call("syscall", CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


def is_supported() -> bool:
    return platform.machine() in ARCHITECTURES and _landlock_version() > 0


def die_with_parent() -> None:
    _call("prctl", SET_PARENT_DEATH_SIGNAL, signal.SIGKILL, 0, 0, 0)


def confine(readable: Iterable[str], listable: Iterable[str], writable: Iterable[str]) -> None:
    version = _landlock_version()
    everything = (1 << {1: 13, 2: 14, 3: 15, 4: 15}.get(version, 16)) - 1
    handled = struct.pack("QQQ", everything, 0, 3 if version >= 6 else 0)
    ruleset = _call("syscall", CREATE_RULESET, handled, len(handled), 0)
    for paths, rights in (
        (readable, EXECUTE | READ_FILE | READ_DIR),
        (listable, READ_DIR),
        (writable, everything),
    ):
        for path in paths:
            _allow(ruleset, path, rights)
    _call("prctl", SET_NO_NEW_PRIVILEGES, 1, 0, 0, 0)
    _call("syscall", RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
    # An instructor who is root gives up root's powers here.
    _call("capset", ctypes.create_string_buffer(struct.pack("Ii", 0x20080522, 0)), bytes(24))
    program = ctypes.create_string_buffer(code := _filter(REFUSED if version >= 6 else REFUSED | SIGNALS))
    _call("prctl", SET_SECCOMP, 2, struct.pack("HP", len(code) // 8, ctypes.addressof(program)), 0, 0)


def _allow(ruleset: int, path: str, rights: int) -> None:
    try:
        descriptor = os.open(path, os.O_PATH)
    except OSError:
        return  # this system does not have it
    if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
        rights &= EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE
    if rights:
        _call("syscall", ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, descriptor), 0)
    os.close(descriptor)


def _filter(refused: Numbers) -> bytes:
    """A BPF program. An instruction is (operation, steps to skip if true, if false, value)."""
    column, architecture = ARCHITECTURES[platform.machine()]
    load, mask, equals, at_least, give = 0x20, 0x54, 0x15, 0x35, 0x06
    allow, succeed, refuse = ((give, 0, 0, v) for v in (0x7FFF0000, 0x50000, 0x50000 | errno.EPERM))
    program = [(load, 0, 0, 4), (equals, 1, 0, architecture), refuse]
    program += [(load, 0, 0, 0), (at_least, 0, 1, 0x40000000), refuse]  # the x32 numbers
    for calls, outcome in ((refused, refuse), (IGNORED, succeed)):
        for numbers in calls.values():
            if (number := numbers[column]) is not None:
                program += [(equals, 0, 1, number), outcome]
    # asyncio needs a stream socket pair, which cannot be pointed elsewhere. Limits are for oneself alone.
    for number, argument, bits, wanted in (
        (SOCKETPAIR[column], 1, 0xF, 1),
        (PRLIMIT[column], 0, 0xFFFFFFFF, 0),
    ):
        program += [(equals, 0, 5, number), (load, 0, 0, 16 + 8 * argument), (mask, 0, 0, bits)]
        program += [(equals, 0, 1, wanted), allow, refuse]
    return b"".join(struct.pack("HBBI", *instruction) for instruction in [*program, allow])
