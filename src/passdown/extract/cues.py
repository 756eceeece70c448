"""The turns of phrase that mark a cause, a fix or a choice, and what a sentence scores by them."""

import re


def _cue(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


CAUSE = _cue(
    r"\b(?:issue|problem|bug|cause|culprit|reason|error|failure|catch)s?(?: here)?(?: is| was"
    r"| were|:)"
    r"|root cause|caused by|turns out|that's (?:the (?:bug|issue|problem)|why)|which is (?:why|how)"
    r"|found (?:it|that|the (?:issue|problem|bug|cause))|i see the (?:issue|problem)|this explains"
    r"|smoking gun|^confirmed\b|原因|根因|问题是|問題是"
)
_SURPRISE = _cue(
    r"\b(?:does|do|did|is|are|was|ca|wo|could)(?:n['’]t|n?not| not)\b|\b(?:never|no longer|only"
    r"|silently"
    r"|actually|by default|requires?|needs?|must|expects?|ignores?|instead|still|stale|cach(?:ed"
    r"|ing)"
    r"|deprecated|unavailable)\b|不|沒|没"
)
_TROUBLE = _cue(
    r"\b(?:fail\w*|break\w*|broken?|crash\w*|hang\w*|leak\w*|corrupt\w*|refus\w*|reject\w*|errors?"
    r"|missing|flak\w+|mismatch\w*|conflict\w*|times out|denied|wrong|twice|invalid|bug)\b"
    r"|失敗|失败|錯誤|错误"
)
BECAUSE = _cue(r"\b(?:because|since|due to|so|which means|causing|causes)\b|因為|因为|導致|导致")
FIX = _cue(
    r"\b(?:fix(?:ed)?|solution|workaround|instead|(?:i|we) (?:need|have) to|needs? to|must"
    r"|switch\w*"
    r"|chang(?:e|ed)|replac\w+|use|set|add(?:ed)?|pass(?:ing)?|renam\w+|remov\w+)\b|修|改"
)
NAMED_FIX = _cue(
    r"\b(?:the|a) (?:\w+ )?(?:fix|solution|workaround)(?: is| was| would|:)|^(?:fix|solution):"
    r"|^i (?:changed|fixed|replaced|switched)"
)
_CHOICE = _cue(
    r"\b(?:rather than|instead of|decided|chose|opted|going with|went with|go with|settled on"
    r"|the right (?:tool|call|choice|approach)|deliberately|intentionally|on purpose|for now)\b"
)
_OPEN = _cue(
    r"\b(?:still (?:unclear|unknown|open|unresolved)|remains? (?:unclear|open|unknown)|not yet "
    r"(?:known|clear|verified)|haven't (?:verified|confirmed|been able)|worth (?:investigating"
    r"|a follow))"
)
_HEDGE = _cue(r"\b(?:might|may|maybe|perhaps|probably|possibly|likely|could be|suspect|if|would)\b")
_ROUTINE = _cue(
    r"\b(?:lint\w*|gofmt|formatting|unused|typo|pre-existing|unrelated|as expected|my (?:test|edit"
    r"|mistake)|all tests|tests? pass\w*|indentation|assertions?|tests? needs? updating"
    r"|line length)\b"
)
NARRATION = _cue(
    r"(?:(?:now|first|next|so),? )?(?:let me|let['’]s|i['’]ll|i will|i need to|i['’]m \w+ing)\b"
)
ASIDE = _cue(r"\b(?:tell me|let me know|say the word|you asked|sanity check|(?:my|this) test)\b")
LOOKING = _cue(
    r"\b(?:check|look|see|verify|read|find|investigate|confirm|run|search|debug|examine|try)\b"
)
OPENER = _cue(
    r"^(?:(?:ah|aha|oh|ok|okay|good|great|perfect|right|so|now|actually|wait|hmm|interesting"
    r"|confirmed|exactly|yes"
    r"|good (?:catch|point|question)|you're (?:absolutely )?right|i see(?: the \w+)?"
    r"|(?:i )?found (?:it|the \w+))"
    r"(?: now)?(?:[!.,:]+| [—–-]+)(?: +|$))+"
)
LEAD = _cue(
    r"^(?:now,? )?(?:let me|let's|i'll|i need to) "
    r"|^(?:the )?(?:\w+ )?(?:fix|solution|problem)(?::| is to) "
)
CODE = re.compile(r"`[^`]+`|\b\w+[_.]\w\w+|\b[a-z]+[A-Z]\w+|--\w+")
_FIRST_PERSON = _cue(r"\b(?:i|we)\b|\bkeep|\buse")
_ERROR_LINE = _cue(
    r"error\b.{0,12}:|exception:|fatal:|panic:|not found|no such file|permission denied|refused"
    r"|cannot |can't |unable to |unknown (?:option|flag)|failed to |undefined"
)
_SLIP = _cue(r"no matches found|parse error|\(eval\)|syntax error near|no such file or dir|assert")

# What a sentence must score to be kept.
THRESHOLD = {"gotcha": 3.5, "decision": 4.0, "question": 3.0}


def scores(sentence: str, *, announced: bool, after_error: bool) -> dict[str, float]:
    """`announced`: the sentence before said that a cause was found."""
    shared = bool(BECAUSE.search(sentence)) - 1.5 * bool(_HEDGE.search(sentence))
    shared -= 2.0 * bool(_ROUTINE.search(sentence))
    names = min(2, len(CODE.findall(sentence)))
    cause = 2.5 * (announced or bool(CAUSE.search(sentence))) + 2.0 * after_error
    trouble = bool(_TROUBLE.search(sentence)) + bool(_SURPRISE.search(sentence))
    choice = 2.5 * bool(_CHOICE.search(sentence)) + bool(_FIRST_PERSON.search(sentence))
    return {
        "gotcha": shared + cause + trouble + 0.75 * names,
        "decision": shared + choice + 0.5 * bool(names),
        "question": 3.0 * bool(_OPEN.search(sentence)),
    }


def error_lines(output: str) -> list[str]:
    """The lines of a command's output that name an error, other than a slip of the moment."""
    lines = (line.strip() for line in output.split("\n"))
    return [x for x in lines if len(x) < 600 and _ERROR_LINE.search(x) and not _SLIP.search(x)]
