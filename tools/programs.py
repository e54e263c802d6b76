"""The whole programs that the tests and benchmarks run, and how each is built and started."""
from __future__ import annotations

import os
import signal
import subprocess
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tools import outputs

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / os.environ.get("WAVECC_BUILD", "build")
WAVECC = BUILD / "bin/wavecc"
CLANG_CUDA = ROOT / "bench/peer/clang-cuda"

USUAL_TARGETS = ["gfx1100", "gfx906", "gfx942"]
MAIN_TARGETS = USUAL_TARGETS + ["gfx1151", "gfx900", "gfx90a"]
# One of each further instruction set that differs in more than a few instructions.
FURTHER_TARGETS = ["gfx803", "gfx1010", "gfx1030", "gfx1201", "gfx950"]

# By program, by target or by both.
CLANG_FLAGS = {
    # LLVM 22 miscompiles this program when it optimises.
    "irreducible_goto": ["-O0"],
    # As in CUDA, and as on the other targets.
    "gfx803": ["-fno-gpu-flush-denormals-to-zero"],
    # With version 5, functions read the apertures through a null pointer.
    "irreducible_goto on gfx803": ["-mcode-object-version=4"],
    "recursion_and_function_pointers on gfx803": ["-mcode-object-version=4"],
    # It moves an array of 30 bytes to LDS and still takes it to be aligned, which this chip does not forgive.
    "local_arrays_and_subwords on gfx1010": ["-mllvm", "-disable-promote-alloca-to-lds"],
}

# These programs include a header that older releases of its library lack, and are left out where it is missing.
NEEDED_HEADERS = {"thrust_lambda": "cuda/functional"}

Command = Sequence[str | Path]


class Failure(Exception):
    """A step that went wrong, with what a person needs to repeat it."""


def run(command: Command, variables: Mapping[str, str] | None = None,
        seconds: float = 300) -> subprocess.CompletedProcess[str]:
    """Runs a command from the repository's root, free of the caller's own WAVECC_ settings."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("WAVECC_")}
    environment |= {"WAVECC_BUILD": os.environ.get("WAVECC_BUILD", "build"), **(variables or {})}
    with subprocess.Popen(command, cwd=ROOT, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE, text=True, errors="replace", start_new_session=True) as process:
        try:
            output, errors = process.communicate(timeout=seconds)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            output, errors = process.communicate()
            errors += f"\nstopped after {seconds:g} seconds"
    words = [f"{name}={value}" for name, value in (variables or {}).items()] + [str(word) for word in command]
    shown = " ".join(words).replace(f"{ROOT}/", "")
    return subprocess.CompletedProcess(shown, process.returncode, output, errors)


def succeed(command: Command, variables: Mapping[str, str] | None = None,
            seconds: float = 300) -> subprocess.CompletedProcess[str]:
    result = run(command, variables, seconds)
    if result.returncode != 0:
        raise Failure(f"{result.args}\nexit status {result.returncode}\n{result.stderr}")
    return result


@cache
def all_targets() -> list[str]:
    return succeed([WAVECC, "--list-gpu-code"]).stdout.split()


@dataclass(frozen=True)
class Program:
    group: str
    name: str
    source: Path
    kernels: Path  # The file that holds the device code. A benchmark's is apart from its host program.

    def missing_header(self) -> str | None:
        header = NEEDED_HEADERS.get(self.name)
        if header and f"'{header}' file not found" in run([WAVECC, "--genco", "-M", self.source]).stderr:
            return header
        return None

    def build_command(self, targets: Sequence[str], executable: Path) -> Command:
        executable.parent.mkdir(parents=True, exist_ok=True)
        executable.unlink(missing_ok=True)
        return [WAVECC, "-arch=" + ",".join(targets), self.source, "-o", executable, *outputs.flags(self.source)]

    def clang_command(self, target: str, code_object: Path) -> Command:
        code_object.unlink(missing_ok=True)
        standard = [flag for flag in outputs.flags(self.source) if flag.startswith("-std=")]
        own = [flag for key in (self.name, target, f"{self.name} on {target}") for flag in CLANG_FLAGS.get(key, [])]
        return [CLANG_CUDA, target, self.kernels, code_object, *standard, *own]

    def check(self, executable: Path, target: str, variables: Mapping[str, str], seconds: float = 300) -> None:
        """Runs the program on the emulator, and compares what it prints with the recorded output."""
        result = succeed([executable], {"WAVECC_DEVICE": f"emu:{target}", **variables}, seconds)
        difference = outputs.difference(self.source.with_suffix(".expected").read_text(), result.stdout)
        if difference:
            raise Failure(f"{result.args}\n{difference}\n{result.stderr}")


def all_programs() -> list[Program]:
    """Every NAME.cu that has a NAME.expected beside it, in a group named after its folder."""
    programs = []
    for pattern in ("bench/*", "bench/large/*", "tests/programs/*/*", "tests/library/*", "examples/*"):
        for expected in sorted(ROOT.glob(pattern + ".expected")):
            source = expected.with_suffix(".cu")
            name = source.stem.removesuffix("_main")
            programs.append(Program(source.parent.name, name, source, source.with_stem(name)))
    return programs
