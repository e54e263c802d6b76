// Lookup of, and choice among, the allocation and deallocation functions.
#include "sema/expressions/allocation_functions.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "sema/classes/classes.h"
#include "sema/expressions/expressions.h"
#include "sema/layout.h"

namespace wavecc::sema {

namespace {

// What malloc guarantees.
constexpr uint32_t kDefaultNewAlignment = 16;

bool is_users_device_function(const Context& context, const Declaration& declaration) {
  const auto* function = declaration.as<Function>();
  return !context.is_built_in(declaration.location) && (!function || function->space != ExecutionSpace::Host);
}

Found find_functions(Context& context, const Allocation& allocation, std::string_view name) {
  auto query = [&](bool is_array) {
    return Query{context.names.intern(formatted("{}{}", name, is_array ? "[]" : "")), nullptr, allocation.where};
  };
  Class* record = allocation.is_global ? nullptr : allocation.type->without_arrays()->record;
  if (record && has_members(context, *record)) {
    const Found members = lookup_member(context, *record, query(allocation.is_array));
    if (!members.declarations.empty()) return members;
  }
  const Found found = lookup_qualified(context, *context.global, query(allocation.is_array));
  const bool is_replaced = std::any_of(found.declarations.begin(), found.declarations.end(),
                                       [&](auto* each) { return is_users_device_function(context, *each); });
  // The standard array forms call the others, which the program may have replaced.
  return allocation.is_array && !is_replaced ? lookup_qualified(context, *context.global, query(false)) : found;
}

const Type* alignment_type(Context& context, SourceLocation where) {
  const Declaration* declaration = lookup_standard(context, "align_val_t", where);
  const Type* type = declaration ? type_named_by(*declaration) : nullptr;
  if (!type || !type->is_enumeration()) throw Rejection(where, "'std::align_val_t' must be an enumeration");
  return type;
}

const Expression* alignment_argument(Context& context, const Allocation& allocation) {
  return make_integer(context, alignment_type(context, allocation.where), alignment_of(context.unit, allocation.type),
                      allocation.where);
}

bool is_over_aligned(Context& context, const Type* type) {
  const Type* element = type->without_arrays();
  return element->is_class() && has_members(context, *element->record) &&
         alignment_of(context.unit, element) > kDefaultNewAlignment;
}

struct Deallocation {
  Function* function = nullptr;
  bool takes_size = false;
  bool takes_alignment = false;
};

// Empty for a placement form.
std::optional<Deallocation> as_deallocation(Context& context, Function& function, SourceLocation where) {
  std::span<const Type* const> rest = function.type->parameters;
  if (rest.empty() || function.space == ExecutionSpace::Host) return std::nullopt;
  if (!rest[0]->is_pointer() || !rest[0]->element->is_void())
    reject_unsupported(where, "a destroying 'operator delete' is");
  rest = rest.subspan(1);
  const bool takes_size = !rest.empty() && rest[0] == context.types.size_type();
  rest = rest.subspan(takes_size);
  const bool takes_alignment = !rest.empty() && rest[0] == alignment_type(context, where);
  if (rest.size() != static_cast<size_t>(takes_alignment)) return std::nullopt;
  return Deallocation{&function, takes_size, takes_alignment};
}

Deallocation select_deallocation(Context& context, const Allocation& allocation) {
  const bool wants_alignment = is_over_aligned(context, allocation.type);
  // The program's replacement comes before the library's. A class prefers to be told no size, and the program to be.
  auto merit = [&](const Deallocation& each) {
    const bool knows_size = !allocation.is_array || nontrivial_destructor(context, allocation.type);
    return std::tuple(each.takes_alignment == wants_alignment, !context.is_built_in(each.function->location),
                      each.takes_size == (knows_size && !each.function->owner()));
  };
  std::optional<Deallocation> best;
  for (Declaration* declaration : find_functions(context, allocation, "operator delete").declarations) {
    auto* function = declaration->as<Function>();
    const std::optional<Deallocation> each =
        function ? as_deallocation(context, *function, allocation.where) : std::nullopt;
    if (each && (!best || merit(*each) > merit(*best))) best = each;
  }
  if (!best) throw Rejection(allocation.where, "no suitable 'operator delete' for device code");
  return *best;
}

bool reads_size(Context& context, const Deallocation& deallocation) {
  if (!deallocation.takes_size || context.is_built_in(deallocation.function->location)) return false;
  find_definition(context, *deallocation.function);
  const std::optional<FunctionDeclaration>& definition = deallocation.function->source->definition;
  return !definition || definition->parameters.size() < 2 || !definition->parameters[1].variable->name.empty();
}

void check_deletion_through_base(Context& context, Class& made, Class& deleted, SourceLocation where) {
  if (!is_derived_from(context, made, deleted)) return;
  const Deallocation right = select_deallocation(context, {.type = made.type, .where = where});
  const Deallocation called = select_deallocation(context, {.type = deleted.type, .where = where});
  const bool are_standard =
      context.is_built_in(right.function->location) && context.is_built_in(called.function->location);
  const bool differs_in_size = size_of(context.unit, made.type) != size_of(context.unit, deleted.type);
  if (are_standard || (right.function == called.function && !(differs_in_size && reads_size(context, called)))) return;
  reject_unsupported(
      where, formatted("deleting a '{}' through its base '{}', which would call 'operator delete' differently, is",
                       qualified_name(made), qualified_name(deleted)));
}

// Whether the class is new to the list.
bool add_class(std::vector<Class*>& classes, Class* record) {
  if (std::find(classes.begin(), classes.end(), record) != classes.end()) return false;
  classes.push_back(record);
  return true;
}

}  // namespace

const Expression* allocate(Context& context, const Allocation& allocation, const Expression* bytes,
                           Expressions placement) {
  const SourceLocation where = allocation.where;
  const Found found = find_functions(context, allocation, "operator new");
  const OverloadSet set{.identifier = context.names.intern("operator new"),
                        .declarations = context.arena.copy(found.declarations),
                        .arguments = {}};
  auto call_with = [&](std::vector<const Expression*> arguments) {
    arguments.insert(arguments.end(), placement.begin(), placement.end());
    return check_call(context, make_overloads(context, set, where), arguments, where);
  };
  const Expression* call = nullptr;
  if (is_over_aligned(context, allocation.type))
    substitution_failure([&] { call = call_with({bytes, alignment_argument(context, allocation)}); });
  if (!call) call = call_with({bytes});
  if (!call->type->is_pointer() || !call->is_prvalue()) throw Rejection(where, "'operator new' must return a pointer");
  return call;
}

const Expression* deallocate(Context& context, const Allocation& allocation, const Expression* storage,
                             const Expression* bytes) {
  const Deallocation deallocation = select_deallocation(context, allocation);
  std::vector<const Expression*> arguments{storage};
  if (deallocation.takes_size) arguments.push_back(bytes);
  if (deallocation.takes_alignment) arguments.push_back(alignment_argument(context, allocation));
  return build_call(context, *deallocation.function, nullptr, arguments, allocation.where);
}

uint64_t cookie_bytes(Context& context, const Allocation& allocation) {
  if (!allocation.type->without_arrays()->is_class()) return 0;
  Deallocation deallocation;
  substitution_failure([&] { deallocation = select_deallocation(context, allocation); });
  const bool needs_count =
      nontrivial_destructor(context, allocation.type) || (deallocation.takes_size && deallocation.function->owner());
  return needs_count ? std::max<uint64_t>(sizeof(uint64_t), alignment_of(context.unit, allocation.type)) : 0;
}

void note_polymorphic_new(Context& context, const Allocation& allocation) {
  Class* made = allocation.type->record;
  if (context.is_unevaluated || !add_class(context.classes_made_by_new, made)) return;
  for (Class* deleted : std::vector(context.classes_deleted_virtually))
    check_deletion_through_base(context, *made, *deleted, allocation.where);
}

void note_polymorphic_delete(Context& context, const Allocation& allocation) {
  Class* deleted = allocation.type->record;
  if (context.is_unevaluated || !add_class(context.classes_deleted_virtually, deleted)) return;
  for (Class* made : std::vector(context.classes_made_by_new))
    check_deletion_through_base(context, *made, *deleted, allocation.where);
}

}  // namespace wavecc::sema
