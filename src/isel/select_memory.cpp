// Loads and stores.
#include <algorithm>
#include <bit>
#include <utility>

#include "ir/queries.h"
#include "isa/legality.h"
#include "isel/memory_model.h"
#include "isel/selector.h"
#include "support/error.h"

namespace wavecc::isel {

using ir::AddressSpace;
using ir::Op;
using machine::constant;
using M = isa::Op;

namespace {

#define WAVECC_IN_EACH_SPACE(name) {M::global_##name, M::flat_##name, M::ds_##name, M::scratch_##name}
// First by ir::Width, less Whole; then by the number of words.
constexpr MemoryOps kLoads[] = {WAVECC_IN_EACH_SPACE(load_u8),  WAVECC_IN_EACH_SPACE(load_i8),
                                WAVECC_IN_EACH_SPACE(load_u16), WAVECC_IN_EACH_SPACE(load_i16),
                                WAVECC_IN_EACH_SPACE(load_b32), WAVECC_IN_EACH_SPACE(load_b64),
                                WAVECC_IN_EACH_SPACE(load_b96), WAVECC_IN_EACH_SPACE(load_b128)};
constexpr MemoryOps kStores[] = {WAVECC_IN_EACH_SPACE(store_b8),  WAVECC_IN_EACH_SPACE(store_b8),
                                 WAVECC_IN_EACH_SPACE(store_b16), WAVECC_IN_EACH_SPACE(store_b16),
                                 WAVECC_IN_EACH_SPACE(store_b32), WAVECC_IN_EACH_SPACE(store_b64),
                                 WAVECC_IN_EACH_SPACE(store_b96), WAVECC_IN_EACH_SPACE(store_b128)};
#undef WAVECC_IN_EACH_SPACE

size_t size_index(ir::Width width, size_t words) {
  WAVECC_ASSERT(words >= 1 && words <= 4);
  return width == ir::Width::Whole ? 3 + words : static_cast<size_t>(width) - 1;
}

unsigned bytes_of(ir::Width width, size_t words) {
  if (width == ir::Width::Whole) return static_cast<unsigned>(4 * words);
  return width == ir::Width::Unsigned8 || width == ir::Width::Signed8 ? 1 : 2;
}

size_t size_index(unsigned bytes) {
  return size_index(bytes == 1   ? ir::Width::Unsigned8
                    : bytes == 2 ? ir::Width::Unsigned16
                                 : ir::Width::Whole,
                    (bytes + 3) / 4);
}

bool is_plain(const ir::Instruction& access) {
  return !access.has(ir::kVolatile) && !ir::has_property(access.op, ir::kAtomic);
}

bool never_changes(const ir::Instruction& load) {
  return is_plain(load) &&
         (load.space == AddressSpace::Constant || (load.space == AddressSpace::Global && load.has(ir::kUnclobbered)));
}

// A 64-bit LDS access is slow unless it is aligned; two words at neighbouring addresses are not.
bool wants_two_addresses(const ir::Instruction& access, size_t words) {
  return access.space == AddressSpace::Shared && is_plain(access) &&
         (access.immediate != 0 || (words == 2 && access.alignment_log2 == 2));
}

}  // namespace

M MemoryOps::in(AddressSpace space) const {
  switch (space) {
    case AddressSpace::Generic:
      return flat;
    case AddressSpace::Shared:
      return shared;
    case AddressSpace::Private:
      return scratch;
    default:
      return global;
  }
}

void Selector::access_memory(const ir::Instruction& access, const MemoryOps& ops, Operand result, Operand data,
                             Operand second_data, unsigned displacement) {
  const M op = ops.in(access.space);
  WAVECC_ASSERT(op != M::none && isa::is_available(machine::access_on(op, target_), target_));
  // A kernel with no frame of its own sets up no scratch memory, but the general form's stack lies there too.
  if (access.space == AddressSpace::Private && function_.is_kernel)
    result_.local_bytes = std::max(result_.local_bytes, 4U);
  const Address address = address_of(access, op, displacement);
  const auto scope = static_cast<ir::Scope>(access.immediate);
  const bool is_cached = access.space != AddressSpace::Shared && access.space != AddressSpace::Private;
  const bool is_volatile = is_cached && !is_plain(access) && !ir::has_property(access.op, ir::kAtomic);
  if (access.has(ir::kRelease)) emit_fence(out_, FenceKind::Release, scope);
  // GFX12 may let a store of system scope overtake earlier accesses (LLVM's insertWaitsBeforeSystemScopeStore).
  if (is_volatile && access.op == Op::Store && target_.memory_model == isa::MemoryModel::Gfx12)
    emit_fence(out_, FenceKind::Wait);
  machine::Instruction& instruction =
      out_.append({.op = op,
                   .dst = {result},
                   .src = {address.vector, data, second_data.is_none() ? address.scalar : second_data},
                   .offset = address.offset});
  if (is_plain(access)) {
    if (access.op == Op::Load && never_changes(access)) {
      instruction.flags = machine::kUnchanging;
    } else {
      instruction.reference = places_.reference_for(access);
      if (access.op == Op::Load && is_cached && module_.coherent_loads) instruction.cache = cache_bits(access, target_);
    }
    return;
  }
  instruction.flags = machine::kOrdered;
  if (is_cached) instruction.cache = cache_bits(access, target_);
  if (is_volatile) emit_fence(out_, FenceKind::Wait);
  if (access.has(ir::kAcquire)) emit_fence(out_, FenceKind::Acquire, scope);
}

// In bytes, a power of two. simt/flat_accesses.h says why a flat access that is not plain may be wider.
unsigned Selector::widest_piece(const ir::Instruction& access) const {
  constexpr unsigned kWidest = 16;
  const unsigned alignment = 1U << access.alignment_log2;
  const bool is_flat = access.space == AddressSpace::Generic;
  const bool may_be_shared = is_flat || access.space == AddressSpace::Shared;
  if (ir::has_property(access.op, ir::kAtomic)) return kWidest;
  if (target_.hazards.misaligned_wide_lds && may_be_shared) return std::max(alignment, 4U);
  if (!target_.family->strict_segments) return kWidest;
  if (access.space == AddressSpace::Private || (is_flat && is_plain(access))) return std::min(alignment, 4U);
  return may_be_shared ? alignment : kWidest;
}

Words Selector::load_in_pieces(const ir::Instruction& load) {
  const unsigned total = bytes_of(load.width, ir::word_count(load.type));
  Words result;
  for (unsigned done = 0; done < total;) {
    const unsigned bytes = std::min(total - done, widest_piece(load));
    const Operand piece = out_.vgprs((bytes + 3) / 4);
    access_memory(load, kLoads[size_index(bytes)], piece, {}, {}, done);
    if (done % 4 == 0) {
      result.append(words_of(piece));
    } else {
      result.back() = bitwise(Op::Or, result.back(), shift(Op::ShiftLeft, piece, constant(8 * (done % 4))));
    }
    done += bytes;
  }
  return load.width == ir::Width::Signed16 ? Words{bit_field(result[0], 0, 16, /*is_signed=*/true)} : result;
}

void Selector::store_in_pieces(const ir::Instruction& store, const Words& data) {
  const unsigned total = bytes_of(store.width, data.size());
  for (unsigned done = 0; done < total;) {
    const unsigned bytes = std::min(total - done, widest_piece(store));
    Words piece(std::span<const Operand>(data).subspan(done / 4, (bytes + 3) / 4));
    piece[0] = shift(Op::ShiftRightLogical, piece[0], constant(8 * (done % 4)));
    access_memory(store, kStores[size_index(bytes)], {}, out_.in_registers(OperandKind::Vector, piece), {}, done);
    done += bytes;
  }
}

Words Selector::access_two_addresses(const ir::Instruction& access, const Words& data) {
  constexpr M kOps[2][2][2] = {
      // by whether it stores, whether its halves are wide, and whether it strides
      {{M::ds_load_2addr_b32, M::ds_load_2addr_stride64_b32}, {M::ds_load_2addr_b64, M::ds_load_2addr_stride64_b64}},
      {{M::ds_store_2addr_b32, M::ds_store_2addr_stride64_b32},
       {M::ds_store_2addr_b64, M::ds_store_2addr_stride64_b64}}};
  const unsigned half = ir::word_count(ir::accessed_type(function_, access)) / 2;
  const auto size = static_cast<int32_t>(4 * half);
  const int32_t distance = access.immediate != 0 ? static_cast<int32_t>(access.immediate) : size;
  Address address = shared_address(access.operands[0]);
  auto reaches = [&](int32_t offset, int32_t unit) {
    return offset % unit == 0 && distance % unit == 0 && (offset + distance) / unit <= UINT8_MAX;
  };
  auto is_encodable = [&](int32_t offset) { return reaches(offset, size) || reaches(offset, 64 * size); };
  if (!is_encodable(address.offset)) {
    const int32_t kept = is_encodable(address.offset % (128 * size)) ? address.offset % (128 * size) : 0;
    const Operand rest = constant(address.offset - kept);
    address.vector =
        out_.reuse(kNarrowSum, {address.vector, rest}, OperandKind::Vector, [&] { return add(address.vector, rest); });
    address.offset = kept;
  }
  const int32_t unit = reaches(address.offset, size) ? size : 64 * size;
  machine::Instruction instruction{.op = kOps[!data.empty()][half == 2][unit != size],
                                   .src = {address.vector},
                                   .offset1 = static_cast<uint8_t>((address.offset + distance) / unit),
                                   .offset = address.offset / unit,
                                   .reference = places_.reference_for(access)};
  if (data.empty()) instruction.dst[0] = out_.vgprs(2 * half);
  for (size_t word = 0; word < data.size(); word += half) {
    instruction.src[1 + word / half] =
        half == 1 ? out_.in_vgpr(data[word]) : out_.in_registers(OperandKind::Vector, {data[word], data[word + 1]});
  }
  return words_of(out_.append(instruction).dst[0]);
}

// SMEM ignores the two low bits of its address and of its offset, and no negative offset is safe.
Words Selector::load_scalar(Words base, int64_t bytes, unsigned word_count) {
  constexpr M kScalarLoads[] = {M::s_load_b32, M::s_load_b64, M::s_load_b128};
  if (bytes < 0 || bytes % 4 != 0 || !isa::offset_range(M::s_load_b32, target_).contains(bytes + 16))
    base = plus_constant(base, std::exchange(bytes, 0));
  const Operand pointer = out_.in_registers(OperandKind::Scalar, base);
  Words result;
  while (result.size() < word_count) {
    const unsigned count = std::min(4U, std::bit_floor<unsigned>(word_count - result.size()));
    const Operand loaded = out_.sgprs(count);
    out_.append({.flags = machine::kUnchanging,
                 .op = kScalarLoads[std::countr_zero(count)],
                 .dst = {loaded},
                 .src = {pointer},
                 .offset = static_cast<int32_t>(bytes + 4 * result.size())});
    result.append(words_of(loaded));
  }
  return result;
}

// Up to four bytes of constant memory, at any alignment. They are cut from the aligned words that hold the first and
// the last of them, which lie within the same variables' pages.
Operand Selector::load_scalar_bytes(const ir::Instruction& load) {
  constexpr uint32_t kByteInWord = 3;
  const unsigned size = bytes_of(load.width, 1);
  const bool is_signed = load.width == ir::Width::Signed8 || load.width == ir::Width::Signed16;
  int64_t bytes = 0;
  const Value base = without_constants(load.operands[0], bytes);
  if (const unsigned first = bytes & kByteInWord; facts_[base].trailing_zeros() >= 2 && first + size <= 4) {
    const Operand whole = load_scalar(words(base), bytes - first, 1)[0];
    return size == 4 ? whole : bit_field(whole, 8 * first, 8 * size, is_signed);
  }
  auto word_around = [&](const Words& address) {
    return load_scalar({bitwise(Op::And, address[0], constant(~kByteInWord)), address[1]}, 0, 1)[0];
  };
  const Words address = words(load.operands[0]);
  const Operand low = word_around(address);
  const Operand amount = shift(Op::ShiftLeft, bitwise(Op::And, address[0], constant(kByteInWord)), constant(3));
  Operand bits;
  if (size <= 1U << load.alignment_log2) {
    bits = shift(Op::ShiftRightLogical, low, amount);
  } else {
    const Operand high = word_around(plus_constant(address, size - 1));
    bits = out_.salu(M::s_lshr_b64, out_.in_registers(OperandKind::Scalar, {low, high}), amount).word(0);
  }
  return size == 4 ? bits : bit_field(bits, 0, 8 * size, is_signed);
}

Words Selector::select_load(const ir::Instruction& load) {
  if (function_.is_kernel && load.op == Op::Load) {
    if (const auto offset = preloaded_argument_offset(load)) return load_preloaded_argument(load, *offset);
  }
  const unsigned count = ir::word_count(load.type);
  if (never_changes(load) && is_scalar(load.operands[0])) {
    if (load.width == ir::Width::Whole && load.alignment_log2 >= 2) {
      int64_t bytes = 0;
      const Value base = without_constants(load.operands[0], bytes);
      return load_scalar(words(base), bytes, count);
    }
    if (load.space == AddressSpace::Constant && count == 1) return {load_scalar_bytes(load)};
  }
  if (wants_two_addresses(load, count)) return access_two_addresses(load, {});
  if (bytes_of(load.width, count) > widest_piece(load)) return load_in_pieces(load);
  const Operand result = out_.vgprs(count);
  access_memory(load, kLoads[size_index(load.width, count)], result, {});
  return words_of(result);
}

void Selector::select_store(const ir::Instruction& store) {
  Value stored = store.operands[1];
  // A narrow store drops the high bits itself.
  if (store.width != ir::Width::Whole) {
    const uint64_t kept = store.width == ir::Width::Unsigned8 || store.width == ir::Width::Signed8 ? 0xff : 0xffff;
    const ir::Instruction* masked = match(stored, Op::And);
    const ir::Instruction* extended = match(stored, Op::SignExtendBits);
    if (masked != nullptr && (constant_of(masked->operands[1]).value_or(0) & kept) == kept)
      stored = masked->operands[0];
    if (const ir::Instruction* half = match(stored, Op::BitsOfHalf)) stored = half->operands[0];
    if (extended != nullptr && kept >> extended->immediate == 0) stored = extended->operands[0];
  }
  const Words data = words(stored);
  if (wants_two_addresses(store, data.size())) {
    access_two_addresses(store, data);
  } else if (bytes_of(store.width, data.size()) > widest_piece(store)) {
    store_in_pieces(store, data);
  } else {
    access_memory(store, kStores[size_index(store.width, data.size())], {},
                  out_.in_registers(OperandKind::Vector, data));
  }
}

}  // namespace wavecc::isel
