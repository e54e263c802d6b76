// A box goes piece by piece through the two halves of a buffer, so that one half is filled while the other is emptied.
#include "runtime/hsa/staging.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "runtime/hsa/device.h"
#include "runtime/hsa/sequence.h"
#include "support/rounding.h"

namespace wavecc::hsa {
namespace {

constexpr size_t kHalfBytes = size_t{2} << 20;
// Rows in the buffer start at multiples of this, which a DMA engine needs.
constexpr size_t kRowAlignment = 4;

size_t pitch_for(size_t width) { return align_up(width, kRowAlignment); }

Extent largest_piece(const Extent& whole) {
  const size_t width = std::min(whole.width, kHalfBytes);
  const size_t height = std::min(whole.height, kHalfBytes / pitch_for(width));
  return {width, height, kHalfBytes / (pitch_for(width) * height)};
}

// Moves pieces between the buffer and one end of the copy: by the GPU that owns that end, or else by this thread.
class Mover {
 public:
  explicit Mover(Device* device) {
    if (device != nullptr) sequence_.emplace(*device, QueueUse::Chore);
  }

  bool is_asynchronous() const { return sequence_.has_value(); }

  void start(const BoxCopy& piece) {
    if (!sequence_) return copy_on_host(piece);
    while (!sequence_->try_copy(piece)) sequence_->wait();
  }

  void finish() {
    if (sequence_) sequence_->wait();
  }

 private:
  std::optional<Sequence> sequence_;
};

bool has_faulted(const Place& place) { return place.device != nullptr && place.device->fault() != Fault::None; }

void copy_through(std::byte* buffer, const BoxCopy& copy) {
  Mover reader(copy.source.device);
  Mover writer(copy.destination.device);
  // Between reading and writing; only if the reader is a GPU does it stay so while the next piece is read.
  std::optional<BoxCopy> staged;
  const auto write_staged = [&] {
    if (staged && !has_faulted(copy.source)) writer.start(*staged);
    staged.reset();
  };
  size_t count = 0;
  for_each_part(copy.extent, largest_piece(copy.extent), [&](size_t x, size_t y, size_t z, const Extent& piece) {
    const size_t pitch = pitch_for(piece.width);
    const Place half = {buffer + count++ % 2 * kHalfBytes, pitch, pitch * piece.height, Residence::Pinned};
    if (reader.is_asynchronous()) {
      writer.finish();
      reader.finish();
      reader.start({half, copy.source.at(x, y, z), piece});
      write_staged();
      staged = {copy.destination.at(x, y, z), half, piece};
    } else {
      reader.start({half, copy.source.at(x, y, z), piece});
      writer.finish();
      writer.start({copy.destination.at(x, y, z), half, piece});
    }
  });
  reader.finish();
  write_staged();
}

}  // namespace

void Staging::copy(const BoxCopy& copy) {
  const auto& [destination, source, extent] = copy;
  if (extent.volume() == 0) return;
  if (destination.device == nullptr && source.device == nullptr) return copy_on_host(copy);
  const bool is_within_reach = destination.residence == Residence::Pinned || source.residence == Residence::Pinned ||
                               destination.device == source.device;
  if (is_within_reach) return Mover(source.device ? source.device : destination.device).start(copy);
  copy_through(borrow().get(), copy);
}

std::shared_ptr<std::byte> Staging::borrow() {
  const std::lock_guard lock(mutex_);
  if (spare_.empty()) spare_.push_back(platform_.allocate_host(2 * kHalfBytes));
  const auto buffer = std::make_shared<Buffer>(std::move(spare_.back()));
  spare_.pop_back();
  return {buffer->get(), [this, buffer](std::byte*) {
            const std::lock_guard guard(mutex_);
            spare_.push_back(std::move(*buffer));
          }};
}

}  // namespace wavecc::hsa
