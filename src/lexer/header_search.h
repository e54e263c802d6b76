// Finds and reads the headers of the device pass: the ones that the host compiler opens, wherever there is one.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "lexer/library_index.h"
#include "lexer/preprocessor.h"
#include "support/identifier.h"
#include "support/source_manager.h"

namespace wavecc {

// A file, however often it is included.
struct LoadedFile {
  bool is_built_in() const { return origin == FileOrigin::built_in; }

  std::string path;
  std::string_view text;
  FileOrigin origin = FileOrigin::user;
  bool is_included_once = false;      // set when no further #include may read it
  const Identifier* guard = nullptr;  // reading it has no effect while this macro is defined
};

struct FoundHeader {
  static constexpr size_t kNoFolder = SIZE_MAX;

  LoadedFile* file = nullptr;  // null for a standard header that is left unread
  size_t folder = kNoFolder;   // its place in the search path, for #include_next
};

enum class Inclusion : uint8_t { first, next };  // #include or #include_next

class HeaderSearch {
 public:
  // `index` is null if there are no built-in headers.
  HeaderSearch(const PreprocessorOptions& options, const LibraryIndex* index, SourceManager& sources);

  // `header` has its delimiters.
  std::optional<FoundHeader> find(std::string_view header, const FoundHeader& includer, Inclusion inclusion);
  // The error for a header that was not found, with the package that has it if our list of those knows.
  std::string describe_missing(std::string_view header) const;
  // Null if it cannot be read.
  LoadedFile* load(const std::string& path, FileOrigin origin);
  LoadedFile* add(const std::string& path, std::string bytes, FileOrigin origin);

  const std::deque<LoadedFile>& files() const { return files_; }
  // Whether a brief reading has passed over one of the host's headers.
  bool has_left_header_unread() const { return has_left_header_unread_; }

 private:
  struct Folder {
    std::string path;
    FileOrigin origin = FileOrigin::user;
  };

  void add_host_folders(const HostEnvironment& host);
  void add_own_folders();
  std::optional<FoundHeader> search(std::string_view name, size_t first, const FoundHeader& includer);

  const PreprocessorOptions& options_;
  const LibraryIndex* index_;
  SourceManager& sources_;
  bool has_left_header_unread_ = false;
  std::vector<Folder> folders_;
  size_t first_angled_folder_ = 0;
  std::deque<LoadedFile> files_;
  std::unordered_map<std::string, LoadedFile*> files_by_path_;  // null for a path that has been tried in vain
  std::unordered_multimap<size_t, LoadedFile*> files_by_size_;
};

}  // namespace wavecc
