"""Linear regression as R does it, and the tools to validate it.

Names load on first use, so that the command line starts without NumPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from helpers.datasets import *  # noqa: F403
    from helpers.ols import *  # noqa: F403
    from helpers.validation import *  # noqa: F403

_HOMES = {
    "datasets": ["about", "load"],
    "ols": ["Fit", "anova", "lm"],
    "validation": [
        "bootstrap",
        "cross_validate",
        "mae",
        "r_squared",
        "repeated_splits",
        "rmse",
        "split",
        "train_test_table",
    ],
}
__all__ = [name for names in _HOMES.values() for name in names]


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"helpers.{home}"), name)
    raise AttributeError(f"module 'helpers' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
