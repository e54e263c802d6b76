// The two states of a process in which ROCr must be left alone.
#pragma once

namespace wavecc::hsa {

// Starts to watch for both. It must follow the loading of ROCr, since exit handlers run last to first.
void watch_process();

// The process was forked from one that had an HSA runtime. It has none of that runtime's threads, and none of its
// memory, which libhsakmt marks MADV_DONTFORK.
bool is_forked_child();

// ROCr's static destructors are about to run, or have run.
bool is_exiting();

}  // namespace wavecc::hsa
