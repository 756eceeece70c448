"""`re` and `json` for the modules that every prompt loads.

Importing the real ones takes a fifth of a prompt's hook, and most prompts need no more of them than
plain `loads` and `dumps`. These stand-ins answer alike, and import the real module for the rest.
"""

from __future__ import annotations

import _json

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


class _Json(_Deferred):
    """It calls the C functions beneath `json`. Options and errors are left to `json` itself."""

    def loads(self, text: Any, **options: Any) -> Any:
        try:
            value, end = _json.make_scanner(_Plain())(text, 0)  # type: ignore[arg-type]
            if not (options or text[end:].strip(" \t\r\n")):
                return value
        except Exception:
            pass
        return __import__("json").loads(text, **options)

    def dumps(self, value: Any, **options: Any) -> Any:
        quote = _json.encode_basestring_ascii
        try:
            if not options:
                encode = _json.make_encoder({}, None, quote, None, ": ", ", ", False, False, True)  # type: ignore[arg-type]
                return "".join(encode(value, 0))
        except TypeError:
            pass
        return __import__("json").dumps(value, **options)


if TYPE_CHECKING:
    import json
    import re
else:
    json, re = _Json("json"), _Deferred("re")
