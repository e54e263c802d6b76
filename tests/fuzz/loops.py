"""Random nests of loops over arrays that may overlap, with counters of every type, and often too few registers.

They try unrolling, unswitching, versioning, hoisting, strength reduction, totals kept in registers, and spilling.
"""
from __future__ import annotations

import random
from pathlib import Path

from tests.fuzz.case import WORDS_PER_THREAD

THREADS = 3
MAX_COUNT = 12  # No counter goes further from zero.
MAX_FACTOR = 3
MAX_DEPTH = 3
# In elements, on each side of an arena's middle: room for the terms of an index, and for a pointer's own offset.
MARGIN = MAX_DEPTH * MAX_FACTOR * MAX_COUNT + 52
COUNTERS = ["int", "int", "int", "unsigned", "unsigned", "long", "uint64_t", "short", "uint8_t"]
ELEMENTS = ["uint32_t", "uint32_t", "uint32_t", "uint64_t", "uint16_t", "int8_t"]
ARENAS = {"global": "arenas[threadIdx.x]", "shared": "board[threadIdx.x]", "private": "own"}


class Writer:
    def __init__(self, chooser: random.Random, crowd: int) -> None:
        self.chooser = chooser
        self.variables = ["a", "b"] + [f"v{index}" for index in range(crowd)]
        self.counters: list[tuple[str, str]] = []  # The name and the type, from the outermost.

    def index(self) -> str:
        choose = self.chooser.choice
        terms = [counter for counter in self.counters if self.chooser.random() < 0.6]
        parts = [name + choose(["", "", " * 2", f" * {MAX_FACTOR}", " * stride"]) for name, _ in terms]
        parts += choose([[], [], ["1"], ["2"], ["n"], ["m"]])
        text = " + ".join(parts) or "0"
        if any(kind == "unsigned" for _, kind in terms):
            return choose([text, f"(unsigned)({text}) + ~0U + 1U", f"(int)({text}) - 3"])  # The second wraps twice.
        return choose([text, text, f"{text} - 1", f"-(long)({text})"])

    def element(self) -> str:
        return f"{self.chooser.choice('ppqqr')}[{self.index()}]"

    def value(self) -> str:
        choose = self.chooser.choice
        leaves = [choose([self.element(), self.element(), choose(self.variables), f"in[40 + {self.index()} + 128]",
                          *(name for name, _ in self.counters)]) for _ in range(self.chooser.randint(1, 3))]
        return "(" + choose([" + ", " ^ ", " * "]).join(f"(unsigned){leaf}" for leaf in leaves) + ")"

    def condition(self) -> str:
        counted = [f"{name} {order} {limit}" for name, _ in self.counters for order in ("<", "==") for limit in "3n"]
        return self.chooser.choice(["n > 4", "m & 1", f"({self.value()} & 6) == 2", *counted])

    def loop(self) -> list[str]:
        choose = self.chooser.choice
        name, kind = f"i{len(self.counters)}", choose(COUNTERS)
        start, step = choose(["0", "0", "1", "m % 3"]), choose(["1", "1", "1", "2", "3", "stride"])
        limit = choose(["n", "n", "m", "4", "7", str(MAX_COUNT - 1), *(outer for outer, _ in self.counters)])
        header = choose([f"{name} = {start}; {name} {choose(['<', '<', '<='])} {limit}; {name} += {step}"] * 3
                        + [f"{name} = 0; {name} != {limit}; ++{name}", f"{name} = {limit}; {name} > 0; --{name}"])
        self.counters.append((name, kind))
        body = self.statements(choose([1, 1, 2, 3, 5]))
        self.counters.pop()
        pragmas: list[str] = choose([[], [], [], ["#pragma unroll"], ["#pragma unroll 2"]])
        return [*pragmas, f"for ({kind} {header}) {{", *body, "}"]

    def statements(self, count: int) -> list[str]:
        return [line for _ in range(count) for line in self.statement()]

    def statement(self) -> list[str]:
        choose, depth = self.chooser.choice, len(self.counters)
        kind = self.chooser.choices(["store", "total", "stir", "branch", "leave", "loop"],
                                    [8, 4, 2, 2, bool(depth), [30, 4, 2, 0][depth]])[0]
        if kind == "store":
            return [f"{self.element()} {choose(['=', '=', '^=', '+='])} {self.value()};"]
        if kind == "total":
            return [f"{choose(self.variables)} += {self.value()};"]
        if kind == "stir":
            chosen = self.chooser.sample(self.variables, self.chooser.randint(1, len(self.variables)))
            return [f"{name} = {name} * 5 + {choose(self.variables)};" for name in chosen]
        if kind == "branch":
            return [f"if ({self.condition()}) {{", *self.statements(1),
                    "} else {", *self.statements(choose([0, 1])), "}"]
        if kind == "leave":
            return [f"if ({self.condition()}) {choose(['break', 'continue'])};"]
        return self.loop()


def generate(chooser: random.Random, folder: Path) -> tuple[str, int, int]:
    """The text, the number of blocks, and the threads in each."""
    choose = chooser.choice
    writer = Writer(chooser, choose([0, 0, 0, 0, 20, 130, 280]))
    element, size = choose(ELEMENTS), 2 * MARGIN
    arena = ARENAS[choose(["global", "global", "shared", "private"])]
    pointers = ", ".join(f"{arena} + {MARGIN} + " + choose(["0", "1", "seed % 4", "(int)(seed % 32) - 16"])
                         for _ in "pqr")
    text = "\n".join([
        f"__device__ {element} arenas[{THREADS}][{size}];",
        f"__device__ {choose(['', '__noinline__'])} unsigned work({element}* p, {element}* q, {element}* r,",
        "const unsigned* in, int n, int m, int stride) {",
        *(f"unsigned {name} = in[{choose(['', 'threadIdx.x + '])}{index}];"
          for index, name in enumerate(writer.variables)),
        *writer.statements(chooser.randint(1, 3)),
        *(f"a = a * 3 + {name};" for name in writer.variables), "return a;", "}",
        f"__global__ void {choose(['', '__launch_bounds__(64)'])} kernel(unsigned* out, const unsigned* in) {{",
        f"__shared__ {element} board[{THREADS}][{size}];", f"{element} own[{size}];",
        f"const unsigned seed = in[{chooser.randrange(99)}{choose(['', ' + threadIdx.x'])}] / 8;",
        f"for (int i = 0; i < {size}; ++i) {arena}[i] = in[i + threadIdx.x];",
        f"unsigned hash = work({pointers}, in, in[{chooser.randrange(99)}] % {MAX_COUNT}, seed % {MAX_COUNT},",
        f"1 + in[{chooser.randrange(99)}] % {MAX_FACTOR});",
        f"for (int i = 0; i < {size}; ++i) hash = mix(hash, {arena}[i]);",
        f"out[threadIdx.x * {WORDS_PER_THREAD}] = hash;", "}", ""])
    return text, 1, THREADS
