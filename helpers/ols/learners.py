"""Functions that learn from the training rows. Each returns the transformation to use on any rows."""

from collections.abc import Callable
from itertools import pairwise, product
from typing import Any

import numpy as np

from helpers.errors import DataError, suggest
from helpers.ols.columns import Array, Factor
from helpers.ols.functions import Block, Value, as_factor, numeric

Transform = Callable[..., Value]


def _observed(x: Value) -> Array:
    x = numeric(x)
    if np.isinf(x).any() or np.isnan(x).all():
        raise DataError("it needs finite numbers")
    return x[~np.isnan(x)]


def orthogonal_basis(seen: Array, degree: int) -> Callable[[Array], Array]:
    """Polynomials of degree 1 to `degree`, orthonormal over `seen`.

    Each follows from the two before it: b[k] p[k+1] = (x - a[k]) p[k] - b[k-1] p[k-1].
    """
    if not 1 <= degree < len(np.unique(seen)):
        raise DataError(
            f"the degree must be from 1 to {len(np.unique(seen)) - 1}, the distinct values less one"
        )
    centre, start = seen.mean(), 1 / np.sqrt(len(seen))
    steps: list[tuple[float, float]] = []

    def basis(x: Array) -> Array:
        x = x - centre
        columns, back = [np.zeros(len(x)), np.full(len(x), start)], 0.0
        for k in range(degree):
            a = steps[k][0] if k < len(steps) else x @ columns[-1] ** 2
            following = (x - a) * columns[-1] - back * columns[-2]
            if k == len(steps):
                steps.append((a, float(np.linalg.norm(following))))
            back = steps[k][1]
            columns.append(following / back)
        return np.column_stack(columns[2:])

    basis(seen)
    return basis


def _poly(*xs: Value, degree: Value = None, raw: bool = False) -> Transform:
    if degree is None:
        xs, degree = (xs[:-1], xs[-1]) if np.ndim(xs[-1]) == 0 and len(xs) > 1 else (xs, 1)
    top = int(degree)
    bases = [None if raw else orthogonal_basis(_observed(x), top) for x in xs]
    powers = [p[::-1] for p in product(range(top + 1), repeat=len(xs)) if 0 < sum(p) <= top]

    def transform(*new: Value) -> Block:
        singles = [
            basis(x) if basis else x[:, None] ** np.arange(1, top + 1)
            for basis, x in zip(bases, map(numeric, new), strict=False)
        ]
        columns = [np.prod([s[:, k - 1] for s, k in zip(singles, p, strict=True) if k], 0) for p in powers]
        return Block(np.column_stack(columns), tuple(".".join(map(str, p)) for p in powers))

    return transform


def _scale(x: Value, center: Value = True, scale: Value = True) -> Transform:
    seen = _observed(x)
    middle = seen.mean() if center is True else float(center)
    spread = np.sqrt(np.sum((seen - middle) ** 2) / max(1, len(seen) - 1)) if scale is True else scale
    if scale is True and spread == 0:
        raise DataError("the column is constant, so it has no spread to divide by")
    return lambda new, *_: (numeric(new) - middle) / (spread or 1)


def _statistic(function: Callable[[Array], Any]) -> Callable[..., Transform]:
    def learn(x: Value, na_rm: bool = True) -> Transform:
        value = float(function(_observed(x)))
        return lambda *_: value

    return learn


def _as_numeric(x: Value) -> Transform:
    """A factor's level numbers, as in R, and the numbers that a text column spells."""
    if not isinstance(x, Factor) or x.logical:
        return numeric

    def transform(new: Value) -> Array:
        factor = as_factor(new)
        if x.from_text:
            return np.array([*map(float, factor.levels), np.nan])[factor.codes]
        factor.require_among(x.levels)
        return np.array([*range(1, len(x.levels) + 1), np.nan])[factor.recoded(x.levels).codes]

    return transform


def _cut(x: Value, breaks: Value, labels: Value = None, right: bool = True) -> Transform:
    edges = np.sort(np.atleast_1d(numeric(breaks)))
    if len(edges) == 1:
        seen = _observed(x)
        edges = np.linspace(seen.min(), seen.max(), int(edges[0]) + 1)
        edges[[0, -1]] += np.array([-1, 1]) * np.ptp(seen) / 1000
    digits = next(d for d in range(3, 18) if len({f"{edge:.{d}g}" for edge in edges}) == len(set(edges)))
    texts = [f"{edge:.{digits}g}".replace("inf", "Inf") for edge in edges]
    names = tuple(f"({a},{b}]" if right else f"[{a},{b})" for a, b in pairwise(texts))

    def transform(new: Value, *_: Value) -> Factor:
        codes = np.searchsorted(edges, numeric(new), "left" if right else "right") - 1
        return as_factor(Factor(np.where(codes < len(names), codes, -1), names), labels=labels)

    return transform


def _factor(x: Value, levels: Value = None, labels: Value = None, ordered: bool | None = None) -> Transform:
    """Labels go with the training levels, whichever of them the new rows have."""
    if labels is not None and levels is None:
        levels = as_factor(x).present()

    def transform(new: Value, *_: Value) -> Factor:
        if labels is not None:
            as_factor(new).require_among(as_factor(x).levels)
        return as_factor(new, levels, labels, ordered)

    return transform


def _relevel(x: Value, ref: Value) -> Transform:
    """New rows need not hold the reference level, so only the training rows are reordered."""
    factor = as_factor(x)
    first = ref if isinstance(ref, str) else factor.levels[int(ref) - 1]  # a number is a position, as in R
    if first not in factor.levels:
        raise DataError(f"there is no level {first!r}. {suggest(first, factor.levels)}")
    trained = factor.recoded((first, *(level for level in factor.levels if level != first)))
    return lambda new, *_: trained if new is x else as_factor(new)


LEARNERS: dict[str, Callable[..., Transform]] = {
    "poly": _poly,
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
