"""A memory worth trusting for coding agents. Only the names in `__all__` are public."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from passdown.base.entry import Entry
    from passdown.base.errors import PassdownError
    from passdown.memory import Memory

__all__ = ["Entry", "Memory", "PassdownError"]

_HOMES = {"Entry": "base.entry", "Memory": "memory", "PassdownError": "base.errors"}


def __getattr__(name: str) -> object:
    # Every hook imports this package, so nothing loads until it is asked for.
    if name not in _HOMES:
        raise AttributeError(f"module 'passdown' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"passdown.{_HOMES[name]}"), name)
