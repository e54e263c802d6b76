// The builtins that make one type from another, on which libstdc++'s <type_traits> rests from GCC 13 on.
#include <algorithm>

#include "sema/declarations/declarations.h"
#include "sema/templates/templates.h"
#include "support/error.h"

namespace wavecc::sema {

namespace {

// Null if it does not apply to the type.
using Transform = const Type* (*)(TypeTable&, const Type*);

template <TypeKind Kind>
const Type* add_if_possible(TypeTable& types, const Type* type) {
  const Type* result =
      indirection_to(types, Kind, Kind == TypeKind::Pointer ? type->without_reference() : type, nullptr);
  return result ? result : type;
}

// [meta.trans]; skim::starts_type_transform knows the same names.
constexpr std::pair<std::string_view, Transform> kTransforms[] = {
    {"__add_lvalue_reference", add_if_possible<TypeKind::LvalueReference>},
    {"__add_pointer", add_if_possible<TypeKind::Pointer>},
    {"__add_rvalue_reference", add_if_possible<TypeKind::RvalueReference>},
    {"__decay",
     [](TypeTable& types, const Type* type) {
       return is_method_type(*type) ? type : types.decayed(type->without_reference());
     }},
    {"__remove_all_extents", [](TypeTable&, const Type* type) { return type->without_arrays(); }},
    {"__remove_cv", [](TypeTable& types,
                       const Type* type) { return types.qualified(type->unqualified, type->qualifiers & kRestrict); }},
    {"__remove_cvref", [](TypeTable&, const Type* type) { return type->without_reference()->unqualified; }},
    {"__remove_extent", [](TypeTable&, const Type* type) { return type->is_array() ? type->element : type; }},
    {"__remove_pointer", [](TypeTable&, const Type* type) { return type->is_pointer() ? type->element : type; }},
    {"__remove_reference", [](TypeTable&, const Type* type) { return type->without_reference(); }},
    {"__underlying_type",
     [](TypeTable&, const Type* type) { return type->is_enumeration() ? type->enumeration->underlying : nullptr; }},
};

}  // namespace

const Type* transform_type(Context& context, const Identifier* name, const Type* type, SourceLocation where) {
  const auto* found = std::ranges::find(kTransforms, name->text(), &std::pair<std::string_view, Transform>::first);
  WAVECC_ASSERT(found != std::end(kTransforms));
  if (const Type* result = found->second(context.types, type)) return result;
  throw Rejection(where, "'{}' does not apply to type '{}'", name->text(), to_string(type));
}

const Type* host_type(Context& context, std::string_view name, TemplateArguments arguments, SourceLocation where) {
  auto* pattern =
      lookup_qualified(context, *context.global, {context.names.intern(name), nullptr, where}).as<Template>();
  if (!pattern || !is_type_template(*pattern))
    throw Rejection(where, "'{}' is not the library's template", name).hard();
  return specialize_type(context, TemplateArgument::of_template(pattern), as_written(arguments, where), where);
}

}  // namespace wavecc::sema
