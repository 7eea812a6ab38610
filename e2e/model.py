"""A model on 127.0.0.1 that follows a script, one step a request, and then stops.

A step is a `Call`, the text of a reply, or a `FromRequest` that makes one of those. Any other
function among the steps is run while the host waits for the next answer.
"""

import json
import threading
import uuid
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

DONE = "Done."
RESULT_TYPES = ("tool_result", "function_call_output", "custom_tool_call_output")


@dataclass
class Call:
    tool: str
    arguments: dict | str
    namespace: str | None = None
    id: str = field(default_factory=lambda: f"call_{uuid.uuid4().hex[:12]}")


@dataclass
class FromRequest:
    """A step that depends on what the host has told the model."""

    make: Callable[[dict], Call | str]


def strings(value):
    """Every string in a JSON value."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


def results(value):
    """Every tool result in a request, in any of the protocols."""
    if isinstance(value, dict):
        is_marked = value.get("type") in RESULT_TYPES or value.get("role") == "tool"
        if is_marked or "functionResponse" in value:
            yield value
            return
        value = list(value.values())
    for item in value if isinstance(value, list) else []:
        yield from results(item)


def anthropic(request, step, tokens):
    call = step if isinstance(step, Call) else None
    if call:
        block = {"type": "tool_use", "id": call.id, "name": call.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step}
    usage = {"input_tokens": tokens, "output_tokens": 1}
    message = {
        "id": f"msg_{uuid.uuid4().hex}",
        "type": "message",
        "role": "assistant",
        "content": [],
    }
    return [
        {
            "type": "message_start",
            "message": {**message, "model": request["model"], "usage": usage},
        },
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {
            "type": "message_delta",
            "delta": {"stop_reason": "tool_use" if call else "end_turn"},
            "usage": usage,
        },
        {"type": "message_stop"},
    ]


def openai(request, step, tokens):
    call = step if isinstance(step, Call) else None
    if not call:
        item = {
            "type": "message",
            "role": "assistant",
            "content": [{"type": "output_text", "text": step}],
        }
    elif isinstance(call.arguments, str):
        item = {
            "type": "custom_tool_call",
            "call_id": call.id,
            "name": call.tool,
            "input": call.arguments,
        }
    else:
        arguments = json.dumps(call.arguments)
        item = {
            "type": "function_call",
            "call_id": call.id,
            "name": call.tool,
            "namespace": call.namespace,
            "arguments": arguments,
        }
    response = {"id": f"resp_{uuid.uuid4().hex}"}
    usage = {"input_tokens": tokens, "output_tokens": 1, "total_tokens": tokens + 1}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {**response, "usage": usage}},
    ]


def chat_completions(request, step, tokens):
    call = step if isinstance(step, Call) else None
    delta = {"role": "assistant", "content": step}
    if call:
        function = {"name": call.tool, "arguments": json.dumps(call.arguments)}
        made = {"index": 0, "id": call.id, "type": "function", "function": function}
        delta = {"role": "assistant", "tool_calls": [made]}
    chunk = {"id": f"chat_{uuid.uuid4().hex}", "model": request["model"]}
    end = {"index": 0, "delta": {}, "finish_reason": "tool_calls" if call else "stop"}
    usage = {"prompt_tokens": tokens, "completion_tokens": 1, "total_tokens": tokens + 1}
    return [
        {**chunk, "choices": [{"index": 0, "delta": delta}]},
        {**chunk, "choices": [end], "usage": usage},
    ]


def google(request, step, tokens):
    call = step if isinstance(step, Call) else None
    part = {"text": step}
    if call:
        part = {"functionCall": {"id": call.id, "name": call.tool, "args": call.arguments}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": tokens, "totalTokenCount": tokens + 1}
    return [{"candidates": [candidate], "usageMetadata": usage}]


PROTOCOLS = {
    "/v1/messages": anthropic,
    "/v1/responses": openai,
    "/v1/chat/completions": chat_completions,
    "/v1beta/models/": google,
}


def frame(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


def is_housekeeping(request):
    """Whether the host asks for itself, as for a title: with no tool to call, or in a format."""
    has_tools = request.get("tools") or "additional_tools" in strings(request)
    return (
        not has_tools or request.get("tool_choice") == "none" or "format" in request.get("text", {})
    )


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        protocol = next(speak for path, speak in PROTOCOLS.items() if self.path.startswith(path))
        events = protocol(request, self.server.answer(request), self.server.tokens)
        is_whole = ":generateContent" in self.path  # Gemini asks so for a summary.
        body = (json.dumps(events[0]) if is_whole else "".join(map(frame, events))).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json" if is_whole else "text/event-stream")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Model(ThreadingHTTPServer):
    def __init__(self, steps):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.steps = list(steps)
        self.last_step = None
        self.error = None
        self.requests = []
        self.tokens = 1  # How long it says that a request is. A host compacts by that.

    def answer(self, request):
        if is_housekeeping(request):
            return DONE
        self.requests.append(request)
        try:
            self.last_step = self.advance(request)
        except Exception as error:  # Kept for the test's thread, which can fail with it.
            self.error = error
            self.last_step = DONE
        return self.last_step

    def advance(self, request):
        while self.steps and callable(self.steps[0]):
            self.steps.pop(0)()
        step = self.steps.pop(0) if self.steps else DONE
        return step.make(request) if isinstance(step, FromRequest) else step

    @property
    def awaits_result(self):
        return isinstance(self.last_step, Call)

    @property
    def heard(self):
        """The whole conversation as the model last saw it."""
        return "\n".join(strings(self.requests[-1]))

    @property
    def results(self):
        """What the tools answered, denials included."""
        return "\n".join(strings(list(results(self.requests[-1]))))

    @property
    def names(self):
        """The model that each request asked for."""
        return [request["model"] for request in self.requests]


@contextmanager
def scripted(steps):
    with Model(steps) as model:
        threading.Thread(target=model.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield model
        finally:
            model.shutdown()
