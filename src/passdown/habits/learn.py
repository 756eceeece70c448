"""Finding the requests of a session that the user also made in earlier ones.

Only a follow-up counts: a short message that the user typed once the agent was at work. That is
where people ask for what the agent left out. Nothing here judges whether it is meant to last.
"""

import re
from collections import Counter
from collections.abc import Iterator

from passdown.base.english import EVERYDAY
from passdown.habits import likeness

EARLIER = 30  # sessions that a request is looked for in
SESSIONS = 2  # of those, that must have it too
_ALIKE = 0.4
_LONGEST = 400  # characters; a longer message is a task of its own, or was pasted
_QUOTES_SOMETHING = re.compile(r'\n|```|://|:\s|["“«]')


def is_typed(message: str) -> bool:
    return len(message) <= _LONGEST and not _QUOTES_SOMETHING.search(message)


def _requests(message: str) -> list[str]:
    """Its sentences without an opening "ok,". A question counts only if it is put to the agent."""
    sentences = (re.sub(r"^(?:\w+[,!] )+", "", part) for part in re.split(r"(?<=[.!?]) +", message))
    return [s for s in sentences if not s.endswith("?") or re.search(r"(?i)\byou\b", s)]


def repeated(messages: list[str], earlier: list[list[str]]) -> Iterator[tuple[str, str]]:
    """Each message and its sentence that is asked again. `earlier` has each session's messages."""
    sessions_with = Counter(message for each in (messages, *earlier) for message in set(each))

    def requests(message: str) -> list[str]:
        found = _requests(message)
        # Nobody types several sentences twice to the letter, so a button or a script sent those.
        return [] if found[1:] and sessions_with[message] > 1 else found

    before = [
        (number, likeness.of(sentence), likeness.forbids(sentence))
        for number, each in enumerate(earlier)
        for message in each
        for sentence in requests(message)
    ]
    uses = Counter(term for _, words, _ in before for term in words)
    taken: list[frozenset[str]] = []
    for message in messages:
        for sentence in requests(message):
            own, is_ban = likeness.of(sentence), likeness.forbids(sentence)
            near = [each for each in before if likeness.share(own, each[1]) >= _ALIKE]
            alike = [(number, words) for number, words, bans in near if bans == is_ban]
            # What the user has also forbidden is allowed case by case.
            is_disputed = not is_ban and len(alike) < len(near)
            is_new = not any(likeness.share(own, words) for words in taken)
            if is_new and not is_disputed and _has_a_subject(own, alike, uses):
                taken.append(own)
                yield message, sentence


def _has_a_subject(
    own: frozenset[str], alike: list[tuple[int, frozenset[str]]], uses: Counter[str]
) -> bool:
    """Whether enough sessions share a word that is not just this user's manner, as "pls" may be."""
    for term in own - EVERYDAY:
        sessions = [number for number, words in alike if term in words]
        if len(set(sessions)) >= SESSIONS and 3 * len(sessions) >= uses[term]:
            return True
    return False
