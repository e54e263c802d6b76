// Complex numbers with operators, and the functions that let one template serve real and complex types.
#pragma once

#include "library_types.h"
#include "vector_types.h"

namespace wavecc::numerics {

#define WAVECC_ARITHMETIC __host__ __device__ inline

// It has the layout of cuComplex or cuDoubleComplex, but asks only for the alignment of its parts.
template <typename Real>
struct Complex {
  Real x, y;

  Complex() = default;
  WAVECC_ARITHMETIC constexpr Complex(Real real, Real imaginary = 0) : x(real), y(imaginary) {}
  template <typename Other>
  WAVECC_ARITHMETIC explicit Complex(Complex<Other> other) : x(other.x), y(other.y) {}

  friend WAVECC_ARITHMETIC Complex operator-(Complex a) { return {-a.x, -a.y}; }
  friend WAVECC_ARITHMETIC Complex operator+(Complex a, Complex b) { return {a.x + b.x, a.y + b.y}; }
  friend WAVECC_ARITHMETIC Complex operator-(Complex a, Complex b) { return {a.x - b.x, a.y - b.y}; }
  friend WAVECC_ARITHMETIC Complex operator*(Complex a, Real b) { return {a.x * b, a.y * b}; }
  friend WAVECC_ARITHMETIC Complex operator*(Complex a, Complex b) {
    return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
  }
  friend WAVECC_ARITHMETIC Complex operator/(Complex a, Real b) { return {a.x / b, a.y / b}; }
  // The divisor is scaled first, so that its square cannot overflow.
  friend WAVECC_ARITHMETIC Complex operator/(Complex a, Complex b) {
    const Real scale = fmax(fabs(b.x), fabs(b.y));
    const Complex unit = b / scale;
    return a * Complex(unit.x, -unit.y) / (unit.x * b.x + unit.y * b.y);
  }
  friend WAVECC_ARITHMETIC bool operator==(Complex a, Complex b) { return a.x == b.x && a.y == b.y; }
  friend WAVECC_ARITHMETIC bool operator!=(Complex a, Complex b) { return !(a == b); }
  WAVECC_ARITHMETIC void operator+=(Complex other) { *this = *this + other; }
  WAVECC_ARITHMETIC void operator-=(Complex other) { *this = *this - other; }
};

// For our types and the API's.
template <typename T>
struct Traits;
#define WAVECC_TRAITS(Type, Own, Part, data_type)    \
  template <>                                        \
  struct Traits<Type> {                              \
    using Number = Own;                              \
    using Real = Part;                               \
    static constexpr cudaDataType kType = data_type; \
  }
WAVECC_TRAITS(int, int, int, CUDA_R_32I);
WAVECC_TRAITS(float, float, float, CUDA_R_32F);
WAVECC_TRAITS(double, double, double, CUDA_R_64F);
WAVECC_TRAITS(float2, Complex<float>, float, CUDA_C_32F);
WAVECC_TRAITS(double2, Complex<double>, double, CUDA_C_64F);
WAVECC_TRAITS(Complex<float>, Complex<float>, float, CUDA_C_32F);
WAVECC_TRAITS(Complex<double>, Complex<double>, double, CUDA_C_64F);
#undef WAVECC_TRAITS

template <typename T>
using NumberOf = typename Traits<T>::Number;
template <typename T>
using RealOf = typename Traits<T>::Real;
template <typename T>
constexpr cudaDataType kDataType = Traits<T>::kType;
template <typename T>
constexpr bool kIsComplex = sizeof(T) != sizeof(RealOf<T>);

#define WAVECC_FOR_EACH_NUMBER(X) X(float) X(double) X(Complex<float>) X(Complex<double>)

// Calls body with a zero of the type, if it is one of those four.
template <typename Body>
bool with_number(cudaDataType type, const Body& body) {
#define WAVECC_TRY(T) \
  if (type == kDataType<T>) return body(T(0)), true;
  WAVECC_FOR_EACH_NUMBER(WAVECC_TRY)
#undef WAVECC_TRY
  return false;
}

template <typename T>
WAVECC_ARITHMETIC RealOf<T> real_part(T value) {
  if constexpr (kIsComplex<T>)
    return value.x;
  else
    return value;
}

template <typename T>
WAVECC_ARITHMETIC RealOf<T> imaginary_part(T value) {
  if constexpr (kIsComplex<T>)
    return value.y;
  else
    return 0;
}

template <typename T>
WAVECC_ARITHMETIC T conjugate_if(bool condition, T value) {
  if constexpr (kIsComplex<T>) value.y = condition ? -value.y : value.y;
  return value;
}

template <typename T>
WAVECC_ARITHMETIC T conjugate(T value) {
  return conjugate_if(true, value);
}

// The measure by which BLAS compares numbers.
template <typename T>
WAVECC_ARITHMETIC RealOf<T> size_of(T value) {
  if constexpr (kIsComplex<T>)
    return fabs(value.x) + fabs(value.y);
  else
    return fabs(value);
}

template <typename T>
WAVECC_ARITHMETIC RealOf<T> square_of(T value) {
  return real_part(value * conjugate(value));
}

template <typename T>
WAVECC_ARITHMETIC RealOf<T> modulus_of(T value) {
  if constexpr (kIsComplex<T>)
    return hypot(value.x, value.y);
  else
    return fabs(value);
}

#undef WAVECC_ARITHMETIC

}  // namespace wavecc::numerics
