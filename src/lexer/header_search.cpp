#include "lexer/header_search.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "lexer/lexer.h"
#include "support/file.h"
#include "support/format.h"

namespace wavecc {
namespace {

// Without a host compiler these are empty: what device code can use of them, the device library provides by name.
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
    " wchar.h wctype.h arpa/inet.h dirent.h dlfcn.h fcntl.h features.h getopt.h glob.h libgen.h netdb.h netinet/in.h "
    "omp.h"
    " poll.h pthread.h sched.h semaphore.h strings.h sys/ioctl.h sys/mman.h sys/resource.h sys/socket.h sys/stat.h"
    " sys/time.h sys/types.h sys/wait.h unistd.h ";

// Where libraries are installed, for a machine on which no host compiler can be asked.
constexpr std::string_view kUsualSystemFolders[] = {"/usr/local/include", "/usr/include"};

bool is_well_known(std::string_view name) {
  return kWellKnownHeaders.find(' ' + std::string(name) + ' ') != std::string_view::npos;
}

}  // namespace

HeaderSearch::HeaderSearch(const PreprocessorOptions& options, const LibraryIndex* index, SourceManager& sources)
    : options_(options), index_(index), sources_(sources) {
  options.host ? add_host_folders(*options.host) : add_own_folders();
}

void HeaderSearch::add_host_folders(const HostEnvironment& host) {
  for (const std::string& folder : host.quoted_folders) folders_.push_back({folder});
  first_angled_folder_ = folders_.size();
  FileOrigin origin = FileOrigin::user;
  for (const std::string& folder : host.folders) {
    const bool is_ours = folder == options_.built_in_folder;
    folders_.push_back({folder, is_ours ? FileOrigin::built_in : origin});
    if (is_ours) origin = FileOrigin::system;
  }
}

void HeaderSearch::add_own_folders() {
  const bool has_built_ins = !options_.built_in_folder.empty();
  if (has_built_ins) folders_.push_back({join_path(options_.built_in_folder, "wavecc/std"), FileOrigin::built_in});
  for (const std::string& folder : options_.include_folders) folders_.push_back({folder});
  if (has_built_ins) folders_.push_back({options_.built_in_folder, FileOrigin::built_in});
  if (options_.headers == HeaderSet::brief) return;
  for (const std::string_view folder : kUsualSystemFolders)
    folders_.push_back({std::string(folder), FileOrigin::system});
}

std::optional<FoundHeader> HeaderSearch::find(std::string_view header, const FoundHeader& includer,
                                              Inclusion inclusion) {
  const std::string_view name = header.substr(1, header.size() - 2);
  const bool is_quoted = header[0] == '"';
  for (const MemoryHeader& given : options_.memory_headers) {
    if (given.name != name || includer.file->is_built_in() || inclusion == Inclusion::next) continue;
    LoadedFile*& file = files_by_path_[given.name];
    return FoundHeader{.file = file ? file : add(given.name, given.text, FileOrigin::user)};
  }
  const bool goes_on = inclusion == Inclusion::next && includer.folder != FoundHeader::kNoFolder;
  if (name.starts_with('/') || (is_quoted && inclusion == Inclusion::first)) {
    const FileOrigin origin = name.starts_with('/') ? FileOrigin::user : includer.file->origin;
    if (LoadedFile* sibling = load(join_path(folder_of(includer.file->path), name), origin))
      return FoundHeader{sibling};
  }
  const size_t start = is_quoted ? 0 : first_angled_folder_;
  const std::optional<FoundHeader> found = search(name, goes_on ? includer.folder + 1 : start, includer);
  if (options_.headers != HeaderSet::brief) return found;
  if (!found && index_ && index_->lists_macros_of(name)) {
    has_left_header_unread_ = true;
    return FoundHeader{};
  }
  // The host would take a user's math.h rather than its own, for which ours stands.
  auto user_has_it = [&](const std::string& folder) { return file_exists(join_path(folder, name)); };
  const bool is_stand_in = found && found->folder == 0 && found->file->is_built_in();
  if (!found || (is_stand_in && std::ranges::any_of(options_.include_folders, user_has_it))) throw NeedsFullHeaders();
  return found;
}

std::string HeaderSearch::describe_missing(std::string_view header) const {
  const std::string_view name = header.substr(1, header.size() - 2);
  const std::string packages = try_read_file(join_path(options_.built_in_folder, "wavecc/packages.txt")).value_or("");
  for (const auto characters : std::views::split(packages, '\n')) {
    const std::string_view line(characters.begin(), characters.end());
    const size_t tab = line.find('\t');
    if (tab != std::string_view::npos && name.starts_with(line.substr(0, tab)))
      return formatted("'{}' file not found; {}", name, line.substr(tab + 1));
  }
  return formatted("'{}' file not found", name);
}

std::optional<FoundHeader> HeaderSearch::search(std::string_view name, size_t first, const FoundHeader& includer) {
  for (size_t index = first; index < folders_.size(); ++index) {
    const Folder& folder = folders_[index];
    if (options_.headers == HeaderSet::own) {
      // The system's standard headers need the host compiler's macros and folders.
      if (folder.origin == FileOrigin::system && is_well_known(name)) return FoundHeader{};
      if (folder.origin == FileOrigin::user && includer.file->is_built_in()) continue;
    }
    if (LoadedFile* file = load(join_path(folder.path, name), folder.origin)) return FoundHeader{file, index};
  }
  return std::nullopt;
}

LoadedFile* HeaderSearch::load(const std::string& path, FileOrigin origin) {
  const auto [entry, is_new] = files_by_path_.try_emplace(path);
  if (!is_new) return entry->second;
  std::optional<std::string> bytes = try_read_file(path);
  return bytes ? add(path, std::move(*bytes), origin) : nullptr;
}

LoadedFile* HeaderSearch::add(const std::string& path, std::string bytes, FileOrigin origin) {
  std::string text = normalise_source_text(std::move(bytes));
  // #pragma once must recognise a file by any path. Resolving links is slow, so only equal texts are examined.
  const auto [first, last] = files_by_size_.equal_range(text.size());
  for (auto entry = first; entry != last; ++entry) {
    LoadedFile* known = entry->second;
    if (known->text == text && canonical_path(known->path) == canonical_path(path)) return files_by_path_[path] = known;
  }
  LoadedFile* file = &files_.emplace_back(LoadedFile{path, sources_.keep(std::move(text)), origin});
  files_by_size_.emplace(file->text.size(), file);
  return files_by_path_[path] = file;
}

}  // namespace wavecc
