"""Time and peak memory of `--help` and of a bare audit, each beside its floor. Linux; needs the model cached."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from huggingface_hub import hf_hub_download

COMMAND = str(Path(sys.executable).with_name("reliprobe"))


def measure(command: list[str], times: int) -> tuple[float, float]:
    """The median seconds, and the peak megabytes."""
    seconds, peak = [], 0
    for _ in range(times):
        with tempfile.TemporaryDirectory() as folder:
            started = time.perf_counter()
            process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            seconds.append(time.perf_counter() - started)
        if status:
            sys.exit(f"{' '.join(command)} failed")
        peak = max(peak, usage.ru_maxrss)
    return statistics.median(seconds), peak * 1024 / 1e6


def main() -> None:
    weights = Path(hf_hub_download("google/flan-t5-small", "model.safetensors")).stat().st_size / 1e6
    floor, _ = measure([sys.executable, "-c", "import click"], 11)
    help_seconds, _ = measure([COMMAND, "--help"], 11)
    no_model, _ = measure([COMMAND, "audit", "-m", "baseline:random"], 3)
    seconds, megabytes = measure([COMMAND, "audit"], 3)
    print(f"--help: {help_seconds:.2f} s, {help_seconds / floor:.1f}x a bare import of click")
    print(f"bare audit: {seconds:.1f} s, of which all but the model takes {no_model / seconds:.0%}")
    print(f"bare audit: {megabytes:.0f} MB at its peak, {megabytes / weights:.1f}x the weights")


if __name__ == "__main__":
    main()
