"""Kernels and variables have the names that clang gives them, so that its code objects can stand for ours."""
from __future__ import annotations

import tempfile
import unittest
from pathlib import Path

from tools import programs

SOURCE = Path(__file__).parent / "symbols.cu"


def data_symbols(code_object: Path) -> set[str]:
    """Kernel descriptors and variables."""
    listing = programs.succeed(["llvm-nm-22", "--defined-only", code_object]).stdout
    rows = [line.split() for line in listing.splitlines()]
    return {name for _, kind, name in rows if kind in "BbDdRrVv" and not name.startswith(("__", "_DYNAMIC"))}


class SymbolsTest(unittest.TestCase):
    def test_names_equal_clangs(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        programs.succeed([programs.WAVECC, "--genco", "-arch=gfx1100", SOURCE, "-o", folder / "ours.hsaco"])
        programs.succeed([programs.CLANG_CUDA, "gfx1100", SOURCE, folder / "clangs.hsaco", "-w"])
        self.assertSetEqual(data_symbols(folder / "ours.hsaco"), data_symbols(folder / "clangs.hsaco"))


if __name__ == "__main__":
    unittest.main()
