"""Functions that learn from the training rows. Each returns the transformation to use on any rows.

A transformation is a small class that holds what was learned. Unlike a closure, it can be pickled.
It is called with the same unnamed arguments as its learner, and ignores those that were only settings.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, reduce
from itertools import pairwise, product
from typing import Any

import numpy as np

from helpers.errors import DataError, suggest
from helpers.formula.columns import Array, Factor
from helpers.formula.functions import Block, Value, as_factor, numeric, observed
from helpers.formula.splines import bs, ns

Transform = Callable[..., Value]


@dataclass(frozen=True)
class Basis:
    """Polynomials that each follow from the two before: b[k] p[k+1] = (x - a[k]) p[k] - b[k-1] p[k-1]."""

    centre: float
    constant: float  # p[0]
    steps: tuple[tuple[float, float], ...]  # each degree's a and b

    def __call__(self, x: Array) -> Array:
        x = x - self.centre
        columns, back = [np.zeros(len(x)), np.full(len(x), self.constant)], 0.0
        for a, b in self.steps:
            columns.append(((x - a) * columns[-1] - back * columns[-2]) / b)
            back = b
        return np.array(columns[2:]).T


def orthogonal_basis(seen: Array, degree: int) -> Basis:
    """Polynomials of degree 1 to `degree`, orthonormal over `seen`."""
    if not 1 <= degree < len(np.unique(seen)):
        raise DataError(
            f"the degree must be from 1 to {len(np.unique(seen)) - 1}, the distinct values less one"
        )
    centre, constant = seen.mean(), 1 / np.sqrt(len(seen))
    x = seen - centre
    previous, current, b = np.zeros(len(x)), np.full(len(x), constant), 0.0
    steps = []
    for _ in range(degree):
        a = x @ current**2
        following = (x - a) * current - b * previous
        b = float(np.linalg.norm(following))
        previous, current = current, following / b
        steps.append((a, b))
    return Basis(centre, constant, tuple(steps))


@dataclass(frozen=True)
class Polynomial:
    degree: int
    bases: tuple[Basis | None, ...]  # one for each column, or None for its raw powers

    def __call__(self, *new: Value) -> Block:
        singles = [
            basis(x) if basis else x[:, None] ** np.arange(1, self.degree + 1)
            for basis, x in zip(self.bases, map(numeric, new), strict=False)
        ]
        powers, suffixes = _powers(self.degree, len(self.bases))
        columns = [
            reduce(np.multiply, (s[:, k - 1] for s, k in zip(singles, p, strict=True) if k)) for p in powers
        ]
        return Block(np.array(columns).T, suffixes)


@lru_cache(maxsize=32)
def _powers(degree: int, variables: int) -> tuple[list[tuple[int, ...]], tuple[str, ...]]:
    """For each column, the power of each variable, and R's suffix for it."""
    powers = [p[::-1] for p in product(range(degree + 1), repeat=variables) if 0 < sum(p) <= degree]
    return powers, tuple(".".join(map(str, p)) for p in powers)


def _poly(*xs: Value, degree: Value = None, raw: bool = False) -> Transform:
    if degree is None:
        xs, degree = (xs[:-1], xs[-1]) if np.ndim(xs[-1]) == 0 and len(xs) > 1 else (xs, 1)
    top = int(degree)
    return Polynomial(top, tuple(None if raw else orthogonal_basis(observed(x), top) for x in xs))


@dataclass(frozen=True)
class Scaling:
    middle: float
    spread: float

    def __call__(self, new: Value, *_: Value) -> Array:
        return (numeric(new) - self.middle) / self.spread


def _scale(x: Value, center: Value = True, scale: Value = True) -> Transform:
    seen = observed(x)
    middle = seen.mean() if center is True else float(center)
    spread = np.sqrt(np.sum((seen - middle) ** 2) / max(1, len(seen) - 1)) if scale is True else scale
    if scale is True and spread == 0:
        raise DataError("the column is constant, so it has no spread to divide by")
    return Scaling(middle, spread or 1)


@dataclass(frozen=True)
class Statistic:
    value: float

    def __call__(self, *_: Value) -> float:
        return self.value


def _statistic(function: Callable[[Array], Any]) -> Callable[..., Transform]:
    def learn(x: Value, *, na_rm: bool = True) -> Transform:
        return Statistic(float(function(observed(x))))

    return learn


@dataclass(frozen=True)
class LevelNumbers:
    levels: tuple[str, ...]

    def __call__(self, new: Value) -> Array:
        factor = as_factor(new)
        factor.require_among(self.levels)
        return np.array([*range(1, len(self.levels) + 1), np.nan])[factor.recoded(self.levels).codes]


def _spelled_numbers(new: Value) -> Array:
    factor = as_factor(new)
    return np.array([*map(float, factor.levels), np.nan])[factor.codes]


def _as_numeric(x: Value) -> Transform:
    """A factor's level numbers, as in R, and the numbers that a text column spells."""
    if not isinstance(x, Factor) or x.logical:
        return numeric
    return _spelled_numbers if x.from_text else LevelNumbers(x.levels)


@dataclass(frozen=True, eq=False)
class Bins:
    edges: Array
    right: bool  # whether a bin holds its right edge
    names: tuple[str, ...]
    labels: Value

    def __call__(self, new: Value, *_: Value) -> Factor:
        codes = np.searchsorted(self.edges, numeric(new), "left" if self.right else "right") - 1
        return as_factor(Factor(np.where(codes < len(self.names), codes, -1), self.names), labels=self.labels)


def _cut(x: Value, breaks: Value, labels: Value = None, right: bool = True) -> Transform:
    edges = np.sort(np.atleast_1d(numeric(breaks)))
    if len(edges) == 1:
        seen = observed(x)
        edges = np.linspace(seen.min(), seen.max(), int(edges[0]) + 1)
        edges[[0, -1]] += np.array([-1, 1]) * np.ptp(seen) / 1000
    digits = next(d for d in range(3, 18) if len({f"{edge:.{d}g}" for edge in edges}) == len(set(edges)))
    texts = [f"{edge:.{digits}g}".replace("inf", "Inf") for edge in edges]
    names = tuple(f"({a},{b}]" if right else f"[{a},{b})" for a, b in pairwise(texts))
    return Bins(edges, right, names, labels)


@dataclass(frozen=True, eq=False)
class Categories:
    levels: Value
    labels: Value
    ordered: bool | None
    known: tuple[str, ...] | None  # with labels, the only levels that new rows may have

    def __call__(self, new: Value, *_: Value) -> Factor:
        if self.known is not None:
            as_factor(new).require_among(self.known)
        return as_factor(new, self.levels, self.labels, self.ordered)


def _factor(x: Value, levels: Value = None, labels: Value = None, ordered: bool | None = None) -> Transform:
    """Labels go with the training levels, whichever of them the new rows have."""
    if labels is None:
        return Categories(levels, None, ordered, None)
    trained = as_factor(x)
    return Categories(trained.present() if levels is None else levels, labels, ordered, trained.levels)


@dataclass(frozen=True)
class Reference:
    """Puts `level` first, whether or not the rows hold it."""

    level: str

    def __call__(self, new: Value, *_: Value) -> Factor:
        factor = as_factor(new)
        return factor.recoded((self.level, *(other for other in factor.levels if other != self.level)))


def _relevel(x: Value, ref: Value) -> Transform:
    levels = as_factor(x).levels
    if not isinstance(ref, str):  # a number is a position, as in R
        if not 1 <= ref <= len(levels):
            raise DataError(f"a number is a position, from 1 to {len(levels)}. Put a level's name in quotes")
        ref = levels[int(ref) - 1]
    if ref not in levels:
        raise DataError(f"there is no level {ref!r}. {suggest(ref, levels)}")
    return Reference(ref)


LEARNERS: dict[str, Callable[..., Transform]] = {
    "poly": _poly,
    "bs": bs,
    "ns": ns,
    "scale": _scale,
    "cut": _cut,
    "as.numeric": _as_numeric,
    "factor": _factor,
    "relevel": _relevel,
    "mean": _statistic(np.mean),
    "median": _statistic(np.median),
    "sd": _statistic(lambda x: np.std(x, ddof=1)),
    "min": _statistic(np.min),
    "max": _statistic(np.max),
}
