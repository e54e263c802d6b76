// Declares the variables that the runtime fills when it loads a code object.
#include <algorithm>
#include <bit>

#include "opt/module_passes.h"

namespace wavecc::opt {

uint32_t runtime_variable(Module& module, std::string_view name, std::span<const std::byte> unset) {
  const auto index =
      static_cast<uint32_t>(std::ranges::find(module.globals, name, &Global::name) - module.globals.begin());
  if (index < module.globals.size()) return index;
  Global& variable = module.globals.emplace_back();
  variable.name = name;
  variable.linkage = Linkage::Shareable;
  variable.space = AddressSpace::Constant;
  variable.size = unset.size();
  variable.alignment = std::bit_floor(unset.size());
  variable.is_host_visible = true;
  variable.bytes.resize(unset.size());
  std::ranges::copy(unset, std::as_writable_bytes(std::span(variable.bytes)).begin());
  return index;
}

}  // namespace wavecc::opt
