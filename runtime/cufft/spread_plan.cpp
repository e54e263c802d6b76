#include "runtime/cufft/spread_plan.h"

#include <algorithm>
#include <bit>
#include <span>

#include "runtime/numerics/memory.h"

namespace wavecc::fft {
namespace {

using numerics::check;
using numerics::refuse_unless;

// Makes a GPU the thread's own for a while.
class OnDevice {
 public:
  explicit OnDevice(int device) {
    check(cudaGetDevice(&former_));
    check(cudaSetDevice(device));
  }
  ~OnDevice() { cudaSetDevice(former_); }
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;

 private:
  int former_ = 0;
};

numerics::DeviceMemory allocate_on(int device, size_t bytes) {
  const OnDevice scope(device);
  return numerics::allocate(bytes);
}

// What a descriptor's pointers lead to.
struct OwnedArray {
  cudaLibXtDesc outer = {};
  cudaXtDesc inner = {};
  std::vector<numerics::DeviceMemory> memory;
};

Dealt whole_at(void* memory, const Distribution& like) {
  const Tile& last = like.tiles.back();
  return {by_rows(last.first_row + last.rows, like.row_bytes, 1), {memory}};
}

// The limits are those of NVIDIA's manual, "Multiple GPU cuFFT Transforms".
bool can_cut_into_strings(const Problem& problem, size_t holders) {
  const auto length = static_cast<size_t>(problem.lengths[0]);
  const size_t shortest = holders <= 4 ? 64 : holders == 8 ? 128 : 1024;
  return problem.domain == Domain::Complex && std::has_single_bit(length) && std::has_single_bit(holders) &&
         length >= shortest;
}

}  // namespace

SpreadPlan::SpreadPlan(const Problem& problem, int rank, std::vector<int> devices)
    : problem_(problem),
      rank_(rank),
      devices_(std::move(devices)),
      cut_(problem.batch > 1 ? Cut::Batch
           : rank > 1        ? Cut::Slabs
                             : Cut::Strings),
      natural_plans_(devices_.size()),
      shuffled_plans_(devices_.size()) {
  if (cut_ == Cut::Slabs) {
    plan_slabs();
  } else if (cut_ == Cut::Strings) {
    refuse_unless(can_cut_into_strings(problem, devices_.size()), CUFFT_INVALID_SIZE);
    plan_on(0, natural_plans_, problem, std::nullopt);
  } else {
    Problem share = problem;
    for (size_t holder = 0; holder < devices_.size(); ++holder) {
      share.batch = static_cast<long long>(share_of(problem.batch, devices_.size(), holder));
      plan_on(holder, natural_plans_, share, std::nullopt);
    }
  }
}

void SpreadPlan::plan_slabs() {
  constexpr long long kFewestSlabs = 32;
  const long long slowest = problem_.lengths[rank_ - 1];
  refuse_unless(std::min(slowest, problem_.lengths[rank_ - 2]) >= kFewestSlabs, CUFFT_INVALID_SIZE);
  const Distribution shuffled = distribution_of(CUFFT_XT_FORMAT_INPLACE_SHUFFLED);
  Problem slabs = problem_;
  slabs.lengths[rank_ - 1] = 1;
  for (size_t holder = 0; holder < devices_.size(); ++holder) {
    slabs.batch = static_cast<long long>(share_of(slowest, devices_.size(), holder));
    plan_on(holder, natural_plans_, slabs, std::nullopt);
    const auto columns = static_cast<long long>(shuffled.tiles[holder].width / complex_bytes());
    const Embedding down_columns = {{slowest, 1, 1}, columns, 1};
    plan_on(holder, shuffled_plans_, {{slowest, 1, 1}, columns, problem_.precision, Domain::Complex},
            Embeddings{down_columns, down_columns});
  }
}

void SpreadPlan::plan_on(size_t holder, Plans& plans, const Problem& problem,
                         const std::optional<Embeddings>& embeddings) const {
  const OnDevice scope(devices_[holder]);
  if (problem.batch != 0) plans[holder] = std::make_unique<Plan>(problem, embeddings);
}

std::optional<cufftXt1dFactors> SpreadPlan::factors() const {
  if (cut_ != Cut::Strings) return std::nullopt;
  return factors_of(problem_.lengths[0], std::ssize(devices_));
}

size_t SpreadPlan::complex_bytes() const {
  return problem_.precision == Precision::Double ? sizeof(cufftDoubleComplex) : sizeof(cufftComplex);
}

// Of the complex side. The real side of a transform in place is padded to the same size.
Lengths SpreadPlan::extents() const {
  Lengths result = problem_.lengths;
  if (problem_.domain != Domain::Complex) result[0] = row_length(problem_, Content::HalfSpectrum);
  return result;
}

// Refuses a format that the plan has no use for.
Distribution SpreadPlan::distribution_of(int format) const {
  const size_t holders = devices_.size();
  const Lengths sizes = extents();
  const size_t bytes = sizes[0] * sizes[1] * sizes[2] * complex_bytes();
  if (cut_ == Cut::Batch) {
    refuse_unless(format <= CUFFT_XT_FORMAT_INPLACE, wrong_format());
    const bool is_real =
        format == (problem_.domain == Domain::RealToComplex ? CUFFT_XT_FORMAT_INPUT : CUFFT_XT_FORMAT_OUTPUT);
    const size_t real_bytes = problem_.lengths[0] * sizes[1] * sizes[2] * complex_bytes() / 2;
    return by_rows(problem_.batch, is_real && problem_.domain != Domain::Complex ? real_bytes : bytes, holders);
  }
  if (cut_ == Cut::Slabs) {
    const size_t rows = sizes[rank_ - 1], columns = sizes[rank_ - 2];
    if (format == CUFFT_XT_FORMAT_INPLACE) return by_rows(rows, bytes / rows, holders);
    refuse_unless(format == CUFFT_XT_FORMAT_INPLACE_SHUFFLED, wrong_format());
    return by_columns(rows, columns, bytes / rows / columns, holders, 1);
  }
  const cufftXt1dFactors cut = factors_of(problem_.lengths[0], std::ssize(devices_));
  const size_t strings_each = cut.stringCount / holders;
  switch (format) {
    case CUFFT_XT_FORMAT_INPLACE:
      return by_rows(cut.factor2, bytes / cut.factor2, holders);
    case CUFFT_XT_FORMAT_INPLACE_SHUFFLED:
      return by_columns(cut.factor2, cut.factor1, complex_bytes(), holders, strings_each);
    case CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED:
      return by_columns(cut.factor1, cut.factor2, complex_bytes(), holders, strings_each);
    default:
      throw numerics::Refusal<cufftResult>{wrong_format()};
  }
}

cufftResult SpreadPlan::wrong_format() const { return cut_ == Cut::Slabs ? CUFFT_INTERNAL_ERROR : CUFFT_INVALID_TYPE; }

// A descriptor of another plan will do, if it has room.
Dealt SpreadPlan::dealt(const cudaLibXtDesc& array, int format) const {
  const cudaXtDesc& parts = *array.descriptor;
  Dealt result = {distribution_of(format), {parts.data, parts.data + parts.nGPUs}};
  refuse_unless(std::ranges::equal(devices_, std::span(parts.GPUs, parts.nGPUs)), CUFFT_INVALID_VALUE);
  for (size_t holder = 0; holder < devices_.size(); ++holder)
    refuse_unless(result.distribution.bytes_on(holder) <= parts.size[holder], CUFFT_INVALID_VALUE);
  return result;
}

cudaLibXtDesc* SpreadPlan::allocate(cufftXtSubFormat format) const {
  refuse_unless(format != CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED || cut_ == Cut::Strings, CUFFT_INVALID_PLAN);
  refuse_unless(format <= (cut_ == Cut::Batch ? CUFFT_XT_FORMAT_INPLACE : CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED),
                CUFFT_INVALID_VALUE);
  // A single transform changes the order in place, so there is room for both.
  const std::vector<Distribution> orders =
      cut_ == Cut::Batch
          ? std::vector{distribution_of(format)}
          : std::vector{distribution_of(CUFFT_XT_FORMAT_INPLACE), distribution_of(CUFFT_XT_FORMAT_INPLACE_SHUFFLED)};
  auto array = std::make_unique<OwnedArray>();
  array->outer = {0, &array->inner, LIB_FORMAT_CUFFT, format, array.get()};
  array->inner.nGPUs = static_cast<int>(devices_.size());
  for (size_t holder = 0; holder < devices_.size(); ++holder) {
    size_t& bytes = array->inner.size[holder];
    for (const Distribution& order : orders) bytes = std::max(bytes, order.bytes_on(holder));
    array->inner.GPUs[holder] = devices_[holder];
    array->inner.data[holder] = array->memory.emplace_back(allocate_on(devices_[holder], bytes)).get();
  }
  return &array.release()->outer;
}

void SpreadPlan::release(cudaLibXtDesc* array) {
  if (array != nullptr) delete static_cast<OwnedArray*>(array->libDescriptor);
}

void SpreadPlan::wait() const {
  for (const int device : devices_) {
    const OnDevice scope(device);
    check(cudaDeviceSynchronize());
  }
}

void SpreadPlan::copy_and_wait(const Dealt& destination, const Dealt& source) const {
  wait();
  copy_between(destination, source);
  wait();
}

void SpreadPlan::copy_from_host(cudaLibXtDesc& array, void* host) const {
  refuse_unless(cut_ != Cut::Strings || array.subFormat != CUFFT_XT_FORMAT_INPLACE_SHUFFLED, wrong_format());
  const Dealt destination = dealt(array);
  copy_and_wait(destination, whole_at(host, destination.distribution));
}

void SpreadPlan::copy_to_host(void* host, const cudaLibXtDesc& array) const {
  refuse_unless(array.subFormat != CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED, wrong_format());
  const Dealt source = dealt(array);
  copy_and_wait(whole_at(host, source.distribution), source);
}

void SpreadPlan::copy_into_natural_order(cudaLibXtDesc& destination, const cudaLibXtDesc& source) const {
  refuse_unless(source.subFormat != CUFFT_XT_FORMAT_1D_INPUT_SHUFFLED &&
                    (cut_ != Cut::Slabs || destination.subFormat == CUFFT_XT_FORMAT_INPLACE),
                wrong_format());
  const int format = cut_ == Cut::Batch ? destination.subFormat : CUFFT_XT_FORMAT_INPLACE;
  if (&destination == &source) return reorder(destination, format);
  const Dealt to = dealt(destination, format), from = dealt(source);
  refuse_unless(to.distribution.row_bytes == from.distribution.row_bytes, wrong_format());
  copy_and_wait(to, from);
  destination.subFormat = format;
}

void SpreadPlan::reorder(cudaLibXtDesc& array, int format) const {
  if (array.subFormat == format) return;
  const Dealt in_place = dealt(array, format);
  Dealt copy = {in_place.distribution, {}};
  std::vector<numerics::DeviceMemory> memory;
  for (size_t holder = 0; holder < devices_.size(); ++holder)
    copy.memory.push_back(memory.emplace_back(allocate_on(devices_[holder], copy.distribution.bytes_on(holder))).get());
  copy_and_wait(copy, dealt(array));
  copy_and_wait(in_place, copy);
  array.subFormat = format;
}

void SpreadPlan::run_each(Plans& plans, const cudaLibXtDesc& input, const cudaLibXtDesc& output,
                          Direction direction) const {
  const Dealt from = dealt(input), to = dealt(output);
  wait();
  for (size_t holder = 0; holder < devices_.size(); ++holder) {
    const OnDevice scope(devices_[holder]);
    if (plans[holder]) plans[holder]->run(from.memory[holder], to.memory[holder], direction, {}, nullptr);
  }
  wait();
}

// Real numbers are transformed first on the way in and last on the way out, in the natural order. Whichever order the
// data starts in, it ends in the other.
void SpreadPlan::run_slabs(cudaLibXtDesc& array, Direction direction) {
  const bool is_natural = array.subFormat == CUFFT_XT_FORMAT_INPLACE;
  const Domain domain = problem_.domain;
  const bool starts_in_slabs = domain == Domain::Complex ? is_natural : domain == Domain::RealToComplex;
  for (const bool is_in_slabs : {starts_in_slabs, !starts_in_slabs}) {
    reorder(array, is_in_slabs ? CUFFT_XT_FORMAT_INPLACE : CUFFT_XT_FORMAT_INPLACE_SHUFFLED);
    run_each(is_in_slabs ? natural_plans_ : shuffled_plans_, array, array, direction);
  }
  reorder(array, is_natural ? CUFFT_XT_FORMAT_INPLACE_SHUFFLED : CUFFT_XT_FORMAT_INPLACE);
}

// VkFFT does the whole transform, on the first GPU.
void SpreadPlan::run_strings(const cudaLibXtDesc& input, cudaLibXtDesc& output, Direction direction) {
  refuse_unless(input.subFormat != CUFFT_XT_FORMAT_INPLACE_SHUFFLED, wrong_format());
  const Dealt from = dealt(input), to = dealt(output, CUFFT_XT_FORMAT_INPLACE_SHUFFLED);
  const OnDevice scope(devices_[0]);
  const numerics::DeviceMemory whole = numerics::allocate(problem_.lengths[0] * complex_bytes());
  copy_and_wait(whole_at(whole.get(), from.distribution), from);
  natural_plans_[0]->run(whole.get(), whole.get(), direction, {}, nullptr);
  copy_and_wait(to, whole_at(whole.get(), to.distribution));
  output.subFormat = CUFFT_XT_FORMAT_INPLACE_SHUFFLED;
}

void SpreadPlan::run(cudaLibXtDesc& input, cudaLibXtDesc& output, Direction direction) {
  const bool is_in_place = &input == &output;
  if (cut_ == Cut::Strings) return run_strings(input, output, direction);
  if (cut_ == Cut::Slabs) {
    refuse_unless(is_in_place, CUFFT_EXEC_FAILED);
    return run_slabs(input, direction);
  }
  // Real rows are padded only in place, and the real side's descriptor is the shorter one.
  const bool has_room = is_in_place
                            ? input.subFormat == CUFFT_XT_FORMAT_INPLACE
                            : input.subFormat == CUFFT_XT_FORMAT_INPUT && output.subFormat == CUFFT_XT_FORMAT_OUTPUT;
  if (problem_.domain != Domain::Complex && !has_room)
    numerics::refuse_unimplemented("a batch of real transforms between these formats", CUFFT_NOT_SUPPORTED);
  run_each(natural_plans_, input, output, direction);
}

}  // namespace wavecc::fft
