#include "isel/exact_float.h"

#include <bit>
#include <utility>

#include "isa/immediates.h"

namespace wavecc::isel {
namespace {

using machine::constant;
using M = isa::Op;

constexpr uint32_t kZerosAndPositiveInfinity = 0x260;  // a v_cmp_class mask

Operand f32(float value) { return constant(std::bit_cast<uint32_t>(value)); }
Operand f64(double value) {
  return {OperandKind::HighConstant, 2, static_cast<uint32_t>(std::bit_cast<uint64_t>(value) >> 32)};
}

void set_f32_denormals(Emitter& out, bool are_kept) {
  constexpr unsigned kOthersKept = 3 << 2;
  const unsigned mode = are_kept ? 3 : 0;
  if (isa::is_available(M::s_denorm_mode, out.target())) {
    out.ordered(M::s_denorm_mode, kOthersKept | mode);
  } else {
    out.ordered(M::s_setreg_imm32_b32, isa::pack_hardware_register({isa::kHardwareRegisterMode, 4, 2})).src[0] =
        constant(mode);
  }
}

// v_div_scale tells its operands apart by comparing them, so each must be one and the same thing in every place, and
// it has no room for an absolute-value modifier.
Source plain_source(Emitter& out, Source source, bool must_be_vector) {
  Words words = words_of(source.operand);
  const bool is_one = source.operand == f32(1) || source.operand == f64(1);
  if (!source.abs && (is_one || (source.operand.is_temp() && !must_be_vector))) return source;
  if (std::exchange(source.abs, false)) {
    words.back() = out.valu(M::v_and_b32, {constant(INT32_MAX), out.in_vgpr(words.back())});
  }
  source.operand = out.in_registers(OperandKind::Vector, words);
  return source;
}

struct Scaled {
  Operand denominator;
  Operand numerator;
  Operand needs_unscaling;
};

Scaled scale_for_division(Emitter& out, M op, Source& numerator, Source& denominator) {
  numerator = plain_source(out, numerator, /*must_be_vector=*/false);
  denominator = plain_source(out, denominator, numerator.operand.is_scalar());
  Scaled scaled;
  scaled.denominator = out.valu(op, {denominator, denominator, numerator});
  scaled.needs_unscaling = out.new_mask();
  scaled.numerator = out.vgprs(scaled.denominator.count);
  out.valu_to(scaled.numerator, op, {numerator, denominator, numerator}, scaled.needs_unscaling);
  return scaled;
}

Operand finish_quotient(Emitter& out, M op, const Sources& sources, Operand needs_unscaling) {
  const Operand vcc = out.function().make_fixed_temps(OperandKind::Scalar, isa::kVcc, needs_unscaling.count);
  for (unsigned word = 0; word < vcc.count; ++word) out.copy(vcc.word(word), needs_unscaling.word(word));
  machine::Instruction& instruction = out.valu_to(out.vgprs(sources[0].operand.count), op, sources);
  instruction.src[3] = vcc;
  return instruction.dst[0];
}

Operand choose_words(Emitter& out, Operand condition, Operand if_true, Operand if_false) {
  const Operand result = out.vgprs(if_true.count);
  for (unsigned word = 0; word < result.count; ++word) {
    out.valu_to(result.word(word), M::v_cndmask_b32, {words_of(if_false)[word], words_of(if_true)[word], condition});
  }
  return result;
}

}  // namespace

Operand divide_f32(Emitter& out, Source numerator, Source denominator, bool flushes_denormals) {
  auto fma = [&](Source a, Source b, Source c) { return out.valu(M::v_fma_f32, {a, b, c}); };
  const Scaled scaled = scale_for_division(out, M::v_div_scale_f32, numerator, denominator);
  const Source minus_denominator = -Source(scaled.denominator);
  const Operand estimate = out.valu(M::v_rcp_f32, {scaled.denominator});
  if (flushes_denormals) set_f32_denormals(out, /*are_kept=*/true);
  const Operand reciprocal = fma(fma(minus_denominator, estimate, f32(1)), estimate, estimate);
  const Operand rough = out.valu(M::v_mul_f32, {scaled.numerator, reciprocal});
  const Operand quotient = fma(fma(minus_denominator, rough, scaled.numerator), reciprocal, rough);
  const Operand residual = fma(minus_denominator, quotient, scaled.numerator);
  if (flushes_denormals) set_f32_denormals(out, /*are_kept=*/false);
  const Operand result =
      finish_quotient(out, M::v_div_fmas_f32, {residual, reciprocal, quotient}, scaled.needs_unscaling);
  return out.valu(M::v_div_fixup_f32, {result, denominator, numerator});
}

Operand divide_f64(Emitter& out, Source numerator, Source denominator) {
  auto fma = [&](Source a, Source b, Source c) { return out.valu(M::v_fma_f64, {a, b, c}); };
  const Scaled scaled = scale_for_division(out, M::v_div_scale_f64, numerator, denominator);
  const Source minus_denominator = -Source(scaled.denominator);
  Operand reciprocal = out.valu(M::v_rcp_f64, {scaled.denominator});
  for (int step = 0; step < 2; ++step)
    reciprocal = fma(reciprocal, fma(minus_denominator, reciprocal, f64(1)), reciprocal);
  const Operand quotient = out.valu(M::v_mul_f64, {scaled.numerator, reciprocal});
  const Operand residual = fma(minus_denominator, quotient, scaled.numerator);
  const Operand result =
      finish_quotient(out, M::v_div_fmas_f64, {residual, reciprocal, quotient}, scaled.needs_unscaling);
  return out.valu(M::v_div_fixup_f64, {result, denominator, numerator});
}

// The estimate is within one ulp, so the answer is it or a neighbour; the residuals' signs say which. Scaling keeps
// those residuals clear of the denormals. For zeros and infinity they are zero or NaN, and the estimate stands.
Operand square_root_f32(Emitter& out, Operand value, bool flushes_denormals) {
  const Operand is_tiny = out.valu(M::v_cmp_gt_f32, {f32(0x1p-96F), value});
  const Operand scaled = choose_words(out, is_tiny, out.valu(M::v_mul_f32, {f32(0x1p32F), value}), value);
  const Operand estimate = out.valu(M::v_sqrt_f32, {scaled});
  const Operand below = out.valu(M::v_add_nc_u32, {constant(UINT32_MAX), estimate});
  const Operand above = out.valu(M::v_add_nc_u32, {constant(1), estimate});
  if (flushes_denormals) set_f32_denormals(out, /*are_kept=*/true);
  const Operand under = out.valu(M::v_fma_f32, {-Source(below), estimate, scaled});
  const Operand over = out.valu(M::v_fma_f32, {-Source(above), estimate, scaled});
  Operand root = choose_words(out, out.valu(M::v_cmp_ge_f32, {f32(0), under}), below, estimate);
  root = choose_words(out, out.valu(M::v_cmp_lt_f32, {f32(0), over}), above, root);
  if (flushes_denormals) set_f32_denormals(out, /*are_kept=*/false);
  return choose_words(out, is_tiny, out.valu(M::v_mul_f32, {f32(0x1p-16F), root}), root);
}

// Goldschmidt's iteration refines the root and half its reciprocal together; two residual steps then round it.
Operand square_root_f64(Emitter& out, Operand value) {
  auto fma = [&](Source a, Source b, Source c) { return out.valu(M::v_fma_f64, {a, b, c}); };
  const Operand is_tiny = out.valu(M::v_cmp_gt_f64, {f64(0x1p-767), value});
  auto rescale = [&](Operand number, int exponent) {
    return out.valu(M::v_ldexp_f64, {number, choose_words(out, is_tiny, constant(exponent), constant(0))});
  };
  const Operand scaled = rescale(value, 256);
  const Operand estimate = out.valu(M::v_rsq_f64, {scaled});
  Operand root = out.valu(M::v_mul_f64, {scaled, estimate});
  Operand half_reciprocal = out.valu(M::v_mul_f64, {estimate, f64(0.5)});
  const Operand error = fma(-Source(half_reciprocal), root, f64(0.5));
  root = fma(root, error, root);
  half_reciprocal = fma(half_reciprocal, error, half_reciprocal);
  for (int step = 0; step < 2; ++step) root = fma(fma(-Source(root), root, scaled), half_reciprocal, root);
  root = rescale(root, -128);
  return choose_words(out, out.valu(M::v_cmp_class_f64, {scaled, constant(kZerosAndPositiveInfinity)}), scaled, root);
}

}  // namespace wavecc::isel
