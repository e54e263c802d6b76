"""Random expressions with no side effects and no undefined behaviour."""
from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass, field

from tests.fuzz.case import WORDS_PER_THREAD

INTEGER_TYPES = ["int8_t", "uint8_t", "int16_t", "uint16_t", "int32_t", "uint32_t", "int64_t", "uint64_t"]
CONSTANTS = [0, 1, 2, 3, 4, 5, 7, 8, 10, 16, 22, 31, 32, 63, 64, 100, 127, 128, 255, 256, 641, 1000, 0x7fff, 0xffff,
             0x10000, 0xffffff, 0x7fffffff, 0x80000000, 0xffffffff, 0x100000000, 0x7fffffffffffffff]
RECORD_FIELDS = ["a", "b", "c", "d", "e", "f", "g", "h", "i[0]", "i[1]", "i[2]"]
OVERLAY_VIEWS = [("wide", 2), ("words", 4), ("halves", 8), ("bytes", 16)]
OWN_WORDS = 4


@dataclass
class Scope:
    """What a function has to work with."""
    threads: int
    scalars: list[str] = field(default_factory=list)
    floats: list[str] = field(default_factory=list)
    arrays: list[tuple[str, int]] = field(default_factory=list)
    records: list[str] = field(default_factory=list)
    overlays: list[str] = field(default_factory=list)
    counters: dict[str, int] = field(default_factory=dict)  # Of the open loops, each with a bound that it is below.
    uniforms: list[str] = field(default_factory=list)


class Expressions:
    def __init__(self, chooser: random.Random, scope: Scope) -> None:
        self.chooser = chooser
        self.scope = scope

    def pick(self, *options: tuple[float, Callable[[], str]]) -> str:
        return self.chooser.choices([make for _, make in options], [weight for weight, _ in options])[0]()

    def constant(self) -> str:
        value = self.chooser.choice(CONSTANTS) if self.chooser.random() < 0.8 else self.chooser.getrandbits(32)
        return f"{value}UL" if value >> 32 else f"({-value})" if self.chooser.random() < 0.15 else f"{value}U"

    def small(self, depth: int = 2) -> str:
        """An int within 1500 of zero, made with signed arithmetic as indices are."""
        choose = self.chooser.choice
        if depth == 0:
            return choose([*self.scope.counters, *self.scope.counters, "tid", str(self.chooser.randint(-3, 20)),
                           f"(int8_t){choose(self.scope.scalars)}", f"(int)({choose(self.scope.uniforms)} & 15)"])
        left, right = self.small(depth - 1), self.small(0)
        return choose([f"({left} + {right})", f"({left} - {right})", f"({left} * {choose([2, 3])})", left, left,
                       f"({left} + {self.chooser.randint(1, 4)})", f"({left} / {choose([2, 3, 8])})"])

    def index(self, size: int, depth: int) -> str:
        fitting = [(name, bound) for name, bound in self.scope.counters.items() if bound <= size]
        if fitting and self.chooser.random() < 0.7:
            name, bound = self.chooser.choice(fitting)
            return f"{name} + {self.chooser.randint(0, size - bound)}"
        if depth <= 0 or self.chooser.random() < 0.6:
            return str(self.chooser.randrange(size))
        return f"(uint32_t){self.integer(depth - 1)} % {size}"

    def element(self, name: str, size: int, depth: int) -> str:
        return f"{name}[{self.index(size, depth)}]"

    def view(self, pointer: str, words: int, depth: int) -> str:
        if self.chooser.random() < 0.8:
            return self.element(pointer, words, depth)
        return self.element(f"((uint8_t*){pointer})", 4 * words, depth)

    def place(self, depth: int = 1) -> str:
        """An integer that this thread alone reads and writes."""
        scope, choose = self.scope, self.chooser.choice
        return self.pick(
            (10, lambda: choose(scope.scalars)),
            (2 * len(scope.arrays), lambda: self.element(*choose(scope.arrays), depth)),
            (len(scope.records), lambda: f"{choose(scope.records)}.{choose(RECORD_FIELDS)}"),
            (len(scope.overlays), lambda: f"{choose(scope.overlays)}.{self.element(*choose(OVERLAY_VIEWS), depth)}"),
            (1.5, lambda: self.view("own", OWN_WORDS, depth)),
            (1.5, lambda: self.view("result", WORDS_PER_THREAD - 1, depth)),
            (1.5, lambda: self.element("anywhere", 2, depth)))

    def strided_input(self) -> str:
        """An element of a matrix, indexed in one of the ways that kernels do."""
        choose = self.chooser.choice
        row = choose([*self.scope.counters, *self.scope.counters, "blockIdx.x"])
        stride = choose([f"(int)({choose(self.scope.uniforms)} & 15)", str(self.chooser.randint(1, 9))])
        cast, column = choose(["", "(int64_t)", "(uint64_t)", "(uint32_t)"]), choose(["tid", "tid * 2", self.small(0)])
        return choose([f"in[{cast}{row} * {stride} + {column} + 2048]",
                       f"(in + 2048)[(int){row} * {stride} + {column}]"])

    def tile(self) -> str:
        """An element of the shared board, seen as rows."""
        index, width = f"((uint32_t){self.small(1)} % 24)", self.chooser.choice([4, 6, 8])
        return f"((const uint32_t(*)[{width}])board)[{index} / {width}][{index} % {width}]"

    def leaf(self, depth: int) -> str:
        choose = self.chooser.choice
        return self.pick(
            (10, lambda: self.place(depth)), (3, self.constant), (2, self.small),
            (2, lambda: choose(self.scope.uniforms)),
            (2, lambda: f"in[2048 + {self.small()}]"),
            (0.5, lambda: f"((const {choose(['uint8_t', 'signed char'])}*)in)[2048 + {self.small()}]"),
            (1, lambda: f"board[(uint32_t){self.small(1)} % {self.scope.threads}]"),
            (1 + 3 * bool(self.scope.counters), self.strided_input), (0.5, self.tile),
            (1, lambda: self.element("board", self.scope.threads, depth)),
            (0.5, lambda: f"({self.condition(0)} ? v0 : {self.element('own', OWN_WORDS, 0)})"),
            (0.5, lambda: self.element("table", 8, depth)))

    def integer(self, depth: int) -> str:
        if depth <= 0 or self.chooser.random() < 0.15:
            return self.leaf(depth)
        choose = self.chooser.choice
        bits = choose([32, 32, 32, 64])
        unsigned, any_type = f"(uint{bits}_t)", choose([f"int{bits}_t", f"uint{bits}_t"])

        def inner() -> str:
            return self.integer(depth - 1)

        def amount() -> str:
            return choose([str(self.chooser.randrange(bits)), f"({self.leaf(0)} & {bits - 1})"])

        def rotation(value: str, count: int) -> str:
            return f"(({value} >> {count}) {choose('|^+')} ({value} << {bits - count}))"

        def extremum(left: str, right: str) -> str:
            return f"({left} {choose(['<', '>', '<=', '>='])} {right} ? {left} : {right})"

        sign = "u_u" if any_type.startswith("u") else "s_s"
        return self.pick(
            (8, lambda: f"({unsigned}{inner()} {choose('++-*')} {unsigned}{inner()})"),
            (5, lambda: f"({inner()} {choose('&|^')} {choose([inner, self.constant])()})"),
            (2, lambda: f"({unsigned}{inner()} << {amount()})"),
            (3, lambda: f"(({any_type}){inner()} >> {amount()})"),
            (1, lambda: f"safe_{choose(['div', 'mod'])}_func_{any_type}_{sign}({inner()}, {inner()})"),
            (1.5, lambda: f"(({any_type}){inner()} {choose('/%')} ({any_type}){choose(CONSTANTS[1:-3])})"),
            (3, lambda: f"({choose(INTEGER_TYPES)}){inner()}"),
            (1, lambda: f"({choose('~-')}{unsigned}{inner()})"),
            # The plus signs promote bit-fields, which nvcc and clang do here anyway, and g++ does not.
            (2, lambda: f"({self.condition(depth - 1)} ? +{inner()} : +{inner()})"),
            (1, lambda: f"(int){self.condition(depth - 1)}"),
            (0.5, lambda: rotation(unsigned + self.leaf(0), self.chooser.randrange(1, bits))),
            (1, lambda: extremum(f"({any_type}){self.leaf(0)}", f"({any_type}){self.leaf(0)}")),
            (1, lambda: f"{choose(['float_bits', 'to_integer'])}({self.real(depth - 1)})"))

    def real(self, depth: int) -> str:
        choose = self.chooser.choice
        if depth <= 0:
            return choose([*self.scope.floats, f"(float){self.leaf(0)}", f"(double){self.leaf(0)}",
                           choose(["0.5f", "1.0f", "3.0f", "0.1f", "2.0", "(-1.0f)", "0.3"])])
        return self.pick(
            (5, lambda: f"({self.real(depth - 1)} {choose('+-**/')} {self.real(depth - 1)})"),
            (1, lambda: f"(-{self.real(depth - 1)})"),
            (1, lambda: f"(float){self.real(depth - 1)}"),
            (2, lambda: f"({choose(['float', 'double'])}){self.integer(depth - 1)}"))

    def uniform_condition(self) -> str:
        return f"({self.chooser.choice(self.scope.uniforms)} >> {self.chooser.randrange(3)} & 1)"

    def condition(self, depth: int) -> str:
        choose = self.chooser.choice
        order, joiner = choose(["<", "<=", ">", ">=", "==", "!="]), choose(["&&", "||"])
        return self.pick(
            (4, lambda: f"({self.integer(depth)} {order} {self.integer(depth - 1)})"),
            (3, lambda: f"({self.small(1)} {order} {self.small(1)})"),
            (4, lambda: f"(({self.integer(depth)} & {choose([1, 2, 3, 4, 7])}) {choose(['==', '!='])} 0)"),
            (2, self.uniform_condition),
            (0.7, lambda: f"({self.real(depth)} {order} {self.real(0)})"),
            (3 * (depth > 0), lambda: f"({self.condition(depth - 1)} {joiner} {self.condition(depth - 1)})"),
            (0.5 * (depth > 0), lambda: f"!{self.condition(depth - 1)}"))
