// Copies and fills, judged by a model of each buffer that the host keeps.
#include <sys/mman.h>

#include <random>
#include <vector>

#include "scenario.h"
#include "stand_in.h"

namespace {

enum class Kind { Pageable, Pinned, Managed, Device, Peer };

struct Buffer {
  unsigned char* start = nullptr;
  Kind kind = Kind::Pageable;
  std::vector<unsigned char> model;
};

Buffer make_buffer(Kind kind, size_t size, std::mt19937& random) {
  Buffer buffer = {nullptr, kind, std::vector<unsigned char>(size)};
  for (size_t index = 0, salt = random(); index < size; ++index) buffer.model[index] = (index * salt) >> 13;
  CUDA(cudaSetDevice(kind == Kind::Peer ? 1 : 0));
  if (kind == Kind::Pageable) buffer.start = new unsigned char[size];
  if (kind == Kind::Pinned) CUDA(cudaMallocHost(&buffer.start, size));
  if (kind == Kind::Managed) CUDA(cudaMallocManaged(&buffer.start, size));
  if (kind >= Kind::Device) CUDA(cudaMalloc(&buffer.start, size));
  CUDA(cudaSetDevice(0));
  CUDA(cudaMemcpy(buffer.start, buffer.model.data(), size, cudaMemcpyDefault));
  return buffer;
}

void expect_as_modelled(const Buffer& buffer) {
  std::vector<unsigned char> bytes(buffer.model.size());
  CUDA(cudaMemcpy(bytes.data(), buffer.start, bytes.size(), cudaMemcpyDefault));
  EXPECT(bytes == buffer.model);
}

struct Box {
  Buffer& buffer;
  size_t offset;
  size_t pitch;
  size_t rows;

  cudaPitchedPtr pointer() const { return make_cudaPitchedPtr(buffer.start + offset, pitch, pitch, rows); }
  unsigned char* model_row(size_t y, size_t z) const { return &buffer.model[offset + (z * rows + y) * pitch]; }
};

void copy(const Box& to, const Box& from, cudaExtent extent, cudaStream_t stream) {
  cudaMemcpy3DParms parameters = {};
  parameters.dstPtr = to.pointer();
  parameters.srcPtr = from.pointer();
  parameters.extent = extent;
  parameters.kind = cudaMemcpyDefault;
  CUDA(stream != nullptr ? cudaMemcpy3DAsync(&parameters, stream) : cudaMemcpy3D(&parameters));
  for (size_t z = 0; z < extent.depth; ++z)
    for (size_t y = 0; y < extent.height; ++y) std::memcpy(to.model_row(y, z), from.model_row(y, z), extent.width);
}

void fill(const Box& to, int value, cudaExtent extent, cudaStream_t stream) {
  CUDA(stream != nullptr ? cudaMemset3DAsync(to.pointer(), value, extent, stream)
                         : cudaMemset3D(to.pointer(), value, extent));
  for (size_t z = 0; z < extent.depth; ++z)
    for (size_t y = 0; y < extent.height; ++y) std::memset(to.model_row(y, z), value, extent.width);
}

// Nothing waits between the operations, so each must be ordered after the one before, whoever performs them.
void shuffle_boxes(std::initializer_list<Kind> kinds, int rounds) {
  constexpr size_t kBytes = 256 << 10;
  std::mt19937 random(1);
  std::vector<Buffer> buffers;
  for (const Kind kind : kinds) buffers.push_back(make_buffer(kind, kBytes, random));
  cudaStream_t stream = nullptr;
  CUDA(cudaStreamCreate(&stream));
  for (int round = 0; round < rounds; ++round) {
    const cudaExtent extent = {1 + random() % (size_t{2} << random() % 13), 1 + random() % 3, 1 + random() % 3};
    const auto box_in = [&](size_t index) {
      const size_t pitches[] = {extent.width, (extent.width + 7) / 4 * 4, extent.width + random() % 9};
      return Box{buffers[index % buffers.size()], random() % 4096, pitches[random() % 3], extent.height + random() % 2};
    };
    const size_t first = random() % buffers.size();
    const Box to = box_in(first);
    cudaStream_t chosen = random() % 8 == 0 ? nullptr : stream;
    if (to.buffer.kind != Kind::Pageable && random() % 4 == 0) {
      fill(to, static_cast<int>(random()), extent, chosen);
    } else {
      copy(to, box_in(first + 1 + random() % (buffers.size() - 1)), extent, chosen);
    }
  }
  for (const Buffer& buffer : buffers) expect_as_modelled(buffer);
}

void boxes_on_one_gpu() { shuffle_boxes({Kind::Pinned, Kind::Device, Kind::Device}, 60); }

void boxes_anywhere() {
  shuffle_boxes({Kind::Pageable, Kind::Pinned, Kind::Managed, Kind::Device, Kind::Device, Kind::Peer, Kind::Peer}, 600);
}

void boxes_among_peers() {
  CUDA(cudaDeviceEnablePeerAccess(1, 0));
  shuffle_boxes({Kind::Pinned, Kind::Device, Kind::Peer, Kind::Peer}, 300);
}

void larger_than_the_staging_buffer() {
  constexpr size_t kBytes = 11 << 20;
  std::mt19937 random(2);
  Buffer host = make_buffer(Kind::Pageable, kBytes, random);
  Buffer device = make_buffer(Kind::Device, kBytes, random);
  Buffer peer = make_buffer(Kind::Peer, kBytes, random);
  const cudaExtent extents[] = {{kBytes - 9, 1, 1}, {(5 << 20) + 1, 2, 1}, {1001, 5000, 2}, {3001, 100, 30}};
  for (const cudaExtent& extent : extents) {
    const auto box = [&](Buffer& buffer) { return Box{buffer, random() % 4, extent.width + 3, extent.height}; };
    copy(box(peer), box(device), extent, nullptr);
    copy(box(device), box(host), extent, nullptr);
    copy(box(host), box(peer), extent, nullptr);
    for (const Buffer* buffer : {&host, &device, &peer}) expect_as_modelled(*buffer);
  }
}

void from_read_only_pages() {
  static const int table[] = {2, 3, 5, 7};
  constexpr size_t kBytes = 5 << 20;
  const void* zeros = mmap(nullptr, kBytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  int* device = nullptr;
  CUDA(cudaMalloc(&device, kBytes));
  CUDA(cudaMemcpy(device, zeros, kBytes, cudaMemcpyHostToDevice));
  CUDA(cudaMemcpy(device, table, sizeof table, cudaMemcpyHostToDevice));
  CUDA(cudaMemcpyAsync(device + 4, table, sizeof table, cudaMemcpyHostToDevice));
  int back[9] = {};
  CUDA(cudaMemcpy(back, device, sizeof back, cudaMemcpyDeviceToHost));
  EXPECT(back[3] == 7 && back[6] == 5 && back[8] == 0);
  EXPECT(stand_in().count("amd_memory_lock_to_pool") == 0);
}

void a_box_is_one_operation() {
  constexpr size_t kRows = 500;
  char* pinned = nullptr;
  char* device = nullptr;
  size_t pitch = 0;
  CUDA(cudaMallocHost(&pinned, 104 * kRows));
  CUDA(cudaMallocPitch(&device, &pitch, 100, kRows));
  const auto operations = [] { return stand_in().count("packets") + stand_in().count("amd_memory_async_copy"); };
  const long before = operations();
  CUDA(cudaMemcpy2DAsync(device, pitch, pinned, 104, 100, kRows, cudaMemcpyHostToDevice));
  EXPECT(stand_in().count("amd_memory_async_copy_rect") == 1 && operations() == before);
  CUDA(cudaDeviceSynchronize());
  CUDA(cudaMemset2DAsync(device + 1, pitch, 0, 99, kRows));
  EXPECT(stand_in().count("packets") == 1);
}

void a_prefetch_moves_pages() {
  constexpr size_t kBytes = 3 << 20;
  const long moves = std::getenv("STAND_IN_SVM") != nullptr ? 2 : 0;
  char* managed = nullptr;
  CUDA(cudaMallocManaged(&managed, kBytes));
  CUDA(cudaMemPrefetchAsync(managed, kBytes, 0));
  CUDA(cudaMemsetAsync(managed + kBytes - 64, 9, 64));
  CUDA(cudaMemPrefetchAsync(managed + 100, kBytes - 100, cudaCpuDeviceId));
  CUDA(cudaStreamAttachMemAsync(nullptr, managed));
  CUDA(cudaDeviceSynchronize());
  EXPECT(managed[kBytes - 1] == 9 && stand_in().count("amd_svm_prefetch_async") == moves);
  CUDA(cudaFree(managed));
}

}  // namespace

int main(int /*count*/, char** arguments) {
  return run_scenario(arguments[1], {SCENARIO(boxes_on_one_gpu), SCENARIO(boxes_anywhere), SCENARIO(boxes_among_peers),
                                     SCENARIO(larger_than_the_staging_buffer), SCENARIO(from_read_only_pages),
                                     SCENARIO(a_box_is_one_operation), SCENARIO(a_prefetch_moves_pages)});
}
