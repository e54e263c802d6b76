"""Waves and blocks that wait for one another all get to run."""
import unittest

from tools.programs import ROOT
from tools.scratch import ScratchTest


class Fairness(ScratchTest):
    def test_every_wait_ends(self):
        warps_at_locks, blocks_at_locks, blocks_at_barriers = 4 * 8 * 2 * 8, 4 * 8, 4 * 100
        for target in ("gfx906", "gfx1100"):
            self.wavecc(f"-arch={target}", ROOT / "tests/emu/waiting.cu", "-o", "waiting")
            result = self.run_command("timeout", "120", "./waiting",
                                      variables={"WAVECC_DEVICE": f"emu:{target}", "WAVECC_CHECK": "0"})
            finished = warps_at_locks + blocks_at_locks + blocks_at_barriers
            self.assertEqual(result.stdout, f"status 0, {finished} finished\n")


if __name__ == "__main__":
    unittest.main()
