"""What a model is shown. A request holds no label, domain or other metadata."""

from dataclasses import dataclass, field

from reliprobe.core.keys import letter
from reliprobe.core.seeding import digest
from reliprobe.core.task import KeyStyle, QuestionType, State, option_line


@dataclass(frozen=True, slots=True)
class ShownQuestion:
    id: str
    type: QuestionType
    text: str
    options: tuple[str, ...]
    keys: tuple[str, ...]
    key_style: KeyStyle

    def lettered_options(self) -> str:
        lines = (
            f"{letter(slot)}. {option_line(key, text, self.key_style)}"
            for slot, (key, text) in enumerate(zip(self.keys, self.options, strict=True))
        )
        return "\n".join(("Options:", *lines))


@dataclass(frozen=True, slots=True)
class Request:
    """One call. It has one question, unless the model declares that it takes several."""

    state: State = field(hash=False)
    questions: tuple[ShownQuestion, ...]
    draw: int = 0
    """Above 0 for a deliberate repeat, which must be asked again and not answered from a cache."""

    def fingerprint(self) -> bytes:
        """Stored answers are found by this, so changing it makes every resumed run pay again."""
        questions = [(q.id, q.type, q.text, q.options, q.keys, q.key_style) for q in self.questions]
        return digest(self.state, questions, self.draw)
