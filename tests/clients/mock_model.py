"""A model on loopback that records what it is asked. It speaks the four streaming protocols that the clients use."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class ToolCall(NamedTuple):
    """For Codex's free-form tools, such as `apply_patch`, `arguments` is a string. Its MCP tools have a `namespace`."""

    name: str
    arguments: dict | str
    namespace: str | None = None


class MockModel:
    """Gives `answers` in turn, and then a short text. Each is a text, a `ToolCall`, or a function of the prompt."""

    def __init__(self, answers=()):
        self.answers, self.requests = list(answers), []

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.model = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def prompts(self):
        """Each request as one text, with the system's part first, as a model reads it."""
        return ["\n".join(_texts(_system_first(request))) for request in self.requests]


def _system_first(request):
    return [request[key] for key in sorted(request, key=lambda key: key not in ("system", "systemInstruction"))]


def _texts(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _texts(part)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        model = self.server.model
        model.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        answer = model.answers.pop(0) if model.answers else "Done."
        answer = answer(model.prompts()[-1]) if callable(answer) else answer
        protocols = {"/responses": _responses, "/chat/": _chat, "/messages": _messages}
        protocol = next((protocols[part] for part in protocols if part in self.path), _gemini)
        stream = ""
        for event in protocol(answer, f"n{len(model.requests)}"):
            stream += f"event: {event['type']}\n" if protocol is _messages else ""
            stream += f"data: {json.dumps(event)}\n\n"
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write(stream.encode())

    def log_message(self, *_):
        """Requests are kept, so there is nothing to log."""


def _responses(answer, key):
    if isinstance(answer, str):
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": answer}]}
    elif isinstance(answer.arguments, str):
        item = {"type": "custom_tool_call", "call_id": key, "name": answer.name, "input": answer.arguments}
    else:
        item = {"type": "function_call", "call_id": key, "name": answer.name, "arguments": json.dumps(answer.arguments)}
        item |= {"namespace": answer.namespace} if answer.namespace else {}
    yield {"type": "response.created", "response": {"id": key}}
    yield {"type": "response.output_item.done", "item": {"id": key, **item}}
    yield {"type": "response.completed", "response": {"id": key}}


def _chat(answer, key):
    if isinstance(answer, str):
        delta, reason = {"content": answer}, "stop"
    else:
        function = {"name": answer.name, "arguments": json.dumps(answer.arguments)}
        delta, reason = (
            {"tool_calls": [{"index": 0, "id": key, "type": "function", "function": function}]},
            "tool_calls",
        )
    yield {"id": key, "choices": [{"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": reason}]}


def _messages(answer, key):
    if isinstance(answer, str):
        opening, piece, reason = {"type": "text", "text": ""}, {"type": "text_delta", "text": answer}, "end_turn"
    else:
        opening, reason = {"type": "tool_use", "id": key, "name": answer.name, "input": {}}, "tool_use"
        piece = {"type": "input_json_delta", "partial_json": json.dumps(answer.arguments)}
    counts = {"usage": {"input_tokens": 0, "output_tokens": 0}}
    yield {
        "type": "message_start",
        "message": {"id": key, "role": "assistant", "model": "mock", "content": [], **counts},
    }
    yield {"type": "content_block_start", "index": 0, "content_block": opening}
    yield {"type": "content_block_delta", "index": 0, "delta": piece}
    yield {"type": "content_block_stop", "index": 0}
    yield {"type": "message_delta", "delta": {"stop_reason": reason}, **counts}
    yield {"type": "message_stop"}


def _gemini(answer, _):
    is_text = isinstance(answer, str)
    part = {"text": answer} if is_text else {"functionCall": {"name": answer.name, "args": answer.arguments}}
    yield {"candidates": [{"finishReason": "STOP", "content": {"role": "model", "parts": [part]}}]}
