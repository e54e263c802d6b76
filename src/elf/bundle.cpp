#include "elf/bundle.h"

#include <algorithm>
#include <cstring>

#include "support/error.h"
#include "support/rounding.h"
#include "wavecc/host_abi.h"

namespace wavecc::elf {

std::string write_bundle(std::span<const BundleEntry> entries) {
  constexpr size_t kAlignment = 8;
  std::string bundle(sizeof(__wavecc_bundle) + entries.size() * sizeof(__wavecc_bundle_entry), '\0');
  std::vector<size_t> offsets;
  for (const auto& [name, bytes] : entries) {
    const size_t first =
        std::ranges::find_if(entries,
                             [&](const BundleEntry& other) {
                               return other.bytes.data() == bytes.data() && other.bytes.size() == bytes.size();
                             }) -
        entries.begin();
    const bool is_new = first == offsets.size();
    __wavecc_bundle_entry entry{.target = {}, .offset = is_new ? bundle.size() : offsets[first], .size = bytes.size()};
    WAVECC_ASSERT(name.size() < sizeof(entry.target));
    name.copy(entry.target, sizeof(entry.target));
    std::memcpy(bundle.data() + sizeof(__wavecc_bundle) + offsets.size() * sizeof(entry), &entry, sizeof(entry));
    offsets.push_back(entry.offset);
    if (is_new) bundle += bytes;
    bundle.resize(align_up(bundle.size(), kAlignment));
  }
  const __wavecc_bundle header{WAVECC_BUNDLE_MAGIC, WAVECC_BUNDLE_VERSION, static_cast<unsigned>(entries.size()),
                               bundle.size()};
  std::memcpy(bundle.data(), &header, sizeof(header));
  return bundle;
}

std::vector<BundleEntry> read_bundle(std::string_view bytes) {
  __wavecc_bundle header;
  __wavecc_bundle_entry entry;
  if (bytes.size() < sizeof(header) || !bytes.starts_with(WAVECC_BUNDLE_MAGIC)) return {};
  std::memcpy(&header, bytes.data(), sizeof(header));
  if (header.version != WAVECC_BUNDLE_VERSION || header.entry_count > (bytes.size() - sizeof(header)) / sizeof(entry))
    throw InputError("the bundle is damaged, or was written by a later version of wavecc");
  std::vector<BundleEntry> entries(header.entry_count);
  for (size_t i = 0; i < entries.size(); ++i) {
    const std::string_view record = bytes.substr(sizeof(header) + i * sizeof(entry));
    std::memcpy(&entry, record.data(), sizeof(entry));
    if (entry.offset > bytes.size() || entry.size > bytes.size() - entry.offset)
      throw InputError("the bundle is cut short");
    entries[i] = {record.substr(0, strnlen(entry.target, sizeof(entry.target))),
                  bytes.substr(entry.offset, entry.size)};
  }
  return entries;
}

std::optional<std::string_view> find_entry(std::string_view bundle, std::string_view name) {
  for (const BundleEntry& entry : read_bundle(bundle))
    if (entry.target == name) return entry.bytes;
  return std::nullopt;
}

}  // namespace wavecc::elf
