// Bump allocation for things that live as long as a compilation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

namespace wavecc {

class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  // `alignment` is a power of two.
  void* allocate(size_t bytes, size_t alignment) {
    const uintptr_t start = (next_ + alignment - 1) & ~(alignment - 1);
    if (start + bytes > limit_) return allocate_in_new_block(bytes, alignment);
    next_ = start + bytes;
    return reinterpret_cast<void*>(start);
  }

  // An object that needs destroying is destroyed with the arena, newest first.
  template <typename T, typename... Arguments>
  T* make(Arguments&&... arguments) {
    T* object = new (allocate(sizeof(T), alignof(T))) T(std::forward<Arguments>(arguments)...);
    if constexpr (!std::is_trivially_destructible_v<T>) {
      add_cleanup(object, [](void* dying) { static_cast<T*>(dying)->~T(); });
    }
    return object;
  }

  // `count` value-initialised elements.
  template <typename T>
  std::span<T> make_array(size_t count) {
    T* items = allocate_array<T>(count);
    std::uninitialized_value_construct_n(items, count);
    return {items, count};
  }

  // Copies the elements of a vector, SmallVector, array or span.
  template <typename Container>
  std::span<typename Container::value_type> copy(const Container& source) {
    auto* items = allocate_array<typename Container::value_type>(source.size());
    std::uninitialized_copy_n(source.data(), source.size(), items);
    return {items, source.size()};
  }

  // The copy is followed by a zero byte.
  std::string_view copy_string(std::string_view text);

 private:
  struct Block;
  struct Cleanup;

  template <typename T>
  T* allocate_array(size_t count) {
    static_assert(std::is_trivially_destructible_v<T>);
    return static_cast<T*>(allocate(sizeof(T[1]) * count, alignof(T)));
  }

  void* allocate_in_new_block(size_t bytes, size_t alignment);
  void add_cleanup(void* object, void (*destroy)(void*));

  uintptr_t next_ = 0;
  uintptr_t limit_ = 0;
  size_t block_bytes_ = size_t{32} << 10;
  Block* blocks_ = nullptr;
  Cleanup* cleanups_ = nullptr;
};

}  // namespace wavecc
