#!/usr/bin/env python3
"""ptx_corpus.py FOLDER DICTIONARY: seeds for the PTX fuzzer, made from the PTX in tests/programs/ptx."""
from __future__ import annotations

import re
import sys
from pathlib import Path

PROGRAMS = Path(__file__).resolve().parents[1] / "programs/ptx"
HEADER = ".version 8.4\n.target sm_80\n.address_size 64\n"
FORMS_BETWEEN_SEEDS = 5


def raw_strings(name: str) -> list[str]:
    return re.findall(r'R"\((.*?)\)"', (PROGRAMS / name).read_text(), re.S)


def forms(name: str) -> list[str]:
    """The recorded outputs begin each line with the instructions that it is about."""
    return [line.rpartition(": ")[0] for line in (PROGRAMS / name).read_text().splitlines()]


def kernel_around(form: str) -> str:
    registers = sorted(set(re.findall(r"\b[a-z]_(\w+)", form)))
    declarations = "".join(f".reg .{kind} {', '.join(f'{use}_{kind}' for use in 'abcdemnxyz')};\n"
                           for kind in registers)
    return f".entry k() {{\n{declarations}{form};\n}}\n"


def matrix_kernel(name: str) -> str:
    def vector(count: int) -> str:
        return "{" + ", ".join(f"r{index}" for index in range(count)) + "}"

    counts = (8, 8, 8, 8) if name.startswith("wmma") else (4, 4, 2, 4)
    return f".entry k() {{\n.reg .b32 r<8>;\n{name} {', '.join(map(vector, counts))};\n}}\n"


def main() -> None:
    folder, dictionary = map(Path, sys.argv[1:])
    start, end = raw_strings("memory_forms.cu")
    arithmetic = forms("integer_forms.expected") + forms("floating_forms.expected")
    seeds = raw_strings("whole_modules.cu") + [kernel_around(form) for form in arithmetic[::FORMS_BETWEEN_SEEDS]]
    seeds += [start + form + end for form in forms("memory_forms.expected")[::FORMS_BETWEEN_SEEDS]]
    seeds += map(matrix_kernel, forms("matrix_forms.expected"))
    folder.mkdir(parents=True, exist_ok=True)
    for index, seed in enumerate(seeds):
        (folder / f"{index}.ptx").write_text(HEADER + seed)
    sources = "".join(path.read_text() for path in (PROGRAMS.parents[2] / "src/ptx").glob("*.cpp"))
    words = sorted(set(re.findall(r'"([%\w:]+)"', sources)))
    dictionary.write_text("".join(f'"{word}"\n".{word}"\n' for word in words))


if __name__ == "__main__":
    main()
