"""Giving captured sessions a model-written log. The CLI and the worker both come through here."""

from collections.abc import Callable
from dataclasses import dataclass

from passdown.base import files
from passdown.base.errors import PassdownError, describe
from passdown.base.project import Project
from passdown.capture import model_job
from passdown.capture.ledger import Due, open_ledger
from passdown.capture.merge import Result
from passdown.capture.model_calls import ModelCalls
from passdown.capture.model_job import ModelJob
from passdown.index import sync


@dataclass
class ModelCapture:
    project: Project
    writer: str
    approve: Callable[[list[ModelJob]], list[ModelJob]]  # gives the jobs that may be sent
    at_once: int = 2
    redo: bool = False
    afresh: bool = False  # an earlier model's entries are replaced too
    lock_seconds: float = -1
    interrupted: bool = False
    unavailable: bool = False

    def run(self, results: list[Result]) -> None:
        """Update the results of the sessions' model-free captures with what the model added."""
        # Without the lock, the CLI and the worker might both pay for one session.
        with files.lock(self.project.state("writer.lock"), self.lock_seconds):
            if not (jobs := self.approve(self._jobs(results))):
                return
            calls = ModelCalls(self.project, self.writer, jobs)
            done = {result.session: result for result in calls.run(self.at_once)}
            sync.refresh(self.project)
        self.interrupted, self.unavailable = calls.interrupted, bool(calls.unavailable)
        for result in results:
            if (later := done.get(result.session)) and later.error:
                result.error = later.error
            elif later:
                result.added = [e for e in result.added if e.origin == "stated"] + later.added
                result.log = later.log
                result.status = later.status if result.status == "unchanged" else result.status

    def _jobs(self, results: list[Result]) -> list[ModelJob]:
        jobs = {}
        for result in (result for result in results if not result.error):
            try:
                job = model_job.prepare(
                    self.project, result.transcript, redo=self.redo, afresh=self.afresh
                )
            except (PassdownError, OSError) as error:
                result.error = describe(error)
                continue
            if job:
                jobs[job.session.id] = job
            else:
                self._nothing_to_send(result.session)
        return list(jobs.values())

    def _nothing_to_send(self, session: str) -> None:
        with open_ledger(self.project) as ledger:
            if (known := ledger.get(session)).wants_model:
                known.wants_model = Due.NEVER
                ledger.put(known)
