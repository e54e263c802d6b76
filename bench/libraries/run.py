#!/usr/bin/env python3
"""Each library's main routine as a share of the cycle model's peak, of arithmetic or of bandwidth, whichever binds."""
from __future__ import annotations

import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from tools import outputs  # noqa: E402
from tools.programs import BUILD, WAVECC, succeed  # noqa: E402

SOURCE = Path(__file__).with_name("routine.cu")
UNITS, SIMDS_IN_UNIT = 16, 4
# Multiply-adds of floats for each SIMD and cycle, and bytes of DRAM for each unit and cycle (runtime/emu/timing).
PEAKS = {"gfx1100": (64, 8.0), "gfx942": (32, 8.3)}
CASES = [
    ("`cufftExecC2C`, 2048 transforms of 1024", "fft", 1024),
    ("`cufftExecC2C`, one transform of 2^21", "fft", 1 << 21),
    ("`cusparseSpMV`, 131,072 rows of 32", "spmv", 1 << 17),
    ("`cusparseSpMV`, 131,072 rows of 3 to 65,536", "skewed_spmv", 1 << 17),
    ("`cusolverDnSgetrf`, 1024 squared", "lu", 1024),
    ("`cusolverDnSgetrf`, 4096 squared", "lu", 4096),
    ("`cusolverDnSgetrf`, 8192 squared", "lu", 8192),
    ("`cublasCgemm`, 512 cubed", "cgemm", 512),
    ("`curandGenerateUniform`, XORWOW, 2^22 numbers", "xorwow", 1 << 22),
    ("`curandGenerateUniform`, Philox, 2^22 numbers", "philox", 1 << 22),
]


def share(program: Path, target: str, routine: str, size: int) -> str:
    statistics = program.with_suffix(".json")
    statistics.unlink(missing_ok=True)
    variables = {"WAVECC_DEVICE": f"emu:{target}", "WAVECC_STATS": str(statistics)}
    multiply_adds, moved = map(float, succeed([program, routine, str(size)], variables, 1200).stdout.split())
    cycles = sum(json.loads(line)["cycles"] for line in statistics.read_text().splitlines())
    rate, bandwidth = PEAKS[target]
    least, bound = max((multiply_adds / (rate * UNITS * SIMDS_IN_UNIT), "arithmetic"),
                       (moved / (bandwidth * UNITS), "bandwidth"))
    return f"{least / cycles:.0%} of {bound}"


def main() -> None:
    program = BUILD / "bench/library_routine"
    program.parent.mkdir(parents=True, exist_ok=True)
    succeed([WAVECC, "-O1", SOURCE, "-o", program, *outputs.flags(SOURCE)])
    print("\n## Libraries\n\n| Routine | " + " | ".join(PEAKS) + " |\n|---" + "|---" * len(PEAKS) + "|")
    for title, routine, size in CASES:
        shares = [share(program, target, routine, size) for target in PEAKS]
        print(f"| {title} | " + " | ".join(shares) + " |", flush=True)


if __name__ == "__main__":
    main()
