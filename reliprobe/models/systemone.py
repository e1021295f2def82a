"""Any server that speaks `/v1/systemone`."""

import re
from collections.abc import Mapping
from typing import Any

from reliprobe.core.answer import Answer, Reply
from reliprobe.core.errors import CallFailed, UsageError
from reliprobe.core.model import Capabilities, RemoteModel
from reliprobe.core.request import Request, ShownQuestion
from reliprobe.core.task import YES_NO
from reliprobe.core.text import quoted, shorten
from reliprobe.models.http import JsonEndpoint, checked_base_url, key_from_environment
from reliprobe.models.http_errors import outcome_of_error
from reliprobe.models.settings import LoadedModel, ModelSettings


def load(name: str, settings: ModelSettings) -> LoadedModel:
    if not settings.base_url:
        raise UsageError(f"systemone:{name} needs its server's address. Add --base-url http://HOST:PORT.")
    url = re.sub(r"(/v1(/systemone)?)?$", "", checked_base_url(settings.base_url)) + "/v1/systemone"
    key = key_from_environment(settings.api_key_env) if settings.api_key_env else None
    model = SystemOne(name, JsonEndpoint(url, key), native_null=settings.expect_native_null)
    return LoadedModel(f"systemone:{name}", model, {"endpoint": url})


class SystemOne(RemoteModel):
    def __init__(self, name: str, endpoint: JsonEndpoint, *, native_null: bool) -> None:
        self.capabilities = Capabilities(several_questions=True, native_null=native_null)
        self._name = name
        self._endpoint = endpoint

    async def ask(self, request: Request) -> Reply:
        questions = {question.id: _write_question(question) for question in request.questions}
        reply = await self._endpoint.post({"model": self._name, "state": request.state, "questions": questions})
        if reply.status != 200:
            return Reply([outcome_of_error(reply, self._endpoint.url)] * len(questions), raw=reply.text)

        body = _members(reply.json())
        given, usage = _members(body.get("answers")), _members(body.get("usage"))
        if not all(isinstance(given.get(question_id), dict) for question_id in questions):
            raise CallFailed(f"the reply lacks an answer: {shorten(reply.text, 200)}")
        if usage.get("truncated"):
            answers = [Answer(status="unsupported", detail="the server cut the input short")] * len(questions)
        else:
            answers = [_read_answer(question, given[question.id]) for question in request.questions]
        return Reply(answers, raw=reply.text, served_model=str(body.get("model") or ""), usage=usage)

    async def close(self) -> None:
        await self._endpoint.close()


def _members(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}


def _write_question(question: ShownQuestion) -> dict[str, Any]:
    if question.type == "score":
        return {"type": "score", "instructions": question.text, "criteria": list(question.options)}
    if question.type == "yes_no":
        no, yes = question.options
        sides = {} if question.options == YES_NO else {"criteria": {"true": yes, "false": no}}
        return {"type": "noul", "instructions": question.text, **sides}
    # The order of these keys is the only place where the protocol carries the option order.
    criteria = dict(zip(question.keys, question.options, strict=True))
    return {"type": "choice", "instructions": question.text, "criteria": criteria}


def _read_answer(question: ShownQuestion, given: Mapping[str, Any]) -> Answer:
    if given.get("type") == "refusal":
        return Answer(status="refused", detail="the model refused")
    label_mass = given.get("x_label_mass")
    if question.type == "yes_no":
        yes = given.get("noul")
        if isinstance(yes, bool) or not isinstance(yes, int | float):
            raise CallFailed(f"the reply's `noul` is {quoted(yes)}, not a probability")
        return Answer([1 - yes, yes], label_mass=label_mass)

    keys = question.keys if question.type == "choice" else tuple(map(str, range(len(question.options))))
    p_null = given.get("null_probability")
    if by_key := _members(given.get("probabilities")):
        if strangers := sorted(set(by_key) - set(keys)):
            raise CallFailed(f"the reply gives a probability to {quoted(strangers[0])}, which is no option")
        return Answer([by_key.get(key, 0.0) for key in keys], p_null=p_null, label_mass=label_mass)
    if question.type not in given:
        raise CallFailed(f"the reply has neither `probabilities` nor `{question.type}`")
    if question.type == "choice" and given["choice"] in keys:
        return Answer(slot=keys.index(given["choice"]), p_null=p_null)
    return Answer(status="unreadable", detail=f"answered {quoted(given[question.type])}, which names no option")
