"""Random local objects: nested structs and arrays in scopes of their own, copied, chosen between, indexed by variables,
walked by pointers, and passed to and returned from functions. They try the passes that take stack slots apart, keep
them in registers and share them, and the calling convention.
"""
from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from tests.fuzz.case import WORDS_PER_THREAD

THREADS = 5
SCALARS = ["uint32_t", "uint32_t", "uint32_t", "uint8_t", "int16_t", "uint64_t", "bool"]


@dataclass(frozen=True)
class Shape:
    """A scalar, an array of `count` of its one part, or a struct of its parts."""
    name: str
    parts: tuple[Shape, ...] = ()
    count: int = 0

    def scalars(self) -> int:
        return max(self.count, 1) * sum(part.scalars() for part in self.parts) if self.parts else 1


@dataclass(frozen=True)
class Place:
    text: str
    shape: Shape


class Writer:
    MAX_SCALARS = 40

    def __init__(self, chooser: random.Random) -> None:
        self.chooser = chooser
        self.shapes = [Shape(name) for name in chooser.sample(SCALARS, 2)]
        self.definitions: list[str] = []
        self.places: list[Place] = []
        self.functions: list[tuple[str, Shape, Shape]] = []  # Each takes the two shapes, and returns the first.
        self.names = 0
        self.variable_share = chooser.choice([0, 0.1, 0.4])
        for _ in range(chooser.randint(2, 5)):
            self.add_shape()

    def name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def add_shape(self) -> None:
        parts = tuple(self.chooser.choices(self.shapes, k=self.chooser.choice([1, 1, 2, 3, 4])))
        shape = Shape(self.name("Shape"), parts, self.chooser.choice([2, 3, 4, 9]) if len(parts) == 1 else 0)
        if shape.scalars() > self.MAX_SCALARS:
            return
        members = [f"{part.name} m{index}{f'[{shape.count}]' * bool(shape.count)};" for index, part in enumerate(parts)]
        self.definitions.append(f"struct {shape.name} {{ {' '.join(members)} }};")
        self.shapes.append(shape)

    def index(self, count: int) -> str:
        if self.chooser.random() < self.variable_share:
            return f"{self.chooser.choice(['own', 'same', 'hash'])} % {count}"
        return str(self.chooser.randrange(count))

    def parts_of(self, place: Place) -> list[Place]:
        """The place, and what a random way down from it passes."""
        shape = place.shape
        if not shape.parts:
            return [place]
        member = self.chooser.randrange(len(shape.parts))
        subscript = f"[{self.index(shape.count)}]" if shape.count else ""
        return [place, *self.parts_of(Place(f"{place.text}.m{member}{subscript}", shape.parts[member]))]

    def place(self) -> Place:
        return self.chooser.choice(self.parts_of(self.chooser.choice(self.places)))

    def scalar(self) -> str:
        return self.parts_of(self.chooser.choice(self.places))[-1].text

    def place_of(self, shape: Shape) -> str | None:
        found = [part.text for place in self.places for part in self.parts_of(place) if part.shape == shape]
        if not found:
            return None
        first, second = self.chooser.choices(found, k=2)
        return self.chooser.choice([first, first, first, f"({self.condition()} ? {first} : {second})"])

    def condition(self) -> str:
        return f"{self.chooser.choice(['own', 'same', 'hash'])} & {self.chooser.choice([1, 2, 4, 8])}"

    def initialiser(self, shape: Shape) -> str:
        copied = self.place_of(shape) if self.chooser.random() < 0.4 else None
        if copied:
            return copied
        if not shape.parts:
            return f"({shape.name}){self.chooser.choice(['own', 'hash', str(self.chooser.randrange(999))])}"
        parts = shape.parts * max(shape.count, 1)
        count = self.chooser.choice([0, 1, len(parts), len(parts)])
        given = ", ".join(self.initialiser(part) for part in parts[:count])
        return f"{shape.name}{{{{{given}}}}}" if shape.count else f"{shape.name}{{{given}}}"

    def declaration(self) -> list[str]:
        name, shape = self.name("local"), self.chooser.choice(self.shapes[-3:])
        target = self.place_of(shape) if self.chooser.random() < 0.3 else None
        line = f"{shape.name}* {name} = &{target};" if target else f"{shape.name} {name} = {self.initialiser(shape)};"
        self.places.append(Place(f"(*{name})" if target else name, shape))
        return [line]

    def assignment(self) -> list[str]:
        place = self.place()
        source = self.initialiser(place.shape)
        other = self.place_of(place.shape) or place.text
        return [self.chooser.choice([
            f"{place.text} = {source};", f"{place.text} = {other};",
            f"{{ auto kept = {place.text}; {place.text} = {other}; {other} = kept; }}",
            f"__builtin_memset(&{place.text}, 0, sizeof {place.text});"])]

    def walk(self, depth: int) -> list[str]:
        array = self.place()
        if not array.shape.count:
            return self.assignment()
        name, first, count = self.name("at"), f"{array.text}.m0", array.shape.count
        limit = self.chooser.choice([str(count), str(count), f"own % {count}", f"same % {count}"])
        header = self.chooser.choice([f"auto *{name} = {first}, *end = {name} + {limit}; {name} != end; ++{name}",
                                      f"auto *start = {first}, *{name} = start + {limit}; {name} > start && --{name};"])
        return self.block(f"for ({header})", depth, Place(f"(*{name})", array.shape.parts[0]))

    def call(self) -> list[str]:
        if not self.functions:
            return self.assignment()
        function, first, second = self.chooser.choice(self.functions)
        result, pointed = self.name("result"), self.place_of(second)
        if not pointed:
            return self.declaration()
        line = f"{first.name} {result} = {function}({self.initialiser(first)}, {pointed}, own, same, hash);"
        self.places.append(Place(result, first))
        return [line]

    def block(self, header: str, depth: int, *places: Place) -> list[str]:
        outer = self.places
        self.places = [*outer, *places, *places]
        lines = self.statements(self.chooser.randint(1, 5), depth - 1)
        self.places = outer
        return [f"{header} {{", *lines, "}"]

    def statements(self, count: int, depth: int) -> list[str]:
        headers = ["", f"if ({self.condition()})", "for (unsigned trip = own % 3; trip > 0; --trip)",
                   "for (int trip = 0; trip < 2; ++trip)"]
        makers: list[Callable[[], list[str]]] = [
            lambda: [f"hash = mix(hash, {self.scalar()});"], lambda: [f"{self.scalar()} = hash + own;"],
            self.declaration, self.assignment, self.call, lambda: self.walk(depth),
            lambda: self.block(self.chooser.choice(headers), depth)]
        weights = [8, 5, 3, 4, 2, 2 * bool(depth), 2 * bool(depth)]
        return [line for make in self.chooser.choices(makers, weights, k=count) for line in make()]

    def add_function(self) -> None:
        name, (first, second) = self.name("work"), self.chooser.choices(self.shapes[-3:], k=2)
        self.places = [Place("value", first), Place("referred", second)]
        self.definitions += [
            f"__device__ {self.chooser.choice(['', '__noinline__'])} {first.name} {name}({first.name} value, "
            f"{second.name}& referred, unsigned own, unsigned same, unsigned hash) {{",
            *self.statements(self.chooser.randint(1, 6), 1), f"{self.scalar()} = hash;",
            f"return {self.initialiser(first)};", "}"]
        self.functions.append((name, first, second))


def generate(chooser: random.Random, folder: Path) -> tuple[str, int, int]:
    """The text, the number of blocks, and the threads in each."""
    writer = Writer(chooser)
    for _ in range(chooser.randint(0, 3)):
        writer.add_function()
    writer.places = []
    body = [*writer.declaration(), *writer.declaration(), *writer.statements(chooser.choice([6, 12, 25]), 2)]
    text = "\n".join([
        *writer.definitions, "__global__ void kernel(unsigned* out, const unsigned* in) {",
        f"unsigned own = in[threadIdx.x + {chooser.randrange(999)}], same = in[{chooser.randrange(999)}], hash = own;",
        *body, *(f"hash = mix(hash, {writer.scalar()});" for _ in range(8)),
        f"out[threadIdx.x * {WORDS_PER_THREAD}] = hash;", "}", ""])
    return text, 1, THREADS
