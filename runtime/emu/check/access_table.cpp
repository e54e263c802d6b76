// The table's storage, and the locks of its lines.
#include "runtime/emu/check/access_table.h"

#include <new>
#include <thread>
#include <type_traits>
#include <utility>

namespace wavecc::emu {

static_assert(std::is_trivial_v<AccessLine>);

void AccessLine::lock() {
  while (std::atomic_ref(is_locked).exchange(true, std::memory_order_acquire)) std::this_thread::yield();
}

void AccessLine::claim(uint64_t wanted) {
  if (std::exchange(number, wanted) == wanted) return;
  for (GlobalUse& use : reads) use.bytes = 0;
  for (GlobalUse& use : writes) use.bytes = 0;
}

// calloc leaves the zeroing to the kernel, which does it only for the pages that are used.
AccessTable::AccessTable() : lines_(static_cast<AccessLine*>(std::calloc(kLineCount, sizeof(AccessLine)))) {
  if (lines_ == nullptr) throw std::bad_alloc();
}

std::unique_ptr<AccessTable> SpareAccessTables::take() {
  const std::scoped_lock lock(mutex_);
  if (tables_.empty()) return std::make_unique<AccessTable>();
  std::unique_ptr<AccessTable> table = std::move(tables_.back());
  tables_.pop_back();
  return table;
}

void SpareAccessTables::give_back(std::unique_ptr<AccessTable> table) {
  const std::scoped_lock lock(mutex_);
  tables_.push_back(std::move(table));
}

}  // namespace wavecc::emu
