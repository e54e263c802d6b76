// Chooses who performs each operation, and makes it wait for the one before.
#include "runtime/hsa/sequence.h"

#include <algorithm>
#include <atomic>
#include <utility>

#include "runtime/hsa/copy_engine.h"
#include "runtime/hsa/device.h"
#include "runtime/hsa/transfer_kernels.h"
#include "support/error.h"

namespace wavecc::hsa {
namespace {

// The bus moves this much in about a microsecond, less than it takes to go from a queue to an engine and back.
constexpr size_t kLargestCopyInQueue = 16 << 10;
// ROCr spins while an engine's ring is full, which after a page fault is for ever. A wait of ours ends then.
constexpr size_t kMaxHandovers = 256;

uint64_t next_id() {
  static std::atomic<uint64_t> last = 0;
  return ++last;
}

}  // namespace

Sequence::Sequence(Device& device, QueueUse use) : device_(device), use_(use), id_(next_id()) {}

Sequence::~Sequence() {
  try {
    wait();
  } catch (const Error& error) {
    tell_user(error.what());
    device_.record_fault(Fault::Other);
  }
}

Queue& Sequence::queue() {
  // A sequence that shares its queue moves to the least used one as soon as its packets have run.
  constexpr long kOwnersOfAnUnsharedQueue = 2;
  if (queue_.use_count() > kOwnersOfAnUnsharedQueue) forget_what_has_ended();
  // A fault stops a queue for good, and the sequence may outlive the reset that follows.
  if (!queue_ || queue_->is_stopped()) queue_ = device_.queues().acquire(use_);
  return *queue_;
}

void Sequence::launch(const Launch& launch) {
  if (device_.fault() != Fault::None) return;
  std::erase_if(awaited_, [](const SignalPointer& signal) { return signal->has_ended(); });
  unmarked_launch_ = queue().launch(id_, launch, awaited_);
  awaited_.clear();
  last_mark_ = nullptr;
}

void Sequence::fill(const BoxFill& fill) {
  WAVECC_ASSERT(fill.destination.residence != Residence::Pageable);
  if (device_.fault() != Fault::None) return;
  for (const Launch& part : device_.transfer_kernels().launches_for(fill)) launch(part);
}

// Within a GPU's memory a kernel is several times as fast as an engine. A peer's engine is not ours to use. A small
// copy stays in the queue only behind a kernel, since otherwise it must not need a compute unit to be free.
bool Sequence::prefers_kernel(const BoxCopy& copy) const {
  const bool is_upload = copy.source.device == nullptr && copy.destination.device == &device_;
  const bool is_download = copy.source.device == &device_ && copy.destination.device != &device_;
  return (!is_upload && !is_download) || (unmarked_launch_ && copy.extent.volume() <= kLargestCopyInQueue);
}

bool Sequence::try_copy(const BoxCopy& copy) {
  WAVECC_ASSERT(copy.destination.residence != Residence::Pageable && copy.source.residence != Residence::Pageable);
  if (copy.extent.volume() == 0 || device_.is_lost()) return true;
  if (!prefers_kernel(copy)) {
    Handover handover = {end(), device_.new_signal(Signaller::Rocr)};
    // Whoever finds the engine held needs the kernels, and may have locks that loading them would take.
    if (handover.dependency) device_.transfer_kernels().module();
    if (device_.is_lost()) return true;
    CopyEngine& engine = copy.source.device == nullptr ? device_.upload_engine() : device_.download_engine();
    const CopyEngine::Answer answer = engine.submit({id_, copy, handover.dependency, handover.completion});
    if (answer == CopyEngine::Answer::Accepted) continue_after(std::move(handover));
    if (answer != CopyEngine::Answer::Unsuitable) return answer == CopyEngine::Answer::Accepted;
  }
  if (device_.fault() != Fault::None) return true;
  for (const Launch& part : device_.transfer_kernels().launches_for(copy)) launch(part);
  return true;
}

void Sequence::prefetch(std::span<const std::byte> memory, const Device* destination) {
  Handover handover = {end(), device_.new_signal(Signaller::Rocr)};
  if (device_.fault() != Fault::None) return;
  const Platform& platform = device_.platform();
  const hsa_signal_t dependency = handover.dependency ? handover.dependency->handle() : hsa_signal_t{};
  platform.session().check(platform.api().amd_svm_prefetch_async(
                               const_cast<std::byte*>(memory.data()), memory.size(),
                               destination ? destination->agent() : platform.cpu_agent(), handover.dependency ? 1 : 0,
                               handover.dependency ? &dependency : nullptr, handover.completion->handle()),
                           "move managed memory");
  continue_after(std::move(handover));
}

// It has waited for everything before it, and so stands for all that.
void Sequence::continue_after(Handover handover) {
  last_mark_ = nullptr;
  awaited_ = {handover.completion};
  handovers_.push_back(std::move(handover));
  if (handovers_.size() >= kMaxHandovers) handovers_.front().completion->wait();
}

void Sequence::wait_for(SignalPointer signal) {
  if (signal && std::ranges::find(awaited_, signal) == awaited_.end()) awaited_.push_back(std::move(signal));
}

void Sequence::forget_what_has_ended() {
  if (last_mark_ && last_mark_->has_ended()) last_mark_ = nullptr;
  std::erase_if(awaited_, [](const SignalPointer& signal) { return signal->has_ended(); });
  while (!handovers_.empty() && handovers_.front().completion->has_ended()) handovers_.pop_front();
  if (!unmarked_launch_ && !last_mark_) queue_ = nullptr;
}

SignalPointer Sequence::end() {
  forget_what_has_ended();
  if (awaited_.size() + (unmarked_launch_ || last_mark_ ? 1 : 0) > 1) return mark();
  if (unmarked_launch_) {
    if (device_.fault() != Fault::None || queue_->is_stopped()) return mark();
    last_mark_ = queue_->signal_after(*unmarked_launch_);
    unmarked_launch_.reset();
    if (!last_mark_) queue_ = nullptr;
  }
  return awaited_.empty() ? last_mark_ : awaited_.front();
}

SignalPointer Sequence::mark() {
  std::erase_if(awaited_, [](const SignalPointer& signal) { return signal->has_ended(); });
  // After a fault it needs no packet: it ends when the queues have been stopped.
  last_mark_ = device_.fault() == Fault::None ? queue().mark(id_, awaited_) : device_.new_signal(Signaller::Queue);
  unmarked_launch_.reset();
  awaited_.clear();
  return last_mark_;
}

void Sequence::wait() {
  if (const SignalPointer signal = end()) signal->wait();
  // A fault ends a mark without its having waited for the engines.
  if (device_.fault() == Fault::None) return;
  for (const Handover& handover : handovers_) handover.completion->wait();
}

}  // namespace wavecc::hsa
