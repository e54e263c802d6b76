"""A base for tests that write a few files into a fresh folder and run the compiler there."""
from __future__ import annotations

import os
import shutil
import subprocess
import tempfile
import unittest
from collections.abc import Mapping
from pathlib import Path

from tools.programs import WAVECC


class ScratchTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp()).resolve()
        self.addCleanup(shutil.rmtree, self.folder)

    def require(self, program: str) -> None:
        if shutil.which(program) is None:
            if os.environ.get("CI") == "true":
                self.fail(f"{program} is not installed")
            self.skipTest(f"{program} is not installed")

    def write(self, name: str, contents: str | bytes) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return path

    def read(self, name: str) -> bytes:
        return (self.folder / name).read_bytes()

    def run_command(self, *command: str | Path, status: int = 0,
                    variables: Mapping[str, str] | None = None) -> subprocess.CompletedProcess[str]:
        environment = {**os.environ, "WAVECC_ARCH": "gfx1100", "WAVECC_DEVICE": "emu", "WAVECC_CHECK": "1",
                       **(variables or {})}
        result = subprocess.run(command, cwd=self.folder, env=environment, stdin=subprocess.DEVNULL,
                                capture_output=True, text=True, errors="replace", timeout=280)
        self.assertEqual(result.returncode, status, f"{command}\n{result.stdout[-3000:]}\n{result.stderr[-3000:]}")
        return result

    def wavecc(self, *arguments: str | Path, status: int = 0,
               variables: Mapping[str, str] | None = None) -> subprocess.CompletedProcess[str]:
        return self.run_command(WAVECC, *arguments, status=status, variables=variables)

    def output_of(self, program: str) -> str:
        return self.run_command(self.folder / program).stdout
