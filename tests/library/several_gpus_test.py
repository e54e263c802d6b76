"""cuFFT on GPUs that are really different. On one GPU, the recorded program cannot show data left on the wrong one."""
import unittest

from tools.outputs import difference
from tools.programs import ROOT
from tools.scratch import ScratchTest

PROGRAM = ROOT / "tests/programs/libraries/cufft_several_gpus.cu"


class SeveralGpus(ScratchTest):
    def test_three_cards_give_what_one_gives(self) -> None:
        result = self.wavecc(PROGRAM, "-lcufft", "-run", variables={"WAVECC_DEVICE": "emu:gfx1100,gfx906,gfx942"})
        self.assertIsNone(difference(PROGRAM.with_suffix(".expected").read_text(), result.stdout))


if __name__ == "__main__":
    unittest.main()
