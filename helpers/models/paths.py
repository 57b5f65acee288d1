"""Ridge and lasso coefficients at many penalties, on glmnet's scale.

Each column is standardised by its mean and its standard deviation over n. The lasso then minimises
SSE / 2n + λ Σ|b|, and ridge SSE / 2n + λ Σ b² / 2s, where s is the response's standard deviation.
"""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
lazy from sklearn import config_context, linear_model  # slow to load
lazy from sklearn.exceptions import ConvergenceWarning

from helpers.errors import DataError
from helpers.formula.columns import Array
from helpers.ols.triangle import triangle

MOST_PASSES = 1_000_000


def compressed(X: Array, y: Array, weights: Array) -> Array:
    """A few rows with the same sums of squares and products as [X y]. Least squares needs no more."""
    if len(y) <= X.shape[1] + 1:
        return np.column_stack([X, y]) * np.sqrt(weights[:, None])
    return triangle(X, y, weights)


@dataclass(frozen=True, eq=False)
class Standardised:
    """Z'Z is the columns' matrix of correlations, and y'y the response's variance."""

    Z: Array
    y: Array
    means: Array  # of the columns, and last of the response
    spreads: Array  # of the columns. A constant one's is infinite, which leaves it out

    @classmethod
    def of(cls, rows: Array) -> Standardised:
        """`rows` is [1 X y], perhaps compressed."""
        rows = rows / np.linalg.norm(rows[:, 0])
        means = rows[:, 0] @ rows[:, 1:]
        centred = rows[:, 1:] - np.outer(rows[:, 0], means)
        spreads = np.linalg.norm(centred[:, :-1], axis=0)
        spreads[spreads <= 1e-11 * np.abs(means[:-1])] = np.inf
        return cls(centred[:, :-1] / spreads, centred[:, -1], means, spreads)

    @property
    def largest_penalty(self) -> float:
        """The smallest at which the lasso keeps no column."""
        return float(np.abs(self.y @ self.Z).max())

    @cached_property
    def svd(self) -> tuple[Array, Array, Array]:
        return np.linalg.svd(self.Z, full_matrices=False)

    def in_units(self, b: Array) -> Array:
        """Coefficients for the columns as they were, under an intercept. A column for each penalty."""
        slopes = b / self.spreads[:, None]
        return np.vstack([self.means[-1] - self.means[:-1] @ slopes, slopes]) + 0.0


Solver = Callable[[Standardised, Array, bool], Array]


def ridge_path(data: Standardised, penalties: Array, is_exact: bool = True) -> Array:
    """With Z = UDV', b = V D / (D² + λ / s) U'y."""
    U, d, Vt = data.svd
    return Vt.T @ (_damped(d, penalties, data) * (d * (data.y @ U))[:, None])


def _damped(d: Array, penalties: Array, data: Standardised) -> Array:
    """1 / (d² + λ / s), or 0 for a direction in which the columns do not vary."""
    total = d[:, None] ** 2 + penalties / (np.linalg.norm(data.y) or 1)
    return np.divide(1, total, out=np.zeros_like(total), where=d[:, None] > 1e-11)


def lasso_path(data: Standardised, penalties: Array, is_exact: bool = True) -> Array:
    """By scikit-learn's coordinate descent, largest penalty first. Choosing one needs fewer digits."""
    root, is_lasso = np.sqrt(len(data.y)), penalties > 0
    b = np.zeros((data.Z.shape[1], len(penalties)))
    if not is_lasso.all():
        b[:, ~is_lasso] = ridge_path(data, penalties[~is_lasso])
    if not (is_lasso.any() and data.largest_penalty):
        return b
    Z, y = np.asfortranarray(root * data.Z), root * data.y
    # With more columns than rows the last digit is by far the dearest, and the folds' own noise dwarfs it.
    rough = 1e-4 if Z.shape[1] >= len(y) else 1e-5
    options = {"tol": 1e-12, "max_iter": MOST_PASSES} if is_exact else {"tol": rough, "max_iter": 1000}
    with warnings.catch_warnings(), config_context(skip_parameter_validation=True):
        warnings.simplefilter("ignore", ConvergenceWarning)
        found = linear_model.lasso_path(
            Z, y, alphas=penalties[is_lasso], precompute=False, check_input=False, **options
        )
    if is_exact and found[2].max() > 1e-8 * (data.y @ data.y):
        raise DataError("The lasso does not settle: some columns are nearly alike. Use a larger penalty.")
    b[:, is_lasso] = found[1]
    return b


def ridge_leave_one_out(data: Standardised, X: Array, y: Array, w: Array, penalties: Array) -> Array:
    """The mean of (e / (1 - h))² at each penalty. The columns keep the scale that all the rows give them."""
    U, d, Vt = data.svd
    damped, share, total = _damped(d, penalties, data), w / w.sum(), np.zeros(len(penalties))
    rotated = damped * (d * (data.y @ U))[:, None]
    for start in range(0, len(y), 2048):
        rows = slice(start, start + 2048)
        scores = (X[rows, 1:] - data.means[:-1]) / data.spreads @ Vt.T
        errors = (y[rows] - data.means[-1])[:, None] - scores @ rotated
        errors /= 1 - share[rows, None] * (1 + scores**2 @ damped)
        total += share[rows] @ errors**2
    return total
