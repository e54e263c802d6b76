// The matrix instructions: WMMA on GFX11 and GFX12, and MFMA on gfx908 and later. Both ignore EXEC.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "runtime/emu/alu/bits.h"
#include "runtime/emu/host_builds.h"
#include "runtime/emu/launch.h"
#include "runtime/emu/numerics.h"
#include "runtime/emu/prepare.h"
#include "runtime/emu/wave.h"

namespace wavecc::emu {
namespace {

using enum isa::Op;

enum class Element : uint8_t { I4, I8, I32, F16, BF16, F32, F64 };

unsigned bits_in(Element element) {
  constexpr unsigned kBits[] = {4, 8, 32, 16, 16, 32, 64};
  return kBits[static_cast<unsigned>(element)];
}

// `blocks` independent products of a size x depth matrix and a depth x size one.
struct Shape {
  isa::Op op;
  unsigned size;
  unsigned depth;
  Element input;
  Element output;
  unsigned blocks = 1;
};

constexpr Shape kShapes[] = {
    {v_wmma_f32_16x16x16_f16, 16, 16, Element::F16, Element::F32},
    {v_wmma_f32_16x16x16_bf16, 16, 16, Element::BF16, Element::F32},
    {v_wmma_f16_16x16x16_f16, 16, 16, Element::F16, Element::F16},
    {v_wmma_bf16_16x16x16_bf16, 16, 16, Element::BF16, Element::BF16},
    {v_wmma_i32_16x16x16_iu8, 16, 16, Element::I8, Element::I32},
    {v_wmma_i32_16x16x16_iu4, 16, 16, Element::I4, Element::I32},
    {v_wmma_f32_16x16x16_f16_gfx12, 16, 16, Element::F16, Element::F32},
    {v_wmma_f32_16x16x16_bf16_gfx12, 16, 16, Element::BF16, Element::F32},
    {v_wmma_f16_16x16x16_f16_gfx12, 16, 16, Element::F16, Element::F16},
    {v_wmma_bf16_16x16x16_bf16_gfx12, 16, 16, Element::BF16, Element::BF16},
    {v_wmma_i32_16x16x16_iu8_gfx12, 16, 16, Element::I8, Element::I32},
    {v_wmma_i32_16x16x16_iu4_gfx12, 16, 16, Element::I4, Element::I32},
    {v_mfma_f32_32x32x2_f32, 32, 2, Element::F32, Element::F32},
    {v_mfma_f32_16x16x4_f32, 16, 4, Element::F32, Element::F32},
    {v_mfma_f32_4x4x1_16b_f32, 4, 1, Element::F32, Element::F32, 16},
    {v_mfma_f32_32x32x8_f16, 32, 8, Element::F16, Element::F32},
    {v_mfma_f32_32x32x8_bf16, 32, 8, Element::BF16, Element::F32},
    {v_mfma_f32_32x32x8bf16_1k, 32, 8, Element::BF16, Element::F32},
    {v_mfma_f32_16x16x16_f16, 16, 16, Element::F16, Element::F32},
    {v_mfma_f32_16x16x16_bf16, 16, 16, Element::BF16, Element::F32},
    {v_mfma_f32_16x16x16bf16_1k, 16, 16, Element::BF16, Element::F32},
    {v_mfma_f32_4x4x4_16b_f16, 4, 4, Element::F16, Element::F32, 16},
    {v_mfma_i32_32x32x8i8, 32, 8, Element::I8, Element::I32},
    {v_mfma_i32_16x16x16i8, 16, 16, Element::I8, Element::I32},
    {v_mfma_i32_32x32x16_i8, 32, 16, Element::I8, Element::I32},
    {v_mfma_i32_16x16x32_i8, 16, 32, Element::I8, Element::I32},
    {v_mfma_f64_16x16x4_f64, 16, 4, Element::F64, Element::F64},
};

const Shape* shape_of(isa::Op op) {
  const Shape* found =
      std::find_if(std::begin(kShapes), std::end(kShapes), [op](const Shape& s) { return s.op == op; });
  return found == std::end(kShapes) ? nullptr : found;
}

// One element from each lane. A double holds every kind of element, and every sum of integer products, exactly.
struct alignas(Row) Elements : std::array<double, kMaxLanes> {};

// No lane holds more elements of a factor or of the result.
constexpr unsigned kMaxItems = 16;
using Items = std::array<Elements, kMaxItems>;

template <typename Decode>
void decode_each(const Row& bits, unsigned shift, double* __restrict values, Decode decode) {
  for (unsigned i = 0; i < kRowLanes; ++i) values[i] = decode(bits.lane[i] >> shift);
}

void decode(const Row* rows, unsigned shift, Element element, bool is_signed, double* __restrict values) {
  switch (element) {
    case Element::F16:
      return decode_each(*rows, shift, values, [](uint32_t bits) { return from_half(bits); });
    case Element::BF16:
      return decode_each(*rows, shift, values, [](uint32_t bits) { return from_bfloat(bits); });
    case Element::F32:
      return decode_each(*rows, shift, values, [](uint32_t bits) { return as_float(bits); });
    case Element::F64:
      for (unsigned i = 0; i < kRowLanes; ++i)
        values[i] = std::bit_cast<double>(uint64_t{rows[1].lane[i]} << 32 | rows[0].lane[i]);
      return;
    default:
      const unsigned width = bits_in(element);
      const int32_t kept = is_signed ? -1 : (1 << width) - 1;
      decode_each(*rows, shift, values, [=](uint32_t bits) { return sign_extended(bits, width) & kept; });
  }
}

template <typename Encode>
void encode_each(const double* values, unsigned shift, uint32_t kept, Row& __restrict bits, Encode encode) {
  for (unsigned i = 0; i < kRowLanes; ++i)
    bits.lane[i] = (bits.lane[i] & kept) | static_cast<uint32_t>(encode(values[i])) << shift;
}

void encode(const double* values, Element element, bool saturates, unsigned shift, Row* rows) {
  const uint32_t other_half = 0xffff0000 >> shift;
  switch (element) {
    case Element::F16:
      return encode_each(values, shift, other_half, *rows, [](double value) { return to_half(value); });
    case Element::BF16:
      return encode_each(values, shift, other_half, *rows,
                         [](double value) { return to_bfloat(static_cast<float>(value)); });
    case Element::F32:
      return encode_each(values, 0, 0, *rows, [](double value) { return bits_of(static_cast<float>(value)); });
    case Element::F64:
      encode_each(values, 0, 0, rows[0], [](double value) { return bits_of(value); });
      return encode_each(values, 0, 0, rows[1], [](double value) { return bits_of(value) >> 32; });
    default:
      if (saturates)
        return encode_each(values, 0, 0, *rows, [](double value) { return saturating_cast<int32_t>(value); });
      encode_each(values, 0, 0, *rows, [](double value) { return static_cast<int64_t>(value); });
  }
}

class Product {
 public:
  Product(Wave& wave, const Step& step)
      : wave_(wave),
        step_(step),
        shape_(*shape_of(step.instruction.op)),
        is_wmma_(wave.halves == 1),
        repeats_factors_(wave.launch->target.family->generation == isa::Generation::Gfx11),
        flushes_(wave.launch->target.features.flushes_half_products && bits_in(shape_.input) == 16),
        lines_(shape_.blocks * shape_.size),
        factor_items_(repeats_factors_ ? shape_.depth : shape_.depth * lines_ / wave.lane_count()) {}

  void run() {
    Items a;
    Items b;
    Items sums;
    const unsigned results = lines_ * shape_.size / wave_.lane_count();
    read_factor(0, a);
    read_factor(1, b);
    for (unsigned item = 0; item < results; ++item)
      read(2, result_bit(item), shape_.output, /*is_signed=*/true, sums[item]);
    // A row of A, or a column of B, is whole in a lane, or else spread over lanes that are `lines_` apart.
    for (unsigned k = 0; k < shape_.depth; ++k) {
      lefts_[k] = &a[k % factor_items_][k / factor_items_ * lines_];
      rights_[k] = &b[k % factor_items_][k / factor_items_ * lines_];
    }
    for (unsigned item = 0; item < results; ++item) {
      shape_.size == 4    ? accumulate<4>(item, sums[item])
      : shape_.size == 16 ? accumulate<16>(item, sums[item])
                          : accumulate<32>(item, sums[item]);
      flush(sums[item], shape_.output);
      const unsigned bit = result_bit(item);
      for (unsigned half = 0; half < wave_.halves; ++half)
        encode(&sums[item][half * kRowLanes], shape_.output, step_.instruction.clamp, bit % 32,
               wave_.rows[half] + step_.dst_row + bit / 32);
    }
  }

 private:
  void flush(Elements& values, Element element) const {
    if (!flushes_) return;
    const double smallest_normal = element == Element::F16 ? 0x1p-14 : 0x1p-126;
    for (double& value : values) value = std::abs(value) < smallest_normal ? std::copysign(0.0, value) : value;
  }

  void read(unsigned slot, unsigned bit, Element element, bool is_signed, Elements& values) const {
    const bool is_vector = step_.instruction.src[slot].is_vector();
    std::array<Row, 2> same;
    if (!is_vector) {
      const uint64_t bits = wave_.read(step_.scalar.src[slot]);
      fill(same[0], static_cast<uint32_t>(bits));
      fill(same[1], static_cast<uint32_t>(bits >> 32));
    }
    for (unsigned half = 0; half < wave_.halves; ++half) {
      const Row* rows = is_vector ? wave_.rows[half] + step_.src_row[slot] + bit / 32 : same.data();
      decode(rows, bit % 32, element, is_signed, &values[half * kRowLanes]);
    }
    flush(values, element);
  }

  void read_factor(unsigned slot, Items& items) const {
    const bool is_signed = !is_wmma_ || (step_.instruction.neg >> slot & 1) != 0;
    for (unsigned item = 0; item < factor_items_; ++item)
      read(slot, item * bits_in(shape_.input), shape_.input, is_signed, items[item]);
    if (repeats_factors_) require_repeated_lanes(slot);
  }

  void require_repeated_lanes(unsigned slot) const {
    uint32_t differences = 0;
    for (unsigned row = 0; row < step_.instruction.src[slot].count; ++row) {
      const uint32_t* lanes = wave_.rows[0][step_.src_row[slot] + row].lane;
      for (unsigned i = 0; i < kRowLanes / 2; ++i) differences |= lanes[i] ^ lanes[i + kRowLanes / 2];
    }
    if (differences != 0)
      throw FaultError(FaultKind::IllegalInstruction, "lanes 16 to 31 of a WMMA factor must repeat lanes 0 to 15");
  }

  // Of the `group`th run of `size` lanes.
  unsigned result_row(unsigned group, unsigned groups, unsigned item) const {
    if (shape_.blocks > 1) return item;
    if (repeats_factors_ || shape_.output == Element::F64) return item * groups + group;
    if (is_wmma_) return group * (shape_.size / groups) + item;
    return (item / 4 * groups + group) * 4 + item % 4;
  }

  // On GFX11 a 16-bit result takes the half of its register that op_sel names.
  unsigned result_bit(unsigned item) const {
    if (bits_in(shape_.output) != 16 || !repeats_factors_) return item * bits_in(shape_.output);
    return item * 32 + ((step_.instruction.op_sel & 4) != 0 ? 16 : 0);
  }

  // Products of all but doubles are exact, so for them the fused operation is a plain sum.
  template <unsigned kSize>
  void accumulate(unsigned item, Elements& sums) const {
    const unsigned groups = wave_.lane_count() / kSize;
    for (unsigned group = 0; group < groups; ++group) {
      const unsigned first_line = shape_.blocks > 1 ? group * kSize : 0;
      const unsigned row = first_line + result_row(group, groups, item);
      double* __restrict row_sums = &sums[group * kSize];
      for (unsigned k = 0; k < shape_.depth; ++k) {
        const double left = lefts_[k][row];
        const double* right = rights_[k] + first_line;
#pragma GCC unroll 4
        for (unsigned column = 0; column < kSize; ++column)
          row_sums[column] = std::fma(left, right[column], row_sums[column]);
        if (shape_.input != Element::F32) continue;
#pragma GCC unroll 4
        for (unsigned column = 0; column < kSize; ++column) row_sums[column] = static_cast<float>(row_sums[column]);
      }
    }
  }

  static constexpr unsigned kMaxDepth = 32;

  Wave& wave_;
  const Step& step_;
  const Shape& shape_;
  bool is_wmma_;
  bool repeats_factors_;   // in both halves of the wave, as the first WMMA does
  bool flushes_;           // gfx90a's products of 16-bit floats flush their inputs and results, whatever the mode
  unsigned lines_;         // the rows of all the A's, and the columns of all the B's
  unsigned factor_items_;  // in each lane
  std::array<const double*, kMaxDepth> lefts_ = {};  // by position along a line, then by line
  std::array<const double*, kMaxDepth> rights_ = {};
};

void multiply(Wave& wave, const Step& step) { Product(wave, step).run(); }

}  // namespace

unsigned matrix_passes(const Step& step, const isa::Target& target) {
  // gfx942 multiplies 16-bit floats twice as fast as its elders.
  const Shape& shape = *shape_of(step.instruction.op);
  const bool is_halved = target.features.cdna3_products && bits_in(shape.input) == 16 && shape.blocks == 1;
  return is_halved ? shape.size / 4 : step.info->passes;
}

bool prepare_matrix(Step& step) {
  const Shape* shape = shape_of(step.instruction.op);
  if (shape == nullptr) return false;
  // Lane broadcasts and negated factors are not emulated.
  const bool is_negated = shape->output != Element::I32 && (step.instruction.neg | step.instruction.neg_hi) != 0;
  if (is_negated || step.instruction.matrix != isa::MatrixControl{}) return false;
  step.run = HostBuilds<multiply>::best();
  return true;
}

}  // namespace wavecc::emu
