"""A keyword-only dataclass for the modules that hooks load, where `dataclasses` is too slow."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self, dataclass_transform
else:

    def dataclass_transform(**_):
        return lambda cls: cls


@dataclass_transform(kw_only_default=True)
class Struct:
    """Every field needs an annotation and a default. A list is copied for each instance."""

    _defaults: dict[str, Any]
    _lists: list[str]

    def __init_subclass__(cls) -> None:
        cls._defaults = {name: getattr(cls, name) for name in cls.__annotations__}
        cls._lists = [name for name, default in cls._defaults.items() if isinstance(default, list)]

    def __init__(self, **values: Any) -> None:
        self.__dict__ = fields = self._defaults | values
        for name in self._lists:
            if name not in values:
                fields[name] = fields[name].copy()
        if len(fields) > len(self._defaults):
            unknown = min(values.keys() - self._defaults.keys())
            raise TypeError(f"{type(self).__name__} has no field {unknown!r}")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __repr__(self) -> str:
        given = (f"{k}={v!r}" for k, v in vars(self).items() if v != self._defaults.get(k))
        return f"{type(self).__name__}({', '.join(given)})"

    def replace(self, **changes: Any) -> Self:
        return type(self)(**vars(self) | changes)
