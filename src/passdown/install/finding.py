"""One line of `doctor`."""

from dataclasses import dataclass


@dataclass
class Finding:
    check: str
    level: str  # ok, warning or fault
    fact: str
    remedy: str = ""
