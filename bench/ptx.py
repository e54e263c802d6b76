#!/usr/bin/env python3
"""Runs clang's PTX of the benchmarks and of group c, checks the outputs, and compares cycles with the source's."""
from __future__ import annotations

import argparse
import statistics
import sys
from collections.abc import Sequence
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from bench.run import OUTPUT, read_statistics  # noqa: E402
from tools import outputs  # noqa: E402
from tools.programs import ROOT, WAVECC, Failure, Program, all_programs, run, succeed  # noqa: E402

CLANG_PTX = ROOT / "bench/peer/clang-ptx"


def cycle_ratios(program: Program, targets: Sequence[str]) -> list[float]:
    """One for each target, or none if clang cannot compile the program. A wrong output is a Failure."""
    stem = OUTPUT / f"{program.name}_through"
    ptx, code_object, log = (stem.with_suffix(suffix) for suffix in (".ptx", ".hsaco", ".jsonl"))
    build = program.build_command(targets, stem)
    standard = [flag for flag in outputs.flags(program.source) if flag.startswith("-std=")]
    if run([CLANG_PTX, program.kernels, ptx, *standard]).returncode != 0:
        return []
    succeed(build)

    def cycles(target: str, **variables: str) -> float:
        log.unlink(missing_ok=True)
        program.check(stem, target, {"WAVECC_STATS": str(log), **variables})
        return read_statistics(log)["cycles"]

    ratios = []
    for target in targets:
        succeed([WAVECC, "--genco", f"-arch={target}", ptx, "-o", code_object])
        ratios.append(cycles(target, WAVECC_CODE_OBJECT=str(code_object)) / cycles(target))
    return ratios


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["bench", "c"], help="groups or programs")
    parser.add_argument("-t", "--target", action="append", help="default: gfx1100")
    options = parser.parse_args()
    targets = options.target or ["gfx1100"]
    rows, failures = [], 0
    for program in all_programs():
        if program.name not in options.names and program.group not in options.names:
            continue
        try:
            ratios = cycle_ratios(program, targets)
        except Failure as failure:
            failures += 1
            print(f"{program.name} FAILED: {failure}", flush=True)
            continue
        print(f"{program.name}:", *([f"{ratio:.2f}" for ratio in ratios] or ["clang cannot compile it"]), flush=True)
        rows += [ratios] if ratios else []
    for target, column in zip(targets, zip(*rows)):
        print(f"geometric mean of {len(column)} on {target}: {statistics.geometric_mean(column):.3f}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
