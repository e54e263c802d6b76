// Seeded operands for cuSPARSE's tests.
#pragma once

#include <cusparse.h>
#include <string.h>

#include <algorithm>
#include <memory>

#include "matrices.h"

cusparseHandle_t handle;
constexpr auto kPlain = CUSPARSE_OPERATION_NON_TRANSPOSE;
size_t size;
std::vector<std::unique_ptr<Array<char>>> buffers;
void* buffer(size_t bytes = size) { return buffers.emplace_back(new Array<char>(bytes))->data; }
cusparseOperation_t any_operation() { return cusparseOperation_t(below(type.is_complex ? 3 : 2)); }
#define SPARSE(name, ...) \
  OK(TYPED(cusparseS##name, cusparseD##name, cusparseC##name, cusparseZ##name, handle, __VA_ARGS__))

Host scattered(int m, int n) {
  Host a(m, n);
  for (int i = 0; i < m; ++i)
    for (int j = 0, percent = i == m / 2 ? 100 : one_of({0, 3, 20}); j < n; ++j)
      if (below(100) < percent) a(i, j) = type.noise() + 1.5;
  return a;
}

struct Lists {
  std::vector<int> offsets, lines, indices;
  Host values = {0, 1};

  Lists(const Host& a, int base) : offsets{base} {
    for (int i = 0; i < a.rows; ++i, offsets.push_back(base + indices.size()))
      for (int j = 0; j < a.columns; ++j)
        if (a(i, j) != 0.0) lines.push_back(i + base), indices.push_back(j + base), values.elements.push_back(a(i, j));
    values.rows = indices.size();
  }
};

struct Sparse {
  cusparseFormat_t format;
  cusparseIndexBase_t base;
  bool is_wide;
  Lists lists;
  Array<int> major, minor;
  Device values;
  cusparseSpMatDescr_t matrix;

  Sparse(const Host& a, int format = 1 + below(3), int base = below(2), bool is_wide = below(2))
      : format(cusparseFormat_t(format)),
        base(cusparseIndexBase_t(base)),
        is_wide(is_wide),
        lists(a.applied(format == CUSPARSE_FORMAT_CSC), base),
        major(widened(format == CUSPARSE_FORMAT_COO ? lists.lines : lists.offsets)),
        minor(widened(lists.indices)),
        values(lists.values, 0) {
    describe(a.rows, a.columns, lists.indices.size(), major, minor, values);
  }
  void describe(int m, int n, int count, void* first, void* second, void* numbers) {
    const auto width = is_wide ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I;
    if (format == CUSPARSE_FORMAT_COO)
      OK(cusparseCreateCoo(&matrix, m, n, count, first, second, numbers, width, base, type.code));
    else
      OK((format == CUSPARSE_FORMAT_CSR ? cusparseCreateCsr : cusparseCreateCsc)(
          &matrix, m, n, count, first, second, numbers, width, width, base, type.code));
  }
  std::vector<int> widened(const std::vector<int>& numbers) const {
    std::vector<int> result(numbers.size() << is_wide);
    for (size_t index = 0; index < numbers.size(); ++index) result[index << is_wide] = numbers[index];
    return result;
  }
  // For a routine that must find the size, and then write the same arrays again.
  void forget(int m, int n) {
    cudaMemset(major, 0, major.size * 4), cudaMemset(minor, 0, minor.size * 4),
        cudaMemset(values, 0, values.memory.size);
    describe(m, n, 0, format == CUSPARSE_FORMAT_COO ? nullptr : major.data, nullptr, nullptr);
  }
  void restore_pointers() {
    int64_t m, n, count;
    OK(cusparseSpMatGetSize(matrix, &m, &n, &count));
    expect("count", count == lists.values.rows);
    OK((format == 1   ? cusparseCsrSetPointers
        : format == 2 ? cusparseCscSetPointers
                      : cusparseCooSetPointers)(matrix, major, minor, values));
  }
  void check(const char* what) const {
    expect(what, major.values() == widened(format == CUSPARSE_FORMAT_COO ? lists.lines : lists.offsets) &&
                     minor.values() == widened(lists.indices));
    expect(what, values.host(), lists.values);
  }
  operator cusparseSpMatDescr_t() const { return matrix; }
};

struct Full {
  bool is_by_rows;
  Device values;
  cusparseDnMatDescr_t matrix;
  Full(const Host& a, bool is_by_rows = below(2)) : is_by_rows(is_by_rows), values(a.applied(is_by_rows)) {
    OK(cusparseCreateDnMat(&matrix, a.rows, a.columns, values.ld, values, type.code,
                           is_by_rows ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL));
  }
  Host host() const { return values.host().applied(is_by_rows); }
};

struct Vector : Device {
  cusparseDnVecDescr_t vector;
  Vector(const Host& x) : Device(x, 0) { OK(cusparseCreateDnVec(&vector, rows, address, type.code)); }
};
