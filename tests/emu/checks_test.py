"""The checker's races in global memory, divergent barriers and leaks, as a user meets them."""
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from tools.programs import ROOT, WAVECC, run, succeed

BUGS = ROOT / "tests/emu/thread_bugs.cu"
TARGETS = ["gfx1100", "gfx906", "gfx942", "gfx1030", "gfx1201"]  # one of each memory model

# The block that is named is the one that made the earlier access.
RACE = r"global-memory race: thread \(\d+, 0, 0\) \w+ 0x\w+, which wave \d of block \(\d, 0, 0\) .* with no "
FINDINGS = {
    "lost_update": RACE + "flag",
    "same_output": RACE + "flag",
    "shift_in_place": RACE + "flag",
    "zero_then_add": RACE,
    "reverse_in_block": RACE + "barrier",
    "neighbouring_bytes": RACE + "flag",
    "barrier_in_branch": r"divergent barrier: only 80 of the block's 128 threads reach it, and thread \(\d+, 0, 0\)",
    "barrier_in_uneven_loop": "divergent barrier",
    "barrier_behind_wait": "waits for it at the barrier",
}
IDIOMS = ["early_return", "same_value", "peek_then_raise", "volatile_and_atomic_stores", "chain_of_flags",
          "last_block_sums", "lock", "flag_in_shared_memory", "grid_barrier"]

# It is older than the runtime, so its destructor runs after the runtime's own exit handler.
OWNER = """
#include <cuda_runtime.h>
static struct Owner {
  void* memory = nullptr;
  ~Owner() { cudaFree(memory); }
} owner;
"""

LEAKY = OWNER + """
#include <cstdio>
#include <cstring>
void allocate_in_library();
__device__ int variable[64];
__managed__ int managed;
__global__ void touch(int* data) { *data = variable[0] + ++managed + printf("ran\\n"); }
int main(int, char** words) {
  static char lent[4096];
  int *device, *unified, *pinned, *pooled;
  cudaMalloc(&owner.memory, 8);
  allocate_in_library();
  cudaMalloc(&device, 1000);
  cudaMallocManaged(&unified, 200);
  cudaMallocHost(&pinned, 30);
  cudaMallocAsync(&pooled, 4, 0);
  cudaHostRegister(lent, sizeof lent, 0);
  touch<<<1, 1>>>(device);
  if (!strcmp(words[1], "fail")) return 3;
  cudaFreeAsync(pooled, 0);
  if (!strcmp(words[1], "reset")) cudaDeviceReset();
  if (!strcmp(words[1], "free")) cudaFree(device), cudaFree(unified), cudaFreeHost(pinned);
}
"""


class Checks(unittest.TestCase):
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        succeed([WAVECC, "-arch=" + ",".join(TARGETS), "-lineinfo", BUGS, "-o", cls.folder / "bugs"])

    def checked(self, program: str, *words: str, check: str = "1",
                target: str = TARGETS[0]) -> "subprocess.CompletedProcess[str]":
        return run([self.folder / program, *words], {"WAVECC_DEVICE": f"emu:{target}", "WAVECC_CHECK": check})

    def assert_clean(self, result: "subprocess.CompletedProcess[str]") -> None:
        self.assertEqual((result.returncode, result.stderr), (0, ""))

    def assert_found(self, result: "subprocess.CompletedProcess[str]", kernel: str, finding: str) -> None:
        text = BUGS.read_text()
        line = text.count("\n", 0, text.index(f"// {kernel}\n")) + 1
        self.assertEqual(result.returncode, 1)
        self.assertRegex(result.stderr, finding)
        self.assertIn(f"in kernel {kernel}(int*, int*, int), block (", result.stderr)
        self.assertIn(f"thread_bugs.cu:{line},", result.stderr)

    def test_each_bug_is_found_and_its_twin_passes(self) -> None:
        for target in TARGETS:
            for kernel, finding in FINDINGS.items():
                with self.subTest(kernel=kernel, target=target):
                    self.assert_found(self.checked("bugs", kernel, "1", target=target), kernel, finding)
                    self.assert_clean(self.checked("bugs", kernel, "0", check="strict", target=target))

    def test_correct_idioms_raise_no_alarm(self) -> None:
        for target in TARGETS:
            for kernel in IDIOMS:
                with self.subTest(kernel=kernel, target=target):
                    self.assert_clean(self.checked("bugs", kernel, "1", target=target))

    def test_strict_checks_report_even_an_early_return(self) -> None:
        for target in TARGETS:
            self.assert_found(self.checked("bugs", "early_return", "1", check="strict", target=target), "early_return",
                              r"divergent barrier: only 80 .* thread \(80, 0, 0\) never does")
            self.assert_clean(self.checked("bugs", "early_return", "0", check="strict", target=target))

    def test_leaks_are_listed_and_fail_only_the_strict_checks(self) -> None:
        library = self.folder / "library.cu"
        library.write_text(OWNER + "void allocate_in_library() { cudaMalloc(&owner.memory, 16); }")
        (self.folder / "leaky.cu").write_text(LEAKY)
        succeed([WAVECC, "-arch=gfx1100", "-shared", library, "-o", library.with_suffix(".so")])
        succeed([WAVECC, "-arch=gfx1100", self.folder / "leaky.cu", library.with_suffix(".so"), "-o",
                 self.folder / "leaky"])
        for check, status in {"1": 0, "strict": 1}.items():
            result = self.checked("leaky", "leak", check=check)
            self.assertEqual((result.returncode, result.stdout), (status, "ran\n"))
            self.assertEqual(re.sub(" at 0x.*", "", result.stderr).splitlines(), [
                "wavecc: leak: never freed, 1230 bytes in 3 allocations", "  1000 bytes of device memory",
                "  200 bytes of managed memory", "  30 bytes of pinned host memory"])
        self.assert_clean(self.checked("leaky", "leak", check="0"))
        self.assert_clean(self.checked("leaky", "free", check="strict"))
        self.assert_clean(self.checked("leaky", "reset", check="strict"))
        failed = self.checked("leaky", "fail", check="strict")
        self.assertEqual((failed.returncode, failed.stderr), (3, ""))


if __name__ == "__main__":
    unittest.main()
