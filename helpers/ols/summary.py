"""The numbers in R's `summary` of a linear model."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from helpers import views
from helpers.formula.columns import Array
from helpers.ols.inference import f_test

if TYPE_CHECKING:
    from helpers.ols.fit import Fit


@dataclass(frozen=True, eq=False, repr=False)
class Summary(views.Shown):
    fit: Fit
    sigma: float
    r_squared: float
    adj_r_squared: float
    f_statistic: float  # NaN for a model without predictors
    f_df: tuple[int, int]
    f_p_value: float

    @classmethod
    def of(cls, fit: Fit) -> Summary:
        """R² = 1 - SSE / SST, and adjusted R² divides each sum by its degrees of freedom.

        SST is taken around the mean, or around zero if the model has no intercept.
        """
        intercept = int(fit.problem.design.formula.intercept)
        df, df_residual = fit.rank - intercept, fit.df_residual
        explained = np.sum(fit.solution.effects[intercept:] ** 2)
        r_squared = adjusted = 0.0
        f = p = np.nan
        # A constant response leaves only rounding error to explain.
        if df and explained + fit.sse <= 1e-28 * np.sum(fit.solution.effects**2):
            r_squared = adjusted = np.nan
        elif df:
            r_squared = float(explained / (explained + fit.sse))
            adjusted = 1 - (1 - r_squared) * (fit.n - intercept) / (df_residual or np.nan)
            f, p = f_test(explained, df, fit.sse, df_residual)
        return cls(fit, fit.sigma, r_squared, adjusted, f, (df, df_residual), p)

    @cached_property
    def coefficients(self) -> pd.DataFrame:
        return self.fit.coefficients()

    @property
    def residual_quartiles(self) -> Array:
        """Min, 1Q, Median, 3Q and Max."""
        return np.quantile(self.fit.weighted_residuals, [0, 0.25, 0.5, 0.75, 1])
