"""Running model jobs as a graph: parts in parallel, then each merge, then writes in date order."""

import asyncio
import contextlib
import signal
from collections.abc import Callable
from graphlib import TopologicalSorter

from passdown import config, files, journal, ledger, writers
from passdown.capture.commission import Commission
from passdown.capture.delivery import deliver
from passdown.capture.merge import Result
from passdown.errors import PassdownError, WriterUnavailable, describe
from passdown.extract import answer
from passdown.project import Project

Node = tuple[str, int, int]  # part, merge or write; which job; which part


def _graph(jobs: list[Commission]) -> TopologicalSorter[Node]:
    graph: TopologicalSorter[Node] = TopologicalSorter()
    for n, job in enumerate(jobs):
        graph.add(("merge", n, 0), *(("part", n, part) for part in range(len(job.parts))))
        # A write waits for the one before it to be settled, not to succeed.
        graph.add(("write", n, 0), ("merge", n, 0), *([("write", n - 1, 0)] if n else []))
    graph.prepare()
    return graph


class Backfill:
    def __init__(
        self,
        project: Project,
        writer: str,
        jobs: list[Commission],
        progress: Callable[[], object] = lambda: None,
    ) -> None:
        self._project, self._name, self._progress = project, writer, progress
        self._settings = config.load(project)
        self._jobs = sorted(
            jobs, key=lambda job: job.session.started.timestamp() if job.session.started else 0
        )
        self._drafts: dict[tuple[int, int], answer.Answer] = {}
        self._answers: dict[int, answer.Answer] = {}
        self._errors: dict[int, Exception] = {}
        self.unavailable: WriterUnavailable | None = None
        self.results: list[Result] = []
        self.interrupted = False

    def run(self, at_once: int) -> list[Result]:
        try:
            asyncio.run(self._run(at_once))
        except (KeyboardInterrupt, asyncio.CancelledError):
            self.interrupted = True
        except WriterUnavailable as error:
            self.unavailable, self._errors = error, dict.fromkeys(range(len(self._jobs)), error)
        for n in sorted({*self._answers, *self._errors}):  # those that still waited for their turn
            self._write(n)
        problem = {
            "writer": self._name,
            "problem": describe(self.unavailable) if self.unavailable else "",
        }
        files.save_state(self._project.state("writer.json"), problem)  # for `doctor`
        return self.results

    async def _run(self, at_once: int) -> None:
        self._writer = writers.create(self._name, self._settings)
        self._slots = asyncio.Semaphore(at_once)
        graph, finished = _graph(self._jobs), asyncio.Queue[Node]()
        if main := asyncio.current_task():
            with contextlib.suppress(NotImplementedError, RuntimeError):  # Windows, or a thread
                asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, main.cancel)
        async with contextlib.AsyncExitStack() as stack:
            stack.push_async_callback(self._writer.close)
            group = await stack.enter_async_context(asyncio.TaskGroup())
            while graph.is_active():
                for node in graph.get_ready():
                    task = group.create_task(self._step(*node))
                    task.add_done_callback(lambda _, node=node: finished.put_nowait(node))  # type: ignore[misc]
                graph.done(await finished.get())

    async def _step(self, kind: str, n: int, part: int) -> None:
        job = self._jobs[n]
        if kind == "write":
            self._write(n)
            return
        try:
            if kind == "part":
                names = {record.name for record in job.parts[part]}
                self._drafts[n, part] = await self._ask(n, job.prompt(part), names)
            elif n not in self._errors:
                drafts = [self._drafts.pop((n, p)) for p in range(len(job.parts))]
                cited = {name for draft in drafts for name in draft.cited()}
                self._answers[n] = (
                    drafts[0]
                    if len(drafts) == 1
                    else await self._ask(n, job.merge_prompt(drafts), cited)
                )
        except Exception as error:
            self._errors.setdefault(n, error)
            if isinstance(error, WriterUnavailable):
                self.unavailable = error
        if kind == "merge":
            self._progress()

    async def _ask(self, n: int, prompt: str, records: set[str]) -> answer.Answer:
        job, seconds = self._jobs[n], self._settings.writer_timeout
        async with self._slots:
            if hopeless := self.unavailable or self._errors.get(n):
                raise hopeless
            reply, given = writers.Reply(""), None
            try:
                async with asyncio.timeout(seconds):
                    reply = await self._writer.ask(job.system(), prompt, answer.SCHEMA)
                if reply.problem:
                    raise PassdownError(reply.problem)
                return (given := answer.read(reply.text, records, job.known))
            except TimeoutError:
                raise PassdownError(f"no answer within {seconds} s (`writer_timeout`)") from None
            finally:
                journal.record(
                    self._project,
                    "writer",
                    writer=self._name,
                    model=self._settings.model,
                    session=job.session.id,
                    input_tokens=reply.input_tokens,
                    output_tokens=reply.output_tokens,
                    ok=bool(given),
                )

    def _write(self, n: int) -> None:
        job = self._jobs[n]
        try:
            if error := self._errors.pop(n, None):
                raise error
            result = deliver(job, self._answers.pop(n), f"{self._name}, {self._settings.model}")
        except Exception as error:
            result = Result(
                job.session.path, job.session.id, "failed", error=job.scrub.redact(describe(error))
            )
            if not isinstance(error, WriterUnavailable):
                with ledger.opened(self._project) as book:
                    known = book.get(job.session.id)
                    known.model_failures += 1
                    book.put(known)
        self.results.append(result)
