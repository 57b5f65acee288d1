"""Sums of squares and R² on the training rows."""

import numpy as np

from helpers.checks.model import Model, quantity
from helpers.checks.quantities.errors import errors
from helpers.checks.quantities.fitting import actual, fit
from helpers.checks.quantity import Mistake, Quantity


@quantity("01_line")
def sst(model: Model, on: str = "train") -> Quantity:
    """Σ (y - ȳ)², around the mean of the same rows."""
    mistakes = (
        Mistake(
            "did not centre SST",
            "SST here is the sum of the squared values themselves. Subtract the mean from each one first.",
            lambda y: (y**2).sum(),
        ),
        Mistake(
            "gave a variance for SST",
            "SST here is divided by n - 1, which makes it a variance. Leave it a sum.",
            lambda y: y.var(),
        ),
        Mistake(
            "gave a variance for SST",
            "SST here is divided by the number of rows, which makes it a variance. Leave it a sum.",
            lambda y: y.var(ddof=0),
        ),
        Mistake(
            "mixed n and n - 1",
            "SST here is a variance multiplied by n, but pandas' `.var()` has divided by n - 1.",
            lambda y: y.var() * len(y),
        ),
        Mistake(
            "squared after summing",
            "SST here squares the sum of the gaps from the mean, which cancel. Square each one, then add.",
            lambda y: (y - y.mean()).sum() ** 2,
        ),
    )
    return Quantity(lambda y: ((y - y.mean()) ** 2).sum(), (actual(model, on),), mistakes)


@quantity("01_line")
def sse(model: Model, on: str = "train") -> Quantity:
    """Σ e²."""
    mistakes = (
        Mistake(
            "squared after summing",
            "SSE here squares the sum of the residuals, in which they cancel. Square each one, then add.",
            lambda e: e.sum() ** 2,
        ),
        Mistake(
            "squared after summing",
            "SSE here squares the sum of the absolute residuals. Square each one, then add.",
            lambda e: e.abs().sum() ** 2,
        ),
        Mistake(
            "averaged the squares for SSE",
            "SSE here is the mean of the squared residuals. It should be their sum.",
            lambda e: (e**2).mean(),
        ),
        Mistake(
            "summed absolute residuals for SSE",
            "SSE here adds absolute values. It should add squares.",
            lambda e: e.abs().sum(),
        ),
    )
    return Quantity(lambda e: (e**2).sum(), (errors(model, on),), mistakes)


@quantity("01_line")
def r_squared(model: Model) -> Quantity:
    """1 - SSE / SST."""
    mistakes = (
        Mistake(
            "gave 1 - R² for R²",
            "This is SSE / SST, the share of the variation that is left. R² is the share accounted for.",
            lambda sse, sst, _: sse / sst,
        ),
        Mistake(
            "divided SST by SSE",
            "The fraction is upside down. SST is the whole, so it goes underneath.",
            lambda sse, sst, _: 1 - sst / sse,
        ),
        Mistake(
            "gave r for R²",
            "This is the correlation r. Square it.",
            lambda sse, sst, _: np.sqrt(1 - sse / sst),
        ),
        Mistake(
            "gave adjusted R² for R²",
            "This is the adjusted R², which charges for each coefficient. R prints the plain one as "
            "Multiple R-squared.",
            lambda sse, sst, fit: 1 - sse / sst * (fit.n - 1) / fit.df_residual,
            "05_r_squared",
        ),
    )
    return Quantity(lambda sse, sst, _: 1 - sse / sst, (sse(model), sst(model), fit(model)), mistakes)
