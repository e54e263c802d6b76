// Expands WarpProduct and LoadTile into the target's own matrix instructions or dot products.
//
// WMMA and MFMA each do the work of two products that share a factor, so a product waits for such a partner until
// something needs its result. Pure instructions that use the result wait with it.
#include <algorithm>
#include <map>

#include "ir/products.h"
#include "ir/queries.h"
#include "isa/opcode.h"
#include "isa/target.h"
#include "opt/expansion.h"
#include "opt/tile_reader.h"
#include "opt/wmma_sums.h"
#include "support/error.h"

namespace wavecc::opt {
namespace {

using Lines = TileReader::Lines;

enum class Method : uint8_t {
  Dots,
  Wmma,   // the partners share their left factor
  Quads,  // MFMA within groups of four lanes, which keeps a wave's two warps apart; they share their right factor
};

// GFX12's WMMA, for which each half of the wave brings half of the depth.
bool splits_depth(const isa::Target& target) {
  return isa::is_available(isa::Op::v_wmma_f32_16x16x16_f16_gfx12, target);
}

Method method_for(const ProductShape& shape, const isa::Target& target) {
  if (shape.row_tiles != 2 || sum_type(shape.left) != Type::F32) return Method::Dots;
  const bool has_wmma = isa::is_available(isa::Op::v_wmma_f32_16x16x16_f16, target) || splits_depth(target);
  if (has_wmma && shape.left != ir::Element::F32) return Method::Wmma;
  // Separate accumulator registers are never allocated.
  return target.accumulators == isa::Accumulators::Unified ? Method::Quads : Method::Dots;
}

class ProductExpander {
 public:
  ProductExpander(Function& function, const isa::Target& target)
      : function_(function),
        target_(target),
        builder_(function),
        reader_(builder_),
        native_(builder_),
        levels_(function.value_count()),
        is_waiting_(function.value_count()) {}

  void run() {
    for (BlockId block = 0; block < function_.blocks.size(); ++block) {
      const std::vector<Value> body = std::exchange(function_.blocks[block].body, {});
      builder_.append_to(block);
      is_gathered_ = false;
      for (const Value value : body) visit(value);
    }
    replacements_.apply(function_);
    native_.finish();
    remove_unreachable_blocks(function_);
  }

 private:
  static bool may_change_shared_memory(const Instruction& instruction) {
    const bool is_elsewhere = instruction.op == Op::Store && instruction.space != AddressSpace::Shared &&
                              instruction.space != AddressSpace::Generic;
    // The whole warp comes to an aligned sync by the same code, so it shows no store that is not in sight here.
    const bool only_meets = instruction.op == Op::WarpSync && instruction.immediate == kAligned;
    return instruction.op != Op::LoadTile && !is_elsewhere && !only_meets &&
           (has_side_effects(instruction) || instruction.op == Op::Call);
  }

  // Products of one level do not depend on each other.
  void visit(Value value) {
    const Instruction instruction = function_[value];
    bool needs_waiting_value = false;
    for (size_t index = 0; instruction.op != Op::Phi && index < instruction.operands.size(); ++index) {
      const Value operand = instruction.operands[index];
      if (function_[operand].block != instruction.block) continue;
      needs_waiting_value |= is_waiting_[operand.index] != 0;
      levels_[value.index] = std::max(levels_[value.index], levels_[operand.index]);
    }
    if (instruction.op == Op::WarpProduct) return visit_product(value);
    if (needs_waiting_value && has_property(instruction.op, kPure)) return hold_back(value);
    if (may_change_shared_memory(instruction)) {
      for (const Value held : std::exchange(waiting_, {})) write_if_waiting(held);
      reader_.forget();
    }
    write(value);
    if (is_sync(instruction.op) || instruction.op == Op::Call) is_gathered_ = false;
  }

  void hold_back(Value value) {
    is_waiting_[value.index] = 1;
    waiting_.push_back(value);
    if (function_[value].op == Op::WarpProduct) unpaired_.push_back(value);
  }

  void visit_product(Value value) {
    ++levels_[value.index];
    const ProductShape shape = shape_of(value);
    const Method method = method_for(shape, target_);
    if (method == Method::Dots) return write(value);
    auto shared_factor = [&](Value product) {
      const std::span<const Value> operands = function_[product].operands;
      return method == Method::Wmma ? operands.first(shape.right_operand(0))
                                    : operands.subspan(shape.right_operand(0), shape.depth_tiles);
    };
    std::erase_if(unpaired_, [&](Value product) { return is_waiting_[product.index] == 0; });
    const auto partner = std::ranges::find_if(unpaired_, [&](Value other) {
      return levels_[other.index] == levels_[value.index] && function_[other].immediate == function_[value].immediate &&
             std::ranges::equal(shared_factor(other), shared_factor(value));
    });
    if (partner == unpaired_.end()) return hold_back(value);
    is_waiting_[partner->index] = 0;
    write_products({*partner, value});
  }

  void write_if_waiting(Value value) {
    if (value.index < is_waiting_.size() && std::exchange(is_waiting_[value.index], 0) != 0) write(value);
  }

  void write_operands(Value value) {
    for (size_t index = 0; index < function_[value].operands.size(); ++index)
      write_if_waiting(function_[value].operands[index]);
    replacements_.resolve_operands(function_[value]);
  }

  void gather() {
    if (!std::exchange(is_gathered_, true)) gather_warp(builder_);
  }

  void write(Value value) {
    if (function_[value].op == Op::WarpProduct) return write_products({value});
    if (function_[value].op != Op::Phi) write_operands(value);
    const Instruction instruction = function_[value];
    const auto sums = instruction.op == Op::Extract ? sums_.find(instruction.operands[0]) : sums_.end();
    builder_.set_location(instruction.location);
    if (instruction.op == Op::LoadTile) {
      gather();
      replacements_.replace(value, reader_.load(instruction));
    } else if (sums != sums_.end() && builder_.type_of(sums->second[0]) == instruction.type &&
               word_count(instruction.type) == 1) {
      replacements_.replace(value, sums->second[instruction.immediate]);
    } else {
      builder_.place(value);
    }
  }

  ProductShape shape_of(Value product) const { return *ProductShape::decode(function_[product].immediate); }

  // One product's operands, and in the end its sums.
  struct Product {
    ProductShape shape;
    SmallVector<Value, 3> operands;

    Value left(unsigned row_tile, unsigned depth) const { return operands[shape.left_operand(row_tile, depth)]; }
    Value right(unsigned depth) const { return operands[shape.right_operand(depth)]; }
    Value& sum(unsigned row_tile, unsigned column) { return operands[shape.addend_operand(2 * row_tile + column)]; }
  };

  void write_products(const SmallVector<Value, 2>& values) {
    for (const Value value : values) write_operands(value);
    builder_.set_location(function_[values[0]].location);
    gather();
    std::vector<Product> products(values.size());
    std::ranges::transform(values, products.begin(),
                           [&](Value value) { return Product{shape_of(value), function_[value].operands}; });
    const ProductShape shape = products[0].shape;
    const Method method = method_for(shape, target_);
    method == Method::Dots   ? write_dots(products[0])
    : method == Method::Wmma ? write_wmma(products)
                             : write_quads(products);
    for (size_t index = 0; index < values.size(); ++index) {
      const SmallVector<Value, 3> sums(
          std::span<const Value>(products[index].operands).subspan(shape.addend_operand(0)));
      const Value whole = builder_.insert({.op = Op::Concatenate, .type = shape.result(), .operands = sums});
      sums_[whole] = sums;
      replacements_.replace(values[index], whole);
    }
  }

  TileReader::Line read_column(const Product& product, unsigned column, unsigned depth) {
    return reader_.read(column == 0 ? Lines::EvenColumn : Lines::OddColumn, {{product.right(depth)}});
  }

  void write_dots(Product& product) {
    const ProductShape& shape = product.shape;
    for (unsigned depth = 0; depth < shape.depth_tiles; ++depth) {
      for (unsigned index = 0; index < shape.sum_count(); ++index) {
        const TileReader::Line left = reader_.read(Lines::Row, {{product.left(index / 2, depth)}});
        const TileReader::Line right = read_column(product, index % 2, depth);
        Value& sum = product.sum(index / 2, index % 2);
        for (size_t word = 0; word < left.size(); ++word)
          sum = write_dot_product(builder_, target_, {left[word], shape.left}, {right[word], shape.right}, sum);
      }
    }
  }

  using Factors = std::array<Value, 2>;
  static constexpr unsigned kProductBit = 3;  // of a lane's number

  Factors read_whole_depth(std::span<const Product> products) {
    constexpr unsigned kRowTileBit = 3;
    constexpr size_t kFactorWords = 8;
    Instruction left = {.op = Op::Concatenate, .type = Type::Words8};
    Instruction right = left;
    for (unsigned depth = 0; depth < products[0].shape.depth_tiles; ++depth) {
      left.operands.append(
          reader_.read(Lines::WmmaRow, {{products[0].left(0, depth), products[0].left(1, depth)}, kRowTileBit}));
      right.operands.append(
          reader_.read(Lines::WmmaColumn, {{products[0].right(depth), products.back().right(depth)}, kProductBit}));
    }
    left.operands.resize(kFactorWords, builder_.i32(0));
    right.operands.resize(kFactorWords, builder_.i32(0));
    return {builder_.insert(left), builder_.insert(right)};
  }

  // The lane's top bit picks the tile of depth. The rows are taken in the order that leaves the sums as GFX11 has them.
  Factors read_half_depth(std::span<const Product> products) {
    constexpr unsigned kRowTileBit = 2;
    constexpr unsigned kDepthBit = 4;
    const Product& first = products[0];
    const unsigned last_depth = first.shape.depth_tiles - 1;
    TileReader::Choice rows = {{}, kRowTileBit};
    TileReader::Choice columns = {{}, kProductBit};
    for (const unsigned depth : {0U, last_depth}) {
      for (unsigned index = 0; index < 4; ++index) rows.tiles.push_back(first.left(index % 2, depth));
      for (const Product* product : {&first, &products.back()}) columns.tiles.push_back(product->right(depth));
    }
    auto joined = [&](TileReader::Line line) {
      if (last_depth == 0) {
        const Value is_inside = builder_.compare(Op::Equal, reader_.lane_bits(kDepthBit, 1), 0);
        for (Value& word : line) word = builder_.select(is_inside, word, builder_.i32(0));
      }
      return builder_.emit(Op::Concatenate, Type::Words4, {line[0], line[1], line[2], line[3]});
    };
    return {joined(reader_.read(Lines::SplitWmmaRow, rows)), joined(reader_.read(Lines::WmmaColumn, columns))};
  }

  // wmma_sums.h gives the layout. A product that has no partner is computed twice.
  void write_wmma(std::span<Product> products) {
    using M = isa::Op;
    constexpr M kOps[2][2] = {{M::v_wmma_f32_16x16x16_bf16, M::v_wmma_f32_16x16x16_f16},
                              {M::v_wmma_f32_16x16x16_bf16_gfx12, M::v_wmma_f32_16x16x16_f16_gfx12}};
    const auto [left, right] = splits_depth(target_) ? read_half_depth(products) : read_whole_depth(products);
    auto for_each_sum = [&](auto visit) {
      for (size_t index = 0; index < 4 * products.size(); ++index)
        visit(products[index / 4].sum(index / 2 % 2, index % 2), (index & 2) * 2 + index / 4 * 2 + index % 2);
    };
    WmmaSums::Sums sums;
    for_each_sum([&](Value sum, size_t place) { sums[place] = sum; });
    const M op = kOps[splits_depth(target_)][products[0].shape.left == ir::Element::F16];
    sums = native_.from_native(
        builder_.emit(Op::Matrix, Type::Words8, {left, right, native_.to_native(sums)}, static_cast<uint64_t>(op)));
    for_each_sum([&](Value& sum, size_t place) { sum = sums[place]; });
  }

  // What each MFMA takes of a line: four halves, or else one float. gfx90a's would flush denormal halves.
  SmallVector<Value, 8> slices_of(const TileReader::Line& line, ir::Element element) {
    SmallVector<Value, 8> slices;
    const bool takes_halves = element == ir::Element::F16 && !target_.features.flushes_half_products;
    for (size_t word = 0; word < line.size(); word += takes_halves ? 2 : 1) {
      if (takes_halves) {
        slices.push_back(builder_.emit(Op::Concatenate, Type::Words2, {line[word], line[word + 1]}));
      } else {
        slices.append(unpack_floats(builder_, {line[word], element}));
      }
    }
    return slices;
  }

  // A quad has two rows of each product, and each of its lanes brings one. So the sums stay where NVIDIA has them.
  void write_quads(std::span<Product> products) {
    const ProductShape& shape = products[0].shape;
    Product& first = products[0];
    Product& last = products.back();
    Value sums[2];
    for (unsigned column = 0; column < 2; ++column) {
      const bool is_pair = products.size() == 2;
      const Value zero = builder_.f32(0);
      sums[column] = builder_.emit(Op::Concatenate, Type::Words4,
                                   {first.sum(0, column), first.sum(1, column), is_pair ? last.sum(0, column) : zero,
                                    is_pair ? last.sum(1, column) : zero});
    }
    for (unsigned depth = 0; depth < shape.depth_tiles; ++depth) {
      const TileReader::Choice rows = {
          {first.left(0, depth), first.left(1, depth), last.left(0, depth), last.left(1, depth)}};
      const SmallVector<Value, 8> left = slices_of(reader_.read(Lines::Row, rows), shape.left);
      const SmallVector<Value, 8> right[] = {slices_of(read_column(first, 0, depth), shape.right),
                                             slices_of(read_column(first, 1, depth), shape.right)};
      for (size_t slice = 0; slice < left.size(); ++slice)
        for (unsigned column = 0; column < 2; ++column)
          sums[column] =
              builder_.emit(Op::QuadProduct, Type::Words4, {left[slice], right[column][slice], sums[column]});
    }
    for (size_t row = 0; row < 2 * products.size(); ++row)
      for (unsigned column = 0; column < 2; ++column)
        products[row / 2].sum(row % 2, column) = builder_.emit(Op::Extract, Type::F32, {sums[column]}, row);
  }

  Function& function_;
  const isa::Target& target_;
  Builder builder_;
  TileReader reader_;
  WmmaSums native_;
  Replacements replacements_;
  std::vector<uint32_t> levels_;  // by value: the longest chain of products in its block that leads to it
  std::vector<uint8_t> is_waiting_;
  std::vector<Value> waiting_;
  std::vector<Value> unpaired_;
  std::map<Value, SmallVector<Value, 3>> sums_;  // by what stands for a product
  bool is_gathered_ = false;
};

}  // namespace

bool expand_warp_products(Function& function, const Context& context) {
  if (!contains(function,
                [](const Instruction& each) { return each.op == Op::WarpProduct || each.op == Op::LoadTile; }))
    return false;
  canonicalise_loops(function, context);
  ProductExpander(function, context.target).run();
  return true;
}

}  // namespace wavecc::opt
