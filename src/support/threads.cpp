#include "support/threads.h"

#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <ucontext.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <deque>
#include <exception>
#include <utility>
#include <vector>

namespace wavecc {
namespace {

// Pages that are never touched cost nothing, but a limit on address space may still refuse them.
constexpr size_t kLargestStack = size_t{512} << 20;
constexpr size_t kSmallestStack = size_t{8} << 20;

// The stack that this thread has moved to, of which the C library knows nothing.
thread_local void* switched_stack = nullptr;

// Where no thread can be started, the work is done at once on the caller's.
class Thread {
 public:
  explicit Thread(std::function<void()> work) : work_(std::move(work)) {
    for (size_t bytes = kLargestStack; bytes >= kSmallestStack && !is_started_; bytes /= 4) {
      pthread_attr_t attributes;
      ::pthread_attr_init(&attributes);
      ::pthread_attr_setstacksize(&attributes, bytes);
      is_started_ = ::pthread_create(&handle_, &attributes, &Thread::run, this) == 0;
      ::pthread_attr_destroy(&attributes);
    }
    if (!is_started_) work_();
  }
  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;
  ~Thread() {
    if (is_started_) ::pthread_join(handle_, nullptr);
  }

 private:
  static void* run(void* self) {
    static_cast<Thread*>(self)->work_();
    return nullptr;
  }

  std::function<void()> work_;
  pthread_t handle_ = {};
  bool is_started_ = false;
};

std::exception_ptr failure_of(const std::function<void()>& work) {
  try {
    work();
    return nullptr;
  } catch (...) {
    return std::current_exception();
  }
}

}  // namespace

unsigned processor_count() {
  cpu_set_t allowed;
  return ::sched_getaffinity(0, sizeof(allowed), &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

uintptr_t lowest_stack_address() {
  if (switched_stack) return reinterpret_cast<uintptr_t>(switched_stack);
  pthread_attr_t attributes;
  void* lowest = nullptr;
  size_t size = 0;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return 0;
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  return reinterpret_cast<uintptr_t>(lowest);
}

void run_on_large_stack(const std::function<void()>& work) {
  std::exception_ptr failure;
  {
    const Thread thread([&] {
      std::fenv_t callers;
      std::fegetenv(&callers);
      std::fesetenv(FE_DFL_ENV);
      failure = failure_of(work);
      std::fesetenv(&callers);
    });
  }
  if (failure) std::rethrow_exception(failure);
}

void switch_to_large_stack(const std::function<void()>& work) {
  constexpr size_t kGuardBytes = 64 << 10;
  void* stack = ::mmap(nullptr, kLargestStack, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (stack == MAP_FAILED) return run_on_large_stack(work);
  ::mprotect(stack, kGuardBytes, PROT_NONE);

  // makecontext can pass no pointer.
  static thread_local const std::function<void()>* entry = nullptr;
  std::exception_ptr failure;
  const std::function<void()> guarded = [&] { failure = failure_of(work); };
  entry = &guarded;
  ucontext_t here;
  ucontext_t there;
  ::getcontext(&there);
  there.uc_stack = {.ss_sp = stack, .ss_flags = 0, .ss_size = kLargestStack};
  there.uc_link = &here;
  ::makecontext(&there, [] { (*entry)(); }, 0);
  void* const outer_stack = std::exchange(switched_stack, stack);
  ::swapcontext(&here, &there);
  switched_stack = outer_stack;
  entry = nullptr;
  ::munmap(stack, kLargestStack);
  if (failure) std::rethrow_exception(failure);
}

void for_each_in_parallel(size_t count, unsigned threads, const std::function<void(size_t)>& work) {
  std::vector<std::exception_ptr> failures(count);
  std::atomic<size_t> next = 0;
  auto take_turns = [&] {
    for (size_t index = next++; index < count; index = next++) failures[index] = failure_of([&] { work(index); });
  };
  {
    const size_t wanted = count <= 1 ? 1 : std::min<size_t>(count, threads == 0 ? processor_count() : threads);
    std::deque<Thread> helpers;
    while (helpers.size() + 1 < wanted) helpers.emplace_back(take_turns);
    take_turns();
  }
  for (const std::exception_ptr& failure : failures) {
    if (failure) std::rethrow_exception(failure);
  }
}

}  // namespace wavecc
