"""What a question can ask for, a module for each topic. Importing a module registers its quantities."""

from importlib import import_module
from pkgutil import iter_modules

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
