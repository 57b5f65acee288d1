"""Whether an answer equals a value, in whichever form and rounding it came."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from helpers.formula.columns import Array, floats_of, label

DIGITS = 4  # significant digits that an answer must keep, unless the question says otherwise


@dataclass(frozen=True)
class Opaque:
    """Something that is not data."""

    kind: str
    callable: bool = False


class WrongForm(Exception):
    """The answer is not the kind of thing that was asked for. The message is for the student."""


@dataclass(frozen=True)
class Precision:
    """How far an answer may be off: rounded to `decimals`, or `within` a distance, as when read by eye."""

    decimals: int | None = None
    within: float | None = None

    def margin(self, value: Array | float) -> Array:
        with np.errstate(divide="ignore"):
            margin = 0.5 * 10 ** (np.floor(np.log10(np.abs(value))) + 1 - DIGITS)
        asked = max(self.within or 0, 0 if self.decimals is None else 0.5 * 10.0**-self.decimals)
        return np.asarray(np.fmax(margin, asked) * (1 + 1e-6))


class Largest(str):
    """The label of a Series' largest value. Identical rows tie, and then any of their labels is right."""

    ties: list[str]
    among: list[str]

    def __new__(cls, values: pd.Series) -> Largest:
        first = super().__new__(cls, values.idxmax())
        first.among, sizes = list(map(str, values.index.tolist())), floats_of(values)
        is_top = np.isclose(sizes, np.nanmax(sizes), rtol=1e-9, atol=0)
        first.ties = list(compress(first.among, is_top))
        return first


def is_text(value: Any) -> bool:
    return isinstance(value, str | bool | np.bool_ | set | frozenset)


def exact(answer: Any, value: Any, size: float = 0) -> bool:
    """Equal but for floating-point error, which is measured against the value or a larger `size`."""
    if is_text(value):
        rights = value.ties if isinstance(value, Largest) else [value]
        return any(labels(answer, value) == labels(right, value) for right in rights)
    return _close(answer, value, _noise(value, size))


def within(answer: Any, value: Any, precision: Precision) -> bool:
    if is_text(value):
        return exact(answer, value)
    return _close(answer, value, precision.margin(np.asarray(value, float)) + _noise(value))


def rounds_to(answer: Any, value: Any, precision: Precision) -> bool:
    """Whether the answer is the value itself, or the value correctly rounded to the digits it shows."""
    if exact(answer, value):
        return True
    return within(answer, value, precision) and _is_rounding(answer, value)


def is_rounding(answer: Any, value: Any, share: float) -> bool:
    """Whether the answer is a rounding of the value, to a last digit worth at most `share` of its size."""
    return (
        not is_text(value)
        and _last_digit(answer, value) <= share * size_of(value)
        and _is_rounding(answer, value)
    )


def _is_rounding(answer: Any, value: Any) -> bool:
    return _close(answer, value, _last_digit(answer, value) / 2 + _noise(value))


def _last_digit(answer: Any, value: Any) -> float:
    shown = np.ravel(readings(answer, value)[0])
    if shown.size == 1:
        return 10.0 ** -len(np.format_float_positional(shown[0]).partition(".")[2])
    return 10.0 ** -next((d for d in range(12) if np.array_equal(shown.round(d), shown, equal_nan=True)), 12)


def size_of(value: Any) -> float:
    return 0.0 if is_text(value) else float(_sizes(value).max(initial=0))


def _sizes(value: Any) -> Array:
    sizes = np.abs(_array(value))
    return np.where(np.isfinite(sizes), sizes, 0)


def _array(value: Any) -> Array:
    return floats_of(value) if isinstance(value, pd.Series) else np.asarray(value, float)


def _noise(value: Any, size: float = 0) -> Array:
    sizes = _sizes(value)
    return 1e-8 * sizes + 1e-10 * sizes.max(initial=size)


def _close(answer: Any, value: Any, margin: Array) -> bool:
    return any(not _off(reading, value, margin).any() for reading in readings(answer, value))


def _off(reading: Array, value: Any, margin: Array) -> Array:
    target = _array(value)
    with np.errstate(invalid="ignore"):
        return ~((np.abs(reading - target) <= margin) | (np.isnan(reading) & np.isnan(target)))


def as_value(answer: Any, value: Any) -> Any:
    """The answer in the shape and labels of `value`, to be carried into later questions."""
    if is_text(value):
        return answer
    reading = readings(answer, value)[0]
    if isinstance(value, pd.DataFrame):
        return pd.DataFrame(reading, value.index, value.columns)
    return pd.Series(reading, value.index) if isinstance(value, pd.Series) else reading[()]


def readings(answer: Any, value: Any) -> list[Array]:
    """The answer as floats in the shape of `value`: by label where it has the labels, else in order."""
    if isinstance(answer, dict):
        answer = pd.Series(answer)
    if isinstance(answer, pd.DataFrame) and "lwr" in answer and "se_fit" not in getattr(value, "columns", ()):
        answer = answer.drop(columns="se_fit", errors="ignore")
    if isinstance(answer, pd.DataFrame) and not isinstance(value, pd.DataFrame) and 1 in answer.shape:
        answer = answer.iloc[:, 0] if answer.shape[1] == 1 else answer.iloc[0]
    if isinstance(answer, pd.Series) and np.size(value) == 2 and list(answer.index) == ["fit", "lwr", "upr"]:
        answer = answer.iloc[1:]
    numbers, shape = _floats(answer), np.shape(value)
    if numbers.squeeze().shape != np.empty(shape, bool).squeeze().shape:
        raise WrongForm(f"This is {_size(numbers.shape)}, and the question asks for {_size(shape)}.")
    aligned = numbers = numbers.reshape(shape)
    if not hasattr(value, "axes") or len(getattr(answer, "axes", ())) != len(value.axes):
        return [numbers]
    for axis, (given, wanted) in enumerate(zip(answer.axes, value.axes, strict=True)):
        if (order := _order(given, wanted)) is not None:
            aligned = aligned.take(order, axis)
    # 0, 1, 2, ... may be the data's labels by chance.
    return [aligned, numbers] if answer.index.equals(pd.RangeIndex(len(answer))) else [aligned]


def _floats(answer: Any) -> Array:
    if isinstance(answer, Opaque):
        hint = " To call a method, add brackets: .mean(), not .mean." if answer.callable else ""
        raise WrongForm(f"This is a {answer.kind} object, and the question asks for numbers.{hint}")
    if isinstance(answer, str | bool | set):
        kind = {str: "text, in quotes", bool: "True or False", set: "a set, which has no order"}[type(answer)]
        raise WrongForm(f"This is {kind}, and the question asks for numbers.")
    try:
        if isinstance(answer, list | tuple):
            return np.array([_floats(item).squeeze() for item in answer], float)
        if isinstance(answer, pd.DataFrame):
            return answer.to_numpy(float, na_value=np.nan)
        return _array(answer)
    except TypeError, ValueError, OverflowError:
        raise WrongForm("This holds something other than numbers, or lists of unequal length.") from None


def _size(shape: tuple[int, ...]) -> str:
    shape = tuple(n for n in shape if n != 1)
    if len(shape) > 1:
        return f"a table of {' by '.join(map(str, shape))}"
    return f"{shape[0]} values" if shape else "one number"


def _order(given: pd.Index, wanted: pd.Index) -> Array | None:
    if given.equals(wanted):
        return None
    for spell in (str, _term):
        places = {spell(name): i for i, name in enumerate(given)}
        names = [spell(name) for name in wanted]
        if len(places) == len(given) and set(names) == set(places):
            return np.array([places[name] for name in names])
    return None


def _term(name: Any) -> str:
    """One spelling for a coefficient's name in R, statsmodels and `pd.get_dummies`."""
    text = re.sub(r"\b(np\.|as\.factor\(|factor\(|C\(|I\()|\[T\.|, Treatment\(.*?\)", "", label(name))
    parts = sorted(re.sub(r"[\W_]", "", part).casefold() for part in text.split(":"))
    return "intercept" if parts == ["const"] else ":".join(parts)


def labels(answer: Any, value: Any) -> frozenset[str]:
    several = isinstance(value, set | frozenset)
    if isinstance(answer, pd.Series) and answer.dtype.kind == "f" and answer.index.dtype.kind == "O":
        raise WrongForm("This holds numbers. The question asks for their names, which are in `.index`.")
    if several and isinstance(answer, str):
        answer = answer.split(",")
    items = (
        list(answer)
        if isinstance(answer, list | tuple | set | frozenset | np.ndarray | pd.Series)
        else [answer]
    )
    if not all(isinstance(item, str) or np.isscalar(item) for item in items) or (
        len(items) != 1 and not several
    ):
        raise WrongForm(
            f"The question asks for {'a list of names' if several else 'one name, word or label'}."
        )
    return frozenset(label(item).replace(" ", "").casefold() for item in items)


def wrong_entries(answer: Any, value: Any, precision: Precision) -> Array:
    return _off(readings(answer, value)[0], value, precision.margin(_array(value)) + _noise(value))


def holds(test: Callable[..., bool], *args: Any) -> bool:
    """A comparison's result. An answer of the wrong form matches nothing."""
    try:
        return test(*args)
    except WrongForm:
        return False
