"""Checks and times PyTorch's topk, and prints one line of JSON: a Run of src/results.ts.

    python3 top_k.py FILE

FILE has an id a line, as the build writes them. The inputs and the timing mirror src/page/.
"""

from __future__ import annotations

import json
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path

try:
    import torch
except ImportError as error:
    MISSING = f"PyTorch is not installed: {error}"
else:
    MISSING = "" if torch.cuda.is_available() else "PyTorch finds no CUDA device"

ROW = re.compile(r"^pytorch top-k (\d+) of (\d+)x(\d+) f32$", re.MULTILINE)
BATCH_MS = 50
SAMPLES = 5
WORD = 0xFFFFFFFF

Outcome = dict[str, object]


def mix(x: torch.Tensor) -> torch.Tensor:
    x = ((x ^ (x >> 16)) * 0x85EBCA6B) & WORD
    x = ((x ^ (x >> 13)) * 0xC2B2AE35) & WORD
    return x ^ (x >> 16)


def reals(length: int) -> torch.Tensor:
    index = torch.arange(length, device="cuda")
    words = mix((mix(index ^ 0x9E3779B9) + index) & WORD)
    return words.int().float() / 2**31


def time_calls(call: Callable[[], object]) -> Outcome:
    def elapsed(calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls):
            call()
        torch.cuda.synchronize()
        return 1000 * (time.perf_counter() - start)

    batch, long_batches = 1, 0
    while long_batches < 2:
        ms = elapsed(batch)
        long_batches = long_batches + 1 if ms >= BATCH_MS / 2 else 0
        batch = max(1, round(batch * BATCH_MS / max(ms, BATCH_MS / 16)))
    times = sorted(float(f"{elapsed(batch) / batch:.4g}") for _ in range(SAMPLES))
    return {"median": times[SAMPLES // 2], "min": times[0], "max": times[-1], "batch": batch}


def measure(k: int, rows: int, length: int) -> Outcome:
    keys = reals(rows * length).view(rows, length)
    expected = keys.sort(descending=True).values[:, :k]
    values, indices = torch.topk(keys, k)

    # It promises no order among equal keys.
    def check() -> None:
        is_distinct = bool((indices.sort().values.diff() > 0).all())
        if not (is_distinct and values.equal(expected) and keys.gather(1, indices).equal(expected)):
            raise RuntimeError("wrong result: not the greatest keys and their indices")

    check()
    values.zero_()
    timing = time_calls(lambda: torch.topk(keys, k, out=(values, indices)))
    check()
    return timing


def outcome(row: re.Match[str]) -> Outcome:
    if MISSING:
        return {"skipped": MISSING}
    try:
        return measure(*map(int, row.groups()))
    except RuntimeError as failure:
        return {"error": str(failure)[:400]}


def main(ids: Path) -> None:
    run = {
        "version": 2,
        "source": "pytorch",
        "card": "no GPU" if MISSING else torch.cuda.get_device_name(),
        "rehearsal": False,
        "versions": {} if MISSING else {"PyTorch": torch.__version__},
        "outcomes": {row[0]: outcome(row) for row in ROW.finditer(ids.read_text())},
    }
    print(json.dumps(run))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
