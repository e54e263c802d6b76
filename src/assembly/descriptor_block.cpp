// Most directives set one field of the descriptor. The register counts are worked out at the end.
#include "assembly/descriptor_block.h"

#include "assembly/expression.h"
#include "elf/directives.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::assembly {
namespace {

constexpr std::string_view kPrefix = ".amdhsa_";

uint32_t checked(std::string_view directive, int64_t value, int64_t largest) {
  if (value < 0 || value > largest)
    throw InputError(formatted("{} must be from 0 to {}, not {}", directive, largest, value));
  return static_cast<uint32_t>(value);
}

uint32_t required(const std::optional<uint32_t>& value, std::string_view name) {
  if (!value) throw InputError(formatted("the kernel's descriptor lacks {}{}", kPrefix, name));
  return *value;
}

}  // namespace

DescriptorBlock::DescriptorBlock(const isa::Target& target, uint32_t elf_flags)
    : target_(target), reserves_xnack_mask_(elf::may_replay_memory_accesses(elf_flags)) {
  descriptor_.wave32 = target.wave_size == 32;
}

void DescriptorBlock::set(std::string_view directive, int64_t value) {
  const std::string_view name = directive.starts_with(kPrefix) ? directive.substr(kPrefix.size()) : "?";
  const bool is_unified = target_.accumulators == isa::Accumulators::Unified;
  if (name == "next_free_vgpr")
    vgprs_ = checked(directive, value, target_.addressable_vgprs * (is_unified ? 2 : 1));
  else if (name == "next_free_sgpr")
    sgprs_ = checked(directive, value, target_.addressable_sgprs);
  else if (name == "accum_offset" && is_unified)
    accum_offset_ = checked(directive, value, target_.addressable_vgprs);
  else if (name == "user_sgpr_count")
    user_sgprs_ = checked(directive, value, 31);
  else if (name == "reserve_vcc")
    reserves_vcc_ = value != 0;
  else if (name == "reserve_flat_scratch")
    reserves_flat_scratch_ = value != 0;
  else if (name == "reserve_xnack_mask")
    reserves_xnack_mask_ = value != 0;
  else {
    for (const elf::DescriptorField& field : elf::descriptor_fields()) {
      if (name.empty() || elf::directive_of(field, target_) != name) continue;
      descriptor_.*field.member = checked(directive, value, (int64_t{1} << field.width) - 1);
      return;
    }
    throw InputError(formatted("{} is not a descriptor directive of {}", directive, target_.name));
  }
}

elf::KernelDescriptor DescriptorBlock::finish() const {
  elf::KernelDescriptor result = descriptor_;
  const unsigned vgprs = required(vgprs_, "next_free_vgpr");
  const unsigned extra = extra_sgprs(target_, reserves_vcc_, reserves_flat_scratch_, reserves_xnack_mask_);
  set_register_counts(result, target_, vgprs, required(sgprs_, "next_free_sgpr") + extra);
  if (target_.accumulators == isa::Accumulators::Unified) {
    const uint32_t offset = required(accum_offset_, "accum_offset");
    if (offset == 0 || offset % 4 != 0) throw InputError(".amdhsa_accum_offset must be a positive multiple of 4");
    result.accum_offset = offset / 4 - 1;
  }
  result.user_sgpr_count = checked("the number of user SGPRs", user_sgprs_.value_or(enabled_user_sgprs(result)), 31);
  if (result.user_sgpr_count < enabled_user_sgprs(result))
    throw InputError(
        formatted(".amdhsa_user_sgpr_count is less than the {} SGPRs that are enabled", enabled_user_sgprs(result)));
  if (target_.wave_size == 32 && result.wave32 == 0)
    throw InputError(formatted("on {} only wave32 is supported", target_.family->name));
  return result;
}

}  // namespace wavecc::assembly
