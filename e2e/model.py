"""A model on 127.0.0.1 that makes the tool calls it was given, one a request, and then stops."""

import json
import threading
import uuid
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

RESULT_TYPES = ("tool_result", "function_call_output", "custom_tool_call_output")


@dataclass
class Call:
    tool: str
    arguments: dict | str
    id: str = field(default_factory=lambda: f"call_{uuid.uuid4().hex[:12]}")


def strings(value):
    """Every string in a JSON value."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


def results(value):
    """Every tool result in a request, in any of the three protocols."""
    if isinstance(value, dict):
        if "functionResponse" in value or value.get("type") in RESULT_TYPES:
            yield value
            return
        value = list(value.values())
    for item in value if isinstance(value, list) else []:
        yield from results(item)


def anthropic(request, call):
    if call:
        block = {"type": "tool_use", "id": call.id, "name": call.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
    else:
        block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": "Done."}
    usage = {"input_tokens": 1, "output_tokens": 1}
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


def openai(request, call):
    if not call:
        item = {
            "type": "message",
            "role": "assistant",
            "content": [{"type": "output_text", "text": "Done."}],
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
            "arguments": arguments,
        }
    response = {"id": f"resp_{uuid.uuid4().hex}"}
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {**response, "usage": usage}},
    ]


def google(request, call):
    part = {"text": "Done."}
    if call:
        part = {"functionCall": {"id": call.id, "name": call.tool, "args": call.arguments}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    return [
        {"candidates": [candidate], "usageMetadata": {"promptTokenCount": 1, "totalTokenCount": 2}}
    ]


PROTOCOLS = {"/v1/messages": anthropic, "/v1/responses": openai, "/v1beta/models/": google}


def frame(event):
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        protocol = next(speak for path, speak in PROTOCOLS.items() if self.path.startswith(path))
        body = "".join(map(frame, protocol(request, self.server.answer(request)))).encode()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Model(ThreadingHTTPServer):
    def __init__(self, calls):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.calls = list(calls)
        self.requests = []

    def answer(self, request):
        """The next call. A request without tools is the host's housekeeping, such as a title."""
        if not (request.get("tools") or "additional_tools" in strings(request)):
            return None
        self.requests.append(request)
        return self.calls.pop(0) if self.calls else None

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
def scripted(calls):
    with Model(calls) as model:
        threading.Thread(target=model.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield model
        finally:
            model.shutdown()
