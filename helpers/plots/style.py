"""One look for every figure, and a way to show one with a description."""

from base64 import b64encode
from dataclasses import dataclass, field
from io import BytesIO
from typing import Any

import matplotlib.pyplot as plt
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

# Okabe and Ito's colours, which readers with colour blindness can tell apart.
BLUE, ORANGE, GREEN, RED, PURPLE = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7"
GREY, INK = "#8C8C8C", "#222222"

STYLE: dict[Any, Any] = {
    "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, RED, PURPLE, GREY]),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "figure.autolayout": True,
    "figure.dpi": 100,
    "figure.facecolor": "white",  # so that a figure reads in a dark theme too
    "figure.figsize": (6.4, 3.8),
    "legend.frameon": False,
    "lines.markersize": 5,
    "scatter.edgecolors": "none",
}
plt.rcParams.update(STYLE)


def axes_or_new(ax: Axes | None) -> Axes:
    return plt.subplots()[1] if ax is None else ax


def png(figure: Figure) -> bytes:
    """The layout is settled once, and then left. Otherwise saving draws the figure twice."""
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        with plt.rc_context({"figure.autolayout": False}):
            figure.set_layout_engine(None)
    buffer = BytesIO()
    figure.savefig(buffer, format="png", metadata={"Software": None}, pil_kwargs={"compress_level": 3})
    return buffer.getvalue()


@dataclass(frozen=True)
class Described:
    """A figure as a notebook's output, with its description and any forms that it already has."""

    figure: Figure
    alt: str
    ready: dict[str, Any] = field(default_factory=dict)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        picture = self.ready.get("image/png") or b64encode(png(self.figure)).decode()
        forms = {"image/png": picture, "text/plain": self.alt}
        return forms | self.ready, {"alt": self.alt, "image/png": {"alt": self.alt}}


def show(alt: str) -> None:
    """Show the current figure in a notebook. `alt` describes it for a reader who cannot see it."""
    figure = plt.gcf()
    display(Described(figure, alt))
    plt.close(figure)
