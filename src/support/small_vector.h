#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <new>
#include <span>
#include <type_traits>

namespace wavecc {

// A vector of trivially copyable elements that allocates only once it outgrows `Inline` of them.
template <typename T, unsigned Inline>
class SmallVector {
 public:
  using value_type = T;

  SmallVector() = default;
  SmallVector(std::initializer_list<T> items) { append({items.begin(), items.size()}); }
  explicit SmallVector(std::span<const T> items) { append(items); }
  SmallVector(const SmallVector& other) { append(other); }
  SmallVector(SmallVector&& other) noexcept { take(other); }
  ~SmallVector() { release(); }

  SmallVector& operator=(const SmallVector& other) {
    if (this == &other) return *this;
    clear();
    append(other);
    return *this;
  }
  SmallVector& operator=(SmallVector&& other) noexcept {
    if (this == &other) return *this;
    release();
    take(other);
    return *this;
  }

  T* data() { return items_; }
  const T* data() const { return items_; }
  T* begin() { return items_; }
  T* end() { return items_ + size_; }
  const T* begin() const { return items_; }
  const T* end() const { return items_ + size_; }
  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T& operator[](size_t index) { return items_[index]; }
  const T& operator[](size_t index) const { return items_[index]; }
  T& front() { return items_[0]; }
  const T& front() const { return items_[0]; }
  T& back() { return items_[size_ - 1]; }
  const T& back() const { return items_[size_ - 1]; }
  bool contains(const T& item) const { return std::find(begin(), end(), item) != end(); }
  bool operator==(const SmallVector& other) const { return std::equal(begin(), end(), other.begin(), other.end()); }

  void clear() { size_ = 0; }
  void pop_back() { --size_; }
  void push_back(T item) {
    reserve(size_ + 1);
    new (items_ + size_++) T(item);
  }
  void append(std::span<const T> items) {
    reserve(size_ + items.size());
    for (const T& item : items) new (items_ + size_++) T(item);
  }
  void resize(size_t size, T fill = T()) {
    reserve(size);
    while (size_ < size) new (items_ + size_++) T(fill);
    size_ = size;
  }
  void erase_at(size_t index) {
    std::copy(begin() + index + 1, end(), begin() + index);
    --size_;
  }
  void reserve(size_t wanted) {
    if (wanted > capacity_) grow(wanted);
  }

 private:
  T* inline_items() { return reinterpret_cast<T*>(storage_); }

  void release() {
    if (items_ != inline_items()) ::operator delete(items_);
  }

  [[gnu::noinline]] void grow(size_t wanted) {
    static_assert(std::is_trivially_copyable_v<T>);
    capacity_ = std::max<size_t>(wanted, size_t{2} * capacity_);
    T* grown = static_cast<T*>(::operator new(capacity_ * kItemBytes));
    std::memcpy(static_cast<void*>(grown), static_cast<void*>(items_), size_ * kItemBytes);
    release();
    items_ = grown;
  }

  void take(SmallVector& other) {
    size_ = other.size_;
    capacity_ = other.capacity_;
    const bool is_inline = other.items_ == other.inline_items();
    items_ = is_inline ? inline_items() : other.items_;
    if (is_inline) std::memcpy(storage_, other.storage_, size_ * kItemBytes);
    other.items_ = other.inline_items();
    other.size_ = 0;
    other.capacity_ = Inline;
  }

  static constexpr size_t kItemBytes = sizeof(T[1]);
  T* items_ = inline_items();
  uint32_t size_ = 0;
  uint32_t capacity_ = Inline;
  alignas(T) unsigned char storage_[Inline * kItemBytes];
};

}  // namespace wavecc
