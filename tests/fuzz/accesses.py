"""Random kernels that read and write a few bytes over and over, in every width and through pointers that may be equal.

Nearly any two accesses touch or overlap, which tries the passes that forward, drop, merge and reorder them. Each thread
has its own window in global, shared and private memory.
"""
from __future__ import annotations

import random
from pathlib import Path

from tests.fuzz.case import WORDS_PER_THREAD

WINDOW = 4 * WORDS_PER_THREAD
THREADS = 3
TYPES = {1: ["uint8_t", "int8_t"], 2: ["uint16_t", "int16_t"], 4: ["uint32_t"], 8: ["uint64_t"]}
SPACES = ["global_bytes", "shared_bytes", "private_bytes"]
# A pointer that the compiler cannot follow is this many bytes into its window, or at its start.
SHIFT = 8
MAX_TRIPS = 3
MAX_DEPTH = 2


class Writer:
    def __init__(self, chooser: random.Random) -> None:
        self.chooser = chooser
        self.windows = chooser.sample(SPACES, chooser.choice([1, 1, 1, 2, 3]))
        self.pointers = self.windows * 3 + chooser.choice([[], [], ["near"], ["near", "either"]])
        self.sizes = chooser.choice([[4], [4, 4, 4, 1], [4, 4, 2, 8], [1, 2], [1, 2, 4, 8]])
        self.reach = chooser.choice([12, 16, WINDOW - SHIFT])

    def place(self, depth: int) -> str:
        size = self.chooser.choice(self.sizes)
        count = self.reach // size
        index = str(self.chooser.randrange(count))
        if depth > 0 and count >= MAX_TRIPS and self.chooser.random() < 0.3:
            index = f"i{self.chooser.randrange(depth)} + {self.chooser.randint(0, count - MAX_TRIPS)}"
        elif self.chooser.random() < 0.05:
            index = f"b % {count}"
        return f"(({self.chooser.choice(TYPES[size])}*){self.chooser.choice(self.pointers)})[{index}]"

    def copy(self) -> str:
        size = self.chooser.randint(1, self.reach)
        to, source = (f"{self.chooser.choice(self.pointers)} + {self.chooser.randint(0, self.reach - size)}"
                      for _ in range(2))
        return (f"{{ char kept[{size}]; __builtin_memcpy(kept, {source}, {size}); "
                f"__builtin_memcpy({to}, kept, {size}); }}")

    def statements(self, count: int, depth: int) -> list[str]:
        return [line for _ in range(count) for line in self.statement(depth)]

    def statement(self, depth: int) -> list[str]:
        kind = self.chooser.choices(["load", "store", "move", "update", "copy", "branch", "loop"],
                                    [30, 30, 8, 8, 2, *([2, 2] if depth < MAX_DEPTH else [0, 0])])[0]
        variable = self.chooser.choice("abc")
        if kind == "load":
            return [f"{variable} = {variable} * 33 + (unsigned){self.place(depth)};"]
        if kind == "store":
            return [f"{self.place(depth)} = {self.chooser.choice([variable, str(self.chooser.getrandbits(31))])};"]
        if kind in ("move", "update"):
            return [f"{self.place(depth)} {'=' if kind == 'move' else '^='} {self.place(depth)};"]
        if kind == "copy":
            return [self.copy()]
        if kind == "branch":
            first, second = (self.statements(self.chooser.randint(0, 4), depth) for _ in range(2))
            return [f"if ({variable} & 16) {{", *first, "} else {", *second, "}"]
        trips = self.chooser.choice([str(MAX_TRIPS), f"in[{self.chooser.randrange(99)}] % {MAX_TRIPS + 1}"])
        return [f"for (unsigned i{depth} = 0; i{depth} < {trips}; ++i{depth}) {{",
                *self.statements(self.chooser.randint(1, 7), depth + 1), "}"]


def generate(chooser: random.Random, folder: Path) -> tuple[str, int, int]:
    """The text, the number of blocks, and the threads in each."""
    writer = Writer(chooser)
    first, last = writer.windows[0], writer.windows[-1]
    every_word = f"for (int i = 0; i < {WORDS_PER_THREAD}; ++i)"
    text = "\n".join([
        "__global__ void kernel(unsigned* out, const unsigned* in) {",
        f"__shared__ uint64_t board[{THREADS}][{WINDOW // 8}];", f"uint64_t own[{WINDOW // 8}];",
        f"unsigned* const result = out + threadIdx.x * {WORDS_PER_THREAD};",
        "char *global_bytes = (char*)result, *shared_bytes = (char*)board[threadIdx.x], *private_bytes = (char*)own;",
        "unsigned a = in[threadIdx.x], b = in[threadIdx.x + 9], c = in[20];",
        *(f"{every_word} (({chooser.choice(['', 'volatile '])}unsigned*){window})[i] = in[i + 30] + a;"
          for window in writer.windows),
        f"char *near = {first} + (a & {SHIFT}), *either = b & 1 ? {first} : {last} + {SHIFT};",
        *writer.statements(chooser.choice([6, 12, 25, 60]), 0),
        *(f"{every_word} result[i] = mix(result[i], ((unsigned*){window})[i]);"
          for window in writer.windows if window != "global_bytes"),
        "result[7] = mix(mix(mix(result[7], a), b), c);", "}", ""])
    return text, 1, THREADS
