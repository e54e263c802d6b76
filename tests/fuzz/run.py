#!/usr/bin/env python3
"""Compiles random programs with wavecc, runs them on the emulator with checks on, and compares with the host compiler.

A seed decides the program, the target and the flags. A failing program is kept in BUILD/fuzz.
"""
from __future__ import annotations

import argparse
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parents[2])

from tests.fuzz import accesses, atomics, csmith, divergent, idioms, lanes, loops, objects, waits  # noqa: E402
from tests.fuzz.case import Case, Runner  # noqa: E402
from tests.fuzz.reduce import reduce  # noqa: E402
from tools.programs import BUILD, Failure  # noqa: E402

GENERATORS = {"csmith": csmith.generate, "divergent": divergent.generate, "waits": waits.generate,
              "accesses": accesses.generate, "loops": loops.generate, "idioms": idioms.generate,
              "atomics": atomics.generate, "lanes": lanes.generate, "objects": objects.generate}
WAVE32_TARGETS = ["gfx1010", "gfx1030", "gfx1100", "gfx1151", "gfx1201"]
WAVE64_TARGETS = ["gfx803", "gfx900", "gfx906", "gfx908", "gfx90a", "gfx942", "gfx950"]
FLAGS: list[tuple[str, ...]] = [(), (), (), (), (), ("-maxrregcount=24",), ("-maxrregcount=32",), ("-Xptxas", "-O0")]
BATCH = 25


def make_case(generator: str, seed: int, folder: Path) -> Case:
    chooser = random.Random(seed)
    target = chooser.choice(WAVE64_TARGETS if seed % 2 else WAVE32_TARGETS)
    flags = chooser.choice(FLAGS)
    return Case(f"{generator}_{seed}", *GENERATORS[generator](chooser, folder), target, flags)


def report(runner: Runner, case: Case, failure: Failure, should_reduce: bool) -> None:
    kept = BUILD / "fuzz" / f"{case.name}.cu"
    kept.parent.mkdir(parents=True, exist_ok=True)
    print(f"{kept} on {' '.join([case.target, *case.flags])} {str(failure)[:1500]}\n", flush=True)
    text = (reduce(runner, case) if should_reduce else case).text
    kept.write_text(f'#include "tests/fuzz/prelude.h"\n{text}')


def fuzz(generator: str, seeds: Sequence[int], should_reduce: bool = False, max_failures: int = 10,
         targets: Sequence[str] = ()) -> Counter[str]:
    """Counts the runs that passed, that failed, and that were left out because the host gave no answer."""
    outcomes: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        runner = Runner(Path(folder))
        for start in range(0, len(seeds), BATCH):
            cases = [make_case(generator, seed, runner.folder) for seed in seeds[start:start + BATCH]]
            runs = [(replace(case, target=target), expected) for case, expected in zip(cases, runner.on_host(cases))
                    for target in targets or [case.target]]
            for case, expected in runs:
                try:
                    if expected:
                        runner.check_on_device(case, expected)
                    outcomes["passed" if expected else "left out"] += 1
                except Failure as failure:
                    report(runner, case, failure, should_reduce)
                    outcomes["failed"] += 1
                    if outcomes["failed"] == max_failures:
                        return outcomes
    return outcomes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-g", "--generator", choices=GENERATORS, help="default: each in turn")
    parser.add_argument("-s", "--seed", type=int, default=0, help="the first seed")
    parser.add_argument("-n", "--count", type=int, default=1000, help="programs from each generator")
    parser.add_argument("-t", "--target", action="append", default=[], help="run every program here, whatever its seed")
    parser.add_argument("--max-failures", type=int, default=10, help="stop a generator after this many")
    parser.add_argument("--reduce", action="store_true", help="shrink each failing program before keeping it")
    options = parser.parse_args()
    failures = 0
    for generator in [options.generator] if options.generator else GENERATORS:
        outcomes = fuzz(generator, range(options.seed, options.seed + options.count), options.reduce,
                        options.max_failures, options.target)
        print(f"{generator}: " + ", ".join(f"{outcomes[kind]} {kind}" for kind in ("passed", "failed", "left out")),
              flush=True)
        failures += outcomes["failed"]
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
