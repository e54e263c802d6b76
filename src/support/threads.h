// Running work on threads whose stacks have room for the deepest nesting that the compiler accepts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

namespace wavecc {

unsigned processor_count();

// Where the stack that the caller runs on ends, or 0 if that is unknown.
uintptr_t lowest_stack_address();

// Waits for `work`, and passes on what it throws. It rounds as usual and keeps denormals, whatever the process has set,
// since constants are folded with the processor's own arithmetic.
void run_on_large_stack(const std::function<void()>& work);

// The same with no thread, which spares a small compilation a fortieth of its time. It is not for code that runs in
// another's process, whose sanitizers would lose track of the stack.
void switch_to_large_stack(const std::function<void()>& work);

// Calls `work` for each index below `count`, from the calling thread and up to `threads` - 1 more; 0 means one for each
// processor. If any calls throw, passes on the exception of the lowest index.
void for_each_in_parallel(size_t count, unsigned threads, const std::function<void(size_t)>& work);

}  // namespace wavecc
