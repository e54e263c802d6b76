// Lookup of, and choice among, the allocation and deallocation functions.
#include "sema/expressions/allocation_functions.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "sema/classes/classes.h"
#include "sema/expressions/expressions.h"
#include "sema/layout.h"
#include "sema/statements/statements.h"
#include "support/error.h"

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
  return allocation.is_array && !is_replaced ? lookup_qualified(context, *context.global, query(/*is_array=*/false))
                                             : found;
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

const Identifier* deallocator_name(const Context& context) { return context.names.intern("__wavecc_deallocator"); }

const Type* freeing_type(Context& context) {
  const Type* nothing = context.builtin(TypeKind::Void);
  const Type* storage = context.types.pointer_to(nothing);
  return context.types.function(nothing, {&storage, 1});
}

Function* make_helper(Context& context, Class& record, const Identifier* name, const Type* type) {
  Function* function = make_bare_function(context, name, type, record, record.location);
  function->space = ExecutionSpace::HostDevice;
  function->is_inline = function->is_constexpr = function->source->deallocates = true;
  return function;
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

Function* declare_deallocator(Context& context, Class& record, const Function& destructor) {
  const Type* type = context.types.function(context.types.pointer_to(freeing_type(context)), {});
  Function* deallocator = make_helper(context, record, deallocator_name(context), type);
  deallocator->has_this = deallocator->is_virtual = true;
  if (destructor.space == ExecutionSpace::Host && !destructor.is_constexpr) {
    deallocator->space = ExecutionSpace::Host;
    deallocator->is_constexpr = false;
  }
  return deallocator;
}

const Expression* call_deallocator(Context& context, const Expression* object, SourceLocation where) {
  const std::vector<Function*>& functions = object->type->record->virtual_functions;
  const auto found =
      std::ranges::find(functions, deallocator_name(context), [](auto* each) { return each->source->identifier; });
  WAVECC_ASSERT(found != functions.end());
  return build_call(context, **found,
                    make_cast(context, CastKind::NoOp, object, object->type->unqualified, ValueCategory::Lvalue), {},
                    where);
}

const Statement* synthesize_deallocation(Context& context, Function& function) {
  Class& record = *function.owner();
  const Allocation allocation{.type = record.type, .where = function.location};
  Deallocation chosen;
  substitution_failure([&] { chosen = select_deallocation(context, allocation); });
  const Expression* result = nullptr;
  if (!function.has_this) {
    // A class whose objects device code cannot delete may have them all the same.
    const bool can_free = chosen.function && !is_deleted(context, *chosen.function);
    const Expression* storage =
        decay(context, make_variable_reference(context, *function.parameters[0], function.location));
    const Expression* bytes =
        make_integer(context, context.types.size_type(), size_of(context.unit, record.type), function.location);
    result = can_free ? deallocate(context, allocation, storage, bytes) : make_throw(context, function.location);
  } else if (chosen.function && context.is_built_in(chosen.function->location)) {
    result = make_zero(context, function.result_type(), function.location);
  } else {
    Function& freeing = *make_helper(context, record, context.names.intern("__wavecc_free"), freeing_type(context));
    result = make_function_reference(context, freeing, function.location);
  }
  return check_return(context, result, function.location);
}

}  // namespace wavecc::sema
