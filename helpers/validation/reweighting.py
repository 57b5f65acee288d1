"""Many least squares fits at once, each of which counts every row of one design some number of times.

Leaving a row out is counting it 0 times, and drawing it twice is counting it twice. In the basis Q = XR⁻¹
of the whole fit, Q'WQ is near a multiple of the identity, so it is safe to solve.
"""

import numpy as np

from helpers.formula.columns import Array
from helpers.ols import Fit
from helpers.ols.qr import least_squares

BATCH_CELLS = 2**21


class Reweighter:
    """Each method takes a row of `counts` for each fit, and gives NaN where they lose a coefficient."""

    def __init__(self, fit: Fit) -> None:
        problem, self.solution = fit.problem, fit.solution
        self.Q = self.solution.columns(problem.X) @ self.solution.R_inverse
        self.fitted = self.solution.predict(problem.X) + problem.offset
        self.residuals, self.weights = problem.y - self.fitted, problem.row_weights
        self.batch = max(1, BATCH_CELLS // max(self.Q.size, len(self.Q)))  # how many fits to ask for at once

    def coefficients(self, counts: Array) -> Array:
        """Of the columns that are not aliased."""
        return self.solution.b + self._changes(counts) @ self.solution.R_inverse.T

    def predictions(self, counts: Array) -> Array:
        """For every row, whether it is counted or not."""
        return self.fitted + self._changes(counts) @ self.Q.T

    def _changes(self, counts: Array) -> Array:
        """A fit differs from the whole one by its own fit to the whole one's residuals."""
        weights = counts * self.weights
        weighted = self.Q.T * weights[:, None, :]
        gram, right = weighted @ self.Q, weighted @ self.residuals
        changes = np.full(right.shape, np.nan)
        sound = np.linalg.eigvalsh(gram).min(axis=1, initial=1) > 1e-4
        changes[sound] = np.linalg.solve(gram[sound], right[sound, :, None])[..., 0]
        for i in np.flatnonzero(~sound):
            careful = least_squares(self.Q, self.residuals, weights[i])
            if len(careful.kept) == self.Q.shape[1] and np.abs(careful.R.diagonal()).min() > 1e-9:
                changes[i] = careful.b
        return changes
