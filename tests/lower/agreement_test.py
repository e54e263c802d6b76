"""Code that is compiled for both sides must compute on the device what g++ makes it compute on the host."""
from __future__ import annotations

import random
import tempfile
import unittest
from pathlib import Path

from tools import outputs, programs

CASES = Path(__file__).parent / "cases"
TARGETS = ["gfx1100", "gfx906"]
INTEGER_BITS = {"char": 8, "short": 16, "int": 32, "long long": 64}


class RandomClasses:
    """Hierarchies with virtual and empty bases, bit-fields and packing, and a case that probes each class."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        # For each class, its subobjects: a class's number, and a name that is the same only for one subobject.
        self.subobjects: list[list[tuple[int, str]]] = []
        self.is_polymorphic: list[bool] = []

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def field(self, name: str, is_packed: bool) -> tuple[str, str]:
        """A declaration, and the statement that logs where it lies."""
        integer, bits = self.random.choice(list(INTEGER_BITS.items()))
        offset = f"log((char*)&object.{name} - start);"
        if self.chance(0.3):
            gap = f"{integer} : {self.random.choice([0, 3])}; " if self.chance(0.3) else ""
            return (f"{gap}{integer} {name} : {self.random.randint(1, bits)};",
                    f"memset(start, 0, sizeof object); object.{name} = -1; log.bytes(object);")
        if self.subobjects and not is_packed and self.chance(0.3):
            overlap = "[[no_unique_address]] " if self.chance(0.3) else ""
            return f"{overlap}C{self.random.randrange(len(self.subobjects))} {name};", offset
        aligned = "alignas(16) " if self.chance(0.05) else ""
        return f"{aligned}{integer} {name}{self.random.choice(['', '', '[3]'])};", offset

    def add_class(self) -> str:
        number = len(self.subobjects)
        chosen = self.random.sample(range(number), min(number, self.random.randint(0, 3)))
        bases = [(base, self.chance(0.4)) for base in chosen]
        subobjects = {(number, "")}
        for base, is_virtual in bases:
            prefix = f"virtual {base}" if is_virtual else f"/{base}"
            subobjects |= {(inner, path if path.startswith("virtual") else prefix + path)
                           for inner, path in self.subobjects[base]}
        is_polymorphic = self.chance(0.3) or any(self.is_polymorphic[base] for base, _ in bases)
        packing = self.random.choice([1, 2, 4, -1]) if not bases and not is_polymorphic and self.chance(0.4) else 0
        field_count = self.random.choice([0, 0, 1, 2, 4])
        fields = [self.field(f"f{number}_{index}", packing != 0) for index in range(field_count)]
        members = [declaration for declaration, _ in fields]
        if self.chance(0.4):
            members.append(f"BOTH C{number}() {{}}")
        if is_polymorphic:
            members.append(f"BOTH virtual long who(char* start) {{ return {number} * 10000 + ((char*)this - start); }}")
        self.subobjects.append(sorted(subobjects))
        self.is_polymorphic.append(is_polymorphic)

        inherited = ", ".join(f"{'virtual ' if is_virtual else ''}C{base}" for base, is_virtual in bases)
        attribute = "__attribute__((packed)) " if packing < 0 else ""
        text = f"struct {attribute}C{number}{' : ' if bases else ''}{inherited} {{ {' '.join(members)} }};\n"
        if packing > 0:
            text = f"#pragma pack(push, {packing})\n{text}#pragma pack(pop)\n"
        return text + self.probe(number, [probe for _, probe in fields])

    def probe(self, number: int, field_probes: list[str]) -> str:
        lines = [f"C{number} object; char* start = (char*)&object; log(sizeof object); log(alignof(C{number}));"]
        classes = [inner for inner, _ in self.subobjects[number]]
        for base in (inner for inner in classes if classes.count(inner) == 1):
            lines.append(f"log((char*)static_cast<C{base}*>(&object) - start);")
            if self.is_polymorphic[base]:
                lines.append(f"log(static_cast<C{base}&>(object).who(start));")
        return f"BOTH void probe{number}(Log& log) {{ {' '.join(lines + field_probes)} }}\n"


def random_program(seeds: range, classes_each: int = 8) -> str:
    text = f'#include "{CASES / "agree.cuh"}"\n'
    for seed in seeds:
        generator = RandomClasses(seed)
        text += f"namespace family{seed} {{\n" + "".join(generator.add_class() for _ in range(classes_each)) + "}\n"
        probes = " ".join(f"family{seed}::probe{number}(log);" for number in range(classes_each))
        text += f"CASE(classes{seed}) {{ {probes} }}\n"
    return text


class AgreementTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def check(self, source: Path) -> None:
        executable = self.folder / source.stem
        flags = ["-w", "-arch=" + ",".join(TARGETS), *outputs.flags(source)]
        programs.succeed([programs.WAVECC, *flags, source, "-o", executable])
        for target in TARGETS:
            result = programs.run([executable], {"WAVECC_DEVICE": f"emu:{target}", "WAVECC_CHECK": "1"})
            self.assertEqual(result.returncode, 0, f"{source.name} on {target}:\n{result.stdout}{result.stderr}")

    def test_cases(self) -> None:
        for source in sorted(CASES.parent.parent.glob("*/cases/*.cu")):
            with self.subTest(source.name):
                self.check(source)

    def test_layout_and_dispatch_of_random_classes(self) -> None:
        source = self.folder / "classes.cu"
        source.write_text(random_program(range(40)))
        self.check(source)


if __name__ == "__main__":
    unittest.main()
