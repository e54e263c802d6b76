// The matrix instructions: WMMA on GFX11 and GFX12, and MFMA on gfx908 and later. Both ignore EXEC.
#include <algorithm>
#include <bit>
#include <cmath>
#include <vector>

#include "runtime/emu/alu/bits.h"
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

// A double holds every kind of element, and every sum of integer products, exactly.
double decode(uint64_t bits, Element element, bool is_signed) {
  const auto low = static_cast<uint32_t>(bits);
  switch (element) {
    case Element::F16:
      return from_half(low);
    case Element::BF16:
      return from_bfloat(low);
    case Element::F32:
      return as_float(low);
    case Element::F64:
      return std::bit_cast<double>(bits);
    default:
      if (is_signed) return sign_extended(low, bits_in(element));
      return low & ((1U << bits_in(element)) - 1);
  }
}

uint64_t encode(double value, Element element, bool saturates) {
  switch (element) {
    case Element::F16:
      return to_half(value);
    case Element::BF16:
      return to_bfloat(static_cast<float>(value));
    case Element::F32:
      return bits_of(static_cast<float>(value));
    case Element::F64:
      return bits_of(value);
    default:
      return static_cast<uint32_t>(saturates ? saturating_cast<int32_t>(value) : static_cast<int64_t>(value));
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
        flushes_(wave.launch->target.features.flushes_half_products && bits_in(shape_.input) == 16) {}

  void run() {
    const std::vector<double> a = read_factor(0);
    const std::vector<double> b = read_factor(1);
    const unsigned per_lane = shape_.blocks * shape_.size * shape_.size / wave_.lane_count();
    for (unsigned lane = 0; lane < wave_.lane_count(); ++lane) {
      std::array<double, 16> sums = {};
      for (unsigned item = 0; item < per_lane; ++item) {
        const unsigned block = shape_.blocks > 1 ? lane / shape_.size : 0;
        const double* row = &a[(block * shape_.size + result_row(lane, item)) * shape_.depth];
        const double* column = &b[(block * shape_.size + lane % shape_.size) * shape_.depth];
        sums[item] = accumulate(row, column, read_addend(lane, item));
      }
      for (unsigned item = 0; item < per_lane; ++item) write_result(lane, item, sums[item]);
    }
  }

 private:
  double flushed(double value, Element element) const {
    const double smallest_normal = element == Element::F16 ? 0x1p-14 : 0x1p-126;
    return flushes_ && std::abs(value) < smallest_normal ? std::copysign(0.0, value) : value;
  }

  uint64_t source_bits(unsigned slot, unsigned lane, unsigned bit, Element element) const {
    if (!step_.instruction.src[slot].is_vector()) return wave_.read(step_.scalar.src[slot]) >> bit % 32;
    const unsigned row = step_.src_row[slot] + bit / 32;
    const uint64_t high = element == Element::F64 ? wave_.lane(row + 1, lane) : 0;
    return (high << 32 | wave_.lane(row, lane)) >> bit % 32;
  }

  // Rows of A, or columns of B, one after another. Each is whole in a lane, or else spread over several.
  std::vector<double> read_factor(unsigned slot) const {
    const unsigned lines = shape_.blocks * shape_.size;
    const unsigned per_lane = repeats_factors_ ? shape_.depth : shape_.depth * lines / wave_.lane_count();
    const bool neg = (step_.instruction.neg >> slot & 1) != 0;
    std::vector<double> values(lines * shape_.depth);
    for (unsigned line = 0; line < lines; ++line)
      for (unsigned k = 0; k < shape_.depth; ++k) {
        const uint64_t bits =
            source_bits(slot, line + k / per_lane * lines, k % per_lane * bits_in(shape_.input), shape_.input);
        values[line * shape_.depth + k] = flushed(decode(bits, shape_.input, !is_wmma_ || neg), shape_.input);
      }
    if (repeats_factors_) require_repeated_lanes(slot);
    return values;
  }

  void require_repeated_lanes(unsigned slot) const {
    for (unsigned row = 0; row < step_.instruction.src[slot].count; ++row) {
      const uint32_t* lanes = wave_.rows[0][step_.src_row[slot] + row].lane;
      if (!std::equal(lanes, lanes + 16, lanes + 16))
        throw FaultError(FaultKind::IllegalInstruction, "lanes 16 to 31 of a WMMA factor must repeat lanes 0 to 15");
    }
  }

  unsigned result_row(unsigned lane, unsigned item) const {
    const unsigned groups = wave_.lane_count() / shape_.size;
    if (shape_.blocks > 1) return item;
    if (repeats_factors_ || shape_.output == Element::F64) return item * groups + lane / shape_.size;
    if (is_wmma_) return lane / shape_.size * (shape_.size / groups) + item;
    return (item / 4 * groups + lane / shape_.size) * 4 + item % 4;
  }

  // On GFX11 a 16-bit result takes the half of its register that op_sel names.
  unsigned result_bit(unsigned item) const {
    if (bits_in(shape_.output) != 16 || !repeats_factors_) return item * bits_in(shape_.output);
    return item * 32 + ((step_.instruction.op_sel & 4) != 0 ? 16 : 0);
  }

  double read_addend(unsigned lane, unsigned item) const {
    return flushed(decode(source_bits(2, lane, result_bit(item), shape_.output), shape_.output, /*is_signed=*/true),
                   shape_.output);
  }

  double accumulate(const double* row, const double* column, double sum) const {
    for (unsigned k = 0; k < shape_.depth; ++k) {
      sum = shape_.input == Element::F64 ? std::fma(row[k], column[k], sum) : sum + row[k] * column[k];
      if (shape_.input == Element::F32) sum = static_cast<float>(sum);
    }
    return sum;
  }

  void write_result(unsigned lane, unsigned item, double value) {
    const uint64_t bits = encode(flushed(value, shape_.output), shape_.output, step_.instruction.clamp);
    const unsigned bit = result_bit(item);
    uint32_t& target = wave_.lane(step_.dst_row + bit / 32, lane);
    const uint32_t kept = bits_in(shape_.output) == 16 ? target & 0xffff0000 >> bit % 32 : 0;
    target = kept | static_cast<uint32_t>(bits) << bit % 32;
    if (shape_.output == Element::F64)
      wave_.lane(step_.dst_row + bit / 32 + 1, lane) = static_cast<uint32_t>(bits >> 32);
  }

  Wave& wave_;
  const Step& step_;
  const Shape& shape_;
  bool is_wmma_;
  bool repeats_factors_;  // in both halves of the wave, as the first WMMA does
  bool flushes_;          // gfx90a's products of 16-bit floats flush their inputs and results, whatever the mode
};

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
  step.run = [](Wave& wave, const Step& running) { Product(wave, running).run(); };
  return true;
}

}  // namespace wavecc::emu
