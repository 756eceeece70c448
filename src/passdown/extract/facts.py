"""What a session did, as its records show: files, commits, test runs, and from them an outcome."""

import re

from passdown.extract import prose
from passdown.extract.scrub import Scrubber
from passdown.model import Entry
from passdown.text import count, one_line, shorten
from passdown.transcripts.session import Event

_COMMIT = re.compile(r"^\[[^\s\]]+(?: \(root-commit\)| HEAD)? ([0-9a-f]{7,40})\] (.+)", re.M)
_TESTS = re.compile(
    r"(?<![a-z])(?:(?:py|vi|c|next|unit)?tests?|jest|rspec|tox|bats|check)(?![a-z])"
)
_LOOKS = re.compile(r"\s*(?:cat|grep|rg|ls|find|sed|head|tail|git|echo|gh)\b[^&;]*$")
_PASSED = re.compile(r"(?m)\b([1-9]\d*) (?:tests? )?pass(?:ed|ing)?\b|^ok\s+\S|^(?:OK|PASS)\b")
_FAILED = re.compile(r"(?m)\b[1-9]\d* (?:tests? )?(?:fail|error)|^(?:--- )?FAIL|^panic:|^Traceback")
_OFFER = re.compile(r"(?i)want me|would you like|anything else|shall i|should i|let me know")
_STUCK = re.compile(r"(?i)\b(?:i'm|i am|we're) blocked|can(?:no|')t (?:proceed|continue)")
_CHATTER = re.compile(
    r"(?i)(?:let me|let's|now (?:let|i)|i'll|i will|you're|you are|good (?:catch|point|question)"
    r"|no response|sorry|here(?:'s| is| are)|would you|want me|say the word|if you|yes\b|no[,.])"
)
_FILLER = re.compile(
    r"(?i)^(?:(?:perfect|great|excellent|done|fixed|ok|okay)(?:[!.,]| [—–-]) *|\W+ )+"
)
_WORK = re.compile(
    r"(?i)\b(?:add|fix|chang|updat|remov|creat|implement|mov|renam|replac|switch|refactor)ed\b"
    r"|\b(?:now|wrote|built)\b|已"
)


class Facts:
    def __init__(self, scrub: Scrubber, echoes: prose.Echoes) -> None:
        self._scrub, self._echoes = scrub, echoes
        self.calls = 0
        self._edited: dict[str, None] = {}
        self._commits: dict[str, str] = {}  # by subject, so that an amended commit counts once
        self._title = self._recap = ""
        self._proof: dict[str, str] = {}  # what held since the last edit
        self._last: Event | None = None
        self._worked = False  # in this turn
        self._reports: list[str] = []  # each turn's closing reply, of the turns that did work

    def see(self, event: Event) -> None:
        if event.kind in ("command", "edit", "tool"):
            self.calls += 1
            self._see_call(event)
        elif event.kind == "title":
            self._title = event.text
        elif event.kind == "recap":
            self._recap = event.text
        elif event.kind == "prompt":
            self._close_turn()
        if event.kind not in ("title", "recap", "injected") and not event.subagent:
            self._last = event

    def _close_turn(self) -> None:
        if self._last and self._last.kind == "reply" and (self._worked or not self._edited):
            self._reports = [
                *self._reports[-30:],
                self._last.text[:20_000].rpartition("\n")[0]
                if len(self._last.text) > 20_000
                else self._last.text,
            ]
        self._worked = False

    def _see_call(self, event: Event) -> None:
        if event.denied:
            return
        if event.kind == "edit" and not event.failed:
            if len(self._edited) < 5000:
                self._edited[event.target] = None
            self._proof, self._worked = {}, True
        elif (
            event.kind == "command"
            and not _LOOKS.match(event.target)
            and _TESTS.search(event.target)
        ):
            tail = event.text[-3000:]
            if event.failed or _FAILED.search(tail):
                self._proof = {"failing": ""}
            elif passed := list(_PASSED.finditer(tail)):
                number = next((m[1] for m in reversed(passed) if m[1]), "")
                self._proof.pop("failing", None)
                self._proof["tests"] = (
                    "1 test passes" if number == "1" else f"{number} tests pass".strip()
                )
        if event.kind == "command" and "commit" in event.target:
            if event.failed:
                self._proof["uncommitted"] = ""
            if "] " in event.text and (made := _COMMIT.findall(self._scrub(event.text))):
                self._commits |= {subject.strip(): sha[:7] for sha, subject in made}
                self._proof.pop("uncommitted", None)
                self._proof["commit"] = f"commit {made[-1][0][:7]}"

    def files(self) -> list[str]:
        paths = (self._scrub(path).replace("\\", "/") for path in self._edited)
        return [path for path in paths if path and not re.match(r"[/~]|[A-Z]:", path)]

    def outcome(self) -> tuple[str, str]:
        """Done needs passing tests or a commit after the last edit, and nothing left hanging."""
        if not self._last or self._last.kind != "reply":
            return "unknown", "the session ended in the middle of a turn"
        closing = self._sentences(self._last.text)[-2:]
        if stuck := next(filter(_STUCK.search, closing), ""):
            return "blocked", shorten(stuck, 200)
        if closing and closing[-1].endswith(("?", "？")) and not _OFFER.search(closing[-1]):
            return "needs-input", shorten(f"the agent asked: {closing[-1]}", 200)
        if "failing" in self._proof:
            return "unknown", "the last test run failed"
        if "uncommitted" in self._proof:
            return "unknown", "the last commit failed"
        if self._proof and (self._edited or self._commits):
            return "done", "; ".join(self._proof.values())
        if self._edited:
            return "unknown", "no passing test or commit followed the last edit"
        return "unknown", "no file was edited"

    def _sentences(self, text: str) -> list[str]:
        return [s for s in prose.sentences(self._scrub(text)) if not self._echoes.resembles(s)]

    def entries(self) -> list[Entry]:
        self._close_turn()
        found = [Entry(kind="summary", text=self._summary(), confirmed=False, origin="facts")]
        if files := self.files():
            more = f" and {len(files) - 12} more" if len(files) > 12 else ""
            names = ", ".join(f"`{name}`" for name in files[:12])
            found.append(
                Entry(text=f"Files changed: {names}{more}.", origin="facts", source="files")
            )
        if commits := [f'{sha} "{shorten(about, 90)}"' for about, sha in self._commits.items()]:
            more = f" and {len(commits) - 8} earlier" if len(commits) > 8 else ""
            found.append(
                Entry(
                    text=f"Commits: {', '.join(commits[-8:])}{more}.",
                    origin="facts",
                    source="commits",
                )
            )
        return found

    def _summary(self) -> str:
        title = one_line(self._scrub(self._title)).rstrip(".")
        body = " ".join(self._sentences(self._recap)[:2]) or self._report()
        if not (title or body):
            files = count(len(self.files()), "file")
            return f"The agent made {count(self.calls, 'tool call')} and changed {files}."
        return shorten(f"{title}. {body}".strip() if title else body, 500)

    def _report(self) -> str:
        """The opening of the fullest report that the agent gave, a late one for choice."""
        best, best_score = "", 0.0
        for number, reply in enumerate(self._reports):
            kept: list[str] = []
            for sentence in self._sentences(reply)[:8]:
                sentence = _FILLER.sub("", sentence)
                whole = sentence.endswith((".", "!", "。")) and len(sentence) > 15
                if (
                    whole
                    and not _CHATTER.match(sentence)
                    and len(" ".join([*kept, sentence])) < 380
                ):
                    kept.append(
                        sentence[0].upper() + sentence[1:]
                        if sentence.split()[0].isalpha()
                        else sentence
                    )
                if len(kept) == 2:
                    break
            text = " ".join(kept)
            score = (
                min(len(text), 150) * (2 if _WORK.search(text) else 1) + min(len(reply), 1500) / 10
            )
            if text and (score := score * (1 + number / len(self._reports) / 4)) > best_score:
                best, best_score = text, score
        return best
