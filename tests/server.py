"""A stand-in /v1/systemone server on loopback, whose model each test supplies."""

import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Raw:
    """A reply sent as it is. A status of 0 drops the connection."""

    status: int
    body: str = ""
    headers: dict = field(default_factory=dict)


@dataclass
class Seen:
    body: dict
    headers: dict
    at: float


def listed_options(instructions):
    """The options inside a yes/no null copy."""
    return re.findall(r"^[A-Z]+\. (.*)$", instructions, re.MULTILINE)


def answering(choose, p_yes):
    """A model from two functions of (state, options): probabilities by slot, and P(the list holds a right answer)."""

    def model(body):
        answers = {}
        for name, question in body["questions"].items():
            if question["type"] == "noul":
                answers[name] = {"type": "noul", "noul": p_yes(body["state"], listed_options(question["instructions"]))}
            else:
                criteria = question["criteria"]
                if question["type"] == "score":
                    criteria = {str(level): text for level, text in enumerate(criteria)}
                shares = dict(zip(criteria, choose(body["state"], list(criteria.values())), strict=True))
                expected = {"score": sum(n * share for n, share in enumerate(shares.values())), "legend": criteria}
                answers[name] = {
                    "type": question["type"],
                    **(expected if question["type"] == "score" else {"choice": max(shares, key=shares.get)}),
                    "confidence": 0.5,
                    # Real servers reply in an order of their own.
                    "probabilities": dict(sorted(shares.items(), reverse=True)),
                }
        return {"model": "stand-in-1", "answers": answers, "usage": {"input_tokens": 9, "output_tokens": 0}}

    return model


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        self.server.seen.append(Seen(body, {k.lower(): v for k, v in self.headers.items()}, time.monotonic()))
        reply = self.server.model(body) if self.path == "/v1/systemone" else Raw(404)
        if not isinstance(reply, Raw):
            reply = Raw(200, json.dumps(reply))
        if reply.status == 0:
            self.close_connection = True
            return
        content = reply.body.encode()
        self.send_response(reply.status)
        for name, value in {"content-length": len(content), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *args):
        pass


class StandIn(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, model):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.model = model
        self.seen = []
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def handle_error(self, request, client_address):
        """A client that is killed or gives up breaks its connections, as several tests intend."""
