#!/usr/bin/env python3
"""Runs the test programs on this machine's GPU, times the benchmarks beside clang's kernels, and writes one report."""
from __future__ import annotations

import argparse
import json
import os
import platform
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from tools import outputs  # noqa: E402
from tools.programs import BUILD, WAVECC, Failure, Program, all_programs, succeed  # noqa: E402

FOLDER = BUILD / "check-gpu"
REPEATS = 5
SECONDS = 60
SHOWN_LINES = 12


@dataclass(frozen=True)
class Device:
    choice: str  # a value of WAVECC_DEVICE
    target: str

    def run(self, program: Program, executable: Path, **variables: str) -> None:
        result = succeed([executable], {"WAVECC_DEVICE": self.choice, **variables}, SECONDS)
        difference = outputs.difference(program.source.with_suffix(".expected").read_text(), result.stdout)
        if difference:
            raise Failure(f"{result.args}\n{difference}\n{result.stderr}")

    def kernel_time(self, program: Program, executable: Path, **variables: str) -> str:
        """The least, over several runs, of the time in all the program's kernels. The emulator has cycles instead."""
        unit = "cycles" if self.choice.startswith("emu") else "microseconds"
        statistics = FOLDER / "statistics.jsonl"
        totals = []
        for _ in range(1 if unit == "cycles" else REPEATS):
            statistics.write_text("")
            self.run(program, executable, WAVECC_STATS=str(statistics), **variables)
            totals.append(sum(json.loads(line)[unit] for line in statistics.read_text().splitlines()))
        return f"{min(totals):.0f} {unit}"

    def clang_time(self, program: Program, executable: Path) -> str:
        if not shutil.which("clang-22"):
            return "not installed"
        code_object = FOLDER / "clang.hsaco"
        try:
            succeed(program.clang_command(self.target, code_object))
            return self.kernel_time(program, executable, WAVECC_CODE_OBJECT=str(code_object))
        except Failure:
            return "failed"


def block(text: str) -> str:
    return "\n".join("    " + line for line in text.splitlines()) + "\n"


def check(device: Device, programs: list[Program]) -> tuple[str, bool]:
    """The body of the report, and whether all is well."""
    failures, times = [], []
    executable = FOLDER / "program"
    for program in programs:
        label = f"{program.group}/{program.name}"
        try:
            succeed(program.build_command([device.target], executable))
            device.run(program, executable)
            if program.group == "bench":
                ours = device.kernel_time(program, executable)
                times.append(f"| {program.name} | {ours} | {device.clang_time(program, executable)} |\n")
            print("ok  ", label, flush=True)
        except Failure as failure:
            failures.append(f"\n### {label}\n\n" + block("\n".join(str(failure).splitlines()[:SHOWN_LINES])))
            print("FAIL", label, flush=True)
    text = f"\n## Results\n\n{len(programs) - len(failures)} of {len(programs)} programs print their recorded output.\n"
    text += "".join(failures) + "\n## Time in kernels\n\n| Benchmark | wavecc | clang -O3 |\n|---|---|---|\n"
    return text + "".join(times), not failures


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="programs or groups; default: all")
    parser.add_argument("--report", type=Path, default=BUILD / "gpu-report.md")
    options = parser.parse_args()
    choice = os.environ.get("WAVECC_DEVICE", "")
    choice = choice if choice.startswith("emu") else "hsa"
    devices = succeed([BUILD / "bin/waverun", "--devices"], {"WAVECC_DEVICE": choice}).stdout
    version = succeed([WAVECC, "--version"]).stdout.splitlines()[0]
    report = "# wavecc on a GPU\n\n" + block(f"{version}\n{platform.system()} {platform.release()}\n{devices}")
    print(devices, end="")

    passed = False
    first = re.search(r"^  device 0 \((gfx\w+)\)", devices, re.M)
    if first:
        programs = [each for each in all_programs() if not options.names or {each.group, each.name} & {*options.names}]
        body, passed = check(Device(choice, first[1]), [each for each in programs if not each.missing_header()])
        report += body
    options.report.write_text(report)
    print(f"The report is in {options.report}")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
