"""What an agent's closing message leaves open: a list of steps, a question, a look ahead."""

import re

from passdown.extract import prose
from passdown.logs import line as grammar

_LEAD = re.compile(
    r"(?i)\W*(?:what(?:['’]s| is) |suggested |recommended )?"
    r"(?:(?:still |left )?to[ -]?do|remain(?:s|ing)(?: \w+){0,2}|next(?: steps?| up)?|left"
    r"|still (?:open|missing|needed|pending)|not (?:yet )?done(?: yet)?|outstanding(?: \w+)?"
    r"|open items|follow-?ups?)(?: \([^()]*\))?[*_ ]*(?::[*_ ]*(?P<rest>.*))?"
)
_ITEM = re.compile(r"(\s*)(?:[-*+•]|\d+[.)]) +(.+)")
_DONE = re.compile(r"\[[xX]\]|[✅✓✔]|~~")
_AHEAD = re.compile(
    r"(?i)^(?:once|when|after) (?:you|that|it|this|ci\b)|\bnext(?: step|,|:| up| is)"
    r"|\b(?:you|we)(?:['’]ll| will| still)? need to\b|\bstill needs?\b"
)
UNFINISHED = re.compile(
    r"(?i)\b(?:still (?:fail|broken|crash|do(?:es)?n)|(?:could ?n[o']t|unable to) (?:get|fix|find)"
    r"|work in progress|not (?:yet )?(?:working|fixed|finished)|not yet\b)"
    r"|(?:\b(?:is|are|have|has)(?: still)?(?: not|n['’]t)) (?:been )?"
    r"(?:written|implemented|done|started)(?: yet)?(?:[.,;]|$)"
)
_COURTESY = re.compile(r"(?i)anything else|(?:how|what) (?:else )?can i|what would you like")


def steps(text: str) -> list[str]:
    """The items of the last list that is headed as still to do."""
    found: list[str] = []
    depth: int | None = None
    in_list = False
    for line in filter(str.strip, prose.own_lines(text[-20_000:])):
        item = _ITEM.match(line)
        if in_list and item:
            depth = len(item[1]) if depth is None else depth
            if len(item[1]) <= depth and not _DONE.match(item[2]):
                found.append(item[2].removeprefix("[ ] "))
        elif len(line) < 1000 and (lead := _LEAD.fullmatch(line.rstrip())):
            rest = lead["rest"] or ""
            if rest and grammar.labelled(prose.BULLET.sub("", line, count=1)):
                continue  # a stated line, which is an entry of the log
            found = re.split(r"(?:^|[,;]?\s)\(?\d[.)] ", rest)
            in_list, depth = not rest, None
        else:
            in_list = in_list and line[0].isspace()
    plain = (step.replace("**", "").strip() for step in found)
    return [step for step in plain if not grammar.says_nothing(step)]


def question(sentences: list[str]) -> str:
    """The question that a message ends with. A short one needs the sentence before it."""
    asked = [n for n, s in enumerate(sentences) if s.endswith(("?", "？"))]
    if not asked or asked[-1] < len(sentences) - 2 or _COURTESY.search(sentences[asked[-1]]):
        return ""
    last = asked[-1]
    return " ".join(sentences[max(0, last - (len(sentences[last]) < 30)) : last + 1])


def outlook(sentences: list[str]) -> str:
    """The last of the closing sentences that says what is unfinished, or what comes next."""
    ahead = (s for s in reversed(sentences[-3:]) if UNFINISHED.search(s) or _AHEAD.search(s))
    return next((sentence for sentence in ahead if not sentence.endswith((":", "?"))), "")
