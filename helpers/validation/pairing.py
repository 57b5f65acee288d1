"""Match actual values with their predictions."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.errors import DataError
from helpers.formula.columns import Array, floats_of


def paired(actual: Any, predicted: Any) -> tuple[Array, Array]:
    """Both as float arrays, row for row. Two Series are matched by label."""
    actual, predicted = (v.iloc[:, 0] if _one_column(v) else v for v in (actual, predicted))
    y, y_hat = _numbers(actual, "actual"), _numbers(predicted, "predicted")
    if y.ndim == 0 or not y.size:
        raise DataError("An error measure needs at least one row of actual values, given first.")
    if y_hat.ndim and len(y) != len(y_hat):
        raise DataError(
            f"There are {len(y)} actual values but {len(y_hat)} predictions. Are both for the same rows?"
        )
    if isinstance(actual, pd.Series) and isinstance(predicted, pd.Series):
        a, b = actual.index, predicted.index
        if not a.equals(b):
            if not (a.is_unique and b.is_unique and a.isin(b).all()):
                raise DataError(
                    "The actual and predicted values have different indexes, so they seem to be for "
                    "different rows. If they do match in order, pass .to_numpy() of each."
                )
            y_hat = y_hat[b.get_indexer(a)]
    return y, y_hat


def _one_column(values: Any) -> bool:
    return isinstance(values, pd.DataFrame) and values.shape[1] == 1


def _numbers(values: Any, what: str) -> Array:
    try:
        array = floats_of(values) if isinstance(values, pd.Series) else np.asarray(values, float)
    except TypeError, ValueError:
        raise DataError(f"The {what} values must be numbers. For categories, use fit.actual(rows).") from None
    if array.ndim > 1:
        if array.size != len(array):
            raise DataError(f"The {what} values must be one column, not a table of shape {array.shape}.")
        array = array.ravel()
    if bad := np.count_nonzero(~np.isfinite(array)):
        raise DataError(f"{bad} of the {what} values are missing or infinite. Drop those rows from both.")
    return array
