// Handlers for fork and exit.
#include "runtime/hsa/process.h"

#include <pthread.h>

#include <atomic>
#include <cstdlib>
#include <mutex>

namespace wavecc::hsa {
namespace {

std::atomic<bool> has_been_forked = false;
std::atomic<bool> has_begun_to_exit = false;

}  // namespace

void watch_process() {
  static std::once_flag once;
  std::call_once(once, [] {
    pthread_atfork(nullptr, nullptr, [] { has_been_forked = true; });
    std::atexit([] { has_begun_to_exit = true; });
  });
}

bool is_forked_child() { return has_been_forked; }

bool is_exiting() { return has_begun_to_exit; }

}  // namespace wavecc::hsa
