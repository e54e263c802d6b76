// Picks a GPU's code object out of a bundle.
#include "runtime/hsa/image.h"

#include <elf.h>

#include <algorithm>
#include <cstring>
#include <string_view>

#include "support/error.h"
#include "support/format.h"
#include "wavecc/host_abi.h"

namespace wavecc::hsa {
namespace {

bool starts_as_bundle(const void* start) {
  return std::strncmp(static_cast<const char*>(start), WAVECC_BUNDLE_MAGIC, sizeof WAVECC_BUNDLE_MAGIC) == 0;
}

bool starts_as_elf(const void* start) { return std::strncmp(static_cast<const char*>(start), ELFMAG, SELFMAG) == 0; }

template <typename Record>
Record read_record(std::span<const uint8_t> bytes, size_t offset) {
  if (offset + sizeof(Record) > bytes.size()) throw Error(ErrorKind::BadCodeObject, "the bundle is cut short");
  Record record;
  std::memcpy(&record, bytes.data() + offset, sizeof record);
  return record;
}

std::shared_ptr<const elf::CodeObject> parse(std::span<const uint8_t> file) {
  try {
    return std::make_shared<elf::CodeObject>(elf::read_code_object(file));
  } catch (const InputError& error) {
    throw Error(ErrorKind::BadCodeObject, error.what());
  }
}

}  // namespace

Image::Image(std::span<const uint8_t> bytes) {
  if (bytes.size() >= sizeof WAVECC_BUNDLE_MAGIC && starts_as_bundle(bytes.data())) {
    read_bundle(bytes);
  } else {
    targets_ = {parse(bytes)->target};
    files_ = {bytes};
  }
}

void Image::read_bundle(std::span<const uint8_t> bytes) {
  const auto header = read_record<__wavecc_bundle>(bytes, 0);
  if (header.version != WAVECC_BUNDLE_VERSION)
    throw Error(ErrorKind::BadCodeObject,
                formatted("the device code is in bundle format {}, and this runtime reads format {}; recompile it",
                          header.version, WAVECC_BUNDLE_VERSION));
  for (size_t index = 0; index < header.entry_count; ++index) {
    const auto entry = read_record<__wavecc_bundle_entry>(bytes, sizeof header + index * sizeof(__wavecc_bundle_entry));
    if (entry.offset > bytes.size() || entry.size > bytes.size() - entry.offset)
      throw Error(ErrorKind::BadCodeObject, "a code object lies outside its bundle");
    const isa::Target* target = isa::find_target({entry.target, strnlen(entry.target, sizeof entry.target)});
    if (target == nullptr) continue;
    targets_.push_back(target);
    files_.push_back(bytes.subspan(entry.offset, entry.size));
  }
}

bool Image::is_relocatable() const {
  return !files_.empty() && files_.front().size() >= SELFMAG && !starts_as_elf(files_.front().data());
}

std::shared_ptr<const elf::CodeObject> Image::first_code() const {
  if (files_.empty()) throw Error(ErrorKind::NoCodeForTarget, "the bundle has no code for a target known here");
  return parse(files_.front());
}

std::shared_ptr<const elf::CodeObject> Image::code_for(const Device& device) const {
  const auto found = std::find(targets_.begin(), targets_.end(), &device.target());
  if (found == targets_.end()) fail_for_missing_target(device, targets_);
  return parse(files_[found - targets_.begin()]);
}

bool starts_as_image(const void* start) { return starts_as_bundle(start) || starts_as_elf(start); }

std::span<const uint8_t> image_at(const void* start) {
  const auto* bytes = static_cast<const uint8_t*>(start);
  if (starts_as_bundle(start)) return {bytes, read_record<__wavecc_bundle>({bytes, sizeof(__wavecc_bundle)}, 0).size};
  if (const size_t size = elf::elf_file_size(start)) return {bytes, size};
  throw Error(ErrorKind::BadCodeObject,
              "this is not an AMD code object; NVIDIA's binaries cannot run, so compile the source with wavecc");
}

}  // namespace wavecc::hsa
