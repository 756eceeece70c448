"""Made-up sessions of Codex, Gemini CLI and Cline, each where its agent would keep it.

A step is ("user", text), ("say", text), ("inject", text), ("edit", path), ("denied", command)
or ("bash", command, output, exit code).
"""

import hashlib
import json
import os
from pathlib import Path

SESSION = "5d9059b4-67c4-4189-b7c8-02530be6778d"
TIME = "2026-04-12T09:22:12.000Z"
TASK = "1775985732000"  # the same moment
REASON = "passdown guard: it drops the shared database"


def save(path, records):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".jsonl":
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
    else:
        path.write_text(json.dumps(records, indent=2))
    return path


def item(type, **fields):
    return {"timestamp": TIME, "type": "response_item", "payload": {"type": type, **fields}}


def codex_call(name, given, output, id="c1"):
    return [
        item("function_call", name=name, arguments=json.dumps(given), call_id=id),
        item("function_call_output", call_id=id, output=output),
    ]


def codex_records(cwd, steps, session=SESSION, **meta):
    meta |= {"id": session, "timestamp": TIME, "cwd": str(cwd), "git": {"branch": "main"}}
    records = [{"timestamp": TIME, "type": "session_meta", "payload": meta}]
    for step in steps:
        match step:
            case dict():
                records.append(step)
            case ("user" | "say" | "inject") as kind, text:
                role = {"user": "user", "say": "assistant", "inject": "developer"}[kind]
                shown = {"type": "agent_message" if kind == "say" else "other", "message": text}
                records.append({"type": "event_msg", "payload": shown})
                records.append(item("message", role=role, content=[{"text": text}]))
            case "edit", path:
                patch = f"*** Begin Patch\n*** Update File: {path}\n@@\n-a\n+b\n*** End Patch"
                done = json.dumps({"output": "Success.", "metadata": {"exit_code": 0}})
                records.append(
                    item("custom_tool_call", name="apply_patch", input=patch, call_id="p")
                )
                records.append(item("custom_tool_call_output", call_id="p", output=done))
            case "denied", command:
                output = f"Command blocked by PreToolUse hook: {REASON}"
                records += codex_call("exec_command", {"cmd": command}, output)
            case "bash", command, output, code:
                output = f"Chunk ID: 1\nProcess exited with code {code}\nOutput:\n{output}"
                records += codex_call("exec_command", {"cmd": command}, output)
    return records


def codex(cwd, steps, session=SESSION, **meta):
    path = Path.home() / f".codex/sessions/2026/04/12/rollout-2026-04-12T09-22-12-{session}.jsonl"
    return save(path, codex_records(cwd, steps, session, **meta))


def _gemini_messages(steps):
    def tool(name, given, status, **response):
        result = [{"functionResponse": {"name": name, "response": response}}]
        call = {"name": name, "args": given, "status": status, "result": result}
        return {"type": "gemini", "content": "", "toolCalls": [call]}

    for number, step in enumerate(steps):
        match step:
            case "user", text:
                message = {"type": "user", "content": [{"text": text}]}
            case "inject", text:
                text = text.replace("<", "&lt;").replace(">", "&gt;")
                message = {"type": "user", "content": f"<hook_context>{text}</hook_context>"}
            case "say", text:
                message = {"type": "gemini", "content": text}
            case "edit", path:
                message = tool("replace", {"file_path": path}, "success", output="Done.")
            case "denied", command:
                error = f"Tool execution blocked: {REASON}"
                message = tool("run_shell_command", {"command": command}, "error", error=error)
            case "bash", command, output, code:
                status = f"\nExit Code: {code}" if code else ""
                output = f"Output: {output}{status}\nProcess Group PGID: 7"
                output = f"<untrusted_context>\n{output}\n</untrusted_context>"
                message = tool("run_shell_command", {"command": command}, "success", output=output)
        yield {"id": f"m{number}", "timestamp": TIME, **message}


def _gemini_top(cwd):
    hashed = hashlib.sha256(str(cwd).encode()).hexdigest()
    return {"sessionId": SESSION, "projectHash": hashed, "startTime": TIME}


def gemini(cwd, steps):
    records = [_gemini_top(cwd)]
    for message in _gemini_messages(steps):
        if calls := message.get("toolCalls"):
            waiting = [call | {"status": "scheduled", "result": None} for call in calls]
            records += [message | {"toolCalls": waiting}, {"$set": {"lastUpdated": TIME}}]
        records.append(message)
    folder = Path.home() / ".gemini" / "tmp" / Path(cwd).name
    folder.mkdir(parents=True, exist_ok=True)
    (folder / ".project_root").write_text(str(cwd))
    return save(folder / "chats" / "session-2026-04-12T09-22-5d9059b4.jsonl", records)


def gemini_document(cwd, steps):
    chat = _gemini_top(cwd) | {"messages": list(_gemini_messages(steps))}
    folder = Path.home() / ".gemini" / "tmp" / chat["projectHash"]
    return save(folder / "chats" / "session-2026-04-12T09-22-5d9059b4.json", chat)


def _cline_turns(cwd, steps, native):
    def text(*parts):
        return [{"type": "text", "text": part} for part in parts]

    def use(name, output, **given):
        about = f" for '{next(iter(given.values()))}'" if name != "attempt_completion" else ""
        header = f"[{name}{about}] Result:"
        if native:
            asked = [{"type": "tool_use", "id": "t", "name": name, "input": given}]
            result = [{"type": "tool_result", "tool_use_id": "t", "content": f"{header}\n{output}"}]
        else:
            inner = "".join(f"<{key}>{value}</{key}>\n" for key, value in given.items())
            asked = text(
                f"<thinking>\nDecision: Only a thought\n</thinking>\n<{name}>\n{inner}</{name}>"
            )
            result = text(header, output)
        return [{"role": "assistant", "content": asked}, {"role": "user", "content": result}]

    details = f"\n# Current Working Directory ({cwd}) Files\na.py\n"
    details = f"<environment_details>{details}</environment_details>"
    for step in steps:
        match step:
            case "user", said:
                yield {"role": "user", "content": text(f"<task>\n{said}\n</task>", details)}
            case "inject", said:
                yield {"role": "user", "content": text(f"<hook_context>\n{said}\n</hook_context>")}
            case "say", said:
                yield use("attempt_completion", "", result=said)[0]
            case "edit", path:
                yield from use("replace_in_file", "The content was successfully saved.", path=path)
            case "denied", command:
                yield from use(
                    "execute_command", "The user denied this operation.", command=command
                )
            case "bash", command, output, code:
                status = f"failed with exit code {code}" if code else "executed"
                output = f"Command {status}.\nOutput:\n{output}"
                yield from use("execute_command", output, command=command)


def cline(cwd, steps, native=False):
    tasks = Path(
        os.environ["XDG_CONFIG_HOME"], "Code/User/globalStorage/saoudrizwan.claude-dev/tasks"
    )
    tasks = Path.home() / ".cline/data/tasks" if native else tasks
    turns = list(_cline_turns(cwd, steps, native))
    return save(tasks / TASK / "api_conversation_history.json", turns)


def cline_native(cwd, steps):
    return cline(cwd, steps, native=True)


def cline_messages(steps, prefix="msg"):
    def text(role, words):
        return {"role": role, "content": [{"type": "text", "text": words}]}

    def use(name, given, content, **more):
        asked = {"type": "tool_use", "id": "t", "name": name, "input": given}
        result = {"type": "tool_result", "tool_use_id": "t", "content": content, **more}
        return [{"role": "assistant", "content": [asked]}, {"role": "user", "content": [result]}]

    messages = []
    for step in steps:
        match step:
            case dict():
                messages.append(step)
            case "user", said:
                messages.append(text("user", f'<user_input mode="act">{said}</user_input>'))
            case "inject", said:
                messages.append(text("user", said) | {"metadata": {"userRunSpan": 0}})
            case "say", said:
                messages.append(text("assistant", said))
            case "edit", path:
                done = {"query": f"edit:{path}", "result": "Edited", "success": True}
                messages += use("editor", {"path": path}, json.dumps(done))
            case "denied", command:
                error = json.dumps({"error": "This tool call was rejected by the user."})
                messages += use("run_commands", {"commands": [command]}, error, is_error=True)
            case "bash", command, output, code:
                output = (
                    f"[Command exited with code {code}]\n\n[stderr]\n{output}" if code else output
                )
                result = {"query": command, "result": output, "success": not code}
                messages += use("run_commands", {"commands": [command]}, [result])
    return [{"id": f"{prefix}_{n:08}", "ts": int(TASK), **m} for n, m in enumerate(messages)]


def cline_session(cwd, steps, session=f"{TASK}_ab3de", **more):
    folder = Path.home() / ".cline/data/sessions" / session
    save(folder / f"{session}.json", {"session_id": session, "started_at": TIME, "cwd": str(cwd)})
    top = {"version": 1, "agent": "lead", "sessionId": session, "messages": cline_messages(steps)}
    return save(folder / f"{session}.messages.json", top | more)


WRITERS = [codex, gemini, gemini_document, cline, cline_native, cline_session]
