#include "runtime/cufft/handles.h"

#include <map>
#include <mutex>

namespace wavecc::fft {
namespace {

struct Table {
  std::mutex mutex;
  std::map<cufftHandle, Handle> handles;
  cufftHandle last = 0;
};

// Never destroyed, since the runtime may be gone by then.
Table& table() {
  static Table& table = *new Table;
  return table;
}

}  // namespace

cufftHandle add_handle(Handle handle) {
  const std::scoped_lock lock(table().mutex);
  table().handles[++table().last] = std::move(handle);
  return table().last;
}

Handle& find_handle(cufftHandle number) {
  const std::scoped_lock lock(table().mutex);
  const auto found = table().handles.find(number);
  numerics::refuse_unless(found != table().handles.end(), CUFFT_INVALID_PLAN);
  return found->second;
}

// Freeing a plan may wait for the GPU, so it is done outside the lock.
void remove_handle(cufftHandle number) {
  find_handle(number) = {};
  const std::scoped_lock lock(table().mutex);
  table().handles.erase(number);
}

Direction direction_of(Domain domain, int asked) {
  if (domain != Domain::Complex) return domain == Domain::RealToComplex ? Direction::Forward : Direction::Inverse;
  numerics::refuse_unless(asked == CUFFT_FORWARD || asked == CUFFT_INVERSE, CUFFT_INVALID_VALUE);
  return asked == CUFFT_FORWARD ? Direction::Forward : Direction::Inverse;
}

}  // namespace wavecc::fft
