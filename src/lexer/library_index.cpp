#include "lexer/library_index.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "support/error.h"
#include "support/file.h"
#include "support/format.h"
#include "support/process.h"

namespace wavecc {
namespace {

constexpr std::string_view kFirstLine = "wavecc library index 2\n";

std::string_view map_file(const std::string& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return {};
  const size_t size = ::lseek(descriptor, 0, SEEK_END);
  const void* bytes = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
  ::close(descriptor);
  return bytes == MAP_FAILED ? std::string_view() : std::string_view(static_cast<const char*>(bytes), size);
}

void unmap(std::string_view mapping) {
  if (!mapping.empty()) ::munmap(const_cast<char*>(mapping.data()), mapping.size());
}

std::string stamp_of(const std::string& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return "";
  return formatted("{} {} {}", status.st_size, status.st_mtime, path);
}

}  // namespace

LibraryIndex::LibraryIndex(const std::string& built_in_folder) {
  const std::string path = join_path(built_in_folder, "wavecc/library.index");
  mapping_ = map_file(path);
  if (mapping_.starts_with(kFirstLine) && mapping_.ends_with('\n')) return;
  unmap(mapping_);
  throw InputError(formatted("'{}' is missing or damaged; build or install wavecc again", path));
}

LibraryIndex::~LibraryIndex() { unmap(mapping_); }

std::vector<std::string_view> LibraryIndex::parts_providing(std::string_view name) const { return values_of(name); }

bool LibraryIndex::is_host_macro(std::string_view name) const { return !values_of('#' + std::string(name)).empty(); }

bool LibraryIndex::is_undefined_by_host(std::string_view name) const {
  return !values_of('!' + std::string(name)).empty();
}

bool LibraryIndex::lists_macros_of(std::string_view header) const {
  return !values_of('<' + std::string(header)).empty();
}

bool LibraryIndex::describes_this_host() const {
  const std::vector<std::string_view> stamps = values_of("#");
  const std::optional<std::string> compiler = find_program("g++");
  if (!compiler || std::ranges::find(stamps, stamp_of(*compiler)) == stamps.end()) return false;
  return std::ranges::all_of(stamps, [](std::string_view stamp) {
    const size_t path = stamp.find('/');
    return path != stamp.npos && stamp == stamp_of(std::string(stamp.substr(path)));
  });
}

std::vector<std::string_view> LibraryIndex::values_of(std::string_view name) const {
  auto name_at = [&](size_t line) { return mapping_.substr(line, mapping_.find('\t', line) - line); };
  auto line_after = [&](size_t line) { return mapping_.find('\n', line) + 1; };
  size_t low = kFirstLine.size();
  for (size_t high = mapping_.size(); low < high;) {
    const auto* line_end = static_cast<const char*>(::memrchr(mapping_.data(), '\n', (low + high) / 2));
    const size_t middle = line_end + 1 - mapping_.data();
    if (name_at(middle) < name) {
      low = line_after(middle);
    } else {
      high = middle;
    }
  }
  std::vector<std::string_view> parts;
  for (; low < mapping_.size() && name_at(low) == name; low = line_after(low)) {
    const size_t path = low + name.size() + 1;
    parts.push_back(mapping_.substr(path, line_after(low) - 1 - path));
  }
  return parts;
}

}  // namespace wavecc
