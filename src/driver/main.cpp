// The wavecc command.
#include <malloc.h>

#include <string>
#include <vector>

#include "driver/driver.h"
#include "driver/hipcc_flags.h"
#include "support/file.h"
#include "support/interruption.h"

int main(int argc, char** argv) {
  // A small compilation would otherwise spend much of its time growing and shrinking the heap.
  constexpr int kHeapStep = 16 << 20;
  ::mallopt(M_TOP_PAD, kHeapStep);
  ::mallopt(M_MMAP_THRESHOLD, kHeapStep);
  ::mallopt(M_TRIM_THRESHOLD, 4 * kHeapStep);
  wavecc::clean_up_when_interrupted();
  std::vector<std::string> arguments(argv + 1, argv + argc);
  if (wavecc::file_name_of(argv[0]) == "hipcc") arguments.emplace(arguments.begin(), wavecc::driver::kHipccMark);
  return wavecc::driver::run(arguments, wavecc::driver::installation_root());
}
