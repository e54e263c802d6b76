// What the standard promises about how objects are laid out, as the type traits report it.
#include <algorithm>
#include <climits>

#include "sema/classes/classes.h"
#include "sema/expressions/expressions.h"
#include "sema/layout.h"

namespace wavecc::sema {

using enum TokenKind;

namespace {

// The class and each of its bases, as often as it is inherited.
void list_subobjects(const Class& record, std::vector<const Class*>& all) {
  all.push_back(&record);
  for (const BaseClass& base : record.bases) list_subobjects(*base.record, all);
}

// Nothing if two objects with one value may differ even in those bits. A class may keep its own members in the padding
// of a base, so only the whole is compared with its size.
std::optional<uint64_t> count_value_bits(Context& context, const Class& record) {
  uint64_t total = 0;
  for (const BaseClass& base : record.bases) {
    const std::optional<uint64_t> bits = count_value_bits(context, *base.record);
    if (!bits) return std::nullopt;
    total += *bits;
  }
  for (const Field* field : record.fields) {
    const Type* type = field->type;
    if (field->is_padding()) continue;
    if (!type->is_reference() && !has_unique_representations(context, type)) return std::nullopt;
    const uint64_t bits = field->bit_width ? *field->bit_width : CHAR_BIT * size_of(context.unit, type);
    if (record.is_union && bits != CHAR_BIT * size_of(context.unit, record.type)) return std::nullopt;
    total = record.is_union ? bits : total + bits;
  }
  return total;
}

// A standard-layout class has all of its fields from one class, which may be a base.
std::span<Field* const> fields_of(const Class& record) {
  std::span<Field* const> fields = record.fields;
  for (size_t index = 0; fields.empty() && index < record.bases.size(); ++index)
    fields = fields_of(*record.bases[index].record);
  return fields;
}

// [class.mem.general]
bool correspond(Context& context, const Field& a, const Field& b) {
  return are_layout_compatible(context, a.type, b.type) && a.bit_width == b.bit_width &&
         a.no_unique_address == b.no_unique_address && bit_offset_of(context.unit, a) == bit_offset_of(context.unit, b);
}

size_t common_initial_sequence(Context& context, const Class& a, const Class& b) {
  const std::span<Field* const> fields = fields_of(a);
  const auto agree = [&](const Field* x, const Field* y) { return correspond(context, *x, *y); };
  return std::ranges::mismatch(fields, fields_of(b), agree).in1 - fields.begin();
}

// The class whose data member `pointer` points to, if it has a standard layout.
Class* standard_layout_owner(Context& context, const Expression& pointer, SourceLocation where) {
  if (!pointer.type->is_member_pointer())
    throw Rejection(where, "'{}' is not a pointer to a member", to_string(pointer.type));
  Class& owner = *pointer.type->owner->record;
  require_complete(context, owner, where);
  return !pointer.type->element->is_function() && is_standard_layout(owner.type) ? &owner : nullptr;
}

// A pointer to a data member is its offset, whatever its type.
const Expression* has_offset_of(Context& context, const Expression* pointer, Field& field, SourceLocation where) {
  Expression* address = make_prvalue(context, ExpressionKind::MemberAddress, pointer->type, where);
  address->field = &field;
  return built_in_binary(context, equal_equal, pointer, address, where);
}

}  // namespace

// [class.prop]
bool is_standard_layout(const Type* type) {
  type = type->without_arrays();
  if (!type->is_class()) return type->is_scalar();
  const Class& record = *type->record;
  const std::vector<Entry*>& entries = record.source->field_entries;
  const bool has_public_field = std::ranges::any_of(entries, [](auto* each) { return each->placed.item->is_public(); });
  if (record.is_dynamic() || (has_public_field && record.source->has_private_field) ||
      !std::ranges::all_of(record.bases, [](auto& base) { return is_standard_layout(base.record->type); }) ||
      !std::ranges::all_of(record.fields, [](auto* field) { return is_standard_layout(field->type); }))
    return false;
  std::vector<const Class*> classes;
  list_subobjects(record, classes);
  const Class* first_field = record.fields.empty() ? nullptr : record.fields[0]->type->without_arrays()->record;
  if (first_field) classes.push_back(first_field);
  std::ranges::sort(classes);
  if (std::ranges::adjacent_find(classes) != classes.end()) return false;
  std::erase(classes, first_field);
  // As in g++, a base whose fields take no room counts only against the class's own fields.
  const auto has_fields = [&](const Class* each) {
    return !each->fields.empty() && (!each->is_empty || !record.fields.empty());
  };
  return std::ranges::count_if(classes, has_fields) <= 1;
}

// [meta.unary.prop]: every bit of the object takes part in its value.
bool has_unique_representations(Context& context, const Type* type) {
  type = type->without_arrays();
  if (!type->is_class()) return type->is_scalar() && !type->is_floating() && !type->is_null_pointer();
  return is_trivially_copyable(context, type) &&
         count_value_bits(context, *type->record) == CHAR_BIT * size_of(context.unit, type);
}

// [basic.types.general], [dcl.enum] and [class.mem.general]
bool are_layout_compatible(Context& context, const Type* a, const Type* b) {
  if (a->unqualified == b->unqualified) return true;
  if (a->kind != b->kind) return false;
  if (a->is_enumeration()) {
    return a->enumeration->underlying == b->enumeration->underlying &&
           alignment_of(context.unit, a) == alignment_of(context.unit, b);
  }
  if (!a->is_class() || a->record->is_union != b->record->is_union || !is_standard_layout(a) ||
      !is_standard_layout(b) || size_of(context.unit, a) != size_of(context.unit, b))
    return false;
  const std::span<Field* const> fields = fields_of(*a->record);
  const std::span<Field* const> others = fields_of(*b->record);
  const auto agree = [&](const Field* x, const Field* y) { return correspond(context, *x, *y); };
  return a->record->is_union ? std::ranges::is_permutation(fields, others, agree)
                             : std::ranges::equal(fields, others, agree);
}

// [meta.member]
const Expression* test_first_member(Context& context, const Expression* pointer, SourceLocation where) {
  const Class* owner = standard_layout_owner(context, *pointer, where);
  if (!owner || fields_of(*owner).empty()) return make_comma(context, pointer, make_bool(context, false, where));
  return has_offset_of(context, pointer, *fields_of(*owner).front(), where);
}

// [meta.member]
const Expression* test_corresponding_members(Context& context, const Expression* first, const Expression* second,
                                             SourceLocation where) {
  const Class* a = standard_layout_owner(context, *first, where);
  const Class* b = standard_layout_owner(context, *second, where);
  NamedValues named(context, where);
  first = named.add(first);
  second = named.add(second);
  const Expression* result = make_bool(context, false, where);
  const size_t count = a && b && !a->is_union && !b->is_union ? common_initial_sequence(context, *a, *b) : 0;
  for (size_t index = 0; index < count; ++index) {
    Field& x = *fields_of(*a)[index];
    Field& y = *fields_of(*b)[index];
    if (x.bit_width || x.type->unqualified != first->type->element->unqualified ||
        y.type->unqualified != second->type->element->unqualified)
      continue;
    const Expression* both = built_in_binary(context, amp_amp, has_offset_of(context, first, x, where),
                                             has_offset_of(context, second, y, where), where);
    result = built_in_binary(context, pipe_pipe, result, both, where);
  }
  return named.finish(result);
}

}  // namespace wavecc::sema
