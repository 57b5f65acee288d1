"""Dividing rows between training and testing."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.errors import DataError
from helpers.formula.columns import Array
from helpers.formula.variables import one_per_row, require_frame
from helpers.validation.sampling import sample


def split(
    data: pd.DataFrame, fraction: float = 0.8, seed: int = 1, *, group: Any = None, time: Any = None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Training rows and test rows. `fraction` is the share for training, rounded down.

    The training rows are those of R's `set.seed(seed); sample(n, n * fraction)`. With `group`, a column's
    name, whole groups are drawn. With `time`, the earliest rows train and nothing is random.
    """
    data = require_frame(data)
    train, test = split_positions(units_of(data, group, time), fraction, seed, in_order=time is not None)
    return data.take(train), data.take(test)


def units_of(data: pd.DataFrame, group: Any, time: Any) -> Array:
    """Number the units that must stay together: rows, groups, or moments in order of time."""
    if group is not None and time is not None:
        raise DataError("Give group or time, not both.")
    key = time if group is None else group
    if key is None:
        return np.arange(len(data))
    values = one_per_row(data, key)
    if time is not None and pd.api.types.infer_dtype(values) == "string":
        raise DataError(
            "The time column is text, which does not sort by date. Use pd.to_datetime on it first."
        )
    return pd.factorize(values, sort=time is not None)[0]


def split_positions(units: Array, fraction: float, seed: int, in_order: bool = False) -> tuple[Array, Array]:
    """Positions of the training and test rows. With `in_order`, the first units train."""
    count = int(units.max(initial=-1)) + 1
    if not 0 < fraction < 1:
        raise DataError(f"The training fraction must lie between 0 and 1, such as 0.8. Got {fraction}.")
    if (size := int(count * fraction)) < 1:
        raise DataError(f"{fraction:.0%} of {count} rows or groups leaves none for training.")
    return partition(units, np.arange(size) if in_order else sample(seed, count, size))


def partition(units: Array, chosen: Array) -> tuple[Array, Array]:
    """Positions of the chosen units' rows, in the order chosen, and of the other rows, in their own."""
    turn = np.full(units.max() + 1, len(chosen))
    turn[chosen] = np.arange(len(chosen))
    turns = turn[units]
    order, boundary = turns.argsort(kind="stable"), np.count_nonzero(turns < len(chosen))
    return order[:boundary], order[boundary:]
