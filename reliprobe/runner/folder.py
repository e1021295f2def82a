"""The run folder: making it, guarding it and opening its store."""

import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from reliprobe.core.errors import UsageError
from reliprobe.runner import schema
from reliprobe.runner.store import RunStore

STORE = "run.sqlite"
RESULT = "result.json"
_RUN_FILES = (RESULT, f"{STORE}-wal", f"{STORE}-shm", STORE)


class EmptyRun(UsageError):
    """The audit was stopped before its plan was saved."""


def new_folder_name() -> Path:
    return Path("reliprobe-runs", f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(3)}")


def holds_run(folder: Path) -> bool:
    return (folder / STORE).exists()


def check_destination(folder: Path, *, resume: bool, overwrite: bool) -> None:
    if resume and overwrite:
        raise UsageError("--resume keeps a run's answers and --overwrite deletes them. Give only one.")
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder}: is a file. Give -o a folder for the run.")
    if holds_run(folder) and not (resume or overwrite):
        raise UsageError(
            f"{folder}: already holds a run. Add --resume to reuse its answers, --overwrite to delete them, "
            "or give -o another folder."
        )
    if (folder / RESULT).exists() and not (holds_run(folder) or overwrite):
        raise UsageError(f"{folder}: already holds a {RESULT}. Add --overwrite, or give -o another folder.")


@contextmanager
def writing(folder: Path, *, overwrite: bool) -> Iterator[RunStore]:
    with _storage_errors(folder), _locked(folder):
        for name in _RUN_FILES if overwrite else ():
            (folder / name).unlink(missing_ok=True)
        with closing(sqlite3.connect(folder / STORE, check_same_thread=False)) as db:
            if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
                db.executescript(schema.TABLES)
            _check_version(db, folder)
            db.execute("PRAGMA journal_mode = WAL")
            db.execute("PRAGMA synchronous = NORMAL")
            # Until this run ends, an earlier result would be a stale one.
            (folder / RESULT).unlink(missing_ok=True)
            try:
                yield RunStore(db)
            finally:
                # Back to one file, which can be moved, or read from a read-only place.
                with suppress(sqlite3.Error):
                    db.execute("PRAGMA busy_timeout = 0")
                    db.execute("PRAGMA journal_mode = DELETE")


@contextmanager
def reading(folder: Path) -> Iterator[RunStore]:
    if not holds_run(folder):
        raise UsageError(f"{folder}: is not a run folder (it has no {STORE}). Give the folder that an audit wrote.")
    with _storage_errors(folder), closing(sqlite3.connect(folder / STORE)) as db:
        db.execute("BEGIN")  # One snapshot, even while an audit is writing.
        if db.execute("SELECT 1 FROM sqlite_master").fetchone():
            _check_version(db, folder)
            if (store := RunStore(db)).has_plan():
                yield store
                return
        raise EmptyRun(f"{folder}: its audit ended before it asked anything. Run it again with --resume.")


def write_result(folder: Path, text: str) -> None:
    draft = folder / f".{RESULT}.part"
    draft.write_text(text + "\n", encoding="utf-8")
    draft.replace(folder / RESULT)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise UsageError(f"{folder}: another audit is writing here. Wait for it, or give -o another folder.") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _storage_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except (OSError, sqlite3.OperationalError) as error:
        raise UsageError(
            f"{folder}: cannot be used ({error}). Check the path, its permissions and the free space; "
            "answers already saved are kept for --resume."
        ) from error
    except sqlite3.DatabaseError as error:
        raise UsageError(f"{folder / STORE}: is damaged ({error}). Restore it from a copy, or audit afresh.") from error


def _check_version(db: sqlite3.Connection, folder: Path) -> None:
    if db.execute("PRAGMA application_id").fetchone()[0] != schema.APPLICATION_ID:
        raise UsageError(f"{folder / STORE}: is not a reliprobe run. Give the folder that an audit wrote.")
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version > schema.VERSION:
        raise UsageError(
            f"{folder}: was written by a newer reliprobe (format {version}; this one reads {schema.VERSION}). "
            "Upgrade reliprobe."
        )
