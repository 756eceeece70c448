"""The `claude` writer: the user's own CLI, with no tools, hooks, attachments or saved session."""

import asyncio
import json
import os
import shutil
import tempfile
from typing import Any

from passdown.agents.jsonl import mapping, string
from passdown.base import process
from passdown.base.config import Settings
from passdown.base.errors import PassdownError, WriterUnavailable
from passdown.base.text import one_line, shorten
from passdown.writers import Reply

# What the CLI needs to start, to find its own sign-in, and to get through a company's proxy.
_KEPT = (
    *("PATH", "HOME", "USER", "LOGNAME", "LANG", "TMPDIR", "XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR"),
    *("SYSTEMROOT", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "TEMP", "CLAUDE_CODE_GIT_BASH_PATH"),
    *("HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE"),
    "CLAUDE_CODE_OAUTH_TOKEN",
)
_ENDPOINT_KEYS = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_CUSTOM_HEADERS")
_CLOUDS = {
    "CLAUDE_CODE_USE_BEDROCK": ("AWS_", "ANTHROPIC_BEDROCK_"),
    "CLAUDE_CODE_USE_VERTEX": ("GOOGLE_", "CLOUD_ML_", "ANTHROPIC_VERTEX_"),
}
_ALIASES = (
    *(f"ANTHROPIC_DEFAULT_{name}_MODEL" for name in ("HAIKU", "SONNET", "OPUS", "FABLE")),
    *("ANTHROPIC_MODEL", "ANTHROPIC_SMALL_FAST_MODEL", "CLAUDE_CODE_SUBAGENT_MODEL"),
)
_SIGNED_OUT = (
    "/login",
    "not logged in",
    "authenticat",
    "invalid api key",
    "credit balance",
    "usage limit",
    "rate limit",
    "hit your",
)
_MAX_OUTPUT = 2_000_000


def _environment(settings: Settings) -> dict[str, str]:
    env = {name: value for name, value in os.environ.items() if name.upper() in _KEPT}
    for switch, prefixes in _CLOUDS.items():
        if os.environ.get(switch):
            env |= {k: v for k, v in os.environ.items() if k.startswith((switch, *prefixes))}
    # Without an endpoint, a key would be billed in place of the sign-in that the user chose.
    if endpoint := settings.endpoint or os.environ.get("ANTHROPIC_BASE_URL"):
        env |= {name: os.environ[name] for name in _ENDPOINT_KEYS if name in os.environ}
        env |= {"ANTHROPIC_BASE_URL": endpoint, **dict.fromkeys(_ALIASES, settings.model)}
    return env | {
        "PASSDOWN_OFF": "1",
        "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",  # or an @path in the digest would pull that file in
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }


class ClaudeWriter:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        if not (program := shutil.which("claude")):
            raise WriterUnavailable(
                "the claude writer finds no `claude` on PATH. Install Claude Code, or run "
                "`passdown init --writer rules`"
            )
        self._program = os.path.abspath(program)

    async def ask(self, system: str, prompt: str, schema: dict[str, Any]) -> Reply:
        arguments = [
            "-p",
            "--safe-mode",
            "--tools",
            "",
            "--strict-mcp-config",
            "--no-session-persistence",
        ]
        arguments += ["--model", self._settings.model, "--output-format", "json"]
        arguments += ["--json-schema", json.dumps(schema), "--system-prompt", system]
        # Files, not pipes: a child that outlives the CLI cannot keep us waiting on them.
        with (
            tempfile.TemporaryDirectory(prefix="passdown-", ignore_cleanup_errors=True) as empty,
            tempfile.TemporaryFile() as stdin,
            tempfile.TemporaryFile() as stdout,
            tempfile.TemporaryFile() as stderr,
        ):
            stdin.write(prompt.encode())
            stdin.seek(0)
            child = await asyncio.create_subprocess_exec(
                self._program,
                *arguments,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                cwd=empty,
                env=_environment(self._settings),
                start_new_session=True,
                creationflags=process.own_group(),
            )
            try:
                await child.wait()
            finally:
                process.end_group(child.pid)
                await child.wait()
            for file in (stdout, stderr):
                file.seek(0)
            output, errors = (
                file.read(_MAX_OUTPUT).decode("utf-8", "replace") for file in (stdout, stderr)
            )
        return _reply(output, errors, failed=bool(child.returncode))

    async def close(self) -> None:
        """Nothing outlives a call."""


def _reply(output: str, errors: str, *, failed: bool) -> Reply:
    try:
        parsed = json.loads(output)
    except (ValueError, RecursionError):
        parsed = None
    parsed = parsed[-1] if isinstance(parsed, list) and parsed else parsed  # under `verbose`
    result = parsed if isinstance(parsed, dict) else {"result": output}
    if failed or result.get("is_error"):
        said = shorten(one_line(string(result, "result") or errors or "it gave no reason"), 200)
        if any(sign in said.lower() for sign in _SIGNED_OUT):
            raise WriterUnavailable(f"`claude` said: {said}. Run `claude` and check your sign-in")
        raise PassdownError(f"`claude` failed: {said}")
    structured = result.get("structured_output")
    reply = Reply(string(result, "result") if structured is None else json.dumps(structured))
    used = {name: n for name, n in mapping(result, "usage").items() if isinstance(n, int)}
    reply.input_tokens = sum(n for name, n in used.items() if name.endswith("input_tokens"))
    reply.output_tokens = used.get("output_tokens", 0)
    if result.get("stop_reason") in ("max_tokens", "refusal"):
        reply.problem = f"the model stopped early ({result['stop_reason']})"
    return reply
