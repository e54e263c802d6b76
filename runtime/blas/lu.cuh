// The parts of the LU factorisation.
#pragma once

#include "runtime/blas/factors.cuh"

namespace wavecc::blas {

// The most columns that factor_strip should get, where they are this tall.
template <typename T>
int strip_width(int rows);

// Factors a few panels of columns, whose first element is element (first, first) of the whole matrix. The rows of the
// strip are exchanged, and no others.
template <typename T>
void factor_strip(const Dense<T>& strip, int first, Pivots pivots, int* info, cudaStream_t stream);

// The same for one panel, which may be of any height.
constexpr int kTallPanelWidth = 8;
template <typename T>
void factor_tall_panel(const Dense<T>& panel, int first, Pivots pivots, int* info, cudaStream_t stream);

// Applies `count` of the factorisation's exchanges to `a`, whose first row is row `first` of the whole matrix.
template <typename T>
void permute_rows(const Dense<T>& a, Pivots pivots, int first, int count, cudaStream_t stream);

enum class Order : uint8_t { Forwards, Backwards };

// Applies an exchange for each row. They may be any that a program gives.
template <typename T>
void exchange_rows(const Dense<T>& a, Pivots pivots, Order order, cudaStream_t stream);

}  // namespace wavecc::blas
