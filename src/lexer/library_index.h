// Which parts of the device library provide a name, and which names are macros in the host compiler's headers. The
// index is a sorted text file that make/library_index.mk builds; it is mapped and bisected, never parsed. Its lines are
//   NAME<tab>PATH              a part that provides a name
//   <NAME<tab>                 a header of the host's that need not be read
//   #NAME<tab>                 a macro of the host compiler, of those headers, or of the ones that every .cu file gets
//   !NAME<tab>                 a name that any of them undefines
//   #<tab>SIZE TIME PATH       a file by which that compiler and its headers are known again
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
  bool is_host_macro(std::string_view name) const;
  bool is_undefined_by_host(std::string_view name) const;
  bool lists_macros_of(std::string_view header) const;
  // Whether g++ and its headers are still those that the macros were listed from.
  bool describes_this_host() const;

 private:
  std::vector<std::string_view> values_of(std::string_view key) const;

  std::string_view mapping_;
};

}  // namespace wavecc
