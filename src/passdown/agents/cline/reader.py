"""Cline's transcripts: sessions, and the tasks that older versions write."""

from passdown.agents.cline import sessions, tasks
from passdown.agents.jsonl import Json
from passdown.agents.session import Session


def recognises(path: str, outlines: list[Json]) -> bool:
    return sessions.recognises(path) or tasks.recognises(path)


def read(path: str) -> Session:
    return sessions.read(path) if sessions.recognises(path) else tasks.read(path)
