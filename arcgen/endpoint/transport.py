"""One HTTP request. The only code that imports openai."""

import json
import math
import socket
import time
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from email.utils import parsedate_to_datetime
from typing import Any

import httpx2
import openai

from arcgen.endpoint.address import Address
from arcgen.endpoint.faults import Fault, Kind, server_fault

_CONNECT_SECONDS = 5
# Routers drop a connection that is silent for a minute or more, as one is while a model thinks.
_KEEPALIVE_SECONDS = 30


class Transport:
    def __init__(self, address: Address, timeout: float) -> None:
        self._timeout = timeout
        self._client = openai.OpenAI(
            # The SDK insists on a key; a local server ignores it.
            api_key=address.key or "none",
            base_url=address.url,
            default_headers=address.headers,
            default_query=address.query,
            timeout=httpx2.Timeout(timeout, connect=_CONNECT_SECONDS),
            # The SDK would retry a spent quota, and each worker on its own.
            max_retries=0,
            http_client=openai.DefaultHttpxClient(event_hooks={"request": [_watch_connections]}),
        )

    def post(self, path: str, body: dict[str, Any]) -> dict[str, Any]:
        """The JSON object that the server answered with. Raises Fault."""
        answer: dict[str, Any] = {}
        self.stream(path, body, answer.update)
        return answer

    def stream(self, path: str, body: dict[str, Any], take: Callable[[dict[str, Any]], None]) -> None:
        """Hand each event to `take` as it comes, or the one answer if the server sends no stream."""
        # As bytes, since a model's text may hold half a surrogate pair, which UTF-8 cannot carry.
        content = json.dumps(body).encode()
        # Causes are cut off, as they hold the server's words unscrubbed.
        try:
            with closing(
                self._client.post(path, cast_to=httpx2.Response, content=content, stream=True)
            ) as response:
                _read(response, take)
        except openai.APIStatusError as error:
            raise server_fault(error.status_code, error.body, _retry_after(error.response.headers)) from None
        except openai.APIConnectionError as error:
            raise self._connection_fault(error.__cause__ or error) from None
        except httpx2.RequestError as error:
            raise self._connection_fault(error) from None

    def _connection_fault(self, cause: BaseException) -> Fault:
        if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
            return Fault(Kind.UNREACHABLE, str(cause))
        if isinstance(cause, httpx2.TimeoutException):
            return Fault(Kind.TIMEOUT, f"the server was silent for {self._timeout:g} s")
        return Fault(Kind.DROPPED, str(cause))


def _read(response: httpx2.Response, take: Callable[[dict[str, Any]], None]) -> None:
    if not response.headers.get("content-type", "").lower().startswith("text/event-stream"):
        response.read()
        take(_json_object(response.text))
        return
    for event in httpx2.EventSource(response):
        if event.data.strip() == "[DONE]":
            return
        if event.data.strip() and event.event != "ping":
            take(_json_object(event.data))


def _json_object(text: str) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        if isinstance(value := json.loads(text), dict):
            return value
    raise Fault(Kind.GARBLED, text or "an empty body")


def _watch_connections(request: httpx2.Request) -> None:
    # Socket options would need a transport of our own, which would ignore the user's proxy settings.
    request.extensions["trace"] = _keep_alive


def _keep_alive(event: str, details: dict[str, Any]) -> None:
    if event.endswith("connect_tcp.complete"):
        connection = details["return_value"].get_extra_info("socket")
        with suppress(OSError):
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
            # macOS calls the first TCP_KEEPALIVE.
            for name in ("TCP_KEEPIDLE", "TCP_KEEPALIVE", "TCP_KEEPINTVL"):
                if hasattr(socket, name):
                    connection.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), _KEEPALIVE_SECONDS)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """Seconds to wait; the header gives either those or a date."""
    text = headers.get("retry-after", "")
    try:
        is_date = ":" in text
        seconds = parsedate_to_datetime(text).timestamp() - time.time() if is_date else float(text)
    except ValueError:
        return None
    return max(seconds, 0) if math.isfinite(seconds) else None
