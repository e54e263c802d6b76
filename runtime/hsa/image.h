// Device code for one target or several: a bare code object, or a bundle as wavecc/host_abi.h lays it out.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "runtime/hsa/module.h"

namespace wavecc::hsa {

// It refers to the caller's bytes. Whatever is damaged throws Error.
class Image {
 public:
  explicit Image(std::span<const uint8_t> bytes);

  const std::vector<const isa::Target*>& targets() const { return targets_; }
  // A bundle from -rdc=true holds IR, which must be linked before it is loaded.
  bool is_relocatable() const;
  std::shared_ptr<const elf::CodeObject> first_code() const;
  std::shared_ptr<const elf::CodeObject> code_for(const Device& device) const;

 private:
  void read_bundle(std::span<const uint8_t> bytes);

  std::vector<const isa::Target*> targets_;
  std::vector<std::span<const uint8_t>> files_;
};

// It reads no further than a text's terminator.
bool starts_as_image(const void* start);

// The bytes of the image at `start`, for interfaces that pass no size.
std::span<const uint8_t> image_at(const void* start);

}  // namespace wavecc::hsa
