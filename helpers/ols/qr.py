"""Least squares by the QR decomposition.

Write X = QR, where Q has orthonormal columns and R is upper triangular. Then the b that minimises
|y - Xb|² solves Rb = Q'y. Decomposing [X y] in one go gives R, Q'y and the length of the residuals,
and never forms X'X, which would square the rounding error.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.linalg import lapack

from helpers.formula.columns import Array
from helpers.ols.triangle import triangle, without_aliased


@dataclass(frozen=True, eq=False)
class Solution:
    kept: Array  # positions of the columns that are not aliased
    R: Array
    effects: Array  # Q'y: each squared entry is the sum of squares that its column adds
    sse: float

    @cached_property
    def b(self) -> Array:
        """The coefficients of the kept columns."""
        return lapack.dtrtrs(self.R, self.effects)[0] if len(self.kept) else np.empty(0)

    @cached_property
    def R_inverse(self) -> Array:
        """(X'X)⁻¹ is this times its transpose, and Q is X times this."""
        return lapack.dtrtrs(self.R, np.eye(len(self.kept)))[0] if self.R.size else self.R

    def columns(self, X: Array) -> Array:
        """The kept columns of X."""
        return X if len(self.kept) == X.shape[1] else X[:, self.kept]

    def predict(self, X: Array) -> Array:
        """Xb, with 0 for an aliased column's b, so that a NaN anywhere in a row reaches its prediction."""
        b = np.zeros(X.shape[1])
        b[self.kept] = self.b
        return X @ b


def least_squares(X: Array, y: Array, weights: Array | None = None) -> Solution:
    """Minimise Σ w (y - Xb)², leaving out each column that earlier ones determine."""
    kept, R = without_aliased(triangle(X, y, weights))
    # The triangle of [X y] holds X's own R, then Q'y beside it, and the residuals' length in the corner.
    return Solution(kept, R=R[:-1, :-1], effects=R[:-1, -1], sse=float(R[-1, -1] ** 2))
