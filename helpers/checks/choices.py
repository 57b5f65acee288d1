"""Choice questions. The release holds their key scrambled, so that nobody reads it by accident."""

import hashlib
import json
from base64 import b64decode, b64encode
from typing import Any

from helpers.checks.verdict import Status, Verdict


def judge_choice(name: str, answer: Any, right: str, why: dict[str, str], exam: bool) -> Verdict:
    letter = answer.strip(" ().").lower() if isinstance(answer, str) else None
    if letter not in why:
        letters = ", ".join(f'"{option}"' for option in why)
        return Verdict(name, Status.NOT_YET, f"Answer with one letter in quotes: {letters}.")
    if exam:
        return Verdict(name, Status.RECORDED)
    if letter == right:
        return Verdict(name, Status.CORRECT, why[letter])
    return Verdict(name, Status.NOT_YET, why[letter], f"chose ({letter}) for {name}")


def seal(name: str, right: str, why: dict[str, str]) -> str:
    return b64encode(_scramble(name, json.dumps([right, why], ensure_ascii=False).encode())).decode()


def unseal(name: str, sealed: str) -> tuple[str, dict[str, str]]:
    right, why = json.loads(_scramble(name, b64decode(sealed)))
    return right, why


def _scramble(name: str, data: bytes) -> bytes:
    """Its own inverse."""
    return bytes(a ^ b for a, b in zip(data, hashlib.shake_256(name.encode()).digest(len(data)), strict=True))
