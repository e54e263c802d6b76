// What the printer and the assembler both know of assembly text: the order of operands, and the names of things.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "isa/instruction.h"
#include "support/small_vector.h"

namespace wavecc::encode {

// What stands at one position in the list of operands.
enum class Slot : uint8_t { Src0, Src1, Src2, Src3, Dst0, Dst1, Immediate, ScalarOffset };

// `has_result` matters only to an atomic that may return the old value.
SmallVector<Slot, 6> operand_order(isa::Op op, bool has_result, const isa::Target& target);

enum class ImmediateSyntax : uint8_t {
  None,
  Decimal,
  Signed,
  Hexadecimal,
  WaitCounts,
  DependencyCounts,
  Delay,
  HardwareRegister,
  Message,
  IndexMode,
};
ImmediateSyntax immediate_syntax(isa::Op op);

struct NamedValue {
  std::string_view name;
  unsigned value;
};
// Empty if the value has no name.
std::string_view name_of(std::span<const NamedValue> names, unsigned value);

// Pairs also have halves, named with _lo and _hi.
std::span<const NamedValue> register_pair_names(const isa::Target& target);
std::span<const NamedValue> single_register_names();
std::span<const NamedValue> cache_bit_names(const isa::OpInfo& row, const isa::Target& target);
// GFX12 has these in place of cache bits. One hint has another name at system scope.
std::span<const NamedValue> temporal_hint_names(const isa::OpInfo& row);
std::span<const NamedValue> bypassing_hint_names(const isa::OpInfo& row);
std::span<const NamedValue> scope_names();
std::span<const NamedValue> hardware_register_names(const isa::Target& target);
std::span<const NamedValue> message_names(const isa::Target& target);
std::span<const NamedValue> delay_names();
std::span<const NamedValue> delay_skip_names();
std::span<const NamedValue> index_mode_names();
std::span<const NamedValue> sdwa_select_names();
std::span<const NamedValue> sdwa_unused_names();
// DPP controls that add an amount of 0 to 15, and those that are one value, named with their argument.
std::span<const NamedValue> dpp_range_names(const isa::Target& target);
std::span<const NamedValue> dpp_fixed_names();
// The text of the inline constants from code 240 on, less the last.
inline constexpr std::array<std::string_view, 8> kInlineFloatNames = {"0.5", "-0.5", "1.0", "-1.0",
                                                                      "2.0", "-2.0", "4.0", "-4.0"};

// "v_dual_mul_f32" is this followed by the usual name less "v_".
inline constexpr std::string_view kDualPrefix = "v_dual_";

// How many entries the lists of VALU modifiers have before the destination's.
unsigned source_count(const isa::OpInfo& row);

}  // namespace wavecc::encode
