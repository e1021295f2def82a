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
_THROTTLED = re.compile(r"rate[ _-]?limit|too[ _]many[ _](\w+ )?requests|per (second|min)|overloaded", re.IGNORECASE)
_OUT_OF_CREDIT = re.compile(r"quota|spend|credit|billing|balance|budget|daily|monthly|per day", re.IGNORECASE)
# An `unsupported` call is never asked again, so the complaint must be about the request's own size or type.
_TOO_MUCH = re.compile(r"too[ _](long|many|large)|exceed|at most|maximum|more than", re.IGNORECASE)
_OF_THE_REQUEST = re.compile(
    r"token|context|prompt|input|state|character|length|option|choice|criteria|level|question|item", re.IGNORECASE
)
_WRONG_TYPE = re.compile(r"only accepts", re.IGNORECASE)


def outcome_of_error(reply: HttpReply, url: str) -> Answer:
    """The final answer that an error status stands for. Raises if it is the call or the model that failed."""
    said = f"HTTP {reply.status}: {shorten(reply.text, 300)}".removesuffix(": ")
    if reply.status in (401, 403):
        raise ModelRejected(f"{url} refused access ({said}). Put a valid key in the variable that --api-key-env names.")
    if reply.status in (404, 405) or 300 <= reply.status < 400:
        raise ModelRejected(f"{url} has no such route or model ({said}). Check --base-url and the model's name.")
    if reply.status == 501:
        raise ModelRejected(f"{url} cannot decide with this model ({said}). Check --base-url and the model's name.")

    complaint = _complaint(reply) if reply.status in (400, 413, 422) else ""
    is_throttled = bool(_THROTTLED.search(complaint))
    if not is_throttled and not _OUT_OF_CREDIT.search(complaint):
        if reply.status == 413 or _is_past_a_limit(complaint):
            return Answer(status="unsupported", detail=said)
        if _UNKNOWN_MODEL.search(complaint):
            raise ModelRejected(f"{url} does not know this model ({said}). Check the model's name.")
    is_passing = is_throttled or reply.status in (408, 409, 429) or reply.status >= 500
    raise CallFailed(said, retry=is_passing, retry_after=reply.retry_after)


def _is_past_a_limit(complaint: str) -> bool:
    return bool(_WRONG_TYPE.search(complaint) or (_TOO_MUCH.search(complaint) and _OF_THE_REQUEST.search(complaint)))


def _complaint(reply: HttpReply) -> str:
    """The server's own words. A validation error also echoes the request, whose text may say anything."""
    body = reply.json()
    detail = body.get("detail") if isinstance(body, dict) else None
    if isinstance(detail, list):
        return " ".join(str(item.get("msg")) for item in detail if isinstance(item, dict))
    return reply.text[:2000]
