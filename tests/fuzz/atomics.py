"""Random atomics of every operation, type and space, on one address or many, by all the lanes of a wave or by some.

Each cell has one operation, so its last value is the same in any order. So is the sum, over all its atomics, of a hash
of the value left minus a hash of the value found, which checks what they return.
"""
from __future__ import annotations

import random
from dataclasses import dataclass
from pathlib import Path

from tests.fuzz.case import WORDS_PER_THREAD

CELLS = 4
INTEGERS = ["int", "unsigned", "unsigned long long"]
# The call, what it leaves in the cell, and the types that have it.
OPERATIONS = [
    ("atomicAdd", "(uint64_t)old + operand", INTEGERS), ("atomicAdd", "old + operand", ["float", "double"]),
    ("atomicSub", "(uint64_t)old - operand", INTEGERS[:2]), ("atomicAnd", "old & operand", INTEGERS),
    ("atomicOr", "old | operand", INTEGERS), ("atomicXor", "old ^ operand", INTEGERS),
    ("atomicMin", "min(old, operand)", [*INTEGERS, "long long"]),
    ("atomicMax", "max(old, operand)", [*INTEGERS, "long long"]),
    ("atomicInc", "old >= operand ? 0 : old + 1", ["unsigned"]),
    ("atomicDec", "old == 0 || old > operand ? operand : old - 1", ["unsigned"]),
    ("add_by_exchanges", "(uint64_t)old + operand", [*INTEGERS, "unsigned short"]),
]
WRAPPING = ("atomicInc", "atomicDec")  # They commute only with the same operand.
ADD_BY_EXCHANGES = """template <class T> __device__ T add_by_exchanges(T* cell, T operand) {
  for (T expected = *(volatile T*)cell;;) {
    const T old = atomicCAS(cell, expected, (T)((uint64_t)expected + operand));
    if (old == expected) return old;
    expected = old;
  }
}"""
INDICES = ["0", "0", "1", "same", "same", "trip", "tid", "tid / 32", "tid / 64", "tid / 8", "own"]
OPERANDS = ["1", "1", "3", "-1", "same", "-same", "trip", "tid", "own", "own", "own & 1", "(uint64_t)own * own",
            "(uint64_t)same << 20", "~(1U << tid % 32)"]
CONDITIONS = ["own & 1", "own % 8 == 0", "same & 2", "tid < 40", "tid % 32 == 0", "tid % 32 == 31", "tid >= 33",
              "tid != 5", "(own >> trip & 1) != 0"]


@dataclass(frozen=True)
class Cells:
    name: str
    call: str
    leaves: str
    element: str


class Writer:
    def __init__(self, chooser: random.Random) -> None:
        self.chooser = chooser
        chosen = chooser.choices(OPERATIONS, k=chooser.randint(1, 3))
        self.arrays = [Cells(f"cells{number}", call, leaves, chooser.choice(types))
                       for number, (call, leaves, types) in enumerate(chosen)]

    def atomic(self) -> str:
        choose = self.chooser.choice
        cells = choose(self.arrays)
        operand = "same % 100" if cells.call in WRAPPING else choose(OPERANDS)
        if cells.element in ("float", "double"):
            operand = f"(int)(({operand}) & 63) - 20"  # Small whole numbers add exactly.
        place = choose(["global_{0}", "shared_{0}", f"({choose(CONDITIONS)} ? global_{{0}} : shared_{{0}})"])
        call = f"{cells.call}({place.format(cells.name)} + ({choose(INDICES)}) % {CELLS}, operand)"
        uses_result = self.arrays.index(cells) == 0
        use = f"T old = {call}, left = {cells.leaves}; steps += mix(7, (int64_t)left) - mix(7, (int64_t)old);"
        return f"{{ using T = {cells.element}; T operand = {operand}; {use if uses_result else call + ';'} }}"

    def statements(self, count: int, depth: int) -> list[str]:
        return [line for _ in range(count) for line in self.statement(depth)]

    def statement(self, depth: int) -> list[str]:
        choose = self.chooser.choice
        kind = choose(["atomic", "atomic", "branch", "loop"]) if depth > 0 else "atomic"
        if kind == "atomic":
            return [self.atomic()]
        body = self.statements(choose([1, 1, 2]), depth - 1)
        if kind == "branch":
            return [f"if ({choose(CONDITIONS)}) {{", *body, "} else {", *self.statements(choose([0, 1]), 0), "}"]
        trips = choose(["2", "5", "same % 5", "own % 4"])
        return [f"for (unsigned trip = 0; trip < {trips}; ++trip) {{", *body, "}"]


def generate(chooser: random.Random, folder: Path) -> tuple[str, int, int]:
    """The text, the number of blocks, and the threads in each."""
    writer = Writer(chooser)
    every = [(f"{space}_{cells.name}", cells.element) for cells in writer.arrays for space in ("global", "shared")]
    text = "\n".join([
        ADD_BY_EXCHANGES, *(f"__device__ {cells.element} global_{cells.name}[{CELLS}];" for cells in writer.arrays),
        "__global__ void kernel(unsigned* out, const unsigned* in) {",
        *(f"__shared__ {cells.element} shared_{cells.name}[{CELLS}];" for cells in writer.arrays),
        "__shared__ unsigned all_steps[128];",
        f"const unsigned tid = threadIdx.x, own = in[tid + {chooser.randrange(999)}], trip = 0;",
        f"unsigned same = in[{chooser.randrange(999)}], steps = 0, *result = out + tid * {WORDS_PER_THREAD};",
        *(f"if (tid < {CELLS}) {name}[tid] = ({element})(in[tid + 50] % 1000);" for name, element in every),
        "__syncthreads();", *writer.statements(chooser.randint(1, 4), 2), "all_steps[tid] = steps;", "__syncthreads();",
        "if (tid == 0) for (unsigned other = 0; other < blockDim.x; ++other) result[0] += all_steps[other];",
        *(f"result[{word}] = mix(0, (int64_t){name}[tid % {CELLS}]);" for word, (name, _) in enumerate(every, 1)),
        "}", ""])
    return text, 1, chooser.choice([7, 32, 33, 64, 64, 100, 128])
