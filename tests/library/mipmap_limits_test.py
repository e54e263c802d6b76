"""What textures cannot do fails loudly. One case is a fault, which would fail a whole-program test."""
import unittest

from tools.programs import ROOT
from tools.scratch import ScratchTest


class MipmapLimits(ScratchTest):
    def test_each_is_an_error(self) -> None:
        result = self.wavecc(ROOT / "tests/library/mipmap_limits.cu", "-run", variables={"WAVECC_CHECK": "0"})
        self.assertEqual(result.stdout.split(), ["cudaErrorNotSupported"] * 2 + ["cudaErrorIllegalAddress"])


if __name__ == "__main__":
    unittest.main()
