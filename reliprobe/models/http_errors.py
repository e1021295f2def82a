"""What an HTTP error means for the call, and for the model."""

import re

from reliprobe.core.answer import Answer
from reliprobe.core.errors import CallFailed, ModelRejected
from reliprobe.core.text import shorten
from reliprobe.models.http import HttpReply

_UNKNOWN_MODEL = re.compile(
    r"model[ _]not[ _]found|(unknown|invalid|unsupported|no such)[ _]model"
    r"|model\b.{0,80}(does not exist|not found|is not (available|supported))",
    re.IGNORECASE,
)
_PAST_A_LIMIT = re.compile(
    r"max_tokens_exceeded|context[ _](length|size|window)|too[ _](long|many|large)|exceed|at most|only accepts",
    re.IGNORECASE,
)


def outcome_of_error(reply: HttpReply, url: str) -> Answer:
    """The final answer that an error status stands for. Raises if it is the call or the model that failed."""
    said = f"HTTP {reply.status}: {shorten(reply.text, 300)}".removesuffix(": ")
    is_invalid = reply.status in (400, 422)
    if reply.status in (401, 403):
        raise ModelRejected(f"{url} refused access ({said}). Put a valid key in the variable that --api-key-env names.")
    if reply.status in (404, 405) or 300 <= reply.status < 400:
        raise ModelRejected(f"{url} has no such route or model ({said}). Check --base-url and the model's name.")
    if reply.status in (413, 501) or (is_invalid and _PAST_A_LIMIT.search(_complaint(reply))):
        return Answer(status="unsupported", detail=said)
    if is_invalid and _UNKNOWN_MODEL.search(_complaint(reply)):
        raise ModelRejected(f"{url} does not know this model ({said}). Check the model's name.")
    is_passing = reply.status in (408, 409, 429) or reply.status >= 500
    raise CallFailed(said, retry=is_passing, retry_after=reply.retry_after)


def _complaint(reply: HttpReply) -> str:
    """The server's own words. A validation error also echoes the request, whose text may say anything."""
    body = reply.json()
    detail = body.get("detail") if isinstance(body, dict) else None
    if isinstance(detail, list):
        return " ".join(str(item.get("msg")) for item in detail if isinstance(item, dict))
    return reply.text[:2000]
