#include "opt/tile_reader.h"

#include <algorithm>
#include <bit>

#include "ir/products.h"
#include "ir/queries.h"
#include "opt/expansion.h"

namespace wavecc::opt {
namespace {

constexpr uint32_t kTileLines = 8;
constexpr uint32_t kLineBytes = 16;
constexpr uint32_t kLineWords = 4;

}  // namespace

void TileReader::forget() {
  sources_.clear();
  computed_.clear();
  lines_.clear();
}

Value TileReader::compute(Op op, Value left, Value right) {
  Value& known = computed_[{static_cast<uint32_t>(op), left.index, right.index}];
  if (!known) known = builder_.binary(op, left, right);
  return known;
}

Value TileReader::lane_bits(unsigned shift, unsigned count) {
  Value& lane = computed_[{}];
  if (!lane) lane = builder_.emit(Op::LaneId, Type::I32);
  return compute(Op::And, compute(Op::ShiftRightLogical, lane, builder_.i32(shift)), builder_.i32(low_bits(count)));
}

Value TileReader::line_of(Lines lines) {
  auto scaled = [&](Value value, uint32_t shift) { return compute(Op::ShiftLeft, value, builder_.i32(shift)); };
  if (lines == Lines::Row) return lane_bits(2, 3);
  if (lines == Lines::WmmaRow) return compute(Op::Or, scaled(lane_bits(0, 1), 2), lane_bits(1, 2));
  if (lines == Lines::SplitWmmaRow) return compute(Op::Or, scaled(lane_bits(3, 1), 2), lane_bits(0, 2));
  const Value parity = lines == Lines::WmmaColumn ? lane_bits(2, 1) : builder_.i32(lines == Lines::OddColumn ? 1 : 0);
  return compute(Op::Or, scaled(lane_bits(0, 2), 1), parity);
}

Value TileReader::choose(std::span<const Value> options, unsigned shift) {
  if (std::ranges::count(options, options[0]) == std::ssize(options)) return options[0];
  const size_t half = options.size() / 2;
  const Value lower = choose(options.first(half), shift);
  const Value upper = choose(options.subspan(half), shift);
  if (lower == upper) return lower;
  const Value bit = lane_bits(shift + std::countr_zero(half), 1);
  Value& known = computed_[{static_cast<uint32_t>(Op::Select), bit.index, lower.index, upper.index}];
  if (!known) known = builder_.select(builder_.compare(Op::Equal, bit, 0), lower, upper);
  return known;
}

Value TileReader::shuffle(Value value, Value lane) {
  if (builder_.function()[value].op == Op::Constant) return value;
  if (builder_.type_of(value) == Type::I32) return compute(Op::Shuffle, value, lane);
  const Value low = shuffle(builder_.emit(Op::Extract, Type::I32, {value}, 0), lane);
  return builder_.emit(Op::Concatenate, Type::F64, {low, shuffle(high_word(builder_, value), lane)});
}

// Tiles whose addresses differ by constants then have one base, which is shuffled once for all of them.
Value TileReader::without_constants(Value address, uint32_t& constants, unsigned depth) {
  constexpr unsigned kMaxDepth = 6;
  const Instruction term = builder_.function()[address];
  if (term.op == Op::Constant) {
    constants += term.immediate;
    return builder_.i32(0);
  }
  if (term.op == Op::SegmentOffset) return without_constants(term.operands[0], constants, depth);
  if ((term.op == Op::Add || term.op == Op::PointerAdd) && depth < kMaxDepth) {
    const Value left = without_constants(term.operands[0], constants, depth + 1);
    const Value right = without_constants(term.operands[1], constants, depth + 1);
    return right == builder_.i32(0) ? left : compute(Op::Add, left, right);
  }
  if (term.type == Type::I32) return address;
  const Op narrowing = term.type == Type::Ptr ? Op::SegmentOffset : Op::Extract;
  Value& known = computed_[{static_cast<uint32_t>(narrowing), address.index}];
  if (!known) known = builder_.emit(narrowing, Type::I32, {address});
  return known;
}

Value TileReader::load(const Instruction& load_tile) {
  uint32_t offset = 0;
  const Value base = without_constants(load_tile.operands[0], offset, 0);
  const Source source = {base, offset, static_cast<uint32_t>(load_tile.immediate & kTileNumberBits) * kTileLines};
  auto load_from = [&](Lines lines, Value index, Width width) {
    const uint32_t bytes = width == Width::Whole ? 4 : 2;
    const Value row = shuffle(base, compute(Op::Or, line_of(lines), builder_.i32(source.first_lane)));
    const Value within = compute(Op::Add, row, compute(Op::Multiply, index, builder_.i32(bytes)));
    return builder_.load(Type::I32, builder_.binary(Op::Add, within, source.offset),
                         {bytes, width, AddressSpace::Shared});
  };
  if ((load_tile.immediate & kTransposedTile) == 0) {
    const Value tile = load_from(Lines::Row, lane_bits(0, 2), Width::Whole);
    sources_[tile] = source;
    return tile;
  }
  const Value low = load_from(Lines::EvenColumn, line_of(Lines::Row), Width::Unsigned16);
  const Value high = load_from(Lines::OddColumn, line_of(Lines::Row), Width::Unsigned16);
  return builder_.binary(Op::Or, low, builder_.binary(Op::ShiftLeft, high, 16));
}

// The part of the offset that all the tiles share is added last, so that it can go into the instruction.
TileReader::Line TileReader::load_line(Value line, const Choice& choice) {
  auto chosen = [&](auto of_source) {
    SmallVector<Value, 4> options;
    for (const Value tile : choice.tiles) options.push_back(of_source(sources_.at(tile)));
    return choose(options, choice.shift);
  };
  const uint32_t common = sources_.at(choice.tiles[0]).offset;
  const Value lane =
      compute(Op::Or, line, chosen([&](const Source& source) { return builder_.i32(source.first_lane); }));
  const Value base = chosen([&](const Source& source) { return shuffle(source.base, lane); });
  const Value start =
      compute(Op::Add, base, chosen([&](const Source& source) { return builder_.i32(source.offset - common); }));
  Line words;
  for (uint32_t word = 0; word < kLineWords; ++word) {
    words[word] = builder_.load(Type::I32, builder_.binary(Op::Add, start, common + 4 * word),
                                {alignment_at(kLineBytes, int64_t{4} * word), Width::Whole, AddressSpace::Shared});
  }
  return words;
}

TileReader::Line TileReader::read(Lines lines, const Choice& choice) {
  std::vector<uint32_t> key(choice.tiles.size());
  std::ranges::transform(choice.tiles, key.begin(), &Value::index);
  key.insert(key.end(), {static_cast<uint32_t>(lines), choice.shift});
  Line& words = lines_[key];
  if (words[0]) return words;
  if (std::ranges::all_of(choice.tiles, [&](Value tile) { return sources_.contains(tile); }))
    return words = load_line(line_of(lines), choice);
  const Value first_lane = lines == Lines::Row
                               ? compute(Op::And, builder_.emit(Op::LaneId, Type::I32), builder_.i32(~(kLineWords - 1)))
                               : compute(Op::Multiply, line_of(lines), builder_.i32(kLineWords));
  for (uint32_t word = 0; word < kLineWords; ++word) {
    SmallVector<Value, 4> options;
    for (const Value tile : choice.tiles)
      options.push_back(shuffle(tile, compute(Op::Or, first_lane, builder_.i32(word))));
    words[word] = choose(options, choice.shift);
  }
  return words;
}

}  // namespace wavecc::opt
