#!/usr/bin/env python3
"""Has LLVM's own wait and hazard passes judge listings: whatever they would add or tighten is missing from ours.

llvm-mc says which opcode and operands each line is. From that we write MIR, which llc runs through
si-insert-waitcnts, post-RA-hazard-rec and amdgpu-wait-sgpr-hazards. Every function is judged as a kernel, so nothing is
checked across calls, and the MIR has no memory operands, so neither are fences and cache bits.
"""
from __future__ import annotations

import argparse
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
from tools.programs import BUILD, Failure, succeed  # noqa: E402

LLVM = 22
TRIPLE = "amdgcn-amd-amdhsa"
TABLE_SOURCE = Path(__file__).with_name("opcode_table.cpp")
CONTEXT_LINES = 3

STATEMENT = re.compile(r"^(?P<label>[^\s:;]+):|"
                       r"^\t(?P<text>[a-z][^;\n]*?)\s*; <MCInst #\d+ (?P<opcode>\w+)(?P<operands>(?:\n\s+;  <.*)*)",
                       re.M)
OPERAND = re.compile(r"<MCOperand (\w+):(.*?)>+$", re.M)
ENDS_BLOCK = re.compile(r"s_(c?branch|endpgm|setpc)")
# Our instructions carry their number through llc, which is how we tell them from its own.
NUMBER = re.compile(r"debug-instr-number (\d+)")


@dataclass(frozen=True)
class Pseudo:
    """The form of an instruction that LLVM's passes know, which is the same for all its encodings."""
    name: str
    results: int
    tied_to: tuple[int, ...]  # By operand; -1 for none.
    implicit: tuple[str, ...]


@dataclass(frozen=True)
class Instruction:
    text: str
    opcode: str
    operands: str  # As llvm-mc shows them.


@dataclass
class Function:
    name: str
    blocks: list[list[Instruction]] = field(default_factory=lambda: [[]])
    labels: dict[str, int] = field(default_factory=dict)

    def start_block(self) -> None:
        if self.blocks[-1]:
            self.blocks.append([])


@dataclass(frozen=True)
class Verdict:
    instructions: int
    findings: list[str]


def missing_tools() -> list[str]:
    """The Debian packages that the judge needs and this machine lacks."""
    if not all(shutil.which(f"{tool}-{LLVM}") for tool in ("llc", "llvm-mc", "llvm-config")):
        return [f"llvm-{LLVM}", f"llvm-{LLVM}-dev"]
    return [] if Path(llvm_config("--libdir")[0], "libLLVMAMDGPUUtils.a").exists() else [f"llvm-{LLVM}-dev"]


def llvm_config(*options: str) -> list[str]:
    return succeed([f"llvm-config-{LLVM}", *options]).stdout.split()


def opcode_table() -> str:
    """Made once for each version of LLVM, and kept in the build folder."""
    table = BUILD / "judge" / f"opcodes-{llvm_config('--version')[0]}.txt"
    if not table.exists() or table.stat().st_mtime < TABLE_SOURCE.stat().st_mtime:
        table.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=table.parent) as folder:
            program, draft = Path(folder, "opcode_table"), Path(folder, "table")
            succeed(["g++", "-w", *llvm_config("--cxxflags"), TABLE_SOURCE, "-o", program, "-Wl,--gc-sections",
                     *llvm_config("--link-static", "--ldflags", "--libs", "amdgpudesc"), "-l:libz.so.1",
                     "-l:libzstd.so.1"])
            draft.write_text(succeed([program]).stdout)
            draft.replace(table)
    return table.read_text()


def register(name: str) -> str:
    """MIR names a register without the generation that its encoding is for."""
    return "$" + re.sub(r"_(gfx11plus|gfxpre11|gfx9plus|vi|ci)(?=_|$)", "", name).lower()


@cache
def pseudos() -> dict[str, Pseudo]:
    """By the name of an encoding. Where several share one, GFX9's own wins, which reads no m0, then the plainest."""
    rows = [line.split("\t") for line in opcode_table().splitlines()]
    rows.sort(key=lambda row: (row[0].endswith("_gfx9"), -len(row[0])))
    own: dict[str, Pseudo] = {}
    encoded: dict[str, Pseudo] = {}
    for name, results, _, written, read, tied_to, encodings in rows:
        implicit = [f"implicit-def ${each.lower()}" for each in written.split()]
        implicit += [f"implicit ${each.lower()}" for each in read.split()]
        own[name] = Pseudo(name, int(results), tuple(map(int, tied_to.split())), tuple(implicit))
        encoded |= dict.fromkeys(encodings.split(), own[name])
    return own | encoded


def read_functions(target: str, listing: Path) -> list[Function]:
    shown = succeed([f"llvm-mc-{LLVM}", f"-triple={TRIPLE}", f"-mcpu={target}", "-show-inst", listing]).stdout
    names = set(re.findall(r"\.type\s+([^,\s]+),@function", shown))
    functions: list[Function] = []
    for statement in STATEMENT.finditer(shown):
        label = statement["label"]
        if label in names:
            functions.append(Function(f"{listing.name}: {label}"))
        elif label and label.startswith(".LBB"):
            functions[-1].start_block()
            functions[-1].labels[label] = len(functions[-1].blocks) - 1
        elif not label:
            functions[-1].blocks[-1].append(Instruction(statement["text"], statement["opcode"], statement["operands"]))
            if ENDS_BLOCK.match(statement["text"]):
                functions[-1].start_block()
    return functions


@cache
def to_mir(opcode: str, shown_operands: str) -> str:
    """All but the instruction's number. A branch's target is left as its label."""
    pseudo = pseudos()[opcode]
    operands = []
    for kind, value in OPERAND.findall(shown_operands):
        label = re.search(r"\.LBB\w+", value)
        operands.append(register(value) if kind == "Reg" else value if kind == "Imm" else label[0] if label else "0")
    if pseudo.name in ("S_MOVK_I32", "S_SETREG_B32"):
        operands[1] = str((int(operands[1]) + 0x8000) % 0x10000 - 0x8000)
    # An encoding leaves out what the pseudo only repeats, and modifiers that it has no bits for.
    for tied_to in pseudo.tied_to[len(operands):]:
        operands.append(operands[tied_to] if tied_to >= 0 else "0")
    results, sources = operands[:pseudo.results], operands[pseudo.results:len(pseudo.tied_to)]
    assignment = ", ".join(results) + " = " if results else ""
    return f"{assignment}{pseudo.name} " + "".join(f"{source}, " for source in [*sources, *pseudo.implicit])


def module_lines(functions: Sequence[Function]) -> Iterator[str]:
    yield "--- |"
    yield from (f"  define amdgpu_kernel void @f{index}() {{ ret void }}" for index in range(len(functions)))
    yield "..."
    number = 0
    for index, function in enumerate(functions):
        yield f"---\nname: f{index}\ntracksRegLiveness: false\nmachineFunctionInfo:\n  isEntryFunction: true\nbody: |"
        for block_number, block in enumerate(function.blocks):
            if block:
                yield f"  bb.{block_number}:"
            for instruction in block:
                number += 1
                line = to_mir(instruction.opcode, instruction.operands)
                if ".LBB" in line:
                    line = re.sub(r"\.LBB\w+", lambda label: f"%bb.{function.labels[label[0]]}", line)
                yield f"    {line}debug-instr-number {number}"
        yield "..."


def run_passes(target: str, functions: Sequence[Function]) -> str:
    with tempfile.TemporaryDirectory() as folder:
        module = Path(folder, "listings.mir")
        module.write_text("\n".join(module_lines(functions)) + "\n")
        # We name whole registers in 16-bit instructions.
        features = ["-mattr=-real-true16"] if target.startswith(("gfx11", "gfx12")) else []
        result = succeed([f"llc-{LLVM}", f"-mtriple={TRIPLE}", f"-mcpu={target}", *features, "-simplify-mir",
                          "-run-pass=si-insert-waitcnts,post-RA-hazard-rec,amdgpu-wait-sgpr-hazards",
                          "-o", "-", module]).stdout
    # Giving the VGPRs back early is an optimisation.
    return re.sub(r"^(    S_NOP 0\n)?    S_SENDMSG 3, implicit \$exec, implicit \$m0\n", "", result, flags=re.M)


def is_same_wait(ours: Instruction, line: str) -> bool:
    """A wait keeps its number when the pass tightens it. llc prints the 16 bits with a sign."""
    count = re.match(r"\s*S_WAIT(?:CNT_VSCNT \S+|CNT |_[A-Z_]+CNT )\s*(-?\d+)", line)
    return not count or (int(count[1]) - int(OPERAND.findall(ours.operands)[-1][1])) % 0x10000 == 0


def judge(target: str, listings: Sequence[Path]) -> Verdict:
    functions = [function for listing in listings for function in read_functions(target, listing)]
    ours = [(function, each) for function in functions for block in function.blocks for each in block]
    findings = []
    seen = position = 0
    for line in re.findall(r"^    (?:\$|[A-Z]|renamable|dead|early-clobber).*", run_passes(target, functions), re.M):
        number = NUMBER.search(line)
        if number:
            seen, position = seen + 1, int(number[1])
            if is_same_wait(ours[position - 1][1], line):
                continue
        before, after = ours[max(position - CONTEXT_LINES, 0):position], ours[position:position + CONTEXT_LINES]
        findings.append("\n    ".join([f"{target}, {(after or before)[0][0].name}: LLVM wants {line.strip()}",
                                       *(each.text for _, each in before), "^^^", *(each.text for _, each in after)]))
    # It may drop a few waits as needless, but if it gave back little then it judged little.
    if seen < len(ours) - sum(each.opcode.startswith("S_WAIT") for _, each in ours):
        raise Failure(f"llc gave back only {seen} of {len(ours)} instructions for {target}")
    return Verdict(len(ours), findings)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target")
    parser.add_argument("listings", nargs="+", type=Path, help="what wavecc -S wrote")
    options = parser.parse_args()
    verdict = judge(options.target, [listing.resolve() for listing in options.listings])
    print(*verdict.findings, f"{verdict.instructions} instructions, {len(verdict.findings)} findings", sep="\n")
    return 1 if verdict.findings else 0


if __name__ == "__main__":
    sys.exit(main())
