"""A memory worth trusting for coding agents. Only the names in `__all__` are public."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from passdown.api import Memory
    from passdown.errors import PassdownError
    from passdown.model import Entry

__all__ = ["Entry", "Memory", "PassdownError"]

_HOMES = {"Entry": "model", "Memory": "api", "PassdownError": "errors"}


def __getattr__(name: str) -> object:
    # Every hook imports this package, so nothing loads until it is asked for.
    if name not in _HOMES:
        raise AttributeError(f"module 'passdown' has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(f"passdown.{_HOMES[name]}"), name)
