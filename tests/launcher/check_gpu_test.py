"""`make check-gpu`'s report, with the emulator standing in for a GPU."""
import sys
import tempfile
import unittest
from pathlib import Path

from tools.programs import run


class CheckGpu(unittest.TestCase):
    def test_reports_results_and_times(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            report = Path(folder) / "report.md"
            command = [sys.executable, "tools/check_gpu.py", "transpose", f"--report={report}"]
            result = run(command, {"WAVECC_DEVICE": "emu:gfx906"})
            self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
            self.assertIn("1 of 1 programs print their recorded output", report.read_text())
            self.assertRegex(report.read_text(), r"\| transpose \| \d+ cycles \| \d+ cycles \|")


if __name__ == "__main__":
    unittest.main()
