"""`re` and `json` for the modules that every prompt loads.

Importing the real ones makes a prompt's hook a sixth slower, and most prompts need only plain
`loads` and `dumps`. Those call `_json`, the C module beneath `json`. It is private, so on any
failure, as in a Python that lacks or has changed it, the real `json` answers instead.
"""

from __future__ import annotations

__all__ = ["json", "re"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Deferred:
    """A module that is imported when one of its names is first used."""

    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, value := getattr(__import__(self._module), name))
        return value


class _Plain:
    """The settings of a JSON scanner. Pythons differ in which hooks they ask for; we have none."""

    strict = True
    parse_float, parse_int, parse_constant = float, int, float

    def __getattr__(self, hook: str) -> None:
        return None


_json = _Deferred("_json")


class _Json(_Deferred):
    """Options and errors are left to `json` itself."""

    def loads(self, text: Any, **options: Any) -> Any:
        try:
            value, end = _json.make_scanner(_Plain())(text, 0)
            if not (options or text[end:].strip(" \t\r\n")):
                return value
        except Exception:
            pass
        return __import__("json").loads(text, **options)

    def dumps(self, value: Any, **options: Any) -> Any:
        try:
            if not options:
                quote = _json.encode_basestring_ascii
                encode = _json.make_encoder({}, None, quote, None, ": ", ", ", False, False, True)
                return "".join(encode(value, 0))
        except Exception:
            pass
        return __import__("json").dumps(value, **options)


if TYPE_CHECKING:
    import json
    import re
else:
    json, re = _Json("json"), _Deferred("re")
