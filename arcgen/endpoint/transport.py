"""One HTTP request. The only code that imports openai."""

import json
import math
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any

import httpx2
import openai

from arcgen.endpoint.address import Address
from arcgen.endpoint.faults import Fault, Kind, server_fault

_CONNECT_SECONDS = 5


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
        )

    def post(self, path: str, body: dict[str, Any]) -> dict[str, Any]:
        """The JSON object that the server answered with. Raises Fault."""
        # As bytes, since a model's text may hold half a surrogate pair, which UTF-8 cannot carry.
        content = json.dumps(body).encode()
        # Causes are cut off, as they hold the server's words unscrubbed.
        try:
            response = self._client.post(path, cast_to=httpx2.Response, content=content)
        except openai.APIStatusError as error:
            raise server_fault(error.status_code, error.body, _retry_after(error.response.headers)) from None
        except openai.APIConnectionError as error:
            raise self._connection_fault(error.__cause__ or error) from None
        try:
            answer = response.json()
        except (ValueError, RecursionError):
            answer = None
        if not isinstance(answer, dict):
            raise Fault(Kind.GARBLED, response.text or "an empty body")
        return answer

    def _connection_fault(self, cause: BaseException) -> Fault:
        if isinstance(cause, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
            return Fault(Kind.UNREACHABLE, str(cause))
        if isinstance(cause, httpx2.TimeoutException):
            return Fault(Kind.TIMEOUT, f"no answer in {self._timeout:g} s")
        return Fault(Kind.DROPPED, str(cause))


def _retry_after(headers: Mapping[str, str]) -> float | None:
    """Seconds to wait; the header gives either those or a date."""
    text = headers.get("retry-after", "")
    try:
        is_date = ":" in text
        seconds = parsedate_to_datetime(text).timestamp() - time.time() if is_date else float(text)
    except ValueError:
        return None
    return max(seconds, 0) if math.isfinite(seconds) else None
