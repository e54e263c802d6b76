// Cooperative groups: the grid, the block, tiles, and other sets of lanes within one warp.
#pragma once
#define _COOPERATIVE_GROUPS_H_
#if defined(__CUDACC__) || defined(__HIP__)

// Libraries declare these classes ahead, in the inner namespace that CUDA gives them.
namespace cooperative_groups {
namespace __v1 {

// HIP's warp is the whole wave.
// clang-format off
#ifdef __HIP__
typedef unsigned long long __lane_mask;
constexpr unsigned __widest_warp = 64;
__device__ inline unsigned __own_lane() { return __lane_id(); }
__device__ inline unsigned __count_lanes(__lane_mask lanes) { return __popcll(lanes); }
__device__ inline unsigned __first_of_tile(unsigned size) { return __own_lane() & (64 - size); }
__device__ __forceinline__ __lane_mask __lanes_of_tile(unsigned size) {
  if (size > 32 && __wavecc_wave_size() == 32) asm volatile(".error \"a tile cannot be larger than a warp\"");
  return ~0ull >> (64 - size) % 64 << __first_of_tile(size);
}
__device__ inline unsigned __lane_of_rank(__lane_mask lanes, unsigned rank) {
  const unsigned below = __popc((unsigned)lanes), wanted = rank % warpSize;
  return wanted < below ? __fns((unsigned)lanes, 0, wanted + 1) : 32 + __fns(lanes >> 32, 0, wanted - below + 1);
}
#else
typedef unsigned __lane_mask;
constexpr unsigned __widest_warp = 32;
__device__ inline unsigned __own_lane() { return __wavecc_lane(); }
__device__ inline unsigned __count_lanes(__lane_mask lanes) { return __popc(lanes); }
__device__ inline unsigned __first_of_tile(unsigned size) { return __own_lane() & (32 - size); }
__device__ inline __lane_mask __lanes_of_tile(unsigned size) { return __wavecc_tile_lanes(size); }
__device__ inline unsigned __lane_of_rank(__lane_mask lanes, unsigned rank) { return __fns(lanes, 0, rank % 32 + 1); }
#endif
// clang-format on

// A block, or some lanes of one warp.
class thread_group {
 public:
  __device__ thread_group(__lane_mask lanes, unsigned count, unsigned rank)
      : lanes_(lanes), count_(count), rank_(rank) {}

  __device__ unsigned long long size() const { return count_; }
  __device__ unsigned long long num_threads() const { return count_; }
  __device__ unsigned long long thread_rank() const { return rank_; }
  __device__ void sync() const { lanes_ == 0 ? __syncthreads() : __syncwarp(lanes_); }
  __device__ __lane_mask __lanes() const { return lanes_; }

 protected:
  __lane_mask lanes_;  // None stands for the whole block.
  unsigned count_, rank_;
};

class thread_block : public thread_group {
 public:
  __device__ thread_block() : thread_group(0, size(), thread_rank()) {}

  __device__ static unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
  __device__ static unsigned num_threads() { return size(); }
  __device__ static unsigned thread_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  __device__ static void sync() { __syncthreads(); }
  // As in CUDA, a block's threads only meet when they wait.
  struct arrival_token {};
  __device__ arrival_token barrier_arrive() const { return {}; }
  __device__ void barrier_wait(arrival_token&&) const { __syncthreads(); }
  __device__ static dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
  __device__ static dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
  __device__ static dim3 dim_threads() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
  __device__ static dim3 group_dim() { return dim_threads(); }
};

class grid_group {
 public:
  __device__ bool is_valid() const { return __wavecc_is_cooperative(); }
  struct arrival_token {
    unsigned __generation;
  };
  __device__ arrival_token barrier_arrive() const { return {__wavecc_arrive_in_grid()}; }
  __device__ void barrier_wait(arrival_token&& token) const { __wavecc_wait_for_grid(token.__generation); }
  __device__ void sync() const { barrier_wait(barrier_arrive()); }
  __device__ static unsigned long long num_blocks() { return 1ull * gridDim.x * gridDim.y * gridDim.z; }
  __device__ static unsigned long long block_rank() {
    return (1ull * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  __device__ static unsigned long long size() { return num_blocks() * thread_block::size(); }
  __device__ static unsigned long long num_threads() { return size(); }
  __device__ static unsigned long long thread_rank() {
    return block_rank() * thread_block::size() + thread_block::thread_rank();
  }
  __device__ static dim3 block_index() { return thread_block::group_index(); }
  __device__ static dim3 dim_blocks() { return dim3(gridDim.x, gridDim.y, gridDim.z); }
  __device__ static dim3 group_dim() { return dim_blocks(); }
  __device__ static dim3 dim_threads() {
    return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
  }
  __device__ static dim3 thread_index() {
    return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                blockIdx.z * blockDim.z + threadIdx.z);
  }
};

// What tiles and coalesced groups share. Group::__ranks turns a mask of lanes into a mask of ranks.
template <class Group>
class __lane_group : public thread_group {
 public:
  __device__ __lane_group(__lane_mask lanes, unsigned count, unsigned rank, unsigned place, unsigned siblings)
      : thread_group(lanes, count, rank), place_(place), siblings_(siblings) {}

  __device__ unsigned thread_rank() const { return rank_; }
  __device__ unsigned meta_group_rank() const { return place_; }
  __device__ unsigned meta_group_size() const { return siblings_; }
  __device__ void sync() const { __syncwarp(lanes_); }
  __device__ int any(int predicate) const { return __any_sync(lanes_, predicate); }
  __device__ int all(int predicate) const { return __all_sync(lanes_, predicate); }
  __device__ __lane_mask ballot(int predicate) const { return ranks(__ballot_sync(lanes_, predicate)); }
  template <class Value>
  __device__ __lane_mask match_any(Value value) const {
    return ranks(__match_any_sync(lanes_, value));
  }
  template <class Value>
  __device__ __lane_mask match_all(Value value, int& all_match) const {
    return ranks(__match_all_sync(lanes_, value, &all_match));
  }

 private:
  __device__ __lane_mask ranks(__lane_mask lanes) const { return static_cast<const Group*>(this)->__ranks(lanes); }

  unsigned place_, siblings_;
};

class coalesced_group : public __lane_group<coalesced_group> {
 public:
  __device__ explicit coalesced_group(__lane_mask lanes, unsigned place = 0, unsigned siblings = 1)
      : __lane_group<coalesced_group>(lanes, __count_lanes(lanes), __rank_in(lanes), place, siblings) {}

  __device__ unsigned size() const { return count_; }
  __device__ unsigned num_threads() const { return count_; }

  template <class Value>
  __device__ Value shfl(Value value, unsigned rank) const {
    return __shfl_sync(lanes_, value, __lane_of_rank(lanes_, rank));
  }
  template <class Value>
  __device__ Value shfl_up(Value value, unsigned delta) const {
    return shfl(value, delta <= rank_ ? rank_ - delta : rank_);
  }
  template <class Value>
  __device__ Value shfl_down(Value value, unsigned delta) const {
    return shfl(value, delta < count_ - rank_ ? rank_ + delta : rank_);
  }

  __device__ static unsigned __rank_in(__lane_mask lanes) {
    return __count_lanes(lanes & ((__lane_mask(1) << __own_lane()) - 1));
  }
  __device__ __lane_mask __ranks(__lane_mask lanes) const {
    __lane_mask ranks = 0;
    unsigned rank = 0;
    for (__lane_mask rest = lanes_; rest != 0; rest &= rest - 1)
      ranks |= (__lane_mask)((lanes & rest & (0 - rest)) != 0) << rank++ % __widest_warp;
    return ranks;
  }
};

__device__ inline unsigned __lane_in_tile(unsigned size) { return __own_lane() & (size - 1); }

template <unsigned Size>
class __warp_tile : public __lane_group<__warp_tile<Size>> {
 public:
  __device__ __warp_tile(unsigned, unsigned place, unsigned siblings)
      : __lane_group<__warp_tile>(__lanes_of_tile(Size), Size, __lane_in_tile(Size), place, siblings) {}

  __host__ __device__ static constexpr unsigned size() { return Size; }
  __host__ __device__ static constexpr unsigned num_threads() { return Size; }

  // clang-format off
  template <class Value> __device__ Value shfl(Value value, int rank) const { return __shfl_sync(this->lanes_, value, rank, Size); }
  template <class Value> __device__ Value shfl_up(Value value, unsigned delta) const { return __shfl_up_sync(this->lanes_, value, delta, Size); }
  template <class Value> __device__ Value shfl_down(Value value, unsigned delta) const { return __shfl_down_sync(this->lanes_, value, delta, Size); }
  template <class Value> __device__ Value shfl_xor(Value value, unsigned mask) const { return __shfl_xor_sync(this->lanes_, value, mask, Size); }
  // clang-format on

  __device__ __lane_mask __ranks(__lane_mask lanes) const { return lanes >> __first_of_tile(Size); }
};

struct __tile_memory {
  unsigned arrivals[32];  // One for each tile of each size, placed as the nodes of a heap are.
  unsigned long long offers[32];

  __device__ static __tile_memory& of_block() {
    __shared__ __tile_memory __wavecc_memory;  // By its name, the compiler does not charge it to the program.
    return __wavecc_memory;
  }

  // Partitioning is collective, so the whole parent is here. If that is itself a tile, the memory is ready already.
  template <class Tile>
  __device__ static void prepare(const Tile&) {}
  __device__ static void prepare(const thread_block& block) {
    block.sync();
    if (block.thread_rank() < 32) of_block().arrivals[block.thread_rank()] = 0;
    block.sync();
  }
};

// A tile of several warps. The hardware's only barrier is the block's, so these meet through shared memory.
template <unsigned Size>
class __wide_tile {
 public:
  __device__ __wide_tile(unsigned rank, unsigned place, unsigned siblings)
      : rank_(rank), place_(place), siblings_(siblings) {}

  __host__ __device__ static constexpr unsigned size() { return Size; }
  __host__ __device__ static constexpr unsigned num_threads() { return Size; }
  __device__ unsigned thread_rank() const { return rank_; }
  __device__ unsigned meta_group_rank() const { return place_; }
  __device__ unsigned meta_group_size() const { return siblings_; }

  __device__ void sync() const {
    unsigned* arrivals = &__tile_memory::of_block().arrivals[(1024 + thread_block::thread_rank()) / Size];
    __syncwarp();
    __threadfence_block();
    if (__wavecc_lane() == 0) {
      const unsigned complete = (atomicAdd_block(arrivals, 32u) | (Size - 1)) + 1;
      while ((int)(atomicAdd_block(arrivals, 0u) - complete) < 0) __nanosleep(16);
    }
    __syncwarp();
    __threadfence_block();
  }

  template <class Value>
  __device__ Value shfl(Value value, int rank) const {
    return __shfl_sync(~0u, __from_each_warp(__shfl_sync(~0u, value, rank)), rank % Size / 32);
  }
  __device__ int any(int predicate) const { return __any_sync(~0u, __from_each_warp(__any_sync(~0u, predicate))); }
  __device__ int all(int predicate) const { return !any(!predicate); }

  // Each warp offers one value, and lane l gets that of the tile's warp l, counted round.
  template <class Value>
  __device__ Value __from_each_warp(Value value) const {
    static_assert(sizeof(Value) <= 8, "a tile of several warps exchanges at most eight bytes");
    unsigned long long *offers = __tile_memory::of_block().offers + thread_block::thread_rank() / Size * (Size / 32),
                       bits = 0;
    memcpy(&bits, &value, sizeof(Value));
    if (__wavecc_lane() == 0) atomicExch_block(offers + rank_ / 32, bits);
    sync();
    bits = atomicAdd_block(offers + __wavecc_lane() % (Size / 32), 0ull);
    sync();
    memcpy(&value, &bits, sizeof(Value));
    return value;
  }

 private:
  unsigned rank_, place_, siblings_;
};

template <unsigned Size, bool = (Size > __widest_warp)>
struct __tile_kind {
  typedef __warp_tile<Size> type;
};
template <unsigned Size>
struct __tile_kind<Size, true> {
  typedef __wide_tile<Size> type;
};

template <unsigned Size, class Parent = void>
class thread_block_tile;

template <unsigned Size>
class thread_block_tile<Size, void> : public __tile_kind<Size>::type {
  static_assert(Size != 0 && Size <= 1024 && (Size & (Size - 1)) == 0, "the size of a tile is a power of two");
  static_assert(Size <= __widest_warp || __widest_warp == 32, "in HIP, a tile cannot be larger than a warp");
  typedef typename __tile_kind<Size>::type Base;

 public:
  __device__ thread_block_tile(unsigned parent_rank, unsigned parent_size)
      : Base(parent_rank % Size, parent_rank / Size, (parent_size + Size - 1) / Size) {}
};

template <unsigned Size, class Parent>
class thread_block_tile : public thread_block_tile<Size, void> {
 public:
  __device__ explicit thread_block_tile(const Parent& parent)
      : thread_block_tile<Size, void>(parent.thread_rank(), parent.size()) {
    if constexpr (Size > __widest_warp) __tile_memory::prepare(parent);
  }
};

// Tiles find their own memory, as they do on NVIDIA's GPUs from sm_80 on.
template <unsigned MaxBlockSize = 1024>
struct block_tile_memory {};

__device__ inline grid_group this_grid() { return grid_group(); }
__device__ inline thread_block this_thread_block() { return thread_block(); }
template <unsigned MaxBlockSize>
__device__ thread_block this_thread_block(block_tile_memory<MaxBlockSize>&) {
  return thread_block();
}
__device__ inline coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }
__device__ inline thread_block_tile<1> this_thread() { return thread_block_tile<1>(0, 1); }

template <unsigned Size, class Parent>
__device__ thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
  return thread_block_tile<Size, Parent>(parent);
}

__device__ inline coalesced_group tiled_partition(const thread_group& parent, unsigned size) {
  const unsigned place = (unsigned)parent.thread_rank() / size, siblings = ((unsigned)parent.size() + size - 1) / size;
  const __lane_mask among = parent.__lanes() == 0 ? ~__lane_mask(0) : parent.__lanes();
  return coalesced_group(__match_any_sync(among, place), place, siblings);
}

__device__ inline coalesced_group __binary_partition(const thread_group& parent, bool predicate) {
  const __lane_mask chosen = __ballot_sync(parent.__lanes(), predicate);
  if (chosen == 0 || chosen == parent.__lanes()) return coalesced_group(parent.__lanes());
  return coalesced_group(predicate ? chosen : parent.__lanes() & ~chosen, predicate, 2);
}

template <class Label>
__device__ coalesced_group __labeled_partition(const thread_group& parent, Label label) {
  const __lane_mask lanes = __match_any_sync(parent.__lanes(), label);
  const __lane_mask leaders = __ballot_sync(parent.__lanes(), coalesced_group::__rank_in(lanes) == 0);
  return coalesced_group(lanes, __count_lanes(leaders & ((lanes & (0 - lanes)) - 1)), __count_lanes(leaders));
}

// clang-format off
// Programs give some of these template arguments themselves, so they are CUDA's.
__device__ inline coalesced_group binary_partition(const coalesced_group& parent, bool predicate) { return __binary_partition(parent, predicate); }
template <unsigned Size, class Parent> __device__ coalesced_group binary_partition(const thread_block_tile<Size, Parent>& parent, bool predicate) { return __binary_partition(parent, predicate); }
template <class Label> __device__ coalesced_group labeled_partition(const coalesced_group& parent, Label label) { return __labeled_partition(parent, label); }
template <class Label, unsigned Size, class Parent> __device__ coalesced_group labeled_partition(const thread_block_tile<Size, Parent>& parent, Label label) { return __labeled_partition(parent, label); }

template <class Group> __device__ void sync(const Group& group) { group.sync(); }
template <class Group> __device__ void synchronize(const Group& group) { group.sync(); }
template <class Group> __device__ auto thread_rank(const Group& group) -> decltype(group.thread_rank()) { return group.thread_rank(); }
template <class Group> __device__ auto group_size(const Group& group) -> decltype(group.size()) { return group.size(); }
// clang-format on

template <class Group, class Function, class... Arguments>
__device__ void invoke_one(const Group& group, Function&& function, Arguments&&... arguments) {
  if (group.thread_rank() == 0) function(static_cast<Arguments&&>(arguments)...);
}

template <class Group, class Function, class... Arguments>
__device__ auto invoke_one_broadcast(const Group& group, Function&& function, Arguments&&... arguments)
    -> decltype(function(static_cast<Arguments&&>(arguments)...)) {
  decltype(function(static_cast<Arguments&&>(arguments)...)) result = {};
  if (group.thread_rank() == 0) result = function(static_cast<Arguments&&>(arguments)...);
  return group.shfl(result, 0);
}

}  // namespace __v1
using namespace __v1;
}  // namespace cooperative_groups

#endif
