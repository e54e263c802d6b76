#!/usr/bin/env python3
"""Checks the judge of the random programs: runs them on an NVIDIA GPU, and compares with the host's results.

It needs nvcc and the GPU, and no build of wavecc.
"""
from __future__ import annotations

import argparse
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parents[2])

from tests.fuzz.case import INPUT_WORDS, WORDS_PER_THREAD, Runner  # noqa: E402
from tests.fuzz.run import BATCH, GENERATORS, make_case  # noqa: E402
from tools.programs import ROOT, run, succeed  # noqa: E402

SECONDS = 30
MAIN = f"""
int main(int, char** arguments) {{
  unsigned *in, *out;
  cudaMallocManaged(&in, 4 * {INPUT_WORDS});
  FILE* file = fopen(arguments[1], "rb");
  if (!file || fseek(file, -4 * {INPUT_WORDS}, SEEK_END) != 0 || fread(in, 4 * {INPUT_WORDS}, 1, file) != 1) return 2;
  cudaDeviceSetLimit(cudaLimitStackSize, 8192);
  for (const auto& each : kCases) {{
    const unsigned words = each.blocks * each.threads * {WORDS_PER_THREAD};
    cudaMallocManaged(&out, 4 * words);
    cudaMemset(out, 0, 4 * words);
    each.kernel<<<each.blocks, each.threads>>>(out, in);
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
    for (unsigned index = 0; index < words; ++index) printf("%08x", __builtin_bswap32(out[index]));
    puts("");
    fflush(stdout);
  }}
}}
"""


def check_batch(generator: str, seeds: range) -> Counter[str]:
    with tempfile.TemporaryDirectory() as folder:
        runner = Runner(Path(folder))
        cases = [make_case(generator, seed, runner.folder) for seed in seeds]
        judged = [(case, expected) for case, expected in zip(cases, runner.on_host(cases)) if expected]
        source, program = runner.folder / "batch.cu", runner.folder / "on_gpu"
        source.write_text("\n".join([
            "#include <cstdio>", '#include "tests/fuzz/prelude.h"',
            *(f"namespace {case.name} {{\n{case.text}\n}}" for case, _ in judged),
            "const struct { void (*kernel)(unsigned*, const unsigned*); unsigned blocks, threads; } kCases[] = {",
            *(f"{{{case.name}::kernel, {case.blocks}, {case.threads}}}," for case, _ in judged), "};", MAIN]))
        succeed(["nvcc", "-arch=native", "-w", "-fmad=false", f"-I{ROOT}", source, "-o", program])
        lines = run([program, runner.input], seconds=SECONDS).stdout.splitlines()
    outcomes = Counter({"left out": len(cases) - len(judged), "not run": max(len(judged) - len(lines) - 1, 0)})
    for (case, expected), line in zip(judged, lines + [""]):
        agrees = bytes.fromhex(line) == expected
        outcomes["agreed" if agrees else "differed"] += 1
        if not agrees:
            print(f"{case.name} {'gives other results' if line else 'does not finish'}", flush=True)
    return outcomes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-g", "--generator", choices=GENERATORS, default="waits")
    parser.add_argument("-s", "--seed", type=int, default=0, help="the first seed")
    parser.add_argument("-n", "--count", type=int, default=400)
    options = parser.parse_args()
    seeds = range(options.seed, options.seed + options.count)
    with ThreadPoolExecutor() as pool:
        batches = [seeds[start:start + BATCH] for start in range(0, len(seeds), BATCH)]
        outcomes = sum(pool.map(partial(check_batch, options.generator), batches), Counter[str]())
    print(", ".join(f"{outcomes[kind]} {kind}" for kind in ("agreed", "differed", "not run", "left out")))
    return int(outcomes["differed"] > 0)


if __name__ == "__main__":
    sys.exit(main())
