"""A file's bytes as text, in whichever encoding it was saved."""

import codecs
import re
from pathlib import Path

from reliprobe.core.errors import UsageError

# UTF-32 first: its little-endian mark begins with UTF-16's.
_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8-sig"),
)
_BINARY_FORMATS = {
    b"PK\x03\x04": "an Excel workbook or a zip archive",
    b"\xd0\xcf\x11\xe0": "an Excel workbook",
    b"\x1f\x8b": "compressed with gzip",
    b"PAR1\x15": "a Parquet file",
}
_WINDOWS_ENCODINGS = [*(f"cp{page}" for page in range(1250, 1258)), "cp932", "cp949", "cp950", "gb18030"]


def read_text(path: Path) -> tuple[str, list[str]]:
    """The text with \\n line ends, and a note if the encoding had to be guessed."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise UsageError(f"{path}: cannot be read ({error.strerror}). Check the path.") from error
    for magic, kind in _BINARY_FORMATS.items():
        if data.startswith(magic):
            raise UsageError(f"{path}: is {kind}. Save it as plain CSV or JSONL.")

    notes = []
    encoding = _evident_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        guess = _guess_legacy_encoding(data) if encoding == "utf-8" else None
        if guess is None:
            line = data[: error.start].count(b"\n") + 1
            raise UsageError(f"{path}, line {line}: is not valid {encoding}. Save the file as UTF-8.") from error
        text = data.decode(guess)
        notes.append(f"{path}: is not UTF-8 and was read as {guess}. If that is wrong, save it as UTF-8.")
    if "\x00" in text:
        line = text.count("\n", 0, text.index("\x00")) + 1
        raise UsageError(f"{path}, line {line}: holds a NUL byte. Remove it, or save the file as UTF-8 text.")
    # A Ctrl-Z ends the files of some old exporters.
    return _unfenced(re.sub(r"\r+\n?", "\n", text).lstrip("\ufeff").removesuffix("\x1a")), notes


def _unfenced(text: str) -> str:
    """Drops the Markdown fence around a file pasted from a chat, keeping the line numbers."""
    opening = re.match(r"```\w*(?=\n)", text)
    return text.rstrip()[opening.end() : -3] if opening and text.rstrip().endswith("\n```") else text


def _evident_encoding(data: bytes) -> str:
    for mark, encoding in _BYTE_ORDER_MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:2000]
    if head.count(0) > len(head) // 8:
        return "utf-16-le" if head[1::2].count(0) > head[::2].count(0) else "utf-16-be"
    return "utf-8"


def _guess_legacy_encoding(data: bytes) -> str | None:
    as_utf8 = data.decode("utf-8", "replace")
    broken = as_utf8.count("\ufffd")
    if len(re.findall(r"[^\x00-\x7f]", as_utf8)) >= 2 * broken:
        return None  # Mostly sound UTF-8: any other reading would garble the sound part.

    # Detectors misjudge Western text with a few accents; other scripts come in longer runs.
    if not re.search(rb"[\x80-\xff]{4}|[\x81\x8d\x8f\x90\x9d]", data):
        return "cp1252"

    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=_WINDOWS_ENCODINGS).best()
    return best.encoding if best else None
