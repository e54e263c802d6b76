#include "support/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "support/error.h"
#include "support/format.h"
#include "support/interruption.h"

namespace wavecc {
namespace {

[[noreturn]] void fail(std::string_view action, std::string_view path) {
  throw InputError(formatted("cannot {} '{}': {}", action, path, std::strerror(errno)));
}

class Descriptor {
 public:
  Descriptor(const std::string& path, int flags, mode_t mode = 0)
      : number_(::open(path.c_str(), flags | O_CLOEXEC, mode)) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    const int reason = errno;
    if (is_open()) ::close(number_);
    errno = reason;
  }

  bool is_open() const { return number_ >= 0; }
  int number() const { return number_; }

 private:
  int number_;
};

bool write_all(int descriptor, std::string_view contents) {
  while (!contents.empty()) {
    const ssize_t written = ::write(descriptor, contents.data(), contents.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) contents.remove_prefix(written);
  }
  return true;
}

bool write_in_place(const std::string& path, std::string_view contents, mode_t mode) {
  const Descriptor file(path, O_WRONLY | O_CREAT | O_TRUNC, mode);
  return file.is_open() && write_all(file.number(), contents);
}

// Renaming over a link or a device such as /dev/null would destroy it.
bool is_special(const std::string& path) {
  struct stat status;
  return ::lstat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode);
}

void replace_file(const std::string& path, std::string_view contents, mode_t mode) {
  if (path == "-") {
    if (!write_all(STDOUT_FILENO, contents)) fail("write", "the standard output");
    return;
  }
  if (is_special(path)) {
    if (!write_in_place(path, contents, mode)) fail("write", path);
    return;
  }
  const Uninterrupted until_renamed;
  const std::string temporary = join_path(folder_of(path), formatted(".wavecc-{}.tmp", ::gettid()));
  if (write_in_place(temporary, contents, mode) && ::rename(temporary.c_str(), path.c_str()) == 0) return;
  const int reason = errno;
  ::unlink(temporary.c_str());
  errno = reason;
  fail("write", path);
}

}  // namespace

std::optional<std::string> try_read_file(const std::string& path) {
  // A pipe or device has no size to go by, and may have no end.
  constexpr size_t kLongestStream = size_t{1} << 30;
  const Descriptor file(path, O_RDONLY);
  struct stat status;
  if (!file.is_open() || ::fstat(file.number(), &status) != 0) return std::nullopt;
  const bool knows_size = S_ISREG(status.st_mode) && status.st_size > 0;
  std::string contents(knows_size ? status.st_size : 4096, '\0');
  size_t size = 0;
  while (size < contents.size()) {
    const ssize_t count = ::read(file.number(), contents.data() + size, contents.size() - size);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) return std::nullopt;
    if (count > 0) size += count;
    if (knows_size || size < contents.size()) continue;
    errno = EFBIG;
    if (size == kLongestStream) fail("read", path);
    contents.resize(2 * size);
  }
  contents.resize(size);
  return contents;
}

std::string read_file(const std::string& path) {
  std::optional<std::string> contents = try_read_file(path);
  if (!contents) fail("read", path);
  return std::move(*contents);
}

void write_file(const std::string& path, std::string_view contents) { replace_file(path, contents, 0666); }

void move_file(const std::string& from, const std::string& to) {
  if (to != "-" && !is_special(to) && ::rename(from.c_str(), to.c_str()) == 0) return;
  replace_file(to, read_file(from), ::access(from.c_str(), X_OK) == 0 ? 0777 : 0666);
}

void write_file(const std::string& path, std::span<const uint8_t> contents) { write_file(path, as_text(contents)); }

bool file_exists(const std::string& path) {
  struct stat status;
  return ::stat(path.c_str(), &status) == 0 && !S_ISDIR(status.st_mode);
}

bool is_folder(const std::string& path) {
  struct stat status;
  return ::stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode);
}

std::string canonical_path(const std::string& path) {
  char resolved[PATH_MAX];
  return ::realpath(path.c_str(), resolved) ? resolved : path;
}

std::string executable_path() {
  char path[PATH_MAX];
  const ssize_t length = ::readlink("/proc/self/exe", path, sizeof(path));
  if (length < 0) fail("read", "/proc/self/exe");
  return {path, static_cast<size_t>(length)};
}

std::string_view folder_of(std::string_view path) {
  const size_t slash = path.rfind('/');
  return slash == path.npos ? "" : path.substr(0, slash == 0 ? 1 : slash);
}

std::string_view file_name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view stem_of(std::string_view path) {
  const std::string_view name = file_name_of(path);
  return name.substr(0, name.rfind('.'));
}

std::string_view extension_of(std::string_view path) { return file_name_of(path).substr(stem_of(path).size()); }

std::string join_path(std::string_view folder, std::string_view name) {
  if (folder.empty() || name.starts_with('/')) return std::string(name);
  std::string path(folder);
  if (!folder.ends_with('/')) path += '/';
  return path += name;
}

TemporaryFolder::TemporaryFolder() {
  const char* parent = std::getenv("TMPDIR");
  path_ = join_path(parent && is_folder(parent) ? parent : "/tmp", "wavecc-XXXXXX");
  Uninterrupted interruption;
  if (!::mkdtemp(path_.data())) fail("create", path_);
  interruption.remove_if_interrupted(path_);
}

TemporaryFolder::~TemporaryFolder() { Uninterrupted().remove(path_); }

}  // namespace wavecc
