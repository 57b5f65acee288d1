"""The R of a QR decomposition, found quickly for many rows, and safely for columns that repeat others."""

from contextlib import nullcontext
from functools import cache, lru_cache

import numpy as np
from scipy.linalg import lapack, qr_delete, solve_triangular
lazy from threadpoolctl import ThreadpoolController

from helpers.formula.columns import Array

# A column is aliased when the columns before it explain all but this share of its length.
ALIASED = 1e-11
SUSPECT, ROUNDING = 1e-7, 1e-14
BLOCK_CELLS = 2**15  # rows are taken in blocks that fit the processor's cache


def without_aliased(R: Array) -> tuple[Array, Array]:
    """The positions of the columns of X that earlier ones do not determine, and the R of those and y."""
    kept = np.arange(R.shape[1] - 1)
    lengths = np.sqrt((R[:, :-1] ** 2).sum(axis=0))
    while (j := _first_aliased(R, lengths[kept])) is not None:
        kept, R = np.delete(kept, j), _without_column(R, j)
    return kept, R


def _first_aliased(R: Array, lengths: Array) -> int | None:
    """R's diagonal holds the length of each column's part that the columns before it do not explain."""
    left = np.abs(R.diagonal()[:-1])
    for j in (left <= SUSPECT * lengths).nonzero()[0].tolist():
        # When large multiples of other columns cancel to give this one, their rounding error is left over.
        parts = np.abs(solve_triangular(R[:j, :j], R[:j, j], check_finite=False)) @ lengths[:j] if j else 0
        if left[j] <= max(ALIASED * lengths[j], ROUNDING * parts):
            return j
    return None


def triangle(X: Array, y: Array, weights: Array | None) -> Array:
    """The R of [X y]. The R of the rows so far, stacked on more rows, has the same R as all of them."""
    n, width = len(y), X.shape[1] + 1
    step = max(BLOCK_CELLS // width, 8 * width)
    R = np.empty((0, width))
    # On a small block, threads spend longer waiting for each other than working.
    with _threads().limit(limits=1) if n > 8 * step and width < 100 else nullcontext():
        for start in range(0, n, step):
            rows = slice(start, min(start + step, n))
            stack = np.empty((len(R) + rows.stop - start, width), order="F")
            stack[: len(R)], stack[len(R) :, :-1], stack[len(R) :, -1] = R, X[rows], y[rows]
            if weights is not None:
                stack[len(R) :] *= np.sqrt(weights[rows, None])
            R = _r_factor(stack)
    return R if len(R) == width else np.vstack([R, np.zeros((width - len(R), width))])


@cache
def _threads() -> ThreadpoolController:
    return ThreadpoolController()


def _r_factor(A: Array) -> Array:
    top = lapack.dgeqrf(A, lwork=64 * A.shape[1], overwrite_a=True)[0][: A.shape[1]]
    return np.where(_below_the_diagonal(*top.shape, -1, bool), 0, top)


_below_the_diagonal = lru_cache(maxsize=32)(np.tri)


def _without_column(R: Array, j: int) -> Array:
    return qr_delete(np.eye(len(R)), R, j, which="col", check_finite=False)[1][:-1]
