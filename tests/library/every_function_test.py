"""The compiler parses a library function only when it is used, so this test uses them all, each in its own kernel."""
from __future__ import annotations

import re
import tempfile
import unittest
from pathlib import Path

from tools.programs import ROOT, WAVECC, succeed

INCLUDE = ROOT / "include"
HEADERS = "#include <cuda_bf16.h>\n#include <cuComplex.h>\n"
# A public function that is no template, or one only so as to lose ties. AMD's builtins want constants and
# particular targets, so tests/hip has them.
SIGNATURE = re.compile(r"(?:;|<class = void>)\s*(?:(?:__host__ )?__device__ |constexpr )"
                       r"(?:__noinline__ |inline |constexpr )*"
                       r"([\w ]+?\*?) (?<!operator )((?!__wavecc|__builtin_amdgcn)\w+) ?\(([^()]*)\)")


def signatures() -> list[tuple[str, str, str]]:
    parts = "".join(f'#include "{part}"\n' for part in sorted((INCLUDE / "wavecc/device").glob("*.h")))
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as source:
        source.write(parts + HEADERS)
        source.flush()
        text = succeed(["g++", "-E", "-P", "-D__CUDA_ARCH__", "-D__CUDACC__", "-I", INCLUDE,
                        "-I", INCLUDE / "wavecc/std", "-D__WAVECC_BRIEF_HEADERS__",
                        "-imacros", INCLUDE / "wavecc/prelude.h", source.name]).stdout
    while "{" in text:  # Only the global scope is wanted.
        text = re.sub(r"\{[^{}]*\}", ";", text)
    return SIGNATURE.findall(text)


def kernel(index: int, result: str, name: str, parameters: str) -> str:
    types = [re.sub(r"(?<=[\w*]) (?!long$|int$|short$|char$)\w+$", "", parameter.split("=")[0].strip())
             for parameter in parameters.split(",") if parameter.strip()]
    arguments = ", ".join(f"*({each}*)(data + {64 * place})" for place, each in enumerate(types))
    target = "" if result.strip() == "void" else f"*({result}*)data = "
    return f"__global__ void use_{index}(char* data) {{ {target}{name}({arguments}); }}\n"


class EveryFunction(unittest.TestCase):
    def test_each_compiles_for_both_families(self) -> None:
        functions = signatures()
        self.assertGreater(len(functions), 1300)
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder) / "every_function.cu"
            source.write_text(HEADERS + "".join(kernel(index, *each) for index, each in enumerate(functions)))
            for target in ("gfx1100", "gfx900"):
                succeed([WAVECC, "--genco", f"-arch={target}", source, "-o", source.with_suffix(".hsaco")])


if __name__ == "__main__":
    unittest.main()
