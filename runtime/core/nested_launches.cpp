#include "runtime/core/nested_launches.h"

#include <algorithm>
#include <cstring>
#include <map>
#include <string>
#include <vector>

#include "cuda.h"
#include "runtime/core/runtime.h"
#include "support/format.h"
#include "wavecc/launch_queue.h"

namespace wavecc::core {
namespace {

// On NVIDIA's GPUs the pending launches drain while their parent runs, so programs often make more than their limit.
constexpr size_t kLeastRoomForLaunches = 1 << 16;
constexpr size_t kUsualRecordBytes = 256;
constexpr uint32_t kErrorSlots = 1 << 18;

// One grid runs at a time, so all have the same queue in turn.
class Family {
 public:
  Family(Stream& stream, const KernelLaunch& parent)
      : stream_(stream), device_(stream.gpu().device()), program_(parent.function->program) {
    const size_t capacity =
        std::max<size_t>(stream.context().pending_launch_limit, kLeastRoomForLaunches) * kUsualRecordBytes;
    const size_t error_bytes = kErrorSlots * sizeof *empty_.errors;
    Gpu::LaunchQueueMemory& memory = stream.gpu().launch_queue();
    if (memory.capacity < capacity) {
      memory = {device_.allocate(sizeof empty_), device_.allocate(capacity), device_.allocate(error_bytes), capacity};
      device_.platform().fill(memory.errors.get(), 0, error_bytes);
    }
    queue_ = memory.head.get();
    empty_.records = reinterpret_cast<unsigned char*>(memory.records.get());
    empty_.capacity = memory.capacity;
    empty_.errors = reinterpret_cast<unsigned long long*>(memory.errors.get());
    empty_.error_slots = kErrorSlots;
    device_.platform().copy(queue_, &empty_, sizeof empty_);
    device_.platform().copy(parent.launch.kernel->launch_queue_variable, static_cast<const void*>(&queue_),
                            sizeof queue_);
  }

  // Depth first, since a grid counts as ended only when its descendants have.
  void run(const KernelLaunch& parent) {
    std::vector<KernelLaunch> stack = {parent};
    while (!stack.empty()) {
      const KernelLaunch next = std::move(stack.back());
      stack.pop_back();
      stream_.launch_within_action(next.launch, next.is_cooperative ? Residency::WholeGrid : Residency::Any);
      if (device_.fault() != hsa::Fault::None) return;
      std::vector<KernelLaunch> children = take_children();
      stack.insert(stack.end(), std::make_move_iterator(children.rbegin()), std::make_move_iterator(children.rend()));
    }
  }

 private:
  // In the order in which they must run: tail launches come last.
  std::vector<KernelLaunch> take_children() {
    __wavecc_launch_queue queue = {};
    device_.platform().copy(&queue, queue_, sizeof queue);
    if (queue.has_errors != 0) device_.platform().fill(queue.errors, 0, kErrorSlots * sizeof *queue.errors);
    if (queue.has_errors != 0 || queue.reserved != 0) device_.platform().copy(queue_, &empty_, sizeof empty_);
    if (queue.launches == 0) return {};
    std::vector<std::byte> bytes(std::min(queue.reserved, queue.capacity));
    device_.platform().copy(bytes.data(), queue.records, bytes.size());
    std::vector<KernelLaunch> children;
    std::vector<KernelLaunch> tails;
    for (size_t offset = 0; children.size() + tails.size() < queue.launches;) {
      __wavecc_launch_record record = {};
      std::memcpy(&record, &bytes[offset], sizeof record);
      (record.is_tail != 0 ? tails : children).push_back(launch_for(record, &bytes[offset] + sizeof record));
      offset += record.record_bytes;
    }
    children.insert(children.end(), tails.begin(), tails.end());
    return children;
  }

  KernelLaunch launch_for(const __wavecc_launch_record& record, std::byte* arguments) {
    std::string& name = names_[record.kernel];
    if (name.empty()) {
      name.resize(record.kernel_length);
      device_.platform().copy(name.data(), record.kernel, name.size());
    }
    const LaunchShape shape = {{record.grid[0], record.grid[1], record.grid[2]},
                               {record.block[0], record.block[1], record.block[2]},
                               record.shared_bytes};
    size_t size = record.argument_bytes;
    void* packed[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, arguments, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                      CU_LAUNCH_PARAM_END};
    try {
      return make_launch(stream_.context(), program_.function(name), shape, nullptr, packed);
    } catch (const Failure& failure) {
      throw hsa::Error(hsa::ErrorKind::Other, formatted("a kernel launched '{}' in a way that it cannot run (error {})",
                                                        name, static_cast<int>(failure.error)));
    }
  }

  Stream& stream_;
  hsa::Device& device_;
  Program& program_;
  void* queue_ = nullptr;
  __wavecc_launch_queue empty_ = {};
  std::map<const char*, std::string> names_;
};

}  // namespace

void launch_with_descendants(Stream& stream, KernelLaunch parent) {
  stream.run([&stream, parent = std::move(parent)] {
    const std::lock_guard turn(stream.gpu().cooperative_mutex());
    if (stream.gpu().device().fault() == hsa::Fault::None) Family(stream, parent).run(parent);
  });
}

}  // namespace wavecc::core
