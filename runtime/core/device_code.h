// An image's code for any GPU: the code object that it holds, or else one that is made from its portable code.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "runtime/hsa/image.h"

namespace wavecc::core {

// It refers to the caller's bytes, and is for one thread at a time. Whatever fails throws hsa::Error.
class DeviceCode {
 public:
  explicit DeviceCode(std::span<const uint8_t> bytes);

  const hsa::Image& image() const { return image_; }
  bool is_portable() const { return portable_.has_value(); }
  std::shared_ptr<const elf::CodeObject> code_for(const hsa::Device& device);

 private:
  hsa::Image image_;
  std::optional<std::string_view> portable_;
  std::map<const isa::Target*, std::shared_ptr<const elf::CodeObject>> finished_;
};

}  // namespace wavecc::core
