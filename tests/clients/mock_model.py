"""A model on loopback that records what it is asked. It speaks the three streaming protocols that the clients use."""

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
    """Gives `answers` in turn, each a text or a `ToolCall`, and after them a short text."""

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
        return [
            "\n".join(_texts([request.get("systemInstruction"), _without_system(request)])) for request in self.requests
        ]


def _without_system(request):
    return {key: value for key, value in request.items() if key != "systemInstruction"}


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
        protocol = _responses if self.path.endswith("/responses") else _chat if "/chat/" in self.path else _gemini
        stream = "".join(f"data: {json.dumps(event)}\n\n" for event in protocol(answer, f"n{len(model.requests)}"))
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


def _gemini(answer, _):
    is_text = isinstance(answer, str)
    part = {"text": answer} if is_text else {"functionCall": {"name": answer.name, "args": answer.arguments}}
    yield {"candidates": [{"finishReason": "STOP", "content": {"role": "model", "parts": [part]}}]}
