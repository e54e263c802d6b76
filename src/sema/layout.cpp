// Class layout, by the steps of the Itanium C++ ABI's section 2.4, with g++'s rules for packing.
#include "sema/layout.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include "sema/unit.h"
#include "support/error.h"
#include "support/format.h"
#include "support/rounding.h"

namespace wavecc::sema {
namespace {

// Offsets in bits must not overflow.
constexpr uint64_t kMaxObjectBytes = uint64_t{1} << 56;

uint64_t find_offset(const std::vector<PlacedBase>& placed, const Class& base) {
  const auto found = std::find_if(placed.begin(), placed.end(), [&](const PlacedBase& p) { return p.record == &base; });
  WAVECC_ASSERT(found != placed.end());
  return found->offset;
}

bool has_record(const std::vector<PlacedBase>& placed, const Class* record) {
  return std::any_of(placed.begin(), placed.end(), [&](const PlacedBase& p) { return p.record == record; });
}

// A base or field that has been, or is being, given an offset.
struct Component {
  const Type* type = nullptr;
  uint64_t offset = 0;
  bool is_base = false;
};

// Lists the subobjects of empty class type that start in a range of offsets. Two of one type may not coincide.
class EmptySubobjects {
 public:
  EmptySubobjects(Unit& unit, uint64_t begin, uint64_t end) : unit_(unit), begin_(begin), end_(end) {}

  void add(const Component& component) {
    const Type* innermost = component.type->without_arrays();
    if (component.offset >= end_ || !innermost->is_class()) return;
    if (!layout_of(unit_, *innermost->record).has_empty_subobject) return;
    if (component.type->is_array()) {
      add_elements(component);
    } else {
      add_class(*component.type->record, component);
    }
  }

  bool intersects(const EmptySubobjects& other) const {
    return std::any_of(found_.begin(), found_.end(), [&](const PlacedBase& mine) {
      return std::any_of(other.found_.begin(), other.found_.end(), [&](const PlacedBase& theirs) {
        return mine.record == theirs.record && mine.offset == theirs.offset;
      });
    });
  }

 private:
  void add_elements(const Component& array) {
    const uint64_t stride = size_of(unit_, array.type->element);
    if (stride == 0 || array.type->count == Type::kUnknownBound) return;
    uint64_t index = begin_ > array.offset ? (begin_ - array.offset) / stride : 0;
    for (; index < array.type->count && array.offset + index * stride < end_; ++index) {
      add({array.type->element, array.offset + index * stride});
    }
  }

  void add_class(Class& record, const Component& component) {
    const ClassLayout& layout = layout_of(unit_, record);
    const uint64_t offset = component.offset;
    if (record.is_empty && offset >= begin_) found_.push_back({&record, offset});
    for (const PlacedBase& base : layout.bases) add({base.record->type, offset + base.offset, true});
    for (const Field* field : record.fields) add({field->type, offset + layout.field_bit_offsets[field->index] / 8});
    if (component.is_base) return;
    for (const PlacedBase& base : layout.virtual_bases) add({base.record->type, offset + base.offset, true});
  }

  Unit& unit_;
  uint64_t begin_;
  uint64_t end_;
  std::vector<PlacedBase> found_;
};

class LayoutBuilder {
 public:
  LayoutBuilder(Unit& unit, Class& record, ClassLayout& layout) : unit_(unit), record_(record), layout_(layout) {}

  void build() {
    find_virtual_bases(record_);
    choose_primary_base();
    place_non_virtual_bases();
    for (const Field* field : record_.fields) place_field(*field);
    round_data_to_bytes();
    raise_alignment(record_.alignment);
    layout_.non_virtual_size = layout_.size;
    layout_.non_virtual_alignment = layout_.alignment;
    place_virtual_bases();
    finish();
  }

 private:
  // A virtual base that lies at the start of a subobject whose primary base it is.
  struct SharedBase {
    const Class* base = nullptr;
    const Class* within = nullptr;  // the virtual base that holds that subobject, or null
    uint64_t offset = 0;            // of the subobject, from the start of `within`
  };

  void find_virtual_bases(const Class& derived) {
    for (const BaseClass& base : derived.bases) {
      if (base.is_virtual && has_record(layout_.virtual_bases, base.record)) continue;
      if (base.is_virtual) layout_.virtual_bases.push_back({base.record});
      const BaseClass& primary = layout_of(unit_, *base.record).primary_base;
      if (primary.is_virtual) indirect_primaries_.push_back({primary.record});
      if (base.record->has_virtual_bases) find_virtual_bases(*base.record);
    }
  }

  void choose_primary_base() {
    for (const BaseClass& base : record_.bases) {
      if (base.is_virtual || !base.record->is_dynamic()) continue;
      layout_.primary_base = base;
      return;
    }
    for (const PlacedBase& base : layout_.virtual_bases) {
      if (!base.record->is_dynamic() || layout_of(unit_, *base.record).non_virtual_size != kPointerBytes) continue;
      const bool is_taken = has_record(indirect_primaries_, base.record);
      if (!is_taken || layout_.primary_base.record == nullptr) layout_.primary_base = {base.record, true};
      if (!is_taken) return;
    }
  }

  void place_non_virtual_bases() {
    const BaseClass& primary = layout_.primary_base;
    if (primary.record != nullptr) {
      place_base(*primary.record);
    } else if (record_.is_dynamic()) {
      raise_alignment(record_.is_packed ? 1 : limited(kPointerBytes));
      extend_data(kPointerBytes);
    }
    for (const BaseClass& base : record_.bases) {
      if (base.is_virtual) continue;
      layout_.bases.push_back(
          {base.record, base.record == primary.record && !primary.is_virtual ? 0 : place_base(*base.record)});
    }
  }

  uint64_t place_base(Class& base) {
    const ClassLayout& inner = layout_of(unit_, base);
    const uint32_t alignment = base.is_empty ? inner.alignment : limited(inner.non_virtual_alignment);
    const uint64_t offset = place({base.type, 0, true}, alignment, base.is_empty);
    if (!base.is_empty) extend_data(offset + inner.non_virtual_size);
    return offset;
  }

  // Finds the first offset at which no two empty subobjects of one type coincide.
  uint64_t place(Component component, uint32_t alignment, bool is_empty) {
    round_data_to_bytes();
    const uint64_t end = record_.is_union ? 0 : align_up(data_bits_ / 8, alignment);
    if (!record_.is_union && (!is_empty || has_conflict(component))) {
      for (component.offset = end; has_conflict(component);) component.offset += alignment;
    }
    raise_alignment(alignment);
    if (is_empty) layout_.size = std::max(layout_.size, component.offset + size_of(unit_, component.type));
    if (const Type* innermost = component.type->without_arrays(); innermost->is_class()) {
      const ClassLayout& inner = layout_of(unit_, *innermost->record);
      layout_.has_mutable_field |= inner.has_mutable_field;
      if (inner.has_empty_subobject) placed_.push_back(component);
    }
    return component.offset;
  }

  bool has_conflict(const Component& component) {
    if (component.offset >= layout_.size) return false;
    const uint64_t end = std::min(layout_.size, component.offset + size_of(unit_, component.type));
    EmptySubobjects arriving(unit_, component.offset, end);
    EmptySubobjects present(unit_, component.offset, end);
    arriving.add(component);
    for (const Component& other : placed_) present.add(other);
    return arriving.intersects(present);
  }

  void place_field(const Field& field) {
    layout_.has_mutable_field |= field.is_mutable;
    if (field.bit_width) return layout_.field_bit_offsets.push_back(place_bit_field(field));
    const bool may_overlap = field.no_unique_address && field.type->is_class();
    const bool is_empty = may_overlap && field.type->record->is_empty;
    const uint32_t natural = is_packed(field) ? 1 : alignment_of(unit_, field.type);
    const uint64_t offset = place({field.type}, limited(std::max(natural, field.alignment)), is_empty);
    if (!may_overlap) extend_data(offset + size_of(unit_, field.type));
    if (may_overlap && !is_empty) {
      const ClassLayout& inner = layout_of(unit_, *field.type->record);
      extend_data(offset + std::max(inner.data_size, inner.non_virtual_size));
    }
    layout_.field_bit_offsets.push_back(offset * 8);
  }

  // A packed class leaves alone a member that is neither plain data nor packed itself.
  bool is_packed(const Field& field) {
    if (field.is_packed || !record_.is_packed) return field.is_packed;
    const Type* innermost = field.type->without_arrays();
    if (!innermost->is_class()) return true;
    unit_.require_complete(*innermost->record);
    return innermost->record->is_pod_for_layout || innermost->record->is_packed;
  }

  uint64_t place_bit_field(const Field& field) {
    const uint64_t width = *field.bit_width;
    const uint64_t type_bits = size_of(unit_, field.type) * 8;
    const uint64_t unit_bits = std::max(type_bits, std::min<uint64_t>(std::bit_floor(width), 128));
    const bool is_dense = is_packed(field) || record_.max_field_alignment != 0;
    uint64_t offset = record_.is_union ? 0 : data_bits_;
    if (field.alignment != 0) offset = align_up(offset, limited(field.alignment) * 8);
    if (width == 0 || (!is_dense && offset % unit_bits + width > unit_bits)) offset = align_up(offset, unit_bits);
    if (!field.is_padding()) {
      const bool is_unaligned = is_packed(field) && record_.max_field_alignment == 0;
      raise_alignment(limited(std::max<uint32_t>(is_unaligned ? 1 : unit_bits / 8, field.alignment)));
    }
    data_bits_ = std::max(data_bits_, offset + width);
    return offset;
  }

  void place_virtual_bases() {
    if (layout_.primary_base.is_virtual) shared_.push_back({layout_.primary_base.record});
    std::vector<PlacedBase> visited;
    find_shared_bases(record_, layout_, {}, visited);
    for (PlacedBase& base : layout_.virtual_bases) {
      if (find_shared(base.record) == nullptr) base.offset = place_base(*base.record);
    }
    for (PlacedBase& base : layout_.virtual_bases) base.offset = virtual_offset(base.record);
  }

  // Of the subobjects that have one virtual base as their primary base, the first in graph order gets it.
  void find_shared_bases(const Class& derived, const ClassLayout& layout, SharedBase where,
                         std::vector<PlacedBase>& visited) {
    for (const BaseClass& base : derived.bases) {
      if (!base.record->has_virtual_bases || (base.is_virtual && has_record(visited, base.record))) continue;
      if (base.is_virtual) visited.push_back({base.record});
      const ClassLayout& inner = layout_of(unit_, *base.record);
      SharedBase here = {inner.primary_base.record, base.record};
      if (!base.is_virtual) here = {here.base, where.within, where.offset + find_offset(layout.bases, *base.record)};
      if (inner.primary_base.is_virtual && find_shared(here.base) == nullptr) shared_.push_back(here);
      find_shared_bases(*base.record, inner, here, visited);
    }
  }

  const SharedBase* find_shared(const Class* base) const {
    const auto found =
        std::find_if(shared_.begin(), shared_.end(), [&](const SharedBase& s) { return s.base == base; });
    return found == shared_.end() ? nullptr : &*found;
  }

  uint64_t virtual_offset(const Class* base) const {
    if (base == nullptr) return 0;
    const SharedBase* shared = find_shared(base);
    return shared != nullptr ? virtual_offset(shared->within) + shared->offset
                             : find_offset(layout_.virtual_bases, *base);
  }

  void finish() {
    // g++ gives no byte to a class whose members are all arrays of no elements.
    const bool needs_a_byte = layout_.size == 0 && (record_.is_empty || record_.fields.empty());
    layout_.size = align_up(needs_a_byte ? 1 : layout_.size, layout_.alignment);
    layout_.data_size = data_bits_ / 8;
    if (record_.is_pod_for_layout) layout_.data_size = layout_.non_virtual_size = layout_.size;
    if (record_.is_empty) layout_.data_size = 0;
    layout_.has_empty_subobject = record_.is_empty || !placed_.empty();
  }

  uint32_t limited(uint32_t alignment) const {
    return record_.max_field_alignment != 0 ? std::min(alignment, record_.max_field_alignment) : alignment;
  }
  void raise_alignment(uint32_t alignment) { layout_.alignment = std::max(layout_.alignment, alignment); }
  void round_data_to_bytes() { extend_data((data_bits_ + 7) / 8); }
  void extend_data(uint64_t end) {
    if (end > kMaxObjectBytes)
      throw InputError(formatted("'{}' is too large", to_string(record_.type)), record_.location);
    data_bits_ = std::max(data_bits_, end * 8);
    layout_.size = std::max(layout_.size, end);
  }

  Unit& unit_;
  Class& record_;
  ClassLayout& layout_;
  uint64_t data_bits_ = 0;
  std::vector<Component> placed_;  // those that hold an empty subobject
  std::vector<PlacedBase> indirect_primaries_;
  std::vector<SharedBase> shared_;
};

uint64_t array_size(Unit& unit, const Type* type) {
  if (type->count == Type::kUnknownBound) return 0;
  const uint64_t element = size_of(unit, type->element);
  if (element != 0 && type->count > kMaxObjectBytes / element) {
    throw InputError(formatted("'{}' is too large", to_string(type)));
  }
  return element * type->count;
}

}  // namespace

const ClassLayout& layout_of(Unit& unit, Class& record) {
  if (record.layout != nullptr) return *record.layout;
  unit.require_complete(record);
  auto* layout = unit.arena().make<ClassLayout>();
  LayoutBuilder(unit, record, *layout).build();
  record.layout = layout;
  return *layout;
}

uint64_t size_of(Unit& unit, const Type* type) {
  if (type->is_integer_or_enumeration()) return (type->integer_bits() + 7) / 8;
  switch (type->kind) {
    case TypeKind::Void:  // g++ lets void* and function pointers step by bytes
    case TypeKind::Function:
      return 1;
    case TypeKind::Half:
      return 2;
    case TypeKind::Float:
      return 4;
    case TypeKind::Double:
    case TypeKind::NullPointer:
    case TypeKind::Pointer:
    case TypeKind::LvalueReference:
    case TypeKind::RvalueReference:
      return 8;
    case TypeKind::LongDouble:
      return 16;
    case TypeKind::MemberPointer:
      return type->element->is_function() ? 2 * kPointerBytes : kPointerBytes;
    case TypeKind::Array:
      return array_size(unit, type);
    case TypeKind::Class:
      return layout_of(unit, *type->record).size;
    default:
      throw InputError(formatted("'{}' has no size", to_string(type)));
  }
}

uint32_t alignment_of(Unit& unit, const Type* type) {
  type = type->without_arrays();
  if (type->is_class()) return layout_of(unit, *type->record).alignment;
  const uint32_t natural = type->is_member_pointer() ? kPointerBytes : static_cast<uint32_t>(size_of(unit, type));
  return type->is_enumeration() ? std::max(natural, type->enumeration->alignment) : natural;
}

uint64_t data_size_of(Unit& unit, const Type* type) {
  return type->is_class() ? layout_of(unit, *type->record).data_size : size_of(unit, type);
}

bool is_immutable(Unit& unit, const Type* type) {
  if (type->is_reference()) return true;
  if (!type->is_const() || type->is_volatile()) return false;
  type = type->without_arrays();
  return !type->is_class() || !layout_of(unit, *type->record).has_mutable_field;
}

uint64_t bit_offset_of(Unit& unit, const Field& field) {
  return layout_of(unit, field.owner()).field_bit_offsets[field.index];
}

uint64_t base_offset_of(Unit& unit, Class& derived, const Class& base) {
  return find_offset(layout_of(unit, derived).bases, base);
}

uint64_t virtual_base_offset_of(Unit& unit, Class& complete, const Class& base) {
  return find_offset(layout_of(unit, complete).virtual_bases, base);
}

uint64_t path_offset_of(Unit& unit, Class& derived, std::span<const BaseClass> path) {
  uint64_t offset = 0;
  Class* current = &derived;
  for (const BaseClass& step : path) {
    WAVECC_ASSERT(!step.is_virtual);
    offset += base_offset_of(unit, *current, *step.record);
    current = step.record;
  }
  return offset;
}

}  // namespace wavecc::sema
