"""What a session did, as its records show: files, commits, test runs, and from them an outcome."""

import re
from collections.abc import Iterable

from passdown.agents.session import Event
from passdown.base.entry import Entry
from passdown.base.text import clean, count, one_line, shorten
from passdown.extract import leftovers, prose
from passdown.extract.progress import Progress
from passdown.extract.summary import Summary
from passdown.logs import listings
from passdown.redaction.scrub import Scrubber
from passdown.shell import commands

_TESTS = re.compile(
    r"(?<![a-z])(?:(?:py|vi|c|next|unit)?tests?|jest|rspec|tox|bats|check)(?![a-z])"
)
# Steps that run no test, whatever their arguments are called.
_OTHER = "test cat grep rg ls find sed head tail git printf gh cd mkdir cp mv rm touch wc diff stat"
_WRITES = re.compile(
    r"\b(?:sed|perl) (?:-\w+ )*(?:-[a-zA-Z]*i|--in-place)|\bwrite_text\(|\bwriteFileSync\("
    r"|(?:^|[;&] *)(?:patch|mv|cp|rm|git (?:apply|mv|rm)) "
    r"|(?:(?<![\d&=<>-])>>?|\btee(?: -a)?) ?(?!/dev/|/tmp/)[\w./]*\.[A-Za-z]\w*(?<!\.log)(?:\s|$)"
)
_PASSED = re.compile(r"(?m)\b([1-9]\d*) (?:tests? )?pass(?:ed|ing)?\b|^ok\s+\S|^(?:OK|PASS)\b")
_FAILED = re.compile(r"(?m)\b[1-9]\d* (?:tests? )?(?:fail|error)|^(?:--- )?FAIL|^panic:|^Traceback")
_OFFER = re.compile(r"(?i)want me|would you like|anything else|shall i|should i|let me know")
_STUCK = re.compile(r"(?i)\b(?:i'm|i am|we're) blocked|can(?:no|')t (?:proceed|continue)")


def _test_runs(command: str) -> set[str]:
    """The steps of a command that run tests, each without its flags and paths."""
    steps = commands.steps(command) if _TESTS.search(command) else []
    actions = (commands.action(step) for step in steps if _TESTS.search(" ".join(step)))
    return {" ".join(action) for action in actions if action[0] not in _OTHER.split()}


def _fact(text: str, source: str) -> Entry:
    return Entry(text=text, origin="facts", source=source)


class Facts:
    def __init__(self, scrub: Scrubber, echoes: prose.Echoes, *, may_quote: bool) -> None:
        self._scrub, self._echoes = scrub, echoes
        self.calls = 0
        self.progress = Progress()
        self._summary = Summary(self.sentences, may_quote=may_quote)
        self._shell_wrote = False  # a command may have changed files that no edit shows
        self._proof: dict[str, str] = {}  # what held since the last edit
        self._failing: set[str] = set()  # the last test run if it failed, whatever was edited since
        self._failed_test: Event | None = None
        self._edited_since = self._fix_committed = False  # both since that run
        self.last: Event | None = None
        self.replies: list[str] = []  # the ids of those that closed the last turns, since an edit
        self._turn_has_reply = False
        self.resumptions: set[str] = set()  # the ids of prompts that only set the agent going again

    def see(self, event: Event) -> None:
        if event.kind in ("command", "edit", "tool"):
            self.calls += 1
            self._see_call(event)
        self._summary.see(event)
        if event.kind not in ("title", "recap", "injected") and not event.subagent:
            self.last = event
            self._see_turn(event)

    def _see_turn(self, event: Event) -> None:
        if event.kind == "reply":
            before = self.replies[:-1] if self._turn_has_reply else self.replies
            self.replies, self._turn_has_reply = [*before[-2:], event.id], True
        elif event.kind == "prompt":
            self._turn_has_reply = False
            self.progress.tasks.see(event)
            if event.resumes:
                self.resumptions.add(event.id)
        elif event.kind == "edit":
            self.replies = self.replies[-1:] if self._turn_has_reply else []

    def _see_call(self, event: Event) -> None:
        if event.denied:
            return
        if event.kind == "command" and not event.failed and _WRITES.search(event.target[:5000]):
            self._shell_wrote = True
            if not re.match(r"\s*(?:rm|cp|mv) ", event.target):  # which mostly tidy up
                self._proof = {}
        if event.kind == "edit" and not event.failed:
            self._proof, self._edited_since = {}, True
        elif event.kind == "command" and (runs := _test_runs(event.target)):
            tail = clean(event.text[-3000:])
            if _FAILED.search(tail) or (event.failed and not _PASSED.search(tail)):
                self._proof, self._failing, self._failed_test = {}, runs, event
                self._edited_since = self._fix_committed = False
            elif event.failed:  # in another step, or so that the count does not show it
                self._proof = {}
            elif passed := list(_PASSED.finditer(tail)):
                number = next((m[1] for m in reversed(passed) if m[1]), "")
                self._failing = set()
                self._proof["tests"] = (
                    "1 test passes" if number == "1" else f"{number} tests pass".strip()
                )
            else:  # it ends well, though it prints no count
                self._failing -= runs
        if self.progress.see(event):
            sha = next(reversed(self.progress.commits.values()), "")
            self._fix_committed = self._edited_since
            self._proof.pop("uncommitted", None)
            self._proof["commit"] = f"commit {sha}" if sha else "committed"
        elif event.kind == "command" and event.failed and self.progress.tried_commit:
            self._proof["uncommitted"] = ""

    def files(self, edited: Iterable[str] | None = None) -> list[str]:
        """Of these paths, or of all that were edited, those in the project."""
        edited = self.progress.edits if edited is None else edited
        paths = (self._scrub(path).replace("\\", "/") for path in edited)
        return [path for path in paths if path and not re.match(r"[/~]|[A-Z]:", path)]

    def commits(self) -> list[list[str]]:
        made = {one_line(self._scrub(text)): sha for text, sha in self.progress.commits.items()}
        return [[sha, subject] for subject, sha in made.items()]

    def title(self) -> str:
        return self._summary.title()

    def has_changed(self) -> bool:
        return bool(self.progress.edits or self.progress.commits or self._shell_wrote)

    def is_cut_off(self) -> bool:
        return not self.last or self.last.kind != "reply"

    def is_failing(self) -> bool:
        """Once a later edit is committed, the last run no longer tells how the tests stand."""
        return bool(self._failing) and not self._fix_committed

    def failure(self) -> Event | None:
        """The test run that is still failing, or else the last command that is."""
        return self._failed_test if self._failing else self.progress.failure

    def outcome(self) -> tuple[str, str]:
        """Done needs passing tests or a commit after the last edit, and nothing left hanging."""
        if not self.last or self.is_cut_off():
            return "unknown", listings.CUT_OFF
        closing = self.sentences(self.last.text)[-2:]
        if stuck := next(filter(_STUCK.search, closing), ""):
            return "blocked", shorten(stuck, 200)
        if closing and closing[-1].endswith(("?", "？")) and not _OFFER.search(closing[-1]):
            return "needs-input", shorten(f"the agent asked: {closing[-1]}", 200)
        if self._failing:
            return "unknown", listings.TESTS_FAIL
        if unfinished := next(filter(leftovers.UNFINISHED.search, closing), ""):
            return "unknown", shorten(unfinished, 200)
        if leftovers.steps(self.last.text):
            return "unknown", "its last message lists what is still to do"
        if "uncommitted" in self._proof:
            return "unknown", "the last commit failed"
        if self._proof and self.has_changed():
            return "done", "; ".join(self._proof.values())
        if self.progress.edits or self._shell_wrote:
            return "unknown", "no passing test or commit was seen after the last edit"
        return "unknown", "no edit was seen"

    def sentences(self, text: str) -> list[str]:
        return [s for s in prose.sentences(self._scrub(text)) if not self._echoes.resembles(s)]

    def entries(self) -> list[Entry]:
        files, commits = self.files(), self.commits()
        changed = f" and changed {count(len(files), 'file')}" if files else ""
        summary = self._summary.text([subject for _, subject in commits], files)
        summary = summary or f"The agent made {count(self.calls, 'tool call')}{changed}."
        found = [_fact(summary, self._summary.source).replace(kind="summary", confirmed=False)]
        if files:
            found.append(_fact(listings.files_line(files), "files"))
        if commits:
            found.append(_fact(listings.commits_line(commits), "commits"))
        return found
