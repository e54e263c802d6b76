#include "ptx/types.h"

#include <utility>

namespace wavecc::ptx {
namespace {

using enum DataType::Kind;

constexpr std::pair<std::string_view, DataType> kTypes[] = {
    {"b32", {Bits, 32}},
    {"b64", {Bits, 64}},
    {"u32", kU32},
    {"u64", kU64},
    {"s32", kS32},
    {"s64", {Signed, 64}},
    {"f32", kF32},
    {"f64", kF64},
    {"pred", kPredicate},
    {"b16", {Bits, 16}},
    {"u16", kU16},
    {"s16", {Signed, 16}},
    {"b8", {Bits, 8}},
    {"u8", {Unsigned, 8}},
    {"s8", {Signed, 8}},
    {"f16", kF16},
    {"bf16", kBF16},
    {"f16x2", {Float, 32, true}},
    {"b1", {Bits, 1}},
    {"bf16x2", {BrainFloat, 32, true}},
    {"u4", {Unsigned, 4}},
    {"s4", {Signed, 4}},
    {"u2", {Unsigned, 2}},
    {"s2", {Signed, 2}},
    {"tf32", {TensorFloat, 32}},
};

constexpr std::pair<std::string_view, Space> kSpaces[] = {
    {"reg", Space::Register},    {"global", Space::Global},          {"const", Space::Constant},
    {"shared", Space::Shared},   {"shared::cta", Space::Shared},     {"local", Space::Local},
    {"param", Space::Parameter}, {"param::entry", Space::Parameter}, {"param::func", Space::Parameter},
};

}  // namespace

ir::Type DataType::held_as() const {
  if (is_predicate()) return ir::Type::I1;
  if (!is_float() || is_half()) return integer_type(bits);
  return bits == 64 ? ir::Type::F64 : ir::Type::F32;
}

std::optional<DataType> find_type(std::string_view name) {
  for (const auto& [spelling, type] : kTypes)
    if (spelling == name) return type;
  return std::nullopt;
}

std::optional<Space> find_space(std::string_view name) {
  for (const auto& [spelling, space] : kSpaces)
    if (spelling == name) return space;
  return std::nullopt;
}

}  // namespace wavecc::ptx
