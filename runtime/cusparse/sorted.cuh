// The entries of any pattern, sorted by row and then by column. Transposing, sorting and merging all start here.
#pragma once

#include "runtime/cusparse/operands.cuh"
#include "runtime/cusparse/primitives.h"

namespace wavecc::sparse {

struct Sorted {
  int rows;
  int columns;
  int count;
  Key* keys;   // row * columns + column
  int* order;  // The entry that each was.

  __device__ Key key_of(Place place) const { return Key(place.row) * columns + place.column; }
  __device__ Place place_of(int index) const { return {int(keys[index] / columns), int(keys[index] % columns)}; }
  __device__ int start_of(int row) const {
    return first_failing(count, [&](int index) { return keys[index] < key_of({row, 0}); });
  }
};

// slots[i] becomes the number of different places before sorted entry i, for i up to the count.
inline void number_places(const Sorted sorted, long long* slots, cudaStream_t stream) {
  for_each(sorted.count + 1, stream, [=] __device__(long long term) {
    slots[term] = term < sorted.count && (term == 0 || sorted.keys[term] != sorted.keys[term - 1]);
  });
  scan(slots, sorted.count + 1, stream);
}

// place_of(entry) says where each of `count` entries is. The result lasts as long as this does.
class Sorting {
 public:
  template <typename PlaceOf>
  Sorting(int rows, int columns, int count, const PlaceOf& place_of, cudaStream_t stream)
      : keys_(count, stream), order_(count, stream), sorted_{rows, columns, count, keys_.get(), order_.get()} {
    for_each(count, stream, WriteKey<PlaceOf>{sorted_, place_of});
    sort(sorted_.keys, sorted_.order, count, stream);
  }
  Sorting(const Pattern& pattern, cudaStream_t stream)
      : Sorting(pattern.rows, pattern.columns, pattern.count, Lookup{pattern}, stream) {}

  const Sorted& operator*() const { return sorted_; }

  struct Lookup {
    Pattern pattern;
    __device__ Place operator()(int entry) const { return pattern.place_of(entry); }
  };

  template <typename PlaceOf>
  struct WriteKey {
    Sorted shape;
    PlaceOf place_of;
    __device__ void operator()(long long entry) const { shape.keys[entry] = shape.key_of(place_of(entry)); }
  };

 private:
  Scratch<Key> keys_;
  Scratch<int> order_;
  Sorted sorted_;
};

}  // namespace wavecc::sparse
