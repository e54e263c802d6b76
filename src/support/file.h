// Reading and writing whole files, and taking paths apart. Failures throw InputError with the path and the reason.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace wavecc {

std::string read_file(const std::string& path);
// Nothing if `path` cannot be opened or is a folder; errno then says why.
std::optional<std::string> try_read_file(const std::string& path);

// Replaces `path` in one step, so that it is never seen half-written. "-" is the standard output.
void write_file(const std::string& path, std::string_view contents);
void write_file(const std::string& path, std::span<const uint8_t> contents);

// Like write_file, with the contents and permissions of `from`, which may be consumed.
void move_file(const std::string& from, const std::string& to);

// True for anything but a folder.
bool file_exists(const std::string& path);
bool is_folder(const std::string& path);
// Absolute, with links resolved; `path` itself if it does not exist.
std::string canonical_path(const std::string& path);
std::string executable_path();

std::string_view folder_of(std::string_view path);     // "a/b/c.cu" gives "a/b", and "c.cu" gives ""
std::string_view file_name_of(std::string_view path);  // "c.cu"
std::string_view stem_of(std::string_view path);       // "c"
std::string_view extension_of(std::string_view path);  // ".cu"
std::string join_path(std::string_view folder, std::string_view name);

inline std::string_view as_text(std::span<const uint8_t> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}
inline std::span<const uint8_t> as_bytes(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

// A fresh folder under $TMPDIR that is removed, with all it holds, when this object is or the tool is interrupted.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::string& path() const { return path_; }
  std::string file(std::string_view name) const { return join_path(path_, name); }

 private:
  std::string path_;
};

}  // namespace wavecc
