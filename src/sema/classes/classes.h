// Classes: their members, completion, special member functions, lambdas and the type traits that ask about them.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sema/context.h"
#include "sema/declarations/declarations.h"
#include "support/small_vector.h"

namespace wavecc::sema {

// members.cpp

Class* make_class(Context& context, const Identifier* name, SourceLocation location, Declaration* parent);
// From `struct`, `class`, `union` or `enum`: a definition, or a reference that may also declare.
const Type* parse_tag_specifier(Context& context, bool is_typedef);
// The class, enumeration or class template that an entry declares, shared with the name's other entries.
Declaration* declare_tag(Context& context, Entry& entry);
// Parses the bases and indexes the members, instantiating the class if need be. An undefined class is an error.
void require_members(Context& context, Class& record, SourceLocation where);
// The same, but false if the class is undefined.
bool has_members(Context& context, Class& record);
Field* declare_field(Context& context, Class& record, const Item& item, const Declarator& declarator,
                     const Specifiers& specifiers);
// For an AnonymousMember item, the unnamed field; for a name inside one, that member.
Declaration* resolve_anonymous_member(Context& context, Entry& entry);

// access.cpp: each is about the code at the cursor ([class.access]).

// Whether it may name the member as one of `named`, which is the member's class or derives from it.
bool is_accessible(Context& context, Class& named, const Declaration& member);
// Throws if not. The rules for protected members and for bases are held to only where a template is testing them.
void check_access(Context& context, Class& named, const Declaration& member, SourceLocation where);
// Whether it may convert `derived` to `base`.
bool is_accessible_base(Context& context, Class& derived, const Class& base);

// completion.cpp

void require_complete(Context& context, Class& record, SourceLocation where);
// `use` words the error: "variable has", "field has".
void require_complete(Context& context, const Type* type, SourceLocation where, std::string_view use);
// Whether the class, though it has a definition, is still incomplete at the cursor's point.
bool is_defined_later(const Context& context, const Class& record);
bool is_derived_from(Context& context, Class& derived, const Class& base);
// The steps from `derived` to its one `base`; throws if there are several such subobjects.
std::span<const BaseClass> path_to_base(Context& context, Class& derived, const Class& base, SourceLocation where);
// Direct and indirect ones, in the order that they are constructed.
std::vector<Class*> virtual_bases_of(Class& record);
// Whether the class or one of its bases has a function that overrides this one.
bool is_overridden_in(Class& record, const Function& function);
bool is_aggregate(Context& context, const Type* type);
bool is_abstract(Class& record);

// special_members.cpp

void declare_implicit_members(Context& context, Class& record);
Special classify_special(Context& context, const Function& function);
bool is_deleted(Context& context, Function& function);
bool is_trivial(Context& context, Function& function);
// The members of the bases and fields that a defaulted member calls.
std::vector<Function*> members_called_by(Context& context, Function& defaulted);
Function* find_destructor(Context& context, Class& record);
// Null if destroying an object of this type does nothing.
Function* nontrivial_destructor(Context& context, const Type* type);
// Checks that an object of this type can be destroyed here.
void note_destruction(Context& context, const Type* type, SourceLocation where);
// The constructor of `derived` that stands for one that it inherits.
Function* inheriting_constructor(Context& context, Class& derived, Function& inherited);
bool is_trivially_copyable(Context& context, const Type* type);
bool is_trivial_for_calls(Context& context, const Type* type);

// constructors.cpp

// Parses any mem-initializers at the cursor and adds the implicit ones.
void check_member_initializers(Context& context, Function& constructor);
// Writes the body of a defaulted member or of a function that forwards to another.
void synthesize_function(Context& context, Function& function);
// What a field's default member initializer does; `this` in it is the field's object.
const Expression* default_member_initializer(Context& context, Field& field);
// Whether it, or a member of it if it is anonymous, has a default member initializer.
bool has_default_initializer(const Field& field);

// lambdas.cpp

const Expression* parse_lambda(Context& context);
// The closure of a lambda whose captures are given; one without a name is `this`.
Class* make_closure(Context& context, const Token* introducer, std::span<Variable* const> captures);
// The closure whose body the cursor is in, or null.
Class* current_closure(const Context& context);
// The conversion function of a closure without captures to `pointer`, or to its own pointer type if that is null.
Function* closure_conversion(Context& context, Class& closure, const Type* pointer);
// The item with a template header added for each `auto` parameter; itself if it has none.
const Item* with_invented_parameters(Context& context, const Item* item, const Token* parameters);

// representation.cpp: the types must be complete.

bool is_standard_layout(const Type* type);
bool has_unique_representations(Context& context, const Type* type);
bool are_layout_compatible(Context& context, const Type* a, const Type* b);
// The builtins behind std::is_pointer_interconvertible_with_class and std::is_corresponding_member.
const Expression* test_first_member(Context& context, const Expression* pointer, SourceLocation where);
const Expression* test_corresponding_members(Context& context, const Expression* first, const Expression* second,
                                             SourceLocation where);

// traits.cpp

// __is_class and its like.
bool is_type_trait(std::string_view name);
const Expression* parse_type_trait(Context& context);
const Expression* answer_type_trait(Context& context, const Token* name, std::span<const Type* const> types);
bool is_noexcept(Context& context, const Expression& expression);
// From `noexcept` or `throw`. True if it says that nothing is thrown.
bool parse_exception_specification(Context& context);
// Whether noexcept is part of a function's type, as it is since C++17.
bool has_noexcept_types(const Context& context);
// The type of an expression that names the function.
const Type* type_with_noexcept(Context& context, Function& function);

}  // namespace wavecc::sema
