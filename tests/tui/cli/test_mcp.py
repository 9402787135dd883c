import json
import subprocess
import sys

import pytest

from memtend_engine.agents.tools import AgentTools
from memtend_engine.errors import Refusal
from memtend_tui.cli.commands import harnesses as agents
from support import MEMORY

FANS = f"{MEMORY}/frost-fans.md"
TOKEN = "ghp_" + "Zk3vQ8mT1xLw9RbN4cYe7HsJ2dUa6FgP0oVi"


def test_the_server_answers_masks_refuses_and_changes_no_memory(store):
    store.memory("deploy", "The deploy key", f"It is {TOKEN}.")
    before = store.contents()
    command = [sys.executable, "-m", "memtend_tui", "mcp"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:

        def send(method, **params):
            number = {} if method.startswith("notifications") else {"id": 1}
            print(json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **number}), file=server.stdin)
            server.stdin.flush()
            return number and json.loads(server.stdout.readline())["result"]

        def call(name, **arguments):
            result = send("tools/call", name=name, arguments=arguments)
            return result["content"][0]["text"] if result.get("isError") else result["structuredContent"]

        send("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo={"name": "test", "version": "1"})
        send("notifications/initialized")
        assert [tool["name"] for tool in send("tools/list")["tools"]] == ["search", "read", "check", "route", "propose"]
        assert call("search", query="freezing")["memories"][0]["path"] == FANS
        text = call("read", path="deploy")["text"]
        assert "It is" in text and TOKEN not in text
        assert "is not a file in any" in call("read", path="../../notes.txt")
        assert call("check", text=f"Use {TOKEN}.")["findings"][0]["rule"] == "secret"
        assert call("route", fact="Always run the linter before a commit.")["targets"]
        retire = {"title": "Retire", "why": "Sold.", "evidence": [], "edits": [{"op": "retire", "path": FANS}]}
        intake = call("propose", proposals=[retire, {"title": "Empty"}])
        assert [[item["title"] for item in intake[part]] for part in ("queued", "refused")] == [["Retire"], ["Empty"]]
    assert store.contents() == before


def test_a_read_comes_with_age_and_stale_claims(store):
    store.write("docs/spraying.md", "Check the wind first.\n" * 5)
    store.memory("spray", "How to spray", "Follow `docs/spraying.md` every time.")
    store.commit(days_ago=9)
    store.git("mv", "docs/spraying.md", "docs/treatments.md")
    store.commit()
    answer = AgentTools(store.workspace()).read("spray")
    assert answer["age_days"] == 9 and "docs/treatments.md" in answer["stale_claims"][0]["message"]


def test_a_draft_is_checked_against_what_is_written(store):
    rule = "prune the young trees before the sap rises"
    path = store.memory("winter-cut", f"Always {rule}", f"Always {rule}.")
    tools = AgentTools(store.workspace())
    assert [finding["rule"] for finding in tools.check(f"Never {rule}.")["findings"]] == ["conflict"]
    assert tools.check(f"Always {rule}.")["similar"][0]["same"]
    assert tools.check(store.read(path) + "Use clean shears.\n", path)["findings"] == []


def test_a_draft_of_instructions_is_measured_by_its_own_size(store):
    long = "".join(f"- Water row {n} of the orchard at dawn.\n" for n in range(1_000))
    for saved, draft, is_cut in (("Prune in winter.\n", long, True), (long, "Prune in winter.\n", False)):
        store.write("AGENTS.md", saved)
        findings = AgentTools(store.workspace()).check(draft, "AGENTS.md")["findings"]
        assert any(finding["rule"] == "instructions-overflow" for finding in findings) is is_cut


def test_a_file_behind_a_link_out_of_the_project_is_served_only_on_request(store):
    (store.root / MEMORY / "diary.md").symlink_to(store.write(store.home / "diary.md", "Quince jelly.\n"))
    assert AgentTools(store.workspace()).search("quince")["total"] == 0
    with pytest.raises(Refusal):
        AgentTools(store.workspace()).read("diary")
    assert "Quince" in AgentTools(store.workspace(), follow_links=True).read("diary")["text"]


def test_without_the_extra_it_says_how_to_get_it(store, monkeypatch):
    monkeypatch.setattr(agents, "find_spec", lambda _: None)
    assert "pip install 'memtend[mcp]'" in store.run("mcp", status=2).err
