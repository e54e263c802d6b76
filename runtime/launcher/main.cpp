// The waverun program.
#include <cstdio>
#include <exception>
#include <new>
#include <string>
#include <vector>

#include "runtime/launcher/waverun.h"
#include "support/interruption.h"

int main(int count, char** words) {
  wavecc::clean_up_when_interrupted();
  try {
    const std::vector<std::string> command_line(words + 1, words + count);
    const std::string output = wavecc::launcher::waverun(command_line, wavecc::hsa::settings_from_environment());
    if (std::fputs(output.c_str(), stdout) != EOF && std::fflush(stdout) == 0) return 0;
    std::perror("waverun: error: cannot write the output");
  } catch (const std::bad_alloc&) {
    std::fputs("waverun: error: out of memory\n", stderr);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "waverun: error: %s\n", error.what());
  }
  return 1;
}
