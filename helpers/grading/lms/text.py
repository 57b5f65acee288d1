"""Comparing names and titles whatever their case, spacing and punctuation."""

import unicodedata


def fold(text: str) -> str:
    """Return `text` as a disk or an LMS that ignores letter case sees it."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def is_letter_or_digit(character: str) -> bool:
    """Unlike `str.isalnum`, count the vowel signs of scripts such as Devanagari."""
    return unicodedata.category(character)[0] in "LMN"


def words(text: str) -> tuple[str, ...]:
    """Split into folded words. Apostrophes join, because Moodle leaves them out of file names."""
    kept = (c if is_letter_or_digit(c) else " " for c in fold(text) if c not in "'\u2019")
    return tuple("".join(kept).split())
