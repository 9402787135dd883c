"""Whatever an agent or its harness sends is answered or refused, and changes no memory."""

import json
from contextlib import suppress
from unittest.mock import patch

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from hooking import piped
from memtend_engine.agents.tools import AgentTools
from memtend_engine.errors import Refusal
from memtend_engine.features.routing.filing import Case
from memtend_engine.features.routing.schedule import cron_fault, cron_for
from memtend_engine.harnesses.headless import answer_in
from memtend_engine.tidy.format import json_in
from memtend_engine.tidy.queue import Proposals
from odd_inputs import ODD_NUMBERS, ODD_WORDS, altered, pieced
from support import INDEX, MEMORY

PRESS, FANS, BARE = f"{MEMORY}/press-day.md", f"{MEMORY}/frost-fans.md", f"{MEMORY}/bins.md"
PATHS = [PRESS, FANS, INDEX, "AGENTS.md", "press-day", f"{MEMORY}/new.md", MEMORY, "../a.md"]
MARKUP = ["\n", "---\n", "```", "# ", "- ", "<!--", "[[frost-fans]]", "](", "name: ", "@a.md", "|", '"', "`", "…"]
WORDS = ["Always ", "We chose ", "the press ", "because ", "is ", "To ", ", ", ". ", "every day ", "hook ", "圧搾"]
prose = pieced(*MARKUP, *WORDS, *WORDS, *ODD_WORDS)
EDITS = [
    {"op": "replace", "path": PRESS, "old": "email.", "new": "post."},
    {"op": "replace", "path": PRESS, "from": "Its", "to": "email.", "new": ""},
    {"op": "rewrite", "path": PRESS, "body": "Ring first.", "description": "Booking"},
    {"op": "move", "path": PRESS, "from": "Its", "to": "email.", "into": FANS},
    {"op": "entry", "path": PRESS, "hook": "Ring first", "title": "Press"},
    {"op": "entry", "path": PRESS, "remove": True},
    {"op": "retire", "path": PRESS, "by": FANS},
    {"op": "merge", "path": PRESS, "others": [FANS], "description": "Both", "body": "Both.", "hook": "Both"},
    {"op": "create", "name": "ladders", "type": "user", "description": "Ladders", "body": "Tall.", "read_first": True},
    {"op": "replace", "path": PRESS, "old": "e", "new": "", "all": True},
    {"op": "header", "path": BARE, "type": "user", "description": "Bins"},
    {"op": "refile", "path": "AGENTS.md", "heading": "Pears", "case": "doc", "when": "picking"},
    {"op": "refile", "path": "AGENTS.md", "heading": "Pears", "case": "scoped", "paths": ["*.md"]},
]
EVIDENCE = [{"path": PRESS, "quote": "Its"}, {"commit": "abcdef", "quote": "a"}, {"missing": "a"}, {"absent": "pear"}]


@pytest.fixture
def project(store):
    store.write("AGENTS.md", "# Orchard\n\n- Prune in winter.\n\n## Pears\n\nPick them hard.\n")
    store.write(BARE, "Stack the bins.\n")
    store.commit()
    before = store.contents()
    yield store
    assert store.contents() == before


def test_any_proposal_is_refused_or_can_be_accepted(project):
    workspace, words = project.workspace(), [*PATHS, *MARKUP, "Its", "name", "---", "press"]
    edits = st.sampled_from(EDITS).flatmap(lambda edit: st.just(edit) | altered(edit, *words))
    evidence = st.sampled_from(EVIDENCE).flatmap(lambda item: altered(item, *words))
    fields = {"title": st.just("A change"), "edits": st.lists(edits, min_size=1, max_size=2)}
    proposals = st.fixed_dictionaries(fields, optional={"evidence": st.lists(evidence, max_size=1)})
    answer = st.builds(lambda edit: {"answer": "Yes", "edits": [edit]}, edits)
    answers = st.lists(answer, max_size=1).flatmap(lambda each: st.just(each) | altered(each, *words))
    proposals |= st.builds(lambda answers: {"title": "Which?", "question": "Sold?", "answers": answers}, answers)

    @given(st.lists(proposals, min_size=3, max_size=3))
    def check(items):
        queue, snapshot = Proposals(workspace), workspace.scan(evidence=False)
        with patch("memtend_engine.tidy.queue.save_queue") as saved:
            assert sum(map(len, queue.propose(json.dumps({"schema": 1, "proposals": items})))) == len(items)
        with patch("memtend_engine.tidy.queue.load_queue", return_value=saved.call_args[0][1] if saved.called else []):
            assert not any(row.obstacle for row in queue.waiting(snapshot))

    check()


def test_any_pins_and_checks_are_taken_or_refused(project):
    workspace, words = project.workspace(), [*PATHS, *ODD_WORDS, "Its", "a\0b", "\ud800"]
    pins = [{"path": PRESS, "sentence": "Its", "evidence": evidence} for evidence in EVIDENCE]
    wholes = st.sampled_from(pins).flatmap(lambda pin: altered({"pins": [pin], "checked": [PRESS]}, *words))

    @given(wholes.filter(lambda whole: isinstance(whole, dict)))
    @example({"pins": [{**pins[0], "path": "a\0b"}], "checked": ["a\0b", "\ud800", {}]})
    @example({"pins": [{**pins[0], "sentence": "\ud800"}]})
    def check(whole):
        refused = Proposals(workspace).propose(json.dumps({**whole, "schema": 1, "proposals": []})).refused
        json.dumps(refused, ensure_ascii=False).encode()
        assert not workspace.audit(select=["evidence-changed"]).findings

    check()


@given(pieced('{"schema"', '{"result": "', '"proposals"', ": ", "1", "[", "]", "{", "}", ",", '"', "\\", "```", "Hi"))
def test_what_is_taken_from_an_agents_answer_is_an_object(output):
    found = json_in(answer_in(output))
    assert found is None or isinstance(json.loads(found), dict)


def test_any_hook_event_gets_json_or_silence(project):
    usual = {"session_id": "one", "cwd": str(project.root)}
    events = [
        {"hook_event_name": "SessionStart", "source": "compact"},
        {"hook_event_name": "PostToolUse", "tool_name": "Write", "tool_input": {"file_path": PRESS}},
        {"hook_event_name": "AfterTool", "tool_name": "run_shell_command", "tool_input": {"command": f"cat {PRESS}"}},
        {"hook_event_name": "Stop", "stop_hook_active": False, "turn_id": "1", "agent_id": "a"},
        {"hook_event_name": "sessionStart", "cwd": None, "workspace_roots": [str(project.root)]},
    ]
    names = [f"{MEMORY}/{word}.md" for word in ODD_WORDS]

    @given(st.sampled_from(events).flatmap(lambda event: altered(usual | event, *PATHS, *names)))
    def check(message):
        with patch("sys.stdin", piped(json.dumps(message).encode())):
            ran = project.run("hook")
        assert isinstance(json.loads(ran.out or "{}"), dict)
        assert not ran.err or "errors.Refusal: " in ran.err, ran.err  # printed only under MEMTEND_DEBUG

    check()


def test_a_hook_event_is_read_as_utf8_in_any_locale(store):
    path = store.memory("größe", "Bin sizes", indexed=False)
    event = {"hook_event_name": "PostToolUse", "tool_name": "Write", "tool_input": {"file_path": path}}
    message = json.dumps({**event, "cwd": str(store.root)}, ensure_ascii=False)
    with patch("sys.stdin", piped(message.encode(), "latin-1")):
        assert "index" in store.run("hook").out


@pytest.mark.parametrize("command", ["propose", "route"])
def test_standard_input_that_is_not_text_is_refused(store, command):
    with patch("sys.stdin", piped(b"\xff\0\xe9")):
        store.run(command, "-", status=2)


def test_any_arguments_of_an_mcp_tool_give_plain_data_or_a_refusal(project):
    tools, paths = (
        AgentTools(project.workspace()),
        st.sampled_from([*PATHS, *ODD_WORDS, *(f"a/{w}" for w in ODD_WORDS)]),
    )
    numbers = st.sampled_from([number for number in ODD_NUMBERS if isinstance(number, int)])
    queries = pieced("type:", "is:", "age:", ">", "-", "9" * 5_000, "press ", *ODD_WORDS, most=4)

    @given(
        st.tuples(st.just("search"), queries, numbers)
        | st.tuples(st.just("read"), paths, numbers)
        | st.tuples(st.just("check"), prose, paths | st.none())
        | st.tuples(st.just("route"), prose)
    )
    def check(call):
        with suppress(Refusal):
            json.dumps(getattr(tools, call[0])(*call[1:]), allow_nan=False)

    check()


def test_any_fact_is_filed_or_refused(store):
    store.write("AGENTS.md", "# Orchard\n")
    store.write("wiki/index.md", "# Index\n\n## Tools (1)\n\n- [Press](tools/press.md) — squeezes\n")
    store.write("wiki/tools/press.md", "---\ntitle: Press\ntype: tool\n---\n# Press\n")
    workspace, snapshot = store.workspace(), store.snapshot()
    choices = {"title": prose, "why": prose, "source": prose, "also": st.just(True), "type": st.just("feedback")}

    @given(prose, st.sampled_from(Case), st.fixed_dictionaries({}, optional=choices))
    @example("Tea is \ud800", Case.WORLD, {})
    def check(text, case, chosen):
        with suppress(Refusal):
            workspace.route(text, snapshot, case=case, **chosen).intent.plan(snapshot)

    check()


@given(
    st.lists(
        st.sampled_from(
            "every each other 0 5 15 99 ٣ six day hour minutes month Friday weekdays at on the of 1st 31st".split()
            + "noon 9:30 25:61 pm night".split()
        ),
        max_size=6,
    ).map(" ".join)
)
@example("every day at \u017fix")
def test_a_schedule_in_words_gives_a_valid_cron_line_or_none(text):
    cron = cron_for(text)
    assert cron in (None, text) or (len(cron.split()) == 5 and cron.isascii() and not cron_fault(cron))
