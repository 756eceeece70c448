"""Whether two sentences ask for the same thing."""

from passdown.base import terms
from passdown.base.english import EVERYDAY

ORIGIN = "habit"  # of the entry that quotes a repeated request


def of(sentence: str) -> frozenset[str]:
    """Its terms. A path or a name such as `git-sync` is one, however many words it has."""
    return frozenset(" ".join(terms.of(chunk)) for chunk in sentence.split()) - {""}


def forbids(sentence: str) -> bool:
    words = terms.words(sentence.casefold())
    return not {"don", "dont", "not", "never"}.isdisjoint(words)


def share(one: frozenset[str], other: frozenset[str]) -> float:
    """The part of their terms that both have. One shared word is chance, as are everyday ones."""
    both = one & other
    return 2 * len(both) / (len(one) + len(other)) if len(both) > 1 and both - EVERYDAY else 0
