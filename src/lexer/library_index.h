// Which parts of the device library provide a name. The index is a sorted text file that make/library_index.mk
// builds, with a line "NAME<tab>PATH" for each pair; it is mapped and bisected, never parsed.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace wavecc {

class LibraryIndex {
 public:
  // Throws InputError if the index is missing or of another version.
  explicit LibraryIndex(const std::string& built_in_folder);
  LibraryIndex(const LibraryIndex&) = delete;
  LibraryIndex& operator=(const LibraryIndex&) = delete;
  ~LibraryIndex();

  // Relative to the built-in folder.
  std::vector<std::string_view> parts_providing(std::string_view name) const;

 private:
  std::string_view mapping_;
};

}  // namespace wavecc
