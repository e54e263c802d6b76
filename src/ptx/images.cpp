// Textures and surfaces, named by the 64-bit handles of their objects. The device library samples them.
#include "ptx/rules.h"
#include "support/format.h"

namespace wavecc::ptx {
namespace {

using ir::Op;
using ir::Value;

constexpr unsigned kChannels = 4;

// A handle, and where in its image to look.
struct Place {
  Value handle;
  Value layer;
  Value axes[3];
};

// A layer's number comes first, and three coordinates are padded to four.
Place read_place(Instruction& in, size_t index, std::string_view geometry, DataType type) {
  const Operand& image = in.operand(index);
  if (image.kind != Operand::Kind::Image || image.elements.size() != 2) in.fail("needs a handle and coordinates in brackets");
  const size_t first = geometry.starts_with('a') ? 1 : 0;
  const size_t axes = geometry.ends_with("cube") ? 3 : geometry[first] - '0';
  const Operand& given = image.elements[1];
  const size_t count = given.elements.size() == 4 || first + axes == 3 ? 4 : first + axes;
  const std::vector<Operand> parts = in.parts(given, count);
  Place place{in.read(image.elements[0], kU64), first == 1 ? in.read(parts[0], kU32) : in.ir().i32(0), {}};
  for (size_t axis = 0; axis < std::size(place.axes); ++axis)
    place.axes[axis] = axis < axes ? in.read(parts[first + axis], type) : in.ir().constant(type.held_as(), 0);
  return place;
}

void sample(Instruction& in) {
  Emitter& ir = in.ir();
  const bool gathers = in.opcode() == "tld4";
  const std::string_view geometry =
      gathers ? in.require_any({"2d"}) : in.require_any({"1d", "2d", "3d", "a1d", "a2d", "cube", "acube"});
  in.require("v4");
  const DataType type = in.take_type("f32 u32 s32");
  const DataType coordinate = in.take_type(geometry == "1d" ? "f32 s32" : "f32");
  Place place = read_place(in, 1, geometry, coordinate);
  if (gathers) place.layer = ir.i32(std::string_view("rgba").find(in.require_any({"r", "g", "b", "a"})));
  const std::string_view shape = gathers ? "gather" : coordinate == kS32 ? "fetch" : geometry.substr(geometry.starts_with('a') ? 1 : 0);
  const Value texel = ir.create_stack_slot(4 * kChannels, 4 * kChannels);
  const Value arguments[] = {texel, place.handle, ir.bits_of(place.axes[0]), ir.bits_of(place.axes[1]), ir.bits_of(place.axes[2]), place.layer};
  ir.call_routine(formatted("__wavecc_ptx_texture_{}_{}", shape, type == kF32 ? "float" : "int"), ir::Type::Void, arguments);
  SmallVector<Value, kChannels> channels;
  for (int64_t channel = 0; channel < kChannels; ++channel)
    channels.push_back(ir.load(type.held_as(), ir.pointer_add(texel, 4 * channel), {4}));
  in.write_vector(channels, type);
}

// A pointer to the element, which is null outside a surface whose mode is .zero.
Value find_element(Instruction& in, size_t index, unsigned bytes) {
  Emitter& ir = in.ir();
  in.require("b");
  in.take_any({"ca", "cg", "cs", "cv", "wb", "wt"});
  const std::string_view geometry = in.require_any({"1d", "2d", "3d", "a1d", "a2d"});
  const std::string_view mode = in.require_any({"zero", "clamp", "trap"});
  const Place place = read_place(in, index, geometry, kS32);
  const Value arguments[] = {place.handle, place.axes[0], place.axes[1], geometry == "3d" ? place.axes[2] : place.layer,
                             ir.i32(bytes), ir.i32(mode == "zero" ? 0 : mode == "clamp" ? 1 : 2)};
  return ir.call_routine("__wavecc_ptx_surface_element", ir::Type::Ptr, arguments);
}

void access_surface(Instruction& in) {
  Emitter& ir = in.ir();
  const bool loads = in.opcode() == "suld";
  const DataType type = in.take_type("b8 b16 b32 b64");
  const unsigned count = in.take_vector_size();
  if (count * type.bytes() > 16) in.fail("cannot move more than 16 bytes");
  const Value element = find_element(in, loads ? 1 : 0, count * type.bytes());
  const ir::Width width = type.bits == 8 ? ir::Width::Unsigned8 : type.bits == 16 ? ir::Width::Unsigned16 : ir::Width::Whole;
  const ir::Access access = {type.bytes(), width, ir::AddressSpace::Global};
  std::vector<Value> values = loads ? std::vector(count, ir.constant(type.held_as(), 0)) : in.read_vector(1, count, type);
  if (loads) in.write_vector(values, type);
  ir.when(ir.compare(Op::NotEqual, element, ir.null_pointer()), [&] {
    for (unsigned index = 0; index < count; ++index) {
      const Value address = ir.offset_by(element, int64_t{index} * type.bytes());
      if (loads) {
        values[index] = ir.load(type.held_as(), address, access);
      } else {
        ir.store(address, values[index], access);
      }
    }
    if (loads) in.write_vector(values, type);
  });
}

constexpr Rule kRules[] = {{"tex", sample}, {"tld4", sample}, {"suld", access_surface}, {"sust", access_surface}};

}  // namespace

std::span<const Rule> image_rules() { return kRules; }

}  // namespace wavecc::ptx
