"""The kernels of tests/hip/kernels must store what clang's code for the same source stores, on the emulator."""
import re
import tempfile
import unittest
from pathlib import Path

from tools.programs import BUILD, ROOT, WAVECC, succeed

FOLDER = ROOT / "tests/hip"
WORDS_PER_THREAD = 256
TARGETS = {"warps": ["gfx906", "gfx942", "gfx1100"],
           "builtins": ["gfx906", "gfx908", "gfx942", "gfx1030", "gfx1100", "gfx1201"],
           "vectors": ["gfx1100"],
           "assembly": ["gfx906", "gfx90a", "gfx1030", "gfx1100"]}
CLANG = ["clang-22", "-x", "hip", "-std=c++17", "-O1", "-w", "--cuda-device-only", "--no-gpu-bundle-output",
         "-mcode-object-version=5", "-nogpuinc", "-nogpulib", "-isystem", FOLDER / "judge"]


def results(code_object, kernel, checks):
    stored = code_object.with_suffix(".npy")
    succeed([BUILD / "bin/waverun", code_object, kernel, "--grid", "1", "--block", "128",
             f"out:{stored}:u32[{128 * WORDS_PER_THREAD}]"], {"WAVECC_CHECK": checks, "WAVECC_DEVICE": "emu"})
    return memoryview(stored.read_bytes()[-4 * 128 * WORDS_PER_THREAD:]).cast("I").tolist()


class Judged(unittest.TestCase):
    def compare(self, name, *flags):
        source = FOLDER / f"kernels/{name}.hip"
        for target in TARGETS[name]:
            with tempfile.TemporaryDirectory() as folder:
                ours, theirs = Path(folder, "ours.hsaco"), Path(folder, "theirs.hsaco")
                succeed([WAVECC, "--genco", "--verify-ir", f"-arch={target}", *flags, source, "-o", ours])
                succeed([*CLANG, f"--offload-arch={target}", source, "-o", theirs])
                for kernel in re.findall(r"^KERNEL\((\w+)\)", source.read_text(), re.M):
                    with self.subTest(target=target, kernel=kernel):
                        self.expect_same(results(ours, kernel, checks="1"), results(theirs, kernel, checks="0"))

    def expect_same(self, ours, theirs):
        self.assertTrue(any(theirs))
        for index, (got, wanted) in enumerate(zip(ours, theirs)):
            if got != wanted:
                thread, word = divmod(index, WORDS_PER_THREAD)
                self.fail(f"word {word} of thread {thread} is {got:#x}, and under clang {wanted:#x}")

    def test_warps(self):
        self.compare("warps")

    def test_builtins(self):
        self.compare("builtins")

    def test_vectors(self):
        self.compare("vectors")

    def test_assembly(self):
        self.compare("assembly")


if __name__ == "__main__":
    unittest.main()
