// Seeded matrices for the libraries' tests. References are computed in complex doubles by the host's BLAS and LAPACK.
#pragma once

#include <cblas.h>
#include <cuComplex.h>
#include <unistd.h>

#include <complex>
#include <cstdio>
#include <map>
#include <random>
#include <string>
#include <vector>

using Number = std::complex<double>;

inline std::mt19937 generator(1);
inline int below(int limit) { return generator() % limit; }
inline int one_of(std::initializer_list<int> choices) { return choices.begin()[below(choices.size())]; }

struct Host {
  int rows = 0, columns = 0;
  std::vector<Number> elements;

  Host(int rows, int columns) : rows(rows), columns(columns), elements(size_t(rows) * columns) {}
  template <typename Element>
  Host(int rows, int columns, Element element) : Host(rows, columns) {
    for (int j = 0; j < columns; ++j)
      for (int i = 0; i < rows; ++i) (*this)(i, j) = element(i, j);
  }
  Number& operator()(int i, int j) { return elements[i + size_t(j) * rows]; }
  Number operator()(int i, int j) const { return elements[i + size_t(j) * rows]; }
  Number* data() { return elements.data(); }
  const Number* data() const { return elements.data(); }
  int ld() const { return std::max(rows, 1); }
  Host block(int i, int j, int m, int n) const {
    return {m, n, [&](int r, int c) { return (*this)(i + r, j + c); }};
  }
  // 0, 1 and 2 are none, the transpose and the adjoint in every library.
  Host applied(int operation) const {
    if (operation == 0) return *this;
    return {columns, rows, [&](int i, int j) { return operation == 2 ? conj((*this)(j, i)) : (*this)(j, i); }};
  }
  Host band(int lower, int upper) const {
    return {rows, columns, [&](int i, int j) { return i - j <= lower && j - i <= upper ? (*this)(i, j) : 0; }};
  }
  Host triangle(bool is_upper) const { return band(is_upper ? 0 : rows, is_upper ? columns : 0); }
};

inline Host identity(int m, int n) {
  return {m, n, [](int i, int j) { return double(i == j); }};
}
inline Host operator*(Number factor, const Host& a) {
  return {a.rows, a.columns, [&](int i, int j) { return factor * a(i, j); }};
}
inline Host operator+(const Host& a, const Host& b) {
  return {a.rows, a.columns, [&](int i, int j) { return a(i, j) + b(i, j); }};
}
inline Host operator*(const Host& a, const Host& b) {
  Host c(a.rows, b.columns);
  const Number one = 1, zero = 0;
  cblas_zgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, c.rows, c.columns, a.columns, &one, a.data(), a.ld(), b.data(),
              b.ld(), &zero, c.data(), c.ld());
  return c;
}

// Exactly as long as it needs to be, so that the emulator's checker sees any access beyond it.
template <typename T>
struct Array {
  T* data = nullptr;
  size_t size;

  Array(const std::vector<T>& values) : Array(values.size()) {
    cudaMemcpy(data, values.data(), size * sizeof(T), cudaMemcpyDefault);
  }
  explicit Array(size_t size) : size(size) { cudaMalloc(&data, std::max<size_t>(size, 1) * sizeof(T)); }
  Array(const Array&) = delete;
  ~Array() { cudaFree(data); }
  operator T*() const { return data; }
  std::vector<T> values() const {
    std::vector<T> result(size);
    cudaDeviceSynchronize();
    cudaMemcpy(result.data(), data, size * sizeof(T), cudaMemcpyDefault);
    return result;
  }
};

// One of the four types, chosen at run time, so that a test is compiled only once.
struct Type {
  char letter;
  cudaDataType code;
  bool is_complex, is_double;

  Type real() const { return {is_double ? 'D' : 'S', is_double ? CUDA_R_64F : CUDA_R_32F, false, is_double}; }
  size_t bytes() const { return (is_double ? 8 : 4) * (is_complex ? 2 : 1); }
  Number noise() const { return {below(33) / 16.0 - 1, is_complex ? below(33) / 16.0 - 1 : 0}; }
  Host noise(int m, int n) const {
    return {m, n, [&](int, int) { return noise(); }};
  }
  void put(char* place, Number value) const {
    const double doubles[] = {value.real(), value.imag()};
    const float floats[] = {float(doubles[0]), float(doubles[1])};
    memcpy(place, is_double ? (const void*)doubles : floats, bytes());
  }
  Number take(const void* place) const {
    double doubles[2] = {};
    float floats[2] = {};
    memcpy(is_double ? (void*)doubles : floats, place, bytes());
    return {doubles[0] + floats[0], doubles[1] + floats[1]};
  }
};

constexpr Type kTypes[] = {{'S', CUDA_R_32F, false, false},
                           {'D', CUDA_R_64F, false, true},
                           {'C', CUDA_C_32F, true, false},
                           {'Z', CUDA_C_64F, true, true}};
inline Type type = kTypes[0];

// The parts of the elements, in a type such as half.
template <typename T>
std::vector<T> narrowed(const Host& a) {
  std::vector<T> result;
  for (Number element : a.elements) {
    result.push_back(T(float(element.real())));
    if (type.is_complex) result.push_back(T(float(element.imag())));
  }
  return result;
}

// It becomes a pointer to whichever type a routine wants.
struct Pointer {
  void* address;
  template <typename T>
  operator T*() const {
    return (T*)address;
  }
};

// Calls the routine for `type` among four.
#define TYPED(s, d, c, z, ...)           \
  (type.letter == 'S'   ? s(__VA_ARGS__) \
   : type.letter == 'D' ? d(__VA_ARGS__) \
   : type.letter == 'C' ? c(__VA_ARGS__) \
                        : z(__VA_ARGS__))

// Column-major, with a gap after each column. A vector with an increment is a row.
struct Device : Pointer {
  Type own;
  int rows, columns, ld;
  Array<char> memory;

  Device(const Host& host, int gap = below(3), Type own = type)
      : own(own), rows(host.rows), columns(host.columns), ld(std::max(rows + gap, 1)), memory(packed(host)) {
    address = memory.data;
  }
  Host host() const {
    const std::vector<char> bytes = memory.values();
    return {rows, columns, [&](int i, int j) { return own.take(&bytes[(i + size_t(j) * ld) * own.bytes()]); }};
  }

 private:
  std::vector<char> packed(const Host& host) const {
    std::vector<char> bytes(size_t(ld) * columns * own.bytes(), char(0xff));  // The gaps are NaNs.
    for (int j = 0; j < columns; ++j)
      for (int i = 0; i < rows; ++i) own.put(&bytes[(i + size_t(j) * ld) * own.bytes()], host(i, j));
    return bytes;
  }
};

struct Factor : Pointer {
  Number value;
  alignas(16) char bytes[16];

  Factor(Number value = type.noise()) : Pointer{bytes}, value(value) { type.put(bytes, value); }
  Factor(const Factor&) = delete;
};

// How often each property was checked. A failure is printed at once.
inline std::map<std::string, int> checks;

inline void expect(const char* what, bool holds) {
  ++checks[what];
  if (!holds) printf("WRONG: %s, case %d, type %c\n", what, checks[what], type.letter);
}

inline void expect(const char* what, const Host& found, const Host& wanted) {
  double error = 0, size = 1;
  for (size_t index = 0; index < wanted.elements.size(); ++index)
    error += norm(found.elements.at(index) - wanted.elements[index]), size += norm(wanted.elements[index]);
  expect(what, sqrt(error / size) < (type.is_double ? 1e-12 : 2e-5));
}

inline void report() {
  for (const auto& [what, count] : checks) printf("%s: %d\n", what.c_str(), count);
}

#define OK(...) (void)((__VA_ARGS__) != 0 && printf("REFUSED: line %d, type %c\n", __LINE__, type.letter))

// NVIDIA's cuBLAS also describes a bad argument on the standard output.
template <typename Call>
int quietly(Call call) {
  fflush(stdout);
  const int kept = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  const int status = call();
  fflush(stdout), dup2(kept, STDOUT_FILENO), close(kept);
  return status;
}
#define STATUS(...) printf("%s: %d\n", #__VA_ARGS__, quietly([&] { return __VA_ARGS__; }))
