"""Figures with sliders. Each also leaves a still picture, for readers without a running notebook."""

from base64 import b64encode
from collections.abc import Callable
from html import escape
from typing import Any

import ipywidgets
import numpy as np
import pandas as pd
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers.ols import lm
from helpers.plots.fits import error_curves, fit_line
from helpers.plots.style import BLUE, GREY, INK, ORANGE, RED, Described, png
from helpers.validation import rmse

Slider = tuple[str, float, float, float, float]  # label, lowest, highest, step, start


def explore(draw: Callable[..., None], sliders: list[Slider], alt: str, panels: int = 1) -> None:
    """Show `draw(*axes, *slider_values)`, and redraw it when a slider moves."""
    figure = Figure(figsize=(4 + 2.4 * panels, 3.8))
    axes = figure.subplots(1, panels, squeeze=False)[0]
    controls = [
        (ipywidgets.IntSlider if isinstance(step, int) else ipywidgets.FloatSlider)(
            start,
            min=low,
            max=high,
            step=step,
            description=label,
            continuous_update=False,
            style={"description_width": "11em"},
            layout={"width": "36em"},
        )
        for label, low, high, step, start in sliders
    ]
    picture = ipywidgets.HTML()  # unlike the Image widget, it can carry alt text

    def redraw(_: Any = None) -> str:
        for ax in axes:
            ax.clear()
        draw(*axes, *(control.value for control in controls))
        drawn, (width, height) = b64encode(png(figure)).decode(), figure.bbox.size
        source = f"data:image/png;base64,{drawn}"
        picture.value = f'<img alt="{escape(alt)}" width="{width:.0f}" height="{height:.0f}" src="{source}">'
        return drawn

    still = redraw()
    for control in controls:
        control.observe(redraw, "value")
    view = {
        "model_id": ipywidgets.VBox([*controls, picture]).model_id,
        "version_major": 2,
        "version_minor": 0,
    }
    display(Described(figure, alt, {"image/png": still, "application/vnd.jupyter.widget-view+json": view}))


def fit_by_hand(data: pd.DataFrame, x: str, y: str, **labels: str) -> None:
    """Tilt and lift a line, and compare its SSE with the smallest possible."""
    best, centre = lm(f"`{y}` ~ `{x}`", data), data[x].mean()
    steep, limits = (
        2 * data[y].std() / data[x].std(),
        data[y].agg(["min", "max"]) + np.array([-1, 1]) * data[y].std(),
    )

    def draw(ax: Axes, slope: float, lift: float) -> None:
        line = lift + slope * (data[x] - centre)
        ax.vlines(data[x], line, data[y], color=RED, linewidth=1)
        ax.scatter(data[x], data[y], color=BLUE, zorder=3)
        ax.axline((centre, lift), slope=slope, color=INK)
        title = f"Your SSE: {np.sum((data[y] - line) ** 2):,.0f}    Smallest possible: {best.sse:,.0f}"
        ax.set(**{"xlabel": x, "ylabel": y, **labels}, title=title, ylim=tuple(limits))

    sliders = [
        _slider("Slope", -steep, steep, 0),
        _slider("Level at the middle", limits.min(), limits.max(), data[y].quantile(0.25)),
    ]
    explore(draw, sliders, f"A line that you can move over a plot of {y} against {x}, with its residuals.")


def drag_outlier(data: pd.DataFrame, x: str, y: str, **labels: str) -> None:
    """Move one extra row around, and watch its leverage, its Cook's distance and the line."""
    rows, formula = data[[x, y]].dropna().astype(float).reset_index(drop=True), f"`{y}` ~ `{x}`"
    intercept, slope = lm(formula, rows).coef
    (left, bottom), (right, top) = rows.min() - rows.std(), rows.max() + [5, 3] * rows.std()

    def draw(ax: Axes, across: float, up: float) -> None:
        fit = lm(formula, pd.concat([rows, pd.DataFrame({x: [across], y: [up]})], ignore_index=True))
        extra, middle = fit.influence().iloc[-1], rows[x].mean()
        ax.scatter(rows[x], rows[y], color=BLUE, alpha=0.75)
        ax.scatter(across, up, color=RED, marker="D", s=60, clip_on=False)
        ax.axline((middle, intercept + slope * middle), slope=slope, color=GREY, ls="--", label="Without it")
        ax.axline((middle, fit.coef @ [1, middle]), slope=fit.coef.iloc[1], color=INK, label="With it")
        title = (
            f"The diamond has leverage {extra['hat']:.2f} and Cook's distance {extra['cooks_distance']:.2f}"
        )
        ax.set(**{"xlabel": x, "ylabel": y, **labels}, title=title, xlim=(left, right), ylim=(bottom, top))
        ax.legend(loc="upper left")

    sliders = [_slider(x, left, right, rows[x].mean()), _slider(y, bottom, top, rows[y].max())]
    explore(
        draw, sliders, f"One movable row among the others, and the line of {y} on {x} with and without it."
    )


def polynomial_degree(
    train: pd.DataFrame, test: pd.DataFrame, x: str, y: str, highest: int = 10, **labels: str
) -> None:
    """Raise a polynomial's degree, and watch the curve beside its training and test RMSE."""
    degrees, both = range(1, highest + 1), pd.concat([train, test])
    fits = [lm(f"`{y}` ~ poly(`{x}`, {degree})", train) for degree in degrees]
    errors = [[rmse(rows[y], fit.predict(rows)) for fit in fits] for rows in (train, test)]
    limits = (both[y].min() - both[y].std(), both[y].max() + both[y].std())

    def draw(curve: Axes, scores: Axes, degree: int) -> None:
        curve.scatter(test[x], test[y], color=ORANGE, marker="s", s=12, alpha=0.5)
        fit_line(fits[degree - 1], train, curve, span=(both[x].min(), both[x].max()))
        curve.set(**{"xlabel": x, "ylabel": y, **labels}, title=f"Degree {degree}", ylim=limits)
        error_curves(degrees, errors[0], errors[1], scores).axvline(degree, color=GREY, linestyle=":")
        title = f"RMSE: training {errors[0][degree - 1]:.2f}, test {errors[1][degree - 1]:.2f}"
        scores.set(xlabel="Degree", ylabel=f"RMSE of {labels.get('ylabel', y)}", title=title)
        scores.set_ylim(0, min(max(errors[1]) * 1.1, 3 * errors[1][0]))

    alt = f"A polynomial of {y} on {x}, beside its training and test RMSE at each degree."
    explore(draw, [("Degree", 1, highest, 1, 1)], alt, panels=2)


def _slider(label: str, low: float, high: float, start: float) -> Slider:
    """A slider of a few hundred round steps."""
    step = float(10 ** np.floor(np.log10((high - low) / 100)))
    return label, np.ceil(low / step) * step, np.floor(high / step) * step, step, round(start / step) * step
