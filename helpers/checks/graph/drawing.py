"""What a figure shows, as plain data."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers.checks.graph.comparison import Opaque
from helpers.formula.columns import Array

MOST_LAYERS, MOST_POINTS = 40, 20_000


@dataclass(frozen=True, eq=False)
class Drawing(Opaque):
    layers: tuple[
        tuple[Array, bool], ...
    ] = ()  # a row of x and y for each point, and whether lines join them
    labels: tuple[str, str] = ("", "")  # of the two axes
    names: int = 0  # entries of a legend, and words written on the panel


def drawing_of(value: Any) -> Drawing | None:
    """Of matplotlib's axes, of a figure with one panel, or of anything that is drawn on axes."""
    artist = value[0] if isinstance(value, list) and value else value
    if not any(kind.__module__.startswith("matplotlib.") for kind in type(artist).__mro__):
        return None
    ax = getattr(artist[0] if isinstance(artist, tuple) and artist else artist, "axes", None)
    if isinstance(ax, list):
        panels = [each for each in ax if each.get_label() != "<colorbar>"]
        ax = panels[0] if len(panels) == 1 else None
    if ax is None:
        return None
    layers = [(each.get_offsets(), False) for each in ax.collections if hasattr(each, "legend_elements")]
    lines = (each for each in ax.lines if each.get_transform() is ax.transData)  # not axhline and its kin
    layers += [(each.get_xydata(), each.get_linestyle() != "None") for each in lines]
    layers += [(_at_their_labels(points, ax), False) for points in _bars(ax)]
    kept = [
        (np.asarray(points, float), is_joined)
        for points, is_joined in layers
        if 0 < len(points) <= MOST_POINTS
    ]
    legends = filter(None, (ax.get_legend(), *ax.figure.legends))
    names = sum(bool(text.get_text()) for each in (ax, *legends) for text in each.texts)
    return Drawing(
        type(value).__name__, False, tuple(kept[:MOST_LAYERS]), (ax.get_xlabel(), ax.get_ylabel()), names
    )


def _bars(ax: Any) -> list[Array]:
    """The top of each bar. Series that stand side by side belong at the middle of their group."""
    upright = [each for each in ax.containers if getattr(each, "orientation", "") == "vertical" and len(each)]
    series = [np.array([(bar.get_center()[0], bar.get_height()) for bar in bars], float) for bars in upright]
    if len(series) > 1 and len(series[0]) > 1 and len(set(map(len, series))) == 1:
        middle = np.mean([each[:, 0] for each in series], axis=0)
        if all(np.abs(each[:, 0] - middle).max() < np.abs(np.diff(middle)).min() / 2 for each in series):
            return [np.column_stack([middle, each[:, 1]]) for each in series]
    return series


def _at_their_labels(bars: Array, ax: Any) -> Array:
    """pandas stands its bars at 0, 1, 2 and so on, and writes their x values beneath."""
    places = np.arange(len(bars))
    if np.allclose(bars[:, 0], places) and np.array_equal(ax.get_xticks(), places):
        with suppress(ValueError):
            return np.column_stack([[float(each.get_text()) for each in ax.get_xticklabels()], bars[:, 1]])
    return bars
