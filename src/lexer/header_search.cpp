#include "lexer/header_search.h"

#include <algorithm>
#include <utility>

#include "lexer/lexer.h"
#include "support/file.h"

namespace wavecc {
namespace {

// These need no look at the host, so kernels compile on a machine that has no host compiler.
constexpr std::string_view kWellKnownHeaders =
    " algorithm any array atomic barrier bit bitset cassert ccomplex cctype cerrno cfenv cfloat charconv chrono"
    " cinttypes ciso646 climits clocale cmath codecvt compare complex concepts condition_variable coroutine csetjmp"
    " csignal cstdarg cstdbool cstddef cstdint cstdio cstdlib cstring ctgmath ctime cuchar cwchar cwctype deque"
    " exception execution filesystem forward_list fstream functional future initializer_list iomanip ios iosfwd"
    " iostream istream iterator latch limits list locale map memory memory_resource mutex new numbers numeric optional"
    " ostream queue random ranges ratio regex scoped_allocator semaphore set shared_mutex source_location span sstream"
    " stack stdexcept stop_token streambuf string string_view syncstream system_error thread tuple type_traits"
    " typeindex typeinfo unordered_map unordered_set utility valarray variant vector version bits/stdc++.h"
    " alloca.h assert.h complex.h ctype.h errno.h fenv.h float.h inttypes.h iso646.h limits.h locale.h malloc.h math.h"
    " memory.h setjmp.h signal.h stdalign.h stdarg.h stdbool.h stddef.h stdint.h stdio.h stdlib.h string.h time.h"
    " wchar.h wctype.h arpa/inet.h dirent.h dlfcn.h fcntl.h getopt.h glob.h libgen.h netdb.h netinet/in.h omp.h poll.h"
    " pthread.h sched.h semaphore.h strings.h sys/ioctl.h sys/mman.h sys/resource.h sys/socket.h sys/stat.h sys/time.h"
    " sys/types.h sys/wait.h unistd.h ";

constexpr std::string_view kUsualHostFolders[] = {"/usr/include", "/usr/local/include"};

}  // namespace

HeaderSearch::HeaderSearch(const PreprocessorOptions& options, SourceManager& sources)
    : options_(options), sources_(sources) {
  const bool has_built_ins = !options.built_in_folder.empty();
  if (has_built_ins) folders_.push_back({join_path(options.built_in_folder, "wavecc/std"), true});
  for (const std::string& folder : options.include_folders) folders_.push_back({folder, false});
  if (has_built_ins) folders_.push_back({options.built_in_folder, true});
}

std::optional<FoundHeader> HeaderSearch::find(std::string_view header, const FoundHeader& includer,
                                              bool searches_next) {
  const std::string_view name = header.substr(1, header.size() - 2);
  for (const MemoryHeader& given : options_.memory_headers) {
    if (given.name != name || includer.file->is_built_in || searches_next) continue;
    LoadedFile*& file = files_by_path_[given.name];
    return FoundHeader{.file = file ? file : add(given.name, given.text, false)};
  }
  if (header[0] == '"' && !searches_next) {
    LoadedFile* sibling = load(join_path(folder_of(includer.file->path), name), includer.file->is_built_in);
    if (sibling) return FoundHeader{sibling, includer.is_third_party};
  }
  const size_t first = searches_next && includer.folder != FoundHeader::kNoFolder ? includer.folder + 1 : 0;
  for (size_t i = first; i < folders_.size(); ++i) {
    // Our headers must not pick up a user's file that happens to share a name with one of ours.
    if (includer.file->is_built_in && !folders_[i].is_built_in) continue;
    LoadedFile* file = load(join_path(folders_[i].path, name), folders_[i].is_built_in && !name.starts_with('/'));
    if (file) return FoundHeader{file, !file->is_built_in && (header[0] == '<' || includer.is_third_party), i};
  }
  if (belongs_to_host(name)) return FoundHeader{};
  return std::nullopt;
}

bool HeaderSearch::belongs_to_host(std::string_view name) {
  if (kWellKnownHeaders.find(' ' + std::string(name) + ' ') != std::string_view::npos) return true;
  auto holds_it = [&](std::string_view folder) { return file_exists(join_path(folder, name)); };
  if (std::any_of(std::begin(kUsualHostFolders), std::end(kUsualHostFolders), holds_it)) return true;
  if (!options_.host_include_folders) return false;
  if (!host_folders_) host_folders_ = options_.host_include_folders();
  return std::any_of(host_folders_->begin(), host_folders_->end(), holds_it);
}

LoadedFile* HeaderSearch::load(const std::string& path, bool is_built_in) {
  const auto [entry, is_new] = files_by_path_.try_emplace(path);
  if (!is_new) return entry->second;
  std::optional<std::string> bytes = try_read_file(path);
  return bytes ? add(path, std::move(*bytes), is_built_in) : nullptr;
}

LoadedFile* HeaderSearch::add(const std::string& path, std::string bytes, bool is_built_in) {
  std::string text = normalise_source_text(std::move(bytes));
  // #pragma once must recognise a file by any path. Resolving links is slow, so only equal texts are examined.
  const auto [first, last] = files_by_size_.equal_range(text.size());
  for (auto entry = first; entry != last; ++entry) {
    LoadedFile* known = entry->second;
    if (known->text == text && canonical_path(known->path) == canonical_path(path)) return files_by_path_[path] = known;
  }
  LoadedFile* file = &files_.emplace_back(LoadedFile{path, sources_.keep(std::move(text)), is_built_in});
  files_by_size_.emplace(file->text.size(), file);
  return files_by_path_[path] = file;
}

}  // namespace wavecc
