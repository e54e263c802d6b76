// A file in memory that the user's other processes can map, for as long as this one keeps it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace wavecc {

class SharedFile {
 public:
  // Plain bytes, by which another process finds the file.
  struct Ticket {
    int32_t process = 0;
    int32_t descriptor = 0;
    uint64_t inode = 0;  // A descriptor's number is used again once it is closed.
  };

  // These give nothing if the system refuses. A new file is full of zeros. Its label says what it stands for.
  static std::optional<SharedFile> create(size_t size, const std::string& label);
  static std::optional<SharedFile> open(const Ticket& ticket);
  // The descriptor stays the caller's.
  static std::optional<SharedFile> open(int descriptor);

  SharedFile(SharedFile&& other) noexcept;
  SharedFile& operator=(SharedFile&& other) noexcept;
  ~SharedFile();

  Ticket ticket() const;
  // The caller closes it. Negative if the process may have no more.
  int new_descriptor() const;
  bool has_label(const std::string& label) const;
  size_t size() const;
  // Maps all of it anywhere, or in place of the pages at `address`. Null if that fails. The caller unmaps it.
  std::byte* map(void* address = nullptr) const;

 private:
  explicit SharedFile(int descriptor) : descriptor_(descriptor) {}

  int descriptor_;
};

}  // namespace wavecc
