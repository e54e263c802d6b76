// Mixed precision. An operand of a narrower type than the arithmetic's is converted whole, and a result converted back.
#pragma once

#include <optional>
#include <type_traits>

#include "runtime/cusparse/operands.cuh"

namespace wavecc::sparse {

// Where a descriptor's values are: `lines` runs of `length` in each member of a batch.
struct Extent {
  int length;
  int lines;
  long long line_stride;
  int batch_count;
  long long batch_stride;

  long long span() const {
    return length == 0 || lines == 0 ? 0 : (batch_count - 1) * batch_stride + (lines - 1) * line_stride + length;
  }
};

inline Extent extent_of(const cusparseSpMatDescr& a) { return {a.count, 1, 0, a.batch_count, a.entry_stride}; }

inline Extent extent_of(const cusparseDnMatDescr& a) {
  const bool by_columns = a.order == CUSPARSE_ORDER_COL;
  return {by_columns ? a.rows : a.columns, by_columns ? a.columns : a.rows, a.leading_dimension, a.batch_count,
          a.batch_stride};
}

template <typename T>
void widen(const void* from, cudaDataType type, T* to, long long count, cudaStream_t stream) {
  using Narrow = std::conditional_t<kIsComplex<T>, RealOf<T>, float>;
  for_each(count, stream, [=] __device__(long long index) {
    to[index] =
        type == CUDA_R_8I ? static_cast<const signed char*>(from)[index] : blas::load<Narrow>(from, type, index);
  });
}

inline void narrow(const float* from, void* to, cudaDataType type, Extent extent, cudaStream_t stream) {
  for_each(extent.length, extent.lines, extent.batch_count, stream, [=] __device__(int item, int line, int batch) {
    const long long index = batch * extent.batch_stride + line * extent.line_stride + item;
    blas::store(to, type, index, from[index]);
  });
}

enum class Step : uint8_t { Check, Run };
enum class Role : uint8_t { Input, Result };

// A copy of a descriptor whose values are of type T. Under Step::Check they are not yet there.
template <typename T, typename Descriptor>
class Widened : public Descriptor {
 public:
  Widened(const Descriptor& stored, Role role, Step step, cudaStream_t stream)
      : Descriptor(stored), stored_(stored), stream_(stream) {
    if (!can_widen(stored.type, role)) {
      require_type(stored.type, kDataType<T>);
      return;
    }
    this->type = kDataType<T>;
    if (step == Step::Check) return;
    const long long span = extent_of(stored).span();
    this->values = memory_.emplace(span, stream).get();
    widen(stored.values, stored.type, memory_->get(), span, stream);
  }

  void write_back() const {
    if constexpr (std::is_same_v<T, float>)
      if (memory_) narrow(memory_->get(), stored_.values, stored_.type, extent_of(stored_), stream_);
  }

 private:
  static bool can_widen(cudaDataType type, Role role) {
    if (std::is_same_v<T, float>)
      return type == CUDA_R_16F || type == CUDA_R_16BF || (type == CUDA_R_8I && role == Role::Input);
    return role == Role::Input && type == (kIsComplex<T> ? kDataType<RealOf<T>> : CUDA_R_32F);
  }

  const Descriptor& stored_;
  cudaStream_t stream_;
  std::optional<Scratch<T>> memory_;
};

}  // namespace wavecc::sparse
