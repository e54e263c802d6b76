// Emits the IR for the pieces that PTX's instructions have in common.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

#include "ir/builder.h"
#include "isa/opcode.h"
#include "ptx/types.h"

namespace wavecc::ptx {

// What PTX needs of the module that it is part of.
class Surroundings {
 public:
  virtual ~Surroundings() = default;

  // The index of the device library's function of this name.
  virtual uint32_t routine(std::string_view name) = 0;
  virtual uint32_t add_variable(ir::Global variable) = 0;
};

struct Options {
  bool contract = true;            // whether a multiplication and an addition that name no rounding may fuse
  bool flushes_denormals = false;  // the module does that to every float, so .ftz needs no code
};

enum class Rounding : uint8_t { Nearest, Zero, Down, Up, Odd };

class Emitter : public ir::Builder {
 public:
  using Value = ir::Value;

  // Goes on from where `place` has come to.
  Emitter(const ir::Builder& place, Surroundings& surroundings, const Options& options)
      : Builder(place), surroundings_(surroundings), options_(options) {}

  Surroundings& surroundings() const { return surroundings_; }
  const Options& options() const { return options_; }

  Value call_routine(std::string_view name, ir::Type result, std::span<const Value> arguments);
  Value machine(isa::Op op, ir::Type result, std::initializer_list<Value> operands) {
    return emit(ir::Op::Machine, result, operands, static_cast<uint64_t>(op));
  }
  void continue_in(ir::BlockId next) {
    jump(next);
    append_to(next);
  }
  template <typename Write>
  void when(Value condition, Write write) {
    const ir::BlockId guarded = create_block();
    const ir::BlockId after = create_block();
    branch(condition, guarded, after);
    append_to(guarded);
    write();
    continue_in(after);
  }

  // Integers.
  Value as(ir::Type type, Value value) {
    return type_of(value) == type ? value : convert(ir::Op::Bitcast, type, value);
  }
  Value bits_of(Value value) { return as(integer_type(32 * ir::word_count(type_of(value))), value); }
  Value number(Value condition) { return convert(ir::Op::ZeroExtend, ir::Type::I32, condition); }
  Value word(Value value, unsigned index) { return emit(ir::Op::Extract, ir::Type::I32, {value}, index); }
  // The low bits of an I32 or I64, as a value of the integer type. An I32 is extended to 64 bits as that type says.
  Value resize(Value value, DataType to);
  // Element `index` of a word that packs several of the narrow type, and the reverse.
  Value element(Value packed, unsigned index, DataType narrow);
  Value placed(Value part, unsigned index, unsigned bits);
  Value pack(std::span<const Value> parts, unsigned bits);
  // A count of the width or more shifts everything out.
  Value clamped_shift(ir::Op op, Value value, Value count);
  Value leading_zeros(Value value);
  // Limits a signed value to the range of a narrower type.
  Value clamp_to(Value value, DataType type);

  // Floating values, in rounding.cpp. A half is its bits.
  Value real(ir::Type type, double value) {
    return type == ir::Type::F64 ? f64(value) : f32(static_cast<float>(value));
  }
  Value is_nan(Value value) { return compare(ir::Op::FloatNotEqual, value, value); }
  Value flush_denormal(Value value, DataType type);
  Value saturate(Value value);
  Value rectify(Value value);
  // A half becomes a float; anything else stays as it is.
  Value widen(Value value, DataType type);
  // From a float or double to any floating type.
  Value round_to(Value value, DataType to, Rounding rounding);
  Value integer_to_real(Value value, DataType from, DataType to, Rounding rounding);
  Value rounded_sum(Value left, Value right, Value nearest, Rounding rounding);

  // Addresses.
  Value segment_offset(Value pointer) { return convert(ir::Op::SegmentOffset, ir::Type::I32, pointer); }
  // A Ptr stays as it is; an I32 is an offset within the segment of `space`.
  Value generic_pointer(Value address, ir::AddressSpace space);
  Value offset_by(Value address, int64_t bytes);

 private:
  Value redirect(Value nearest, DataType type, Value is_too_high, Value is_too_low, Rounding rounding);

  Surroundings& surroundings_;
  const Options& options_;
};

}  // namespace wavecc::ptx
