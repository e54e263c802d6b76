// cuBLAS: making Givens rotations, and the modified ones that need no square root.
#include "runtime/blas/operands.cuh"

namespace wavecc::blas {

template <typename Body>
void where_scalars_are(cublasHandle_t handle, const Body& body) {
  handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE ? numerics::for_each(1, handle->stream, body) : body(0);
}

// The rotation that zeroes b, as in the reference BLAS.
template <typename T>
struct MakeRotation {
  T *a, *b;
  RealOf<T>* cosine;
  T* sine;

  __host__ __device__ void operator()(long long) const {
    const RealOf<T> first = modulus_of(*a), second = modulus_of(*b), length = hypot(first, second);
    if constexpr (kIsComplex<T>) {
      const T phase = first == 0 ? T(1) : *a / first;
      *cosine = first == 0 ? 0 : first / length;
      *sine = first == 0 ? T(1) : phase * conjugate(*b) / length;
      *a = first == 0 ? *b : phase * length;
    } else {
      const T radius = copysign(length, first > second ? *a : *b);
      *cosine = length == 0 ? 1 : *a / radius;
      *sine = length == 0 ? 0 : *b / radius;
      *a = radius;
      *b = length == 0 ? 0 : first > second ? *sine : *cosine == 0 ? 1 : 1 / *cosine;
    }
  }
};

template <typename T>
void make_rotation(cublasHandle_t handle, T* a, T* b, RealOf<T>* cosine, T* sine) {
  const auto own = [](T* pointer) { return reinterpret_cast<NumberOf<T>*>(pointer); };
  where_scalars_are(handle, MakeRotation<NumberOf<T>>{own(a), own(b), cosine, own(sine)});
}

// Lawson, Hanson, Kincaid and Krogh, "Basic linear algebra subprograms for Fortran usage" (1979), appendix. The flag
// says which of the matrix's elements are implied.
template <typename Real>
struct Modified {
  static constexpr Real kIdentity = -2, kFull = -1, kUnitDiagonal = 0, kUnitCorners = 1;
};

// The transformation that zeroes the second of sqrt(d1) x1 and sqrt(d2) y1.
template <typename Real>
struct MakeModifiedRotation : Modified<Real> {
  Real *d1, *d2, *x1;
  const Real* y1;
  Real* parameters;  // The flag, and the matrix by columns.

  __host__ __device__ void operator()(long long) const {
    const Real p1 = *d1 * *x1, p2 = *d2 * *y1, q1 = p1 * *x1, q2 = p2 * *y1;
    Real flag = this->kFull, h[2][2] = {};
    if (*d1 >= 0 && p2 == 0) return void(parameters[0] = this->kIdentity);
    if (const Real growth = 1 + p2 / p1 * (*y1 / *x1); *d1 >= 0 && fabs(q1) > fabs(q2) && growth > 0) {
      flag = this->kUnitDiagonal;
      h[0][0] = 1, h[0][1] = p2 / p1, h[1][0] = -*y1 / *x1, h[1][1] = 1;
      *d1 /= growth, *d2 /= growth, *x1 *= growth;
    } else if (*d1 >= 0 && fabs(q1) <= fabs(q2) && q2 >= 0) {
      flag = this->kUnitCorners;
      h[0][0] = p1 / p2, h[0][1] = 1, h[1][0] = -1, h[1][1] = *x1 / *y1;
      const Real swapped_growth = 1 + h[0][0] * h[1][1], old_d1 = *d1;
      *d1 = *d2 / swapped_growth, *d2 = old_d1 / swapped_growth, *x1 = *y1 * swapped_growth;
    } else {
      *d1 = *d2 = *x1 = 0;
    }
    const Real first_scale = rescale(*d1), second_scale = rescale(*d2);
    if (first_scale != 1 || second_scale != 1) flag = this->kFull;
    *x1 *= first_scale;
    parameters[0] = flag;
    if (flag != this->kUnitDiagonal) parameters[1] = h[0][0] * first_scale, parameters[4] = h[1][1] * second_scale;
    if (flag != this->kUnitCorners) parameters[2] = h[1][0] * second_scale, parameters[3] = h[0][1] * first_scale;
  }

  // Keeps a weight far from overflow and underflow, and gives the factor that makes up for it in its row.
  __host__ __device__ static Real rescale(Real& weight) {
    constexpr Real kStep = 4096, kSquare = kStep * kStep;
    Real scale = 1;
    for (; weight != 0 && fabs(weight) <= 1 / kSquare; weight *= kSquare) scale /= kStep;
    for (; isfinite(weight) && fabs(weight) >= kSquare; weight /= kSquare) scale *= kStep;
    return scale;
  }
};

template <typename Real>
void make_modified_rotation(cublasHandle_t handle, Real* d1, Real* d2, Real* x1, const Real* y1, Real* parameters) {
  where_scalars_are(handle, MakeModifiedRotation<Real>{{}, d1, d2, x1, y1, parameters});
}

template <typename Real>
void transform_pairs(cublasHandle_t handle, Size n, void* first, long long incx, void* second, long long incy,
                     const Real* parameters) {
  const Scalar flag = scalar(handle, parameters), h11 = scalar(handle, parameters + 1),
               h21 = scalar(handle, parameters + 2), h12 = scalar(handle, parameters + 3),
               h22 = scalar(handle, parameters + 4);
  const Dense<Real> x = {vector_at(n, first, kDataType<Real>, incx), n, 1},
                    y = {vector_at(n, second, kDataType<Real>, incy), n, 1};
  numerics::for_each(n, handle->stream, [=] __device__(long long index) {
    using Form = Modified<Real>;
    const Real form = value_of<Real>(flag), old_x = x[0].get(index, 0), old_y = y[0].get(index, 0);
    if (form == Form::kIdentity) return;
    x[0].set(index, 0,
             (form == Form::kUnitDiagonal ? 1 : value_of<Real>(h11)) * old_x +
                 (form == Form::kUnitCorners ? 1 : value_of<Real>(h12)) * old_y);
    y[0].set(index, 0,
             (form == Form::kUnitCorners ? -1 : value_of<Real>(h21)) * old_x +
                 (form == Form::kUnitDiagonal ? 1 : value_of<Real>(h22)) * old_y);
  });
}

// For the Ex forms. Calls body with a null pointer to the type that all of these are.
template <typename Body>
void with_one_type(std::initializer_list<cudaDataType> types, const Body& body) {
  require(std::ranges::count(types, *types.begin()) == std::ssize(types), CUBLAS_STATUS_NOT_SUPPORTED);
  if (!with_number(*types.begin(), [&](auto zero) { body(static_cast<decltype(zero)*>(nullptr)); }))
    refuse_unimplemented("making or applying this rotation in halves", CUBLAS_STATUS_NOT_SUPPORTED);
}

template <typename Body>
void with_one_real_type(std::initializer_list<cudaDataType> types, const Body& body) {
  with_one_type(types, [&]<typename T>(T* model) {
    require(!kIsComplex<T>, CUBLAS_STATUS_NOT_SUPPORTED);
    if constexpr (!kIsComplex<T>) body(model);
  });
}

}  // namespace wavecc::blas

using namespace wavecc::blas;

cublasStatus_t cublasRotgEx(cublasHandle_t handle, void* a, void* b, cudaDataType abType, void* cosine, void* sine,
                            cudaDataType csType, cudaDataType execution) {
  return call(handle, [&] {
    with_one_type({abType, csType}, [&]<typename T>(T*) {
      make_rotation(handle, static_cast<T*>(a), static_cast<T*>(b), static_cast<RealOf<T>*>(cosine),
                    static_cast<T*>(sine));
    });
  });
}

cublasStatus_t cublasRotmgEx(cublasHandle_t handle, void* d1, cudaDataType d1Type, void* d2, cudaDataType d2Type,
                             void* x1, cudaDataType x1Type, const void* y1, cudaDataType y1Type, void* parameters,
                             cudaDataType parametersType, cudaDataType execution) {
  return call(handle, [&] {
    with_one_real_type({d1Type, d2Type, x1Type, y1Type, parametersType}, [&]<typename T>(T*) {
      make_modified_rotation(handle, static_cast<T*>(d1), static_cast<T*>(d2), static_cast<T*>(x1),
                             static_cast<const T*>(y1), static_cast<T*>(parameters));
    });
  });
}

cublasStatus_t cublasSrotmg(cublasHandle_t handle, float* d1, float* d2, float* x1, const float* y1,
                            float* parameters) {
  return call(handle, [&] { make_modified_rotation(handle, d1, d2, x1, y1, parameters); });
}

cublasStatus_t cublasDrotmg(cublasHandle_t handle, double* d1, double* d2, double* x1, const double* y1,
                            double* parameters) {
  return call(handle, [&] { make_modified_rotation(handle, d1, d2, x1, y1, parameters); });
}

#define EX_ROUTINES(Int, w)                                                                                         \
  cublasStatus_t cublasRotmEx##w(cublasHandle_t handle, Int n, void* x, cudaDataType xType, Int incx, void* y,      \
                                 cudaDataType yType, Int incy, const void* parameters, cudaDataType parametersType, \
                                 cudaDataType execution) {                                                          \
    return call(handle, [&] {                                                                                       \
      with_one_real_type({xType, yType, parametersType}, [&]<typename T>(T*) {                                      \
        transform_pairs(handle, n, x, incx, y, incy, static_cast<const T*>(parameters));                            \
      });                                                                                                           \
    });                                                                                                             \
  }

#define REAL_ROUTINES(S, s, ToReal, ByReal, T, Real, Int, w)                                      \
  cublasStatus_t cublas##S##rotm##w(cublasHandle_t handle, Int n, T* x, Int incx, T* y, Int incy, \
                                    const T* parameters) {                                        \
    return call(handle, [&] { transform_pairs(handle, n, x, incx, y, incy, parameters); });       \
  }

#define ALL_NARROW_ROUTINES(S, s, ToReal, ByReal, T, Real, Int, w)                              \
  cublasStatus_t cublas##S##rotg##w(cublasHandle_t handle, T* a, T* b, Real* cosine, T* sine) { \
    return call(handle, [&] { make_rotation(handle, a, b, cosine, sine); });                    \
  }

__WAVECC_BLAS_EX(EX_ROUTINES)
__WAVECC_BLAS_REAL(REAL_ROUTINES)
__WAVECC_BLAS_ALL_NARROW(ALL_NARROW_ROUTINES)
