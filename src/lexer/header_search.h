// Finds and reads the headers of the device pass, which never sees the host's own: a standard or system header
// resolves to our device version of it, or to nothing.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "lexer/preprocessor.h"
#include "support/identifier.h"
#include "support/source_manager.h"

namespace wavecc {

// A file, however often it is included.
struct LoadedFile {
  std::string path;
  std::string_view text;
  bool is_built_in = false;
  bool is_included_once = false;      // set when no further #include may read it
  const Identifier* guard = nullptr;  // reading it has no effect while this macro is defined
};

struct FoundHeader {
  static constexpr size_t kNoFolder = SIZE_MAX;

  LoadedFile* file = nullptr;   // null for a header that only the host reads
  bool is_third_party = false;  // it, or a file that includes it, is a user's <header>
  size_t folder = kNoFolder;    // its place in the search path, for #include_next
};

class HeaderSearch {
 public:
  HeaderSearch(const PreprocessorOptions& options, SourceManager& sources);

  // `header` has its delimiters.
  std::optional<FoundHeader> find(std::string_view header, const FoundHeader& includer, bool searches_next);
  // Null if it cannot be read.
  LoadedFile* load(const std::string& path, bool is_built_in);
  LoadedFile* add(const std::string& path, std::string bytes, bool is_built_in);

  const std::deque<LoadedFile>& files() const { return files_; }

 private:
  struct Folder {
    std::string path;
    bool is_built_in = false;
  };

  bool belongs_to_host(std::string_view name);

  const PreprocessorOptions& options_;
  SourceManager& sources_;
  std::vector<Folder> folders_;
  std::optional<std::vector<std::string>> host_folders_;
  std::deque<LoadedFile> files_;
  std::unordered_map<std::string, LoadedFile*> files_by_path_;  // null for a path that has been tried in vain
  std::unordered_multimap<size_t, LoadedFile*> files_by_size_;
};

}  // namespace wavecc
