"""Which way atomics go on each kind of memory, and what needs PCIe atomics. tests/programs has their results."""
import json
import tempfile
import unittest
from pathlib import Path

from tools.programs import BUILD, CLANG_CUDA, WAVECC, run, succeed

TARGETS = ("gfx1100", "gfx906", "gfx90a", "gfx942")

KERNELS = """
extern "C" __global__ void direct(int* cells) { atomicMax(cells + threadIdx.x, 7); }
extern "C" __global__ void shifted(int* before) { atomicMax(before + 1 + threadIdx.x, 7); }
extern "C" __global__ void loaded(int** cells) { atomicMax(cells[threadIdx.x], 7); }
"""

# Each kernel runs on device memory, and then on the memory that the argument names.
HOST = KERNELS + """
#include <cstdio>
int main(int, char** arguments) {
  int *memories[2], *lanes[32], **table, host[32];
  if (arguments[1][0] == 'm') cudaMallocManaged(&memories[1], sizeof host);
  if (arguments[1][0] == 'p') {
    cudaSetDevice(1), cudaMalloc(&memories[1], sizeof host);
    cudaSetDevice(0), cudaDeviceEnablePeerAccess(1, 0);
  }
  cudaMalloc(&table, sizeof lanes);
  for (int*& cells : memories) {
    if (&cells == memories) cudaMalloc(&cells, 3 << 20);
    for (int lane = 0; lane < 32; ++lane) lanes[lane] = cells + lane;
    cudaMemcpy(table, lanes, sizeof lanes, cudaMemcpyDefault);
    for (int kernel = 0; kernel < 3; ++kernel) {
      for (int& cell : host) cell = 0;
      cudaMemcpy(cells, host, sizeof host, cudaMemcpyDefault);
      if (kernel == 0) direct<<<1, 32>>>(cells);
      if (kernel == 1) shifted<<<1, 32>>>(cells - 1);
      if (kernel == 2) loaded<<<1, 32>>>(table);
      cudaDeviceSynchronize();
      cudaMemcpy(host, cells, sizeof host, cudaMemcpyDefault);
      printf("%d", host[0] == 7 && host[31] == 7);
    }
  }
}
"""

SERVICES = """
#include <cassert>
#include <cooperative_groups.h>
__global__ void talk(int fails) {
  free(malloc(16));
  cooperative_groups::this_grid().sync();
  if (blockIdx.x == 1) printf("%d", threadIdx.x * 0 + 5);
  assert(!fails);
}
int main() {
  for (int fails = 0; fails < 2; ++fails) {
    void* arguments[] = {&fails};
    cudaLaunchCooperativeKernel((void*)talk, 2 - fails, 3, arguments);
    printf(" %s", cudaGetErrorName(cudaDeviceSynchronize()));
  }
}
"""

CONTENDED = """
extern "C" __global__ void add(float* sum) { atomicAdd(sum, 1.0f); }
"""


class Atomics(unittest.TestCase):
    folder: Path

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        for name, text in {"kernels": KERNELS, "host": HOST, "services": SERVICES, "contended": CONTENDED}.items():
            (cls.folder / f"{name}.cu").write_text(text)
        for name in ("host", "services"):
            succeed([WAVECC, "-arch=" + ",".join(TARGETS), cls.folder / f"{name}.cu", "-o", cls.folder / name])

    def memory_instructions(self, command: list[str | Path], variables: dict[str, str]) -> tuple[str, list[int]]:
        """What a checked run prints, and the vector memory instructions of each of its launches."""
        stats = self.folder / "stats"
        stats.unlink(missing_ok=True)
        printed = succeed(command, {"WAVECC_CHECK": "1", "WAVECC_STATS": str(stats), **variables}).stdout
        return printed, [json.loads(line)["vmem"] for line in stats.read_text().splitlines()]

    def test_only_memory_across_the_bus_takes_the_loop(self) -> None:
        # The loop is a load and a compare-and-swap. A pointer that differs by lane is loaded, and so is its range.
        native, looped = [1, 1, 3], [2, 2, 4]
        for target in TARGETS:
            for memory in ("managed", "peer"):
                with self.subTest(target=target, memory=memory):
                    devices = {"WAVECC_DEVICE": f"emu:{target},{target}"}
                    self.assertEqual(self.memory_instructions([self.folder / "host", memory], devices),
                                     ("111111", [1, 1, 2] * 2 if target == "gfx942" else native + looped))

    def test_a_launcher_that_tells_the_kernel_nothing_gets_the_loop(self) -> None:
        code = self.folder / "untold.hsaco"
        succeed([WAVECC, "--genco", "-arch=gfx1100", self.folder / "kernels.cu", "-o", code])
        self.assertIn(b"__wavecc_local_memory", code.read_bytes())
        launch: list[str | Path] = [BUILD / "bin/waverun", code, "direct", "--grid", "1", "--block", "32", "i32[32]"]
        self.assertEqual(self.memory_instructions(launch, {"WAVECC_DEVICE": "emu"})[1], [1])
        code.write_bytes(code.read_bytes().replace(b"__wavecc_local_memory", b"__nobody_local_memory"))
        variables = {"WAVECC_DEVICE": "emu:gfx1100", "WAVECC_CODE_OBJECT": str(code)}
        self.assertEqual(self.memory_instructions([self.folder / "host", "managed"], variables),
                         ("111111", [2, 2, 4] * 2))

    def test_the_checker_reports_clangs_native_atomic_on_managed_memory(self) -> None:
        code = self.folder / "clang.hsaco"
        succeed([CLANG_CUDA, "gfx1100", self.folder / "kernels.cu", code])
        result = run([self.folder / "host", "managed"],
                     {"WAVECC_DEVICE": "emu:gfx1100", "WAVECC_CHECK": "1", "WAVECC_CODE_OBJECT": str(code)})
        self.assertEqual((result.returncode, result.stdout[:3]), (1, "111"))
        self.assertRegex(result.stderr, r"lost atomic: .* PCIe carries only[^$]*global_atomic_max_i32")

    def test_device_services_need_no_pcie_atomics(self) -> None:
        for target in TARGETS:
            with self.subTest(target=target):
                variables = {"WAVECC_DEVICE": f"emu:{target}", "WAVECC_CHECK": "1", "WAVECC_PCIE_ATOMICS": "0"}
                result = succeed([self.folder / "services"], variables)
                self.assertEqual(result.stdout, "555 cudaSuccess cudaErrorAssert")
                self.assertNotIn("lost atomic", result.stderr)

    def test_the_checker_knows_a_link_without_atomics(self) -> None:
        result = run([self.folder / "host", "managed"],
                     {"WAVECC_DEVICE": "emu:gfx906", "WAVECC_CHECK": "1", "WAVECC_PCIE_ATOMICS": "0"})
        self.assertIn("carries no PCIe atomics", result.stderr)

    def test_lanes_do_not_contend_for_one_float(self) -> None:
        code = self.folder / "contended.hsaco"
        succeed([WAVECC, "--genco", "-arch=gfx906", self.folder / "contended.cu", "-o", code])
        launch: list[str | Path] = [BUILD / "bin/waverun", code, "add", "--grid", "1", "--block", "64", "f32[1]"]
        printed, accesses = self.memory_instructions(launch, {"WAVECC_DEVICE": "emu"})
        self.assertIn("= 64", printed)
        self.assertEqual(accesses, [2])

    def test_one_lane_counts_for_the_wave(self) -> None:
        source = self.folder / "count.cu"
        source.write_text("__global__ void count(int* n, int* x) { if (x[threadIdx.x]) x[atomicAdd(n, 1)] = 1; }\n"
                          "__global__ void lone(int* n, int* x) { if (threadIdx.x == 0) atomicAdd(n, x[0]); }\n")
        succeed([WAVECC, "-S", "-arch=gfx1100", source, "-o", source.with_suffix(".s")])
        count, lone = source.with_suffix(".s").read_text().split("s_endpgm")[:2]
        self.assertRegex(count, r"s_bcnt1_i32_b32 \w+, exec_lo[^$]*v_cmpx_eq[^$]*global_atomic_add_u32")
        self.assertNotIn("v_mbcnt", lone)


if __name__ == "__main__":
    unittest.main()
