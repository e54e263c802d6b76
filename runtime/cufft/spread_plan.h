// A plan on several GPUs, with its data in the orders that NVIDIA's library has. Every call waits for all the GPUs.
#pragma once

#include <vector>

#include "runtime/cufft/distribution.h"
#include "runtime/cufft/plan.h"

namespace wavecc::fft {

class SpreadPlan {
 public:
  SpreadPlan(const Problem& problem, int rank, std::vector<int> devices);

  Domain domain() const { return problem_.domain; }
  std::optional<cufftXt1dFactors> factors() const;

  cudaLibXtDesc* allocate(cufftXtSubFormat format) const;
  static void release(cudaLibXtDesc* array);

  void copy_from_host(cudaLibXtDesc& array, void* host) const;
  void copy_to_host(void* host, const cudaLibXtDesc& array) const;
  void copy_into_natural_order(cudaLibXtDesc& destination, const cudaLibXtDesc& source) const;

  void run(cudaLibXtDesc& input, cudaLibXtDesc& output, Direction direction);

 private:
  // Whole transforms of a batch go to each GPU. One transform of two or three dimensions is cut into slabs, along the
  // slowest dimension in the natural order and along the next when shuffled. One of one dimension is cut into strings.
  enum class Cut : uint8_t { Batch, Slabs, Strings };

  // One for each GPU, or null where it has nothing to do.
  using Plans = std::vector<std::unique_ptr<Plan>>;

  void plan_slabs();
  void plan_on(size_t holder, Plans& plans, const Problem& problem, const std::optional<Embeddings>& embeddings) const;
  size_t complex_bytes() const;
  Lengths extents() const;
  Distribution distribution_of(int format) const;
  cufftResult wrong_format() const;
  Dealt dealt(const cudaLibXtDesc& array, int format) const;
  Dealt dealt(const cudaLibXtDesc& array) const { return dealt(array, array.subFormat); }
  void wait() const;
  void copy_and_wait(const Dealt& destination, const Dealt& source) const;
  void reorder(cudaLibXtDesc& array, int format) const;
  void run_each(Plans& plans, const cudaLibXtDesc& input, const cudaLibXtDesc& output, Direction direction) const;
  void run_slabs(cudaLibXtDesc& array, Direction direction);
  void run_strings(const cudaLibXtDesc& input, cudaLibXtDesc& output, Direction direction);

  Problem problem_;
  int rank_;
  std::vector<int> devices_;
  Cut cut_;
  Plans natural_plans_;
  Plans shuffled_plans_;  // Along the slowest dimension of slabs.
};

}  // namespace wavecc::fft
