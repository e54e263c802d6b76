#!/usr/bin/env python3
"""Measures wavecc beside clang -O3 in one run, and prints Markdown tables. Each cell is ours / clang's.

A chart of each group is left in BUILD/bench/GROUP.svg.
"""
from __future__ import annotations

import argparse
import json
import os
import resource
import shutil
import statistics
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from bench import chart  # noqa: E402
from tools.programs import BUILD, ROOT, WAVECC, Command, Failure, Program, all_programs, succeed  # noqa: E402

OUTPUT = BUILD / "bench"
GROUPS = ("large", "bench", "apps")
HEADINGS = {"milliseconds": "compile ms", "megabytes": "peak MB", "instructions": "instructions",
            "cycles": "modelled cycles", "vgprs": "VGPRs", "scratch_bytes": "scratch bytes"}

Measures = dict[str, float]
Comparison = tuple[Measures, Measures]  # Ours, and the peer's.


def cpu_milliseconds(command: Command, repeats: int) -> float:
    """The median CPU time of a command and all that it starts. Nothing else may run meanwhile."""
    times = []
    for _ in range(repeats):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        succeed(command)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return 1000 * statistics.median(times)


def compile_cost(command: Command, repeats: int) -> Measures:
    # A child of this script would inherit its peak memory, so the small `time` program stands between.
    kilobytes = int(succeed(["time", "-f", "%M", *command]).stderr.split()[-1])
    return {"milliseconds": cpu_milliseconds(command, repeats), "megabytes": kilobytes / 1024}


def read_statistics(path: Path) -> Measures:
    launches = [json.loads(line) for line in path.read_text().splitlines()]
    path.unlink()
    return ({key: sum(launch[key] for launch in launches) for key in ("instructions", "cycles")}
            | {key: max(launch[key] for launch in launches) for key in ("vgprs", "scratch_bytes")})


def code_object(program: Program, target: str, compiler: str) -> Path:
    return OUTPUT / f"{program.name}.{compiler}.{target}.hsaco"


def compare_code(targets: Sequence[str], program: Program) -> dict[str, Comparison]:
    """Runs both compilers' kernels under one host program. Figures count only if the output is right."""
    executable, log = OUTPUT / program.name, OUTPUT / f"{program.name}.jsonl"
    succeed(program.build_command(targets, executable))

    def measure(target: str, **variables: str) -> Measures:
        log.unlink(missing_ok=True)
        program.check(executable, target, {"WAVECC_STATS": str(log), **variables})
        return read_statistics(log)

    comparisons = {}
    for target in targets:
        theirs = code_object(program, target, "clang")
        succeed(program.clang_command(target, theirs))
        comparisons[target] = measure(target), measure(target, WAVECC_CODE_OBJECT=str(theirs))
    return comparisons


def add_compile_costs(program: Program, target: str, comparison: Comparison) -> None:
    ours = code_object(program, target, "wavecc")
    comparison[0].update(compile_cost([WAVECC, "--genco", f"-arch={target}", program.kernels, "-o", ours], 21))
    comparison[1].update(compile_cost(program.clang_command(target, code_object(program, target, "clang")), 3))


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 or value == int(value) else f"{value:.1f}"


def cell(ours: float, theirs: float) -> str:
    return f"{number(ours)} / {number(theirs)}" + (f" = {ours / theirs:.3g}" if ours and theirs else "")


def mean_ratio(pairs: list[tuple[float, float]]) -> str:
    if not all(ours and theirs for ours, theirs in pairs):
        return ""
    ratio = statistics.geometric_mean(ours / theirs for ours, theirs in pairs)
    return f"{ratio:.3g}" + (f" (1/{1 / ratio:.1f})" if ratio < 0.5 else "")


def print_table(title: str, rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows)]
    print(f"\n## {title}\n")
    for row in [rows[0], ["-" * width for width in widths], *rows[1:]]:
        cells = [row[0].ljust(widths[0])] + [text.rjust(width) for text, width in zip(row[1:], widths[1:])]
        print("| " + " | ".join(cells) + " |", flush=True)


def print_comparisons(title: str, comparisons: dict[str, Comparison]) -> None:
    keys = [key for key in HEADINGS if all(key in ours for ours, _ in comparisons.values())]
    rows = [[name, *(cell(ours[key], theirs[key]) for key in keys)] for name, (ours, theirs) in comparisons.items()]
    means = [mean_ratio([(ours[key], theirs[key]) for ours, theirs in comparisons.values()]) for key in keys]
    print_table(title, [["program", *(HEADINGS[key] for key in keys)], *rows, ["geometric mean", *means]])


def write_chart(path: Path, tables: dict[str, dict[str, Comparison]]) -> None:
    def ratios(key: str) -> chart.Ratios:
        return {target: {name: ours[key] / theirs[key] for name, (ours, theirs) in table.items()}
                for target, table in tables.items()}

    path.write_text(chart.draw({f"{HEADINGS[key]}, wavecc / clang": ratios(key) for key in ("instructions", "cycles")}))


def report_kernels(group: str, programs: list[Program], options: argparse.Namespace) -> None:
    targets = options.target or ["gfx1100", "gfx942"]
    with ThreadPoolExecutor(options.jobs) as pool:
        results = dict(zip(programs, pool.map(partial(compare_code, targets), programs)))
    tables = {target: {each.name: results[each][target] for each in programs} for target in targets}
    for target, table in tables.items():
        # The applications have no files of kernels alone, and clang would be charged for parsing their host code.
        if "time" in options.measure and group != "apps":
            for program in programs:
                add_compile_costs(program, target, table[program.name])
        print_comparisons(f"{group} on {target}: wavecc / clang -O3", table)
    write_chart(OUTPUT / f"{group}.svg", tables)


def report_emulator() -> None:
    executable, log = OUTPUT / "emulator_rate", OUTPUT / "emulator_rate.jsonl"
    succeed([WAVECC, "-O2", "-arch=gfx1100", ROOT / "bench/emulator_rate.cu", "-o", executable])
    device, one_core = {"WAVECC_DEVICE": "emu:gfx1100"}, str(min(os.sched_getaffinity(0)))
    rows = [["workload", "million a second, one core", "all cores", "time / native time, one core"]]
    for workload in ("matrix_product", "alu_loop"):
        log.unlink(missing_ok=True)
        succeed([executable, workload], device | {"WAVECC_STATS": str(log)})
        millions = read_statistics(log)["instructions"] / 1e6
        pinned = succeed(["taskset", "-c", one_core, executable, workload], device)
        _, alone, native = map(float, pinned.stdout.split())
        together = float(succeed([executable, workload], device).stdout.split()[0])
        rows.append([workload, number(millions / alone), number(millions / together), f"{alone / native:.2f}"])
    print_table("Wave instructions on the emulator, without checks", rows)


def find_nvcc() -> str | None:
    """NVIDIA's compiler, and not our own link of that name."""
    nvcc = shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc")
    return nvcc if nvcc and Path(nvcc).resolve().name != "wavecc" else None


def report_builds(programs: list[Program]) -> None:
    nvcc = find_nvcc()
    if not nvcc:
        print("\nnvcc is not installed, so whole builds are not compared.")
        return

    def build_time(compiler: str | Path, program: Program) -> Measures:
        return {"milliseconds": cpu_milliseconds([compiler, "-O3", program.source, "-o", OUTPUT / "whole"], 3)}

    comparisons = {each.name: (build_time(WAVECC, each), build_time(nvcc, each)) for each in programs}
    print_comparisons("Whole programs: wavecc / nvcc", comparisons)


def report_portability(programs: list[Program]) -> None:
    """The cost of a family's targets against one, and that of running on a target with no code object."""
    family = [name for name in succeed([WAVECC, "--list-gpu-code"]).stdout.split() if name.startswith("gfx11")]
    bundle, other = OUTPUT / "bundle", "gfx906"

    def build_time(program: Program, targets: Sequence[str]) -> float:
        return cpu_milliseconds([WAVECC, "-fatbin", "-arch=" + ",".join(targets), program.kernels, "-o", bundle], 21)

    times = {each.name: ({"milliseconds": build_time(each, family)}, {"milliseconds": build_time(each, family[:1])})
             for each in programs}
    print_comparisons(f"Bundles: {len(family)} GFX11 targets / one", times)

    def run_time(program: Program, target: str) -> float:
        succeed(program.build_command([target], OUTPUT / "whole"))
        return cpu_milliseconds(["env", f"WAVECC_DEVICE=emu:{other}", OUTPUT / "whole"], 5)

    rows = [[each.name, cell(run_time(each, family[0]), run_time(each, other))] for each in programs]
    print_table(f"Whole runs on {other}: from portable IR / from a code object", [["program", "ms"], *rows])


def main() -> int:
    parts = ["code", "time", "emulator", "builds", "portability"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="programs, or a group; default: all three groups")
    parser.add_argument("-t", "--target", action="append", help="default: gfx1100 and gfx942")
    parser.add_argument("-m", "--measure", action="append", choices=parts, help="default: all; `code` times nothing")
    parser.add_argument("-j", "--jobs", type=int, default=len(os.sched_getaffinity(0)))
    options = parser.parse_args()
    options.measure = options.measure or parts
    wanted = set(options.names or GROUPS)
    chosen = [each for each in all_programs() if wanted & {each.group, each.name}]
    groups = {group: [each for each in chosen if each.group == group] for group in GROUPS}
    if not any(groups.values()):
        parser.error("no such benchmark")
    OUTPUT.mkdir(parents=True, exist_ok=True)
    try:
        for group, programs in groups.items():
            if programs and {"code", "time"} & set(options.measure):
                report_kernels(group, programs, options)
        if "emulator" in options.measure:
            report_emulator()
        if "builds" in options.measure and groups["bench"]:
            report_builds(groups["bench"])
        if "portability" in options.measure and groups["bench"]:
            report_portability(groups["bench"])
    except Failure as failure:
        print(failure, file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
