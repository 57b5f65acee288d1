"""Standard errors of least squares coefficients: the usual ones, robust ones and clustered ones."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from helpers.errors import DataError
from helpers.formula.columns import Array
from helpers.formula.variables import one_per_row
from helpers.ols import diagnostics, inference
from helpers.ols.base import LinearModel
from helpers.ols.qr import Solution


@dataclass(frozen=True, eq=False, repr=False)
class Estimated(LinearModel):
    """A model whose b solves a weighted least squares problem. A glm's does, at its last step."""

    solution: Solution

    @property
    def coef(self) -> pd.Series:
        """The coefficients b, under R's names. An aliased column's is NaN."""
        return self._in_place(self.solution.b)

    @property
    def rank(self) -> int:
        """p, the number of coefficients estimated, the intercept included."""
        return len(self.solution.kept)

    @property
    def df_residual(self) -> int:
        """n - p."""
        return self.n - self.rank

    def vcov(self, robust: bool = False, cluster: Any = None) -> pd.DataFrame:
        """The coefficients' covariance, σ² (X'X)⁻¹.

        With `robust` it is HC3, which allows unequal variances. With `cluster`, a column's name or a label
        for each row, it also allows related errors among the rows of one cluster.
        """
        root, names = self._covariance_root(robust, cluster)[0], self._kept_names
        return pd.DataFrame(root @ root.T, names, names)

    def coefficients(self, robust: bool = False, cluster: Any = None) -> pd.DataFrame:
        """Each estimate with its standard error, t or z value and two-sided p-value."""
        root, df = self._covariance_root(robust, cluster)
        return inference.t_tests(self._kept_names, self.solution.b, np.linalg.norm(root, axis=1), df)

    def confint(self, level: float = 0.95, robust: bool = False, cluster: Any = None) -> pd.DataFrame:
        """b ± t × standard error."""
        root, df = self._covariance_root(robust, cluster)
        margin = self._in_place(np.linalg.norm(root, axis=1)) * inference.t_multiplier(level, df)
        low, high = (f"{100 * tail:.10g} %" for tail in ((1 - level) / 2, (1 + level) / 2))
        return pd.DataFrame({low: self.coef - margin, high: self.coef + margin})

    @property
    def _noise(self) -> tuple[float, float]:
        """σ and its degrees of freedom, which are infinite where σ is known."""
        raise NotImplementedError

    @property
    def _working(self) -> tuple[Array, Array]:
        """The weights and the residuals of the least squares problem."""
        raise NotImplementedError

    @property
    def _Q(self) -> Array:
        return (
            self.solution.columns(self.problem.X) @ self.solution.R_inverse * self._working[0][:, None] ** 0.5
        )

    def _covariance_root(self, robust: bool, cluster: Any) -> tuple[Array, float]:
        """A matrix A for which AA' is the covariance, and the degrees of freedom of its t tests."""
        sigma, df = self._noise
        if not robust and cluster is None:
            return self.solution.R_inverse * sigma, df
        weights, residuals = self._working
        e = np.sqrt(weights) * residuals
        if cluster is None:
            return self.solution.R_inverse @ diagnostics.hc3_root(self._Q, e, self.problem.index), df
        used = weights > 0
        clusters = one_per_row(self.problem.data, cluster, self.problem.complete).to_numpy()[used]
        # The rows of a cluster may err together, so their pulls on b are added before they are squared.
        pulls = pd.DataFrame((self._Q * e[:, None])[used]).groupby(pd.factorize(clusters)[0]).sum().to_numpy()
        if (G := len(pulls)) < 2:
            raise DataError("Every row is in one cluster. Clustered errors need many: 20 or more is usual.")
        if np.isinf(df):
            return self.solution.R_inverse @ pulls.T * np.sqrt(G / (G - 1)), df
        return self.solution.R_inverse @ pulls.T * np.sqrt(G / (G - 1) * (self.n - 1) / (df or np.nan)), G - 1

    def _variance_of(self, X: Array) -> Array:
        """Of each row's Xb, in units of σ²."""
        return diagnostics.leverage(self.solution.columns(X) @ self.solution.R_inverse)

    def _in_place(self, kept: Array) -> pd.Series:
        values = np.full(self.problem.X.shape[1], np.nan)
        values[self.solution.kept] = kept
        return pd.Series(values, self._names)

    @property
    def _kept_names(self) -> pd.Index:
        return self._names if self.rank == self.problem.X.shape[1] else self._names[self.solution.kept]
