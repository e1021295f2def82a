"""A model's files, from a folder or the Hugging Face hub."""

import hashlib
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from reliprobe.core.errors import UsageError
from reliprobe.core.text import quoted, shorten


@dataclass(frozen=True, slots=True)
class ModelFiles:
    folder: Path
    revision: str


def model_files(name: str, wanted: Sequence[str], *, progress: bool) -> ModelFiles:
    folder = Path(name).expanduser()
    if folder.is_dir():
        if missing := [file for file in wanted if not (folder / file).is_file()]:
            raise UsageError(f"{folder}: has no {missing[0]}. A model's folder needs {', '.join(wanted)}.")
        return ModelFiles(folder, _content_hash([folder / file for file in wanted]))
    snapshot = _cached(name, wanted) or _download(name, wanted, progress)
    return ModelFiles(snapshot, snapshot.name)


def _content_hash(files: Sequence[Path]) -> str:
    total = hashlib.sha256()
    for file in files:
        with file.open("rb") as stream:
            total.update(hashlib.file_digest(stream, "sha256").digest())
    return total.hexdigest()


def _cached(name: str, wanted: Sequence[str]) -> Path | None:
    """A cached model is used as it is, with no call to the hub."""
    from huggingface_hub import try_to_load_from_cache

    try:
        paths = [try_to_load_from_cache(name, file) for file in wanted]
    except ValueError as error:
        raise _unknown(name) from error
    found = [Path(path) for path in paths if isinstance(path, str)]
    return found[0].parent if len(found) == len(wanted) else None


def _download(name: str, wanted: Sequence[str], progress: bool) -> Path:
    from huggingface_hub import constants, errors, get_hf_file_metadata, hf_hub_download, hf_hub_url

    try:
        # One quick question first: a download would retry for minutes before it admits to being offline.
        weights = get_hf_file_metadata(hf_hub_url(name, wanted[-1]), timeout=30)
        if progress:
            megabytes = (weights.size or 0) / 1e6
            print(f"Downloading {name} ({megabytes:.0f} MB), once, to {constants.HF_HUB_CACHE}", file=sys.stderr)
        paths = [hf_hub_download(name, file) for file in wanted]
    except errors.HFValidationError as error:
        raise _unknown(name) from error
    except Exception as error:  # The hub client raises the errors of whichever HTTP library it uses.
        if getattr(getattr(error, "response", None), "status_code", None) in (401, 403, 404):
            raise _unknown(name) from error
        raise UsageError(
            f"{name} is not in the cache, and cannot be downloaded ({shorten(str(error), 100)}). "
            f"Connect to the internet once, or copy its {', '.join(wanted)} into a folder and pass "
            "-m t5:FOLDER. To try reliprobe with no model, pass -m baseline:random."
        ) from error
    return Path(paths[0]).parent


def _unknown(name: str) -> UsageError:
    return UsageError(
        f"Unknown model {quoted(name)}: it is no folder, and the Hugging Face hub has no such model with "
        "safetensors weights that you may read. Check the name, or set HF_TOKEN if it is private."
    )
