import asyncio
import json
import os

from loopback import call
from mcp import Client, StdioServerParameters
from real_client import claude

from passdown.install import mcp


def test_the_three_tools_through_the_packages_own_client(repo):
    async def use():
        program, *arguments = mcp.COMMAND
        server = StdioServerParameters(
            command=program, args=arguments, cwd=repo.path, env=dict(os.environ)
        )
        async with Client(server) as client:
            tools = (await client.list_tools()).tools
            manifest = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools]
            assert [tool.name for tool in tools] == ["search", "show", "remember"]
            assert len(json.dumps(manifest) + client.instructions) < 1600
            await client.call_tool(
                "remember", {"kind": "gotcha", "text": "jobs vanish", "detail": "no eviction"}
            )
            for name, given in (("search", {"query": "vanish"}), ("show", {"id": "g-"})):
                assert "no eviction" in (await client.call_tool(name, given)).content[0].text
            failed = await client.call_tool("show", {"id": "d-"})
            assert failed.is_error and "No entry" in failed.content[0].text

    asyncio.run(use())
    assert repo.texts() == ["jobs vanish"]


def test_init_registers_it_for_the_real_client(repo):
    repo.run("init", "--yes", "--mcp")
    repo.write("memory/notes.md", "The staging password is in the vault")
    turns = [
        call("ToolSearch", query="select:mcp__passdown__search"),
        call("mcp__passdown__search", query="staging"),
        "Found.",
    ]
    requests = claude(repo, "hello", turns, "--allowedTools", "mcp__passdown__search")
    assert "in the vault" not in requests[0] and "in the vault" in requests[-1]
    repo.settle()
    assert repo.git("status", "--short") == ""
    repo.run("uninstall")
    assert not (repo.path / ".mcp.json").exists()


def test_an_existing_mcp_json_is_left_alone(repo):
    file = repo.write(".mcp.json", text := '{"mcpServers": {"theirs": {}}}')
    assert "claude mcp add passdown" in repo.run("init", "--mcp")
    repo.run("uninstall")
    assert file.read_text() == text


def test_without_the_extra_it_says_how_to_get_it(repo, monkeypatch):
    monkeypatch.setattr(mcp, "find_spec", lambda name: None)
    assert "'.[mcp]'" in repo.run("mcp", code=1)
