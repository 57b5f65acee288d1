"""R's `bs` and `ns`. The knots are learned from the training rows, and SciPy evaluates the B-splines."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.interpolate import BSpline  # slow to load

from helpers.errors import DataError
from helpers.formula.columns import Array
from helpers.formula.functions import Block, Value, numeric, observed


@dataclass(frozen=True, eq=False)
class Spline:
    knots: Array  # with each boundary knot repeated
    degree: int
    mix: Array  # each column of the design, as a combination of the B-splines
    is_natural: bool = False  # straight beyond the boundary knots. Otherwise the end pieces carry on

    def __call__(self, new: Value, *_: Value) -> Block:
        x = numeric(new)
        inside = np.clip(x, self.knots[0], self.knots[-1]) if self.is_natural else x
        columns = self.at(inside)
        if (beyond := np.abs(x - inside) > 0).any():
            columns[beyond] += (x - inside)[beyond, None] * self.at(inside[beyond], derivative=1)
        return Block(columns, tuple(str(j + 1) for j in range(columns.shape[1])))

    def at(self, x: Array, derivative: int = 0) -> Array:
        return BSpline.construct_fast(self.knots, np.ascontiguousarray(self.mix), self.degree)(x, derivative)


def bs(
    x: Value,
    df: Value = None,
    knots: Value = None,
    degree: Value = 3,
    intercept: bool = False,
    Boundary_knots: Value = None,
) -> Spline:
    """Polynomial pieces that join smoothly at the knots."""
    if degree < 1 or degree != int(degree):
        raise DataError("the degree must be a whole number, 1 or more")
    degree = int(degree)
    every = _knots(x, df, degree + bool(intercept), knots, Boundary_knots, degree)
    return Spline(every, degree, np.eye(len(every) - degree - 1)[:, int(not intercept) :])


def ns(
    x: Value, df: Value = None, knots: Value = None, intercept: bool = False, Boundary_knots: Value = None
) -> Spline:
    """Cubic pieces, combined so that the curve has no bend at either boundary knot."""
    every = _knots(x, df, 1 + bool(intercept), knots, Boundary_knots, 3)
    cubic = Spline(every, 3, np.eye(len(every) - 4)[:, int(not intercept) :])
    bends = cubic.at(every[[0, -1]], derivative=2) + 0.0  # a -0.0 would turn the QR's signs
    unbent = np.linalg.qr(bends.T, mode="complete")[0][:, 2:]
    return Spline(every, 3, cubic.mix @ unbent, is_natural=True)


def _knots(x: Value, df: Value, fewest: int, knots: Value, boundary: Value, degree: int) -> Array:
    """With `df`, each column beyond the `fewest` adds a knot, at evenly spaced quantiles of x."""
    seen = observed(x)
    low, high = (seen.min(), seen.max()) if boundary is None else np.sort(numeric(boundary))
    if low == high:
        raise DataError("the column is constant, so it has no curve")
    if knots is not None:
        inner = np.sort(np.atleast_1d(numeric(knots)))
        if inner[0] <= low or inner[-1] >= high:
            raise DataError(f"each knot must lie between the boundary knots, {low:g} and {high:g}")
    else:
        if df is not None and not (np.ndim(df) == 0 and df == int(df) and fewest <= df <= len(seen)):
            raise DataError(f"df must be a whole number from {fewest} to {len(seen)}, the number of rows")
        shares = np.linspace(0, 1, int(df or fewest) - fewest + 2)[1:-1]
        inner = _off_the_boundary(np.quantile(seen[(low <= seen) & (seen <= high)], shares), low, high)
    return np.concatenate([[low] * (degree + 1), inner, [high] * (degree + 1)])


def _off_the_boundary(knots: Array, low: float, high: float) -> Array:
    """Tied values can put a quantile on the boundary. R moves it an eighth of the way to the next knot."""
    for edge in (low, high):
        if (is_on := knots == edge).any():
            if is_on.all():
                raise DataError(f"too many rows have the value {edge:g} to place its knots. Give knots = c()")
            gaps = knots[~is_on] - edge
            knots = np.where(is_on, edge + gaps[np.abs(gaps).argmin()] / 8, knots)
    return knots
