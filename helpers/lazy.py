"""Let a package offer its modules' names without importing them until they are used."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def on_first_use(package: str, homes: dict[str, list[str]]) -> tuple[list[str], Callable[[str], Any]]:
    """The package's `__all__` and `__getattr__`, given the names that each of its modules provides."""
    home_of = {name: home for home, names in homes.items() for name in names}

    def find(name: str) -> Any:
        if name not in home_of:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f"{package}.{home_of[name]}"), name)

    return list(home_of), find
