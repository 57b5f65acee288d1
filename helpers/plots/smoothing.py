"""Cleveland's lowess, the smoother in R's diagnostic plots."""

import numpy as np

from helpers.ols.columns import Array


def lowess(x: Array, y: Array, span: float = 2 / 3, passes: int = 3) -> tuple[Array, Array]:
    """Sorted x and the smooth there: a line through each point's neighbours, refitted without outliers."""
    order = np.argsort(x, kind="stable")
    x, y = x[order], y[order]
    neighbours = min(len(x), max(2, int(span * len(x) + 1e-7)))
    anchors = _anchors(x)
    trust = np.ones(len(x))
    for _ in range(passes + 1):
        smooth = np.interp(
            x, x[anchors], [_local_line(x - x[i], y, neighbours, trust, y[i]) for i in anchors]
        )
        misses = np.abs(y - smooth)
        if (cutoff := 6 * np.median(misses)) <= 1e-7 * misses.mean():
            break
        trust = np.clip(1 - (misses / cutoff) ** 2, 0, None) ** 2
    return x, smooth


def _anchors(x: Array) -> list[int]:
    """Points about 1% of the range apart. Between them the smooth is interpolated."""
    anchors = [0]
    while x[anchors[-1]] < x[-1]:
        beyond_ties, beyond_step = np.searchsorted(
            x, x[anchors[-1]] + np.array([0, np.ptp(x) / 100]), "right"
        )
        anchors.append(int(max(beyond_ties, beyond_step - 1)))
    return anchors


def _local_line(dx: Array, y: Array, neighbours: int, trust: Array, fallback: float) -> float:
    distance = np.abs(dx)
    reach = np.partition(distance, neighbours - 1)[neighbours - 1]
    w = trust * (np.clip(1 - (distance / reach) ** 3, 0, None) ** 3 if reach else distance == 0)
    if not w.any():
        return fallback
    w /= w.sum()
    centred = dx - w @ dx
    variance = w @ centred**2
    slope = (w * centred) @ y / variance if np.sqrt(variance) > 1e-3 * (dx[-1] - dx[0]) else 0
    return float(w @ y - slope * (w @ dx))
