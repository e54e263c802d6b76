"""Runs single passes on the .ir and .mir files in this folder, and compares with the output that each file holds.

A file's `; run:` line gives wavecc's options, and its lines that start with `;>` are what that must print.
`PYTHONPATH=. python3 tests/passes/passes_test.py --update [FILE...]` rewrites those lines; the diff is the review.
"""
import shlex
import sys
import unittest
from pathlib import Path

from tools.programs import ROOT, WAVECC, run

FOLDER = Path(__file__).resolve().parent
RUN, OUTPUT = "; run:", ";>"


def updated_text(path: Path) -> str:
    """The file, with what wavecc prints today at its end."""
    kept = [line for line in path.read_text().splitlines() if not line.startswith(OUTPUT)]
    commands = [shlex.split(line.removeprefix(RUN)) for line in kept if line.startswith(RUN)]
    if len(commands) != 1:
        raise ValueError(f"{path} needs one '{RUN}' line")
    result = run([WAVECC, path.relative_to(ROOT), "-arch=gfx1100" if "-arch" not in str(commands) else "-w",
                  "--verify-ir", "-o", "-", *commands[0]])
    if "internal error" in result.stderr or result.returncode not in (0, 1):
        raise ValueError(f"{result.args}\n{result.stderr}")
    printed = [f"{OUTPUT} {line}".rstrip() for line in (result.stdout + result.stderr).splitlines()]
    return "\n".join(kept).rstrip() + "\n\n" + "\n".join(printed) + "\n"


def all_files() -> list[Path]:
    return sorted([*FOLDER.rglob("*.ir"), *FOLDER.rglob("*.mir")])


class File(unittest.TestCase):
    maxDiff = None

    def __init__(self, path: Path) -> None:
        super().__init__()
        self.path = path

    def runTest(self) -> None:
        self.assertEqual(self.path.read_text(), updated_text(self.path), self.path)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--update"]:
        for file in [Path(name).resolve() for name in sys.argv[2:]] or all_files():
            file.write_text(updated_text(file))
    else:
        sys.exit(not unittest.TextTestRunner().run(unittest.TestSuite(map(File, all_files()))).wasSuccessful())
