"""Each part of the device library lists the names that it provides, and the compiler trusts the lists.

This test works the lists out again from the preprocessed parts. Run it with --update to rewrite them.
"""
from __future__ import annotations

import re
import subprocess
import sys
import textwrap
import unittest
from collections.abc import Iterator
from pathlib import Path

INCLUDE = Path(__file__).resolve().parents[2] / "include"
PARTS = sorted([*(INCLUDE / "wavecc/device").glob("*.h"), *(INCLUDE / "wavecc/device/hip").glob("*.h")])
PREFIX = "// provides: "
TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|\'(?:\\.|[^\'\\])*\'|operator \w+(?:\[\])?|[\w.]+|::|\S')
CONFIGURATIONS = ([], ["-D__USE_FAST_MATH__"])
NAMED_BY_THE_COMPILER = {"__wavecc_gnu_complex", "__wavecc_ext_vector", "__wavecc_gnu_vector",
                         "__wavecc_configure_launch", "__wavecc_launch_child"}
PREFIXES_NAMED_BY_THE_COMPILER = ("__wavecc_ptx_", "__wavecc_device_cuda")
NOT_NAMES = {"__attribute__", "alignas", "decltype", "__is_class", "static_assert"}


def tokens_of(header: Path, macros: list[str]) -> list[str]:
    dialect = ["-D__HIP__", "-D__HIP_DEVICE_COMPILE__"] if header.parent.name == "hip" else ["-D__CUDA_ARCH__"]
    command = ["g++", "-E", "-P", "-xc++", "-std=c++17", *dialect, *macros, "-I", str(INCLUDE),
               "-D__WAVECC_BRIEF_HEADERS__", "-imacros", str(INCLUDE / "wavecc/prelude.h"), str(header)]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return TOKEN.findall(re.sub(r"^\s*#.*", "", text, flags=re.M))


def outermost(tokens: list[str]) -> Iterator[str]:
    """The tokens at global scope, with what brackets and template headers enclose left out."""
    closers: list[str] = []
    for before, token in zip([""] + tokens, tokens):
        if token == "{" and before == '"C"':
            yield ";"
        elif closers and token == closers[-1]:
            closers.pop()
        elif token in "([{" or (token == "<" and before == "template"):
            if not closers:
                yield token
            closers.append({"(": ")", "[": "]", "{": "}", "<": ">"}[token])
        elif not closers:
            yield token


def declared_names(tokens: list[str]) -> set[str]:
    names: set[str] = set()
    for tag, enumerators in re.findall(r"typedef enum (\w+) \{(.*?)\}", " ".join(tokens)):
        names |= {tag, *re.findall(r"(\w+) =", enumerators)}
    declaration: list[str] = []
    for token in outermost(tokens):
        if token == "(" and declaration[-1] in NOT_NAMES:
            declaration.pop()
        elif token in ";{}":
            names |= names_in(declaration)
            declaration = []
        else:
            declaration.append(token)
    return {name for name in names if re.match(r"[A-Za-z_]", name)} - {"std", "extern"}


def names_in(declaration: list[str]) -> set[str]:
    for keyword in ("struct", "class", "using"):
        if keyword in declaration:
            return {declaration[declaration.index(keyword) + 1]}
    if "typedef" in declaration and "<" in declaration:
        return {declaration[-1]}
    if "(" in declaration:
        return {declaration[declaration.index("(") - 1]}
    declarators = " ".join(declaration).split(",")
    return {re.split(r"[=\[]", declarator)[0].split()[-1] for declarator in declarators if declarator}


def expected_lists() -> dict[Path, list[str]]:
    """A part lists its public names, and those of its own (__wavecc...) that another header uses."""
    parts = {part: [tokens_of(part, macros) for macros in CONFIGURATIONS] for part in PARTS}
    used = {part: {token for tokens in variants for token in tokens} for part, variants in parts.items()}
    for header in [*INCLUDE.rglob("*"), *(INCLUDE.parent / "runtime/blas").iterdir()]:
        if header.is_file() and header not in parts and header.name != "device_abi.h":
            used[header] = set(re.findall(r"__wavecc\w+", header.read_text()))
    used[INCLUDE] = NAMED_BY_THE_COMPILER
    lists = {}
    for part, variants in parts.items():
        elsewhere = set().union(*(names for header, names in used.items() if header != part))
        declared = set().union(*map(declared_names, variants))
        own = {name for name in declared
               if name.startswith("__wavecc") and not name.startswith(PREFIXES_NAMED_BY_THE_COMPILER)}
        lists[part] = sorted(declared - (own - elsewhere))
    return lists


def with_list(part: Path, names: list[str]) -> str:
    # An operator's name holds a space, at which the line must not break.
    words = " ".join(name.replace(" ", "\0") for name in names)
    lines = [PREFIX + line.replace("\0", " ") + "\n" for line in textwrap.wrap(words, 120 - len(PREFIX))]
    return "".join(lines + [line for line in part.read_text().splitlines(True) if not line.startswith(PREFIX)])


class Provides(unittest.TestCase):
    def test_every_list_is_complete_and_true(self) -> None:
        for part, names in expected_lists().items():
            with self.subTest(part.name):
                self.assertTrue(names, "nothing could ever load this part")
                listed = " ".join(re.findall(f"^{PREFIX}(.*)", part.read_text(), re.M))
                self.assertCountEqual(TOKEN.findall(listed), names, "run this file with --update")


if __name__ == "__main__":
    if sys.argv[1:] == ["--update"]:
        for stale, provided in expected_lists().items():
            stale.write_text(with_list(stale, provided))
    else:
        unittest.main()
