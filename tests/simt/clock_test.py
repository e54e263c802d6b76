"""clock64() runs at the rate that the device's properties give, which %globaltimer measures."""
import tempfile
import unittest
from pathlib import Path

from tools.programs import USUAL_TARGETS, WAVECC, succeed

# Each reading of the clock lies between two of the timer, so the rate has bounds however the threads are scheduled.
PROGRAM = """
__device__ long long nanoseconds() {
  long long now;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
}
__global__ void measure() {
  const long long before = nanoseconds(), start = clock64(), after = nanoseconds();
  long long inner;
  while ((inner = nanoseconds()) - after < 1000000) {}
  const long long clocks = clock64() - start, outer = nanoseconds();
  printf(" %f %f", 1e6 * clocks / (outer - before), 1e6 * clocks / (inner - after));
}
int main() {
  int kilohertz;
  cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, 0);
  printf("%d", kilohertz);
  measure<<<1, 1>>>();
  return cudaDeviceSynchronize();
}
"""


class Clock(unittest.TestCase):
    def test_it_counts_at_the_clock_rate(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder) / "clock.cu"
            source.write_text(PROGRAM)
            succeed([WAVECC, "-arch=" + ",".join(USUAL_TARGETS), source, "-o", source.with_suffix("")])
            for target in USUAL_TARGETS:
                with self.subTest(target=target):
                    printed = succeed([source.with_suffix("")], {"WAVECC_DEVICE": f"emu:{target}"}).stdout
                    rate, least, most = map(float, printed.split())
                    self.assertTrue(0.99 * least < rate < 1.01 * most, printed)


if __name__ == "__main__":
    unittest.main()
