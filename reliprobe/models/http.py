"""One JSON POST at a time. The only module that knows httpx."""

import asyncio
import json
import os
import time
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from math import isfinite
from typing import Any

import httpx

from reliprobe.core.errors import CallFailed, UsageError
from reliprobe.core.text import quoted

MAX_REPLY_BYTES = 8 * 2**20
CONNECT_SECONDS = 10
CALL_SECONDS = 120


@dataclass(frozen=True, slots=True)
class HttpReply:
    status: int
    text: str
    retry_after: float

    def json(self) -> Any:
        """The body, or None if it is not JSON."""
        with suppress(ValueError, RecursionError):
            return json.loads(self.text)
        return None


def checked_base_url(base_url: str) -> str:
    try:
        url = httpx.URL(base_url)
    except httpx.InvalidURL:
        url = httpx.URL()
    # The address is stored with the run, and is not echoed here for the same reason.
    if "@" in base_url.split("//")[-1].split("/")[0] or "?" in base_url:
        raise UsageError("--base-url must not hold a password or a query. Pass a key through --api-key-env.")
    if url.scheme not in ("http", "https") or not url.host or not 0 < (url.port or 80) < 2**16:
        raise UsageError(f"--base-url is {quoted(base_url)}. Give an address such as http://127.0.0.1:8000.")
    return base_url.rstrip("/")


def key_from_environment(variable: str) -> str:
    key = os.environ.get(variable, "").strip()
    if not key:
        # Someone who passed the key itself must not see it printed.
        shown = variable if variable.isupper() and variable.replace("_", "").isalnum() and len(variable) < 32 else "it"
        raise UsageError(
            f"--api-key-env takes the name of an environment variable, and {shown} is not set. Export the key in it."
        )
    if not (key.isascii() and key.isprintable()):
        raise UsageError(f"The key in {variable} holds a line break or other odd character. Set it again.")
    return key


class JsonEndpoint:
    def __init__(self, url: str, key: str | None) -> None:
        self.url = url
        self._key = key
        self._headers = {"content-type": "application/json", "user-agent": "reliprobe"}
        if key:
            self._headers["authorization"] = f"Bearer {key}"
        self._tls = httpx.create_ssl_context()
        # A client for each call in flight: one shared pool rescans all its connections on every request.
        self._idle: list[httpx.AsyncClient] = []

    async def post(self, body: object) -> HttpReply:
        """Redirects are not followed, so the key goes to no other host."""
        client = self._idle.pop() if self._idle else self._new_client()
        try:
            async with asyncio.timeout(CALL_SECONDS):
                return await self._exchange(client, json.dumps(body, ensure_ascii=False).encode())
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            cause = self._without_key(str(error)) or "timed out"
            raise CallFailed(f"cannot reach {self.url} ({cause})", unreachable=True) from None
        except TimeoutError:
            raise CallFailed(f"no reply within {CALL_SECONDS} s") from None
        except httpx.HTTPError as error:
            raise CallFailed(self._without_key(f"{type(error).__name__}: {error}")) from None
        finally:
            self._idle.append(client)

    async def close(self) -> None:
        while self._idle:
            await self._idle.pop().aclose()

    def _new_client(self) -> httpx.AsyncClient:
        timeout = httpx.Timeout(None, connect=CONNECT_SECONDS)
        return httpx.AsyncClient(verify=self._tls, headers=self._headers, timeout=timeout)

    async def _exchange(self, client: httpx.AsyncClient, content: bytes) -> HttpReply:
        async with client.stream("POST", self.url, content=content) as response:
            body = bytearray()
            async for chunk in response.aiter_bytes():
                body += chunk
                if len(body) > MAX_REPLY_BYTES:
                    raise CallFailed(f"the reply is larger than {MAX_REPLY_BYTES // 2**20} MiB", retry=False)
        text = self._without_key(body.decode("utf-8-sig", errors="replace"))
        return HttpReply(response.status_code, text, _retry_after(response.headers))

    def _without_key(self, text: str) -> str:
        """Servers echo a rejected key. A stand-in key such as "1" is no secret, and would match the numbers."""
        if not self._key or len(self._key) < 8:
            return text
        escaped = json.dumps(self._key)[1:-1]
        for spelling in (self._key, escaped, escaped.replace("/", "\\/")):
            text = text.replace(spelling, "[key]")
        return text


def _retry_after(headers: httpx.Headers) -> float:
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if isfinite(seconds := float(headers[name]) / per_second):
                return max(0.0, seconds)
    with suppress(KeyError, ValueError):
        return max(0.0, parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time())
    return 0.0
