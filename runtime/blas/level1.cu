// cuBLAS's routines on vectors.
#include "runtime/blas/operands.cuh"

namespace wavecc::blas {

using Reduce = Reduction::Kind;

// In host pointer mode the result comes back through scratch memory, and the call waits for it.
void reduce(cublasHandle_t handle, Reduction reduction, size_t result_bytes) {
  void* const result = reduction.result;
  require(result != nullptr);
  reduction.n = reduction.kind != Reduce::Dot && reduction.x.row_stride <= 0 ? 0 : std::max(reduction.n, 0);
  if (handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE) return check(launch(reduction, handle->stream));
  const Scratch<char> scratch(result_bytes, handle->stream);
  reduction.result = scratch.get();
  check(launch(reduction, handle->stream));
  copy_and_wait(result, scratch.get(), result_bytes, handle->stream);
}

// A vector with its type, and not yet its length.
struct Strided {
  const void* data;
  cudaDataType type;
  long long increment;

  Matrix of(int n) const { return vector_at(n, data, type, increment); }
};

bool is_narrow(cudaDataType type) { return type == CUDA_R_16F || type == CUDA_R_16BF; }

cudaDataType real_type_of(cudaDataType type) {
  return type == CUDA_C_32F ? CUDA_R_32F : type == CUDA_C_64F ? CUDA_R_64F : type;
}

// Calls body with a zero of the type in which both vectors are computed.
template <typename Body>
void with_arithmetic(const Strided& x, const Strided& y, const Body& body) {
  require(x.type == y.type && with_number(is_narrow(x.type) ? CUDA_R_32F : x.type, body), CUBLAS_STATUS_NOT_SUPPORTED);
}

size_t bytes_of(cudaDataType type) {
  size_t bytes = sizeof(__half);
  require(is_narrow(type) || with_number(type, [&](auto zero) { bytes = sizeof zero; }), CUBLAS_STATUS_NOT_SUPPORTED);
  return bytes;
}

template <typename Index>
void find(cublasHandle_t handle, Reduce kind, Size n, Strided x, Index* result) {
  bytes_of(x.type);
  reduce(handle, {kind, n, x.of(n), {}, result, sizeof(Index) == sizeof(int) ? CUDA_R_32I : CUDA_R_64I}, sizeof(Index));
}

void measure(cublasHandle_t handle, Reduce kind, Size n, Strided x, void* result, cudaDataType result_type) {
  require(result_type == real_type_of(x.type), CUBLAS_STATUS_NOT_SUPPORTED);
  reduce(handle, {kind, n, x.of(n), {}, result, result_type}, bytes_of(result_type));
}

void dot(cublasHandle_t handle, Mirror mirror, Size n, Strided x, Strided y, void* result, cudaDataType result_type) {
  require(x.type == y.type && result_type == x.type, CUBLAS_STATUS_NOT_SUPPORTED);
  Reduction reduction = {Reduce::Dot, n, x.of(n), y.of(n), result, result_type};
  reduction.x.is_conjugated = mirror == Mirror::Conjugate;
  reduce(handle, reduction, bytes_of(result_type));
}

enum class Update : uint8_t {
  Scale,        // y = alpha y
  Copy,         // y = x
  Swap,         // x, y = y, x
  AddMultiple,  // y = y + alpha x
  Rotate,       // x, y = alpha x + beta y, alpha y - conj(beta) x
};

template <typename T>
void update_as(Update kind, int n, const Matrix from, const Matrix to, Scalar first, Scalar second,
               cudaStream_t stream) {
  numerics::for_each(n, stream, [=] __device__(long long index) {
    const View<T> x(from, 0), y(to, 0);
    const T alpha = value_of<T>(first), beta = value_of<T>(second);
    if (kind == Update::AddMultiple && alpha == T(0)) return;
    const T old_x = x.get(index, 0);
    if (kind == Update::Scale || kind == Update::Copy)
      return y.set(index, 0, kind == Update::Scale ? alpha * old_x : old_x);
    const T old_y = y.get(index, 0);
    if (kind == Update::AddMultiple) return y.set(index, 0, old_y + alpha * old_x);
    x.set(index, 0, kind == Update::Swap ? old_y : alpha * old_x + beta * old_y);
    y.set(index, 0, kind == Update::Swap ? old_x : alpha * old_y - conjugate(beta) * old_x);
  });
}

struct Factor {
  const void* pointer;
  cudaDataType type;
};

void update(cublasHandle_t handle, Update kind, Size n, Strided x, Strided y,
            std::initializer_list<Factor> factors = {}) {
  if (n <= 0 || (kind == Update::Scale && x.increment <= 0)) return;
  with_arithmetic(x, y, [&](auto zero) {
    using T = decltype(zero);
    Scalar scalars[2], *next = scalars;
    for (const Factor& factor : factors) {
      // Only a rotation's factors may be as narrow as its vectors.
      require(factor.type == kDataType<T> || factor.type == kDataType<RealOf<T>> ||
                  (kind == Update::Rotate && factor.type == x.type),
              CUBLAS_STATUS_NOT_SUPPORTED);
      *next++ = read_scalar(*handle, factor.pointer, factor.type);
    }
    update_as<T>(kind, n, x.of(n), y.of(n), scalars[0], scalars[1], handle->stream);
  });
}

// The precision of the arithmetic may be greater than is asked for.
void check_execution(cudaDataType execution, cudaDataType data) {
  require(execution == (is_narrow(data) ? CUDA_R_32F : data) || execution == real_type_of(data),
          CUBLAS_STATUS_NOT_SUPPORTED);
}

}  // namespace wavecc::blas

using namespace wavecc::blas;

#define ALL_ROUTINES(S, s, ToReal, ByReal, T, Real, Int, w)                                                           \
  cublasStatus_t cublasI##s##amax##w(cublasHandle_t handle, Int n, const T* x, Int incx, Int* result) {               \
    return call(handle, [&] { find(handle, Reduce::IndexOfLargest, n, {x, kDataType<T>, incx}, result); });           \
  }                                                                                                                   \
  cublasStatus_t cublasI##s##amin##w(cublasHandle_t handle, Int n, const T* x, Int incx, Int* result) {               \
    return call(handle, [&] { find(handle, Reduce::IndexOfSmallest, n, {x, kDataType<T>, incx}, result); });          \
  }                                                                                                                   \
  cublasStatus_t cublas##ToReal##asum##w(cublasHandle_t handle, Int n, const T* x, Int incx, Real* result) {          \
    return call(handle,                                                                                               \
                [&] { measure(handle, Reduce::AbsoluteSum, n, {x, kDataType<T>, incx}, result, kDataType<Real>); });  \
  }                                                                                                                   \
  cublasStatus_t cublas##ToReal##nrm2##w(cublasHandle_t handle, Int n, const T* x, Int incx, Real* result) {          \
    return call(handle, [&] { measure(handle, Reduce::Norm, n, {x, kDataType<T>, incx}, result, kDataType<Real>); }); \
  }                                                                                                                   \
  cublasStatus_t cublas##S##scal##w(cublasHandle_t handle, Int n, const T* alpha, T* x, Int incx) {                   \
    return call(handle, [&] {                                                                                         \
      update(handle, Update::Scale, n, {x, kDataType<T>, incx}, {x, kDataType<T>, incx}, {{alpha, kDataType<T>}});    \
    });                                                                                                               \
  }                                                                                                                   \
  cublasStatus_t cublas##S##axpy##w(cublasHandle_t handle, Int n, const T* alpha, const T* x, Int incx, T* y,         \
                                    Int incy) {                                                                       \
    return call(handle, [&] {                                                                                         \
      update(handle, Update::AddMultiple, n, {x, kDataType<T>, incx}, {y, kDataType<T>, incy},                        \
             {{alpha, kDataType<T>}});                                                                                \
    });                                                                                                               \
  }                                                                                                                   \
  cublasStatus_t cublas##S##copy##w(cublasHandle_t handle, Int n, const T* x, Int incx, T* y, Int incy) {             \
    return call(handle, [&] { update(handle, Update::Copy, n, {x, kDataType<T>, incx}, {y, kDataType<T>, incy}); });  \
  }                                                                                                                   \
  cublasStatus_t cublas##S##swap##w(cublasHandle_t handle, Int n, T* x, Int incx, T* y, Int incy) {                   \
    return call(handle, [&] { update(handle, Update::Swap, n, {x, kDataType<T>, incx}, {y, kDataType<T>, incy}); });  \
  }                                                                                                                   \
  cublasStatus_t cublas##S##rot##w(cublasHandle_t handle, Int n, T* x, Int incx, T* y, Int incy, const Real* cosine,  \
                                   const T* sine) {                                                                   \
    return call(handle, [&] {                                                                                         \
      update(handle, Update::Rotate, n, {x, kDataType<T>, incx}, {y, kDataType<T>, incy},                             \
             {{cosine, kDataType<Real>}, {sine, kDataType<T>}});                                                      \
    });                                                                                                               \
  }

#define EX_ROUTINES(Int, w)                                                                                          \
  cublasStatus_t cublasIamaxEx##w(cublasHandle_t handle, Int n, const void* x, cudaDataType xType, Int incx,         \
                                  Int* result) {                                                                     \
    return call(handle, [&] { find(handle, Reduce::IndexOfLargest, n, {x, xType, incx}, result); });                 \
  }                                                                                                                  \
  cublasStatus_t cublasIaminEx##w(cublasHandle_t handle, Int n, const void* x, cudaDataType xType, Int incx,         \
                                  Int* result) {                                                                     \
    return call(handle, [&] { find(handle, Reduce::IndexOfSmallest, n, {x, xType, incx}, result); });                \
  }                                                                                                                  \
  cublasStatus_t cublasAsumEx##w(cublasHandle_t handle, Int n, const void* x, cudaDataType xType, Int incx,          \
                                 void* result, cudaDataType resultType, cudaDataType execution) {                    \
    return call(handle, [&] {                                                                                        \
      check_execution(execution, xType);                                                                             \
      measure(handle, Reduce::AbsoluteSum, n, {x, xType, incx}, result, resultType);                                 \
    });                                                                                                              \
  }                                                                                                                  \
  cublasStatus_t cublasNrm2Ex##w(cublasHandle_t handle, Int n, const void* x, cudaDataType xType, Int incx,          \
                                 void* result, cudaDataType resultType, cudaDataType execution) {                    \
    return call(handle, [&] {                                                                                        \
      check_execution(execution, xType);                                                                             \
      measure(handle, Reduce::Norm, n, {x, xType, incx}, result, resultType);                                        \
    });                                                                                                              \
  }                                                                                                                  \
  cublasStatus_t cublasDotEx##w(cublasHandle_t handle, Int n, const void* x, cudaDataType xType, Int incx,           \
                                const void* y, cudaDataType yType, Int incy, void* result, cudaDataType resultType,  \
                                cudaDataType execution) {                                                            \
    return call(handle, [&] {                                                                                        \
      check_execution(execution, xType);                                                                             \
      dot(handle, Mirror::Plain, n, {x, xType, incx}, {y, yType, incy}, result, resultType);                         \
    });                                                                                                              \
  }                                                                                                                  \
  cublasStatus_t cublasDotcEx##w(cublasHandle_t handle, Int n, const void* x, cudaDataType xType, Int incx,          \
                                 const void* y, cudaDataType yType, Int incy, void* result, cudaDataType resultType, \
                                 cudaDataType execution) {                                                           \
    return call(handle, [&] {                                                                                        \
      check_execution(execution, xType);                                                                             \
      dot(handle, Mirror::Conjugate, n, {x, xType, incx}, {y, yType, incy}, result, resultType);                     \
    });                                                                                                              \
  }                                                                                                                  \
  cublasStatus_t cublasScalEx##w(cublasHandle_t handle, Int n, const void* alpha, cudaDataType alphaType, void* x,   \
                                 cudaDataType xType, Int incx, cudaDataType execution) {                             \
    return call(handle, [&] {                                                                                        \
      check_execution(execution, xType);                                                                             \
      update(handle, Update::Scale, n, {x, xType, incx}, {x, xType, incx}, {{alpha, alphaType}});                    \
    });                                                                                                              \
  }                                                                                                                  \
  cublasStatus_t cublasAxpyEx##w(cublasHandle_t handle, Int n, const void* alpha, cudaDataType alphaType,            \
                                 const void* x, cudaDataType xType, Int incx, void* y, cudaDataType yType, Int incy, \
                                 cudaDataType execution) {                                                           \
    return call(handle, [&] {                                                                                        \
      check_execution(execution, xType);                                                                             \
      update(handle, Update::AddMultiple, n, {x, xType, incx}, {y, yType, incy}, {{alpha, alphaType}});              \
    });                                                                                                              \
  }                                                                                                                  \
  cublasStatus_t cublasCopyEx##w(cublasHandle_t handle, Int n, const void* x, cudaDataType xType, Int incx, void* y, \
                                 cudaDataType yType, Int incy) {                                                     \
    return call(handle, [&] { update(handle, Update::Copy, n, {x, xType, incx}, {y, yType, incy}); });               \
  }                                                                                                                  \
  cublasStatus_t cublasSwapEx##w(cublasHandle_t handle, Int n, void* x, cudaDataType xType, Int incx, void* y,       \
                                 cudaDataType yType, Int incy) {                                                     \
    return call(handle, [&] { update(handle, Update::Swap, n, {x, xType, incx}, {y, yType, incy}); });               \
  }                                                                                                                  \
  cublasStatus_t cublasRotEx##w(cublasHandle_t handle, Int n, void* x, cudaDataType xType, Int incx, void* y,        \
                                cudaDataType yType, Int incy, const void* cosine, const void* sine,                  \
                                cudaDataType csType, cudaDataType execution) {                                       \
    return call(handle, [&] {                                                                                        \
      check_execution(execution, xType);                                                                             \
      update(handle, Update::Rotate, n, {x, xType, incx}, {y, yType, incy},                                          \
             {{cosine, real_type_of(csType)}, {sine, csType}});                                                      \
    });                                                                                                              \
  }

#define REAL_ROUTINES(S, s, ToReal, ByReal, T, Real, Int, w)                                                 \
  cublasStatus_t cublas##S##dot##w(cublasHandle_t handle, Int n, const T* x, Int incx, const T* y, Int incy, \
                                   T* result) {                                                              \
    return call(handle, [&] {                                                                                \
      dot(handle, Mirror::Plain, n, {x, kDataType<T>, incx}, {y, kDataType<T>, incy}, result, kDataType<T>); \
    });                                                                                                      \
  }

#define COMPLEX_ROUTINES(S, s, ToReal, ByReal, T, Real, Int, w)                                                       \
  cublasStatus_t cublas##S##dotu##w(cublasHandle_t handle, Int n, const T* x, Int incx, const T* y, Int incy,         \
                                    T* result) {                                                                      \
    return call(handle, [&] {                                                                                         \
      dot(handle, Mirror::Plain, n, {x, kDataType<T>, incx}, {y, kDataType<T>, incy}, result, kDataType<T>);          \
    });                                                                                                               \
  }                                                                                                                   \
  cublasStatus_t cublas##S##dotc##w(cublasHandle_t handle, Int n, const T* x, Int incx, const T* y, Int incy,         \
                                    T* result) {                                                                      \
    return call(handle, [&] {                                                                                         \
      dot(handle, Mirror::Conjugate, n, {x, kDataType<T>, incx}, {y, kDataType<T>, incy}, result, kDataType<T>);      \
    });                                                                                                               \
  }                                                                                                                   \
  cublasStatus_t cublas##ByReal##scal##w(cublasHandle_t handle, Int n, const Real* alpha, T* x, Int incx) {           \
    return call(handle, [&] {                                                                                         \
      update(handle, Update::Scale, n, {x, kDataType<T>, incx}, {x, kDataType<T>, incx}, {{alpha, kDataType<Real>}}); \
    });                                                                                                               \
  }                                                                                                                   \
  cublasStatus_t cublas##ByReal##rot##w(cublasHandle_t handle, Int n, T* x, Int incx, T* y, Int incy,                 \
                                        const Real* cosine, const Real* sine) {                                       \
    return call(handle, [&] {                                                                                         \
      update(handle, Update::Rotate, n, {x, kDataType<T>, incx}, {y, kDataType<T>, incy},                             \
             {{cosine, kDataType<Real>}, {sine, kDataType<Real>}});                                                   \
    });                                                                                                               \
  }

__WAVECC_BLAS_ALL(ALL_ROUTINES)
__WAVECC_BLAS_EX(EX_ROUTINES)
__WAVECC_BLAS_REAL(REAL_ROUTINES)
__WAVECC_BLAS_COMPLEX(COMPLEX_ROUTINES)
