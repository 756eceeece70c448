"""How far a session's calls took its work: edited, committed, pushed, in a pull request."""

import re

from passdown.agents.session import Event
from passdown.agents.task_list import TaskList
from passdown.shell import commands, unwrap

_COMMIT = re.compile(r"^\[([^\s\]]+)(?: \(root-commit\)| HEAD)? ([0-9a-f]{7,40})\] (.+)", re.M)
_SCRATCH = re.compile(
    r"git init|mktemp|(?:cd|-C) [\"']?(?:/tmp/|/var/folders/|\$\w*(?:TMP|TEMP|TEST))"
)
_SHIPS = re.compile(r" push\b|\bgh pr |\bglab mr ")
_REFUSED = re.compile(r"(?m)^(?:fatal|error): |^nothing (?:added )?to commit|^no changes added")
_PULL_LINK = re.compile(r"/(?:pull|merge_requests)/(\d+)")
_LONGEST_COMMAND, _MOST_FILES = 20_000, 5000

Moment = tuple[str, int]  # subagents' events come before the session's own, so time orders them


class Progress:
    def __init__(self) -> None:
        self.commits: dict[str, str] = {}  # by subject, so that a rebased commit counts once
        self.elsewhere = 0  # how many of them came before those of the latest one's branch
        self._branch = ""
        self.pulls: dict[str, str] = {}  # by number: open, merged or closed
        self.tasks = TaskList()
        self.failure: Event | None = None  # the last failed command that has not passed since
        self.edits: dict[str, Moment] = {}
        self.tried_commit = False  # in the call that was seen last
        self._now: Moment = ("", 0)
        self._committed = self._pushed = self._now

    def see(self, event: Event) -> bool:
        """Returns whether the call made a commit."""
        self._now = event.time, self._now[1] + 1
        self.tried_commit = False
        self.tasks.see(event)
        if event.kind == "edit" and not event.failed and len(self.edits) < _MOST_FILES:
            self.edits[event.target] = max(self._now, self.edits.get(event.target, self._now))
        if event.kind != "command":
            return False
        if not event.subagent:
            self._see_result(event)
        may_ship = "commit" in event.target or _SHIPS.search(event.target[:_LONGEST_COMMAND])
        return bool(may_ship) and not _SCRATCH.search(event.target) and self._see_git(event)

    def in_flight(self) -> list[str]:
        return [path for path, moment in self.edits.items() if moment > self._committed]

    def is_pushed(self) -> bool:
        return self._pushed[1] > 0 and self._pushed >= self._committed

    def _see_result(self, event: Event) -> None:
        if event.failed and not re.fullmatch(r"\s*(?:Exit code \d+)?\s*", event.text):
            self.failure = event  # a bare exit code, as from grep, tells nothing
        elif self.failure and not event.failed and _actions(self.failure) & _actions(event):
            self.failure = None

    def _see_git(self, event: Event) -> bool:
        line, given = event.target[:_LONGEST_COMMAND], ""
        commit: list[str] = []
        went_well = not (event.failed or _REFUSED.search(event.text))
        for command, _ in unwrap.walk(line):
            program, *words = unwrap.layers(command.words)[-1]
            if "--dry-run" in words or "--help" in words:
                continue
            if program == "git" and "commit" in words[:5]:
                self.tried_commit = True
                commit, given = (words, command.given) if went_well else ([], "")
            elif program == "git" and "push" in words[:3] and went_well:
                if not {"stash", "--delete"}.intersection(words):
                    self._pushed = max(self._pushed, self._now)
            elif program in ("gh", "glab") and words[:1] in (["pr"], ["mr"]) and words[1:]:
                self._see_pull(event, words[1], words[2:])
        return self._see_commit(event, commit, given)

    def _see_commit(self, event: Event, words: list[str], given: str) -> bool:
        """`words` are those of a `git commit` that succeeded, and `given` is its input."""
        made = _COMMIT.findall(event.text)
        if not made and (subject := _subject(words, given)):
            made = [(self._branch, "", subject)]
        if made and "--amend" in event.target and self.commits:
            self.commits.popitem()
        for branch, sha, subject in made:
            if self._branch not in ("", branch):
                self.elsewhere = len(self.commits)
            self._branch, self.commits[subject.strip()] = branch, sha[:7]
        if made or words:
            self._committed = max(self._committed, self._now)
        return bool(made or words)

    def _see_pull(self, event: Event, verb: str, words: list[str]) -> None:
        number = ""
        if verb == "create" and (links := _PULL_LINK.findall(event.text)):
            number = links[-1]
        elif verb in ("merge", "close") and not event.failed and "--auto" not in words:
            named = (word.rpartition("/")[2].lstrip("#") for word in words)
            number = next(filter(str.isdigit, named), next(reversed(self.pulls), ""))
        if number:
            self.pulls.pop(number, None)
            self.pulls[number] = {"create": "open", "merge": "merged", "close": "closed"}[verb]


def _actions(event: Event) -> set[str]:
    found = (commands.action(step) for step in commands.steps(event.target))
    return {" ".join(action) for action in found if action[0] != "cd"}


def _subject(words: list[str], given: str) -> str:
    """The first line of the message that a `git commit` was given, if that is plain text."""
    message = given
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if found := re.fullmatch(r"(?s)(?:-[aqnsv]*m|--message=?)(.*)", word):
            message = found[1] or following
            break
    message = re.sub(r"\A\$\(cat <<[^\n]*\n", "", message)
    subject = message.strip().partition("\n")[0]
    return "" if subject.startswith(("$", "`")) else subject
