"""An OpenAI-compatible server on 127.0.0.1, for tests and benchmarks.

    with Loopback(fault_share=0.3) as server:
        run_script("generate_tasks.py", "--n", 8, env=server.env)
    assert not server.repeated()

Its settings may be changed while it runs, as in `server.fatal = "no_quota"`.
"""

import json
import re
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import accumulate
from time import monotonic

from arcgen.core.seeds import derive_rng
from tests.loopback_faults import (
    CHAT_FAULTS,
    CONNECTION_FAULTS,
    FATAL,
    FAULTS,
    HTTP_FAULTS,
    ODD,
    SPOILED,
    Response,
    choice,
    error,
    events,
)
from tests.loopback_model import Model, embedding, rough_tokens

KEY = "sk-loopback-3f9c1d7e5a2b8046"
_BROKEN_OFF = ("cut_body", "stalled")
LATENCY_SIGMA = 0.5
_LAST_BLOCK = re.compile(r"```json\n(.*)\n```\s*\Z")


@dataclass(eq=False)
class Request:
    path: str
    authorization: str | None
    raw: str
    started: float = field(default_factory=monotonic)
    ended: float | None = None
    fault: str | None = None
    # The model's text and its token counts, if it wrote any.
    reply: str | None = None
    usage: dict | None = None
    # Whether a reply that a provider would bill, usable or not, was sent whole.
    finished: bool = False

    @cached_property
    def body(self):
        return json.loads(self.raw)

    @cached_property
    def prompt(self):
        return "\n".join(message["content"] for message in self.body.get("messages", []))

    @cached_property
    def block(self):
        """The JSON block that ends the prompt; empty if there is none."""
        with suppress(TypeError, ValueError):
            return dict(json.loads(_LAST_BLOCK.search(self.prompt)[1]))
        return {}

    @property
    def job(self):
        """The block's job, "embeddings", or None for any other prompt."""
        return "embeddings" if "/embeddings" in self.path else self.block.get("job")


@dataclass
class Loopback:
    # Sees each request that is not faulted. It returns the model's text, a Response, or None for the usual.
    reply: Callable[[Request], str | Response | None] = lambda _: None
    seed: int = 0
    # This share of requests gets one of `faults`; embeddings get only those that fit them.
    fault_share: float = 0
    faults: Sequence[str] = FAULTS
    # How long a "timeout" or a "stalled" reply keeps silent before it hangs up.
    stall_seconds: float = 1.5
    # A name in FATAL, which every request then gets.
    fatal: str | None = None
    # 404 or 501 for a server without embeddings.
    embeddings_status: int = 200
    # A longer prompt is refused, or cut without a word if the server `truncates`, as Ollama does.
    context_tokens: int | None = None
    truncates: bool = False
    # Signs its replies as Ollama does, and cuts a prompt that is too long to half of the context.
    is_ollama: bool = False
    # If not, it answers a request for a stream with plain JSON.
    streams: bool = True
    seconds_between_events: float = 0
    # By a field of the request: the message with which it is refused.
    refuses: dict = field(default_factory=dict)
    # The output limit of a request that names none. A longer reply is cut.
    default_limit: int | None = None
    has_flex: bool = True
    # The median time of a reply is seconds_per_call + seconds_per_token * output tokens.
    seconds_per_call: float = 0
    seconds_per_token: float = 0
    count_tokens: Callable[[str], int] = rough_tokens
    requests: list[Request] = field(default_factory=list, init=False, repr=False)

    def __enter__(self):
        self.closing = threading.Event()
        self._model = Model(self.seed)
        self._lock = threading.Lock()
        self._times_seen = Counter()
        self._prefixes = set()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.loopback = self
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closing.set()
        self._server.shutdown()
        self._server.server_close()

    @property
    def url(self):
        return f"http://127.0.0.1:{self._server.server_port}/v1"

    @property
    def env(self):
        return {"OPENAI_BASE_URL": self.url, "OPENAI_API_KEY": KEY}

    @property
    def chats(self):
        return [request for request in self.requests if request.job != "embeddings"]

    def of_job(self, job):
        return [request for request in self.requests if request.job == job]

    def repeated(self):
        """Requests that came although the same one already had a finished, usable reply.

        After a kill, up to one a worker may be here: a reply that was sent but not yet read.
        """
        answered, repeats = {}, []
        for request in list(self.requests):
            if request.raw in answered and answered[request.raw] <= request.started:
                repeats.append(request)
            if request.finished and request.fault not in SPOILED:
                answered.setdefault(request.raw, request.ended)
        return repeats

    def busy_share(self, workers):
        """The share of these workers' time, from the first chat request to the last, spent in a call."""
        spans = [(request.started, request.ended) for request in self.chats if request.ended]
        whole = max(end for _, end in spans) - min(start for start, _ in spans)
        return sum(end - start for start, end in spans) / (workers * whole)

    def most_at_once(self, requests=None):
        requests = self.chats if requests is None else requests
        steps = [(r.started, 1) for r in requests] + [(r.ended, -1) for r in requests if r.ended]
        return max(accumulate(step for _, step in sorted(steps)), default=0)

    def respond(self, request):
        """The Response for this request, or None to hang up."""
        with self._lock:
            self.requests.append(request)
            self._times_seen[hash(request.raw)] += 1
            # By content, not by order of arrival, so that threads do not change who meets which fault.
            rng = derive_rng(self.seed, request.raw, self._times_seen[hash(request.raw)])
        request.fault = self._fatal_fault(request) or self._random_fault(request, rng)
        if request.fault in FATAL:
            return FATAL[request.fault](request)
        if refused := [message for name, message in self.refuses.items() if name in request.body]:
            return error(400, refused[0])
        if request.fault in HTTP_FAULTS | CHAT_FAULTS:
            return (HTTP_FAULTS | CHAT_FAULTS)[request.fault]
        if request.fault in _BROKEN_OFF:
            return Response(200, choice("The first half, and the second."))
        if request.fault in CONNECTION_FAULTS:
            self.closing.wait(self.stall_seconds if request.fault == "timeout" else 0)
            return None
        text = None if request.fault in SPOILED else self.reply(request)
        if isinstance(text, Response):
            return text
        return self._embed(request) if request.job == "embeddings" else self._chat(request, text, rng)

    def _fatal_fault(self, request):
        if not request.path.startswith("/v1/"):
            return "no_v1"
        if (
            self.context_tokens
            and not (self.truncates or self.is_ollama)
            and self.count_tokens(request.prompt) > self.context_tokens
        ):
            return "small_context"
        return self.fatal

    def _random_fault(self, request, rng):
        for_any_job = (*HTTP_FAULTS, *CONNECTION_FAULTS)
        faults = [name for name in self.faults if name in for_any_job or request.job != "embeddings"]
        return rng.choice(faults) if faults and rng.random() < self.fault_share else None

    def _embed(self, request):
        texts = request.body["input"]
        if self.embeddings_status != 200:
            return error(self.embeddings_status, "Not served here.")
        tokens = list(map(self.count_tokens, texts))
        if not all(texts) or len(texts) > 2048 or max(tokens) > 8192 or sum(tokens) > 300_000:
            return error(400, "'input' is past the API's limits.")
        request.usage = {"prompt_tokens": sum(tokens), "total_tokens": sum(tokens)}
        rows = [{"index": index, "embedding": embedding(text)} for index, text in enumerate(texts)]
        # The API promises no order.
        return Response(200, {"data": rows[::-1], "usage": request.usage})

    def _chat(self, request, text, rng):
        if request.fault in SPOILED:
            body = SPOILED[request.fault]
        else:
            text = self._model.answer(request.block) if text is None else text
            request.reply = ODD.get(request.fault, str)(text)
            body = choice(request.reply)
        request.usage = self._usage(request)
        limit = request.body.get("max_tokens", request.body.get("max_completion_tokens", self.default_limit))
        if limit and request.usage["completion_tokens"] > limit:
            request.reply = request.reply[:limit]
            body = choice(request.reply, "length")
            request.usage |= {
                "completion_tokens": limit,
                "total_tokens": request.usage["prompt_tokens"] + limit,
            }
        body = body | {
            "id": "chat-1",
            "object": "chat.completion",
            "created": 0,
            "model": request.body["model"],
        }
        if self.is_ollama:
            body = body | {"system_fingerprint": "fp_ollama"}
        if self.has_flex and "service_tier" in request.body:
            body = body | {"service_tier": request.body["service_tier"]}
        seconds = self.seconds_per_call + self.seconds_per_token * request.usage["completion_tokens"]
        self.closing.wait(request.started + seconds * rng.lognormvariate(0, LATENCY_SIGMA) - monotonic())
        return Response(200, body | {"usage": request.usage})

    def _usage(self, request):
        prompt, output = self.count_tokens(request.prompt), self.count_tokens(request.reply or "")
        if prompt > (self.context_tokens or prompt):
            prompt = self.context_tokens // 2 + 2 if self.is_ollama else self.context_tokens
        prefix = "".join(message["content"] for message in request.body["messages"][:-1])
        cached = min(prompt, self.count_tokens(prefix)) if prefix in self._prefixes else 0
        self._prefixes.add(prefix)
        return {
            "prompt_tokens": prompt,
            "completion_tokens": output,
            "total_tokens": prompt + output,
            "prompt_tokens_details": {"cached_tokens": cached},
        }


def _stream(request, response):
    parts = events(response.body, request.body.get("stream_options", {}).get("include_usage"))
    lines = [": a comment that keeps the line open", *(f"data: {json.dumps(part)}" for part in parts)]
    return [f"{line}\n\n".encode() for line in [*lines, "data: [DONE]"]]


class _Server(ThreadingHTTPServer):
    request_queue_size = 1024


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        # Tests kill their clients.
        with suppress(ConnectionError):
            super().handle()

    def do_POST(self):
        length = int(self.headers["Content-Length"])
        raw = self.rfile.read(length)
        loopback = self.server.loopback
        if len(raw) < length or loopback.closing.is_set():
            self.close_connection = True
            return
        request = Request(self.path, self.headers["Authorization"], raw.decode())
        response = loopback.respond(request)
        # Noted first, since the client may look at the record the moment that it has the reply.
        request.ended, request.finished = monotonic(), request.usage is not None
        self.close_connection = response is None or request.fault in _BROKEN_OFF
        try:
            if response is not None:
                self._send(request, response)
        except ConnectionError:
            request.finished = False
            raise

    def _send(self, request, response):
        loopback = self.server.loopback
        is_completion = (
            response.status == 200 and isinstance(response.body, dict) and "choices" in response.body
        )
        if is_completion and loopback.streams and request.body.get("stream"):
            content_type, pieces = "text/event-stream", _stream(request, response)
        else:
            content = response.content()
            content_type = "text/html" if content.startswith(b"<") else "application/json"
            pieces = [content[:1], content[1:]]
        self.send_response(response.status)
        for name, value in {
            "Content-Type": content_type,
            "Transfer-Encoding": "chunked",
            **response.headers,
        }.items():
            self.send_header(name, value)
        self.end_headers()
        for piece in filter(None, pieces[: len(pieces) // 2] if request.fault in _BROKEN_OFF else pieces):
            self.wfile.write(b"%x\r\n%s\r\n" % (len(piece), piece))
            loopback.closing.wait(loopback.seconds_between_events)
        if request.fault in _BROKEN_OFF:
            loopback.closing.wait(loopback.stall_seconds if request.fault == "stalled" else 0)
        else:
            self.wfile.write(b"0\r\n\r\n")

    def log_message(self, *message):
        pass
