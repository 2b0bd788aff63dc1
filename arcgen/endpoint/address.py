"""Where the endpoint is, and the secrets that must never leave this process."""

import base64
import json
import os
import re
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, quote, unquote, urlsplit

from arcgen.core.errors import InputError

_OPENAI_URL = "https://api.openai.com/v1"
_HIDDEN = "[hidden]"
# Local servers get stand-ins such as "none" or "x", which a reply may well hold by chance.
_SHORTEST_REAL_SECRET = 12
# OpenAI quotes both ends of a wrong key, with stars between them.
_MASKED_KEY = re.compile(r"(?<![\w-])[\w-]+\*{3,}[\w-]*")


def setting(name: str) -> str:
    return os.environ.get(name, "").strip()


@dataclass(frozen=True)
class Address:
    # Without credentials or query, so it can be shown.
    url: str
    key: str = field(repr=False)
    headers: dict[str, str] = field(repr=False)
    query: dict[str, str] = field(repr=False)


def read_address() -> Address:
    key, url = setting("OPENAI_API_KEY"), setting("OPENAI_BASE_URL")
    if not key and not url:
        raise InputError("no endpoint is configured; set OPENAI_API_KEY, OPENAI_BASE_URL or both")
    if not (key.isascii() and key.isprintable()):
        raise InputError("OPENAI_API_KEY holds a line break or a character that no key has; copy it again")
    try:
        parts = urlsplit(url or _OPENAI_URL)
        login, _, host = parts.netloc.rpartition("@")
        # An "@" further on means that a "/", "?" or "#" in the password has cut the address short.
        sound = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        sound = sound and url.isprintable() and "@" not in parts.path + parts.query + parts.fragment
    except ValueError:
        sound = False
    if not sound:
        raise InputError(
            "OPENAI_BASE_URL is not a URL like http://localhost:8000/v1 (percent-encode any password in it)"
        )
    headers = {"Authorization": f"Basic {_basic_token(login)}"} if login else {}
    return Address(
        f"{parts.scheme}://{host}{parts.path.rstrip('/')}", key, headers, dict(parse_qsl(parts.query))
    )


def hide_secrets(text: str) -> str:
    """Take the key and the base URL's credentials out of a text that must otherwise stay as it is."""
    for secret in _secrets():
        if len(secret) >= _SHORTEST_REAL_SECRET:
            text = text.replace(secret, _HIDDEN)
    return text


def scrub_error(text: str) -> str:
    """Take them out of an error, however short they are, and the ends of a masked key too."""
    text = hide_secrets(text)
    for secret in _secrets():
        text = re.sub(rf"(?<![^\W_]){re.escape(secret)}(?![^\W_])", _HIDDEN, text)
    return _MASKED_KEY.sub(_HIDDEN, text)


def _secrets() -> list[str]:
    """Every spelling in which a server might echo one, longest first."""
    url = setting("OPENAI_BASE_URL")
    login = url.partition("//")[2].rpartition("@")[0]
    found = [setting("OPENAI_API_KEY"), *map(unquote, login.split(":", 1)), login and _basic_token(login)]
    found += [value for _, value in parse_qsl(url.partition("?")[2])]
    spellings = {form for text in found for form in (text, quote(text, safe=""), json.dumps(text)[1:-1])}
    return sorted(spellings - {""}, key=len, reverse=True)


def _basic_token(login: str) -> str:
    user, _, password = login.partition(":")
    return base64.b64encode(unquote(f"{user}:{password}").encode(errors="replace")).decode()
