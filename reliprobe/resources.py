"""Finds and reads TOML settings: the built-in ones in perturbations/ and tiers/, and users' own."""

import tomllib
from pathlib import Path
from typing import Any

from reliprobe.core.errors import UsageError

_PACKAGE = Path(__file__).parent


def built_in(folder: str) -> dict[str, Path]:
    """A data folder's TOML files by name. It lies inside an installed package, and beside a checkout's."""
    inside = _PACKAGE / folder
    root = inside if inside.is_dir() else _PACKAGE.parent / folder
    return {path.stem: path for path in sorted(root.glob("*.toml"))}


def read_toml(path: Path) -> dict[str, Any]:
    try:
        data = path.read_bytes()
        is_utf16 = data.startswith((b"\xff\xfe", b"\xfe\xff"))
        return tomllib.loads(data.decode("utf-16" if is_utf16 else "utf-8-sig"))
    except OSError as error:
        raise UsageError(f"{path}: cannot be read ({error.strerror}). Check the path.") from error
    except UnicodeDecodeError as error:
        raise UsageError(f"{path}: is not UTF-8 text. Save it as UTF-8.") from error
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path}: is not valid TOML: {error}. Correct it there.") from error
