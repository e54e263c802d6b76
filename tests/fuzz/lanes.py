"""Random shuffles, votes and reductions with constant and computed lanes, in the patterns that become DPP, swizzles and
scalar reads. Whole warps or aligned groups of lanes take each branch, so every lane that is read is there.
"""
from __future__ import annotations

import random
from collections.abc import Callable
from pathlib import Path

from tests.fuzz.case import WORDS_PER_THREAD

WARP = 32
VARIABLES = {"a": "unsigned", "b": "unsigned", "c": "int", "wide": "uint64_t", "real": "float"}
JOINS = {"float": ["{0} + {1}", "{0} - {1}", "{1} - {0}", "fmaxf({0}, {1})", "-{1} * 0.5f + fabsf({0})", "{1}"],
         "int": ["min({0}, {1})", "max({0}, {1})", "{0} ^ {1}", "{0} < {1}", "{1}"],
         "unsigned": ["{0} + {1}", "{0} - {1}", "{1} - {0}", "{0} ^ {1}", "{0} * {1} + 1", "max({0}, {1}) + lane",
                      "{1} >> {0} % 32", "({0} & 255) + ({1} >> 16)", "{0} & 1 ? {1} : {0}", "{1}"]}
JOINS["uint64_t"] = JOINS["unsigned"][:5]


class Writer:
    def __init__(self, chooser: random.Random) -> None:
        self.chooser = chooser
        self.group = WARP  # This many neighbours are sure to be together.

    def mask(self) -> str:
        return "~0U" if self.group == WARP else f"{2 ** self.group - 1}U << (lane & -{self.group})"

    def source_lane(self) -> str:
        number, other = self.chooser.randrange(WARP), self.chooser.choice([1, 2, 3, 4, 8, 16])
        return self.chooser.choice([
            str(number), f"lane + {number}", f"lane - {other}", f"lane ^ {number}", f"(lane & ~{other - 1}) + 1",
            f"lane | {other}", f"lane & {number}", f"{WARP - 1} - lane", f"threadIdx.x / {other}", "same", "b",
            f"lane * {other}", f"(lane + same) % {WARP}", "threadIdx.x / 32"])

    def shuffle(self, value: str, distance: str, width: int) -> str:
        name = self.chooser.choice(["", "_xor", "_xor", "_up", "_down"])
        lanes = distance if name else self.source_lane()
        return f"__shfl{name}_sync({self.mask()}, {value}, {lanes}, {width})"

    def exchange(self) -> list[str]:
        choose = self.chooser.choice
        name = choose(list(VARIABLES))
        kind = VARIABLES[name]
        width = choose([size for size in (2, 4, 8, 16, WARP, WARP, WARP, WARP) if size <= self.group])
        value = choose([name] * 5 + [f"({kind})same", f"({kind})(threadIdx.x / {choose([8, 32])})"])
        guard = choose(["", "", "", f"if (lane % {width} >= step) ", f"if (lane + step < {width}) ", "if (b & 2) "])
        body = (f"const {kind} other = {self.shuffle(value, 'step', width)}; "
                f"{guard}{name} = {choose(JOINS[kind]).format(name, 'other')};")
        header = choose([f"for (int step = 1; step < {width}; step *= 2)",
                         f"for (int step = {width // 2}; step > 0; step /= 2)",
                         f"if (const int step = {self.chooser.randrange(1, width)})",
                         f"if (const int step = same % {width})"])
        return [f"{header} {{ {body} }}"]

    def vote(self) -> list[str]:
        choose, mask = self.chooser.choice, self.mask()
        condition = choose(["a & 1", "c < 0", "real > 3", "same & 1", "lane < 20", "threadIdx.x < 32", "b % 32 == 0"])
        ballot = f"__ballot_sync({mask}, {condition})"
        return [f"{choose('ab')} += " + choose([
            ballot, f"__popc({ballot} & ((1U << lane) - 1))", f"__ffs({ballot})", f"{ballot} >> lane & 1",
            f"{ballot} != 0", f"__any_sync({mask}, {condition}) != 0", f"__all_sync({mask}, {condition}) != 0",
            f"__match_any_sync({mask}, {choose(['a % 3', 'same', 'lane / 4'])})",
            f"__reduce_{choose(['add', 'max'])}_sync({mask}, {choose(['a', 'same', 'b % 7'])})"]) + ";"]

    def nested(self, depth: int) -> list[str]:
        outer = self.group
        self.group = self.chooser.choice([size for size in (2, 4, 8, 16, WARP, WARP, WARP) if size <= outer])
        number = self.chooser.choice([f"in[threadIdx.x / {self.group} + {self.chooser.randrange(99)}]",
                                      f"threadIdx.x / {self.group}"])
        header = self.chooser.choice([f"if ({number} & 1)", f"for (unsigned trip = {number} % 3; trip > 0; --trip)"])
        body = self.statements(self.chooser.randint(1, 3), depth - 1)
        self.group = outer
        return [f"{header} {{", *body, "}"]

    def statements(self, count: int, depth: int) -> list[str]:
        makers: list[Callable[[], list[str]]] = [self.exchange, self.vote, lambda: self.nested(depth)]
        return [line for make in self.chooser.choices(makers, [6, 2, depth], k=count) for line in make()]


def generate(chooser: random.Random, folder: Path) -> tuple[str, int, int]:
    """The text, the number of blocks, and the threads in each."""
    threads = WARP * chooser.choice([1, 2, 2, 3, 4])
    text = "\n".join([
        f"__global__ void {chooser.choice(['', f'__launch_bounds__({threads})'])} "
        "kernel(unsigned* out, const unsigned* in) {",
        f"const unsigned lane = threadIdx.x % {WARP}, same = in[{chooser.randrange(999)}];",
        *(f"{kind} {name} = in[threadIdx.x + {chooser.randrange(999)}];" for name, kind in VARIABLES.items()),
        "wide *= a;", *Writer(chooser).statements(chooser.randint(1, 8), 2),
        *(f"out[threadIdx.x * {WORDS_PER_THREAD} + {word}] = mix(0, {bits});"
          for word, bits in enumerate(["a", "b", "c", "wide", "float_bits(real)"])), "}", ""])
    return text, 1, threads
