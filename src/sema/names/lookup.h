// Name lookup. Finding a skimmed declaration is what causes it to be parsed.
#pragma once

#include <optional>

#include "sema/context.h"
#include "sema/names/scope.h"
#include "support/small_vector.h"

namespace wavecc::sema {

enum class Wanted : uint8_t {
  Anything,
  TypeOrNamespace,  // before ::
  Tag,              // after struct, class, union or enum
};

struct Query {
  const Identifier* name = nullptr;
  const Token* from = nullptr;  // only what is declared before this is seen; null sees everything
  SourceLocation location = {};
  Wanted wanted = Wanted::Anything;
};

inline Query query_for(const Token* name, Wanted wanted = Wanted::Anything) {
  return {name->identifier, name, name->location, wanted};
}

// One declaration, or any number of functions and function templates.
struct Found {
  bool empty() const { return declarations.empty(); }
  Declaration* single() const { return declarations.size() == 1 ? declarations[0] : nullptr; }
  template <typename T>
  T* as() const {
    return single() ? single()->as<T>() : nullptr;
  }
  void add(Declaration* declaration) {
    if (!declarations.contains(declaration)) declarations.push_back(declaration);
  }

  SmallVector<Declaration*, 4> declarations;
  // After lookup_member: the class or base that declares the name, be that by a using-declaration.
  const Class* holder = nullptr;
};

Found lookup_unqualified(Context& context, Scope* scope, const Query& query);
// Only as far out as the innermost namespace, so that no library part is loaded and little is parsed.
Found lookup_local(Context& context, Scope* scope, const Query& query);
Found lookup_qualified(Context& context, Declaration& qualifier, const Query& query);
Found lookup_member(Context& context, Class& record, const Query& query);
// The name at `first` if only namespaces qualify it, and otherwise nothing. No template is instantiated for this.
Found lookup_through_namespaces(Context& context, const Token* first, Scope* scope);
// Adds what argument-dependent lookup finds.
void lookup_by_arguments(Context& context, const Query& query, Expressions arguments, Found& found);
// A member of std, or null.
Declaration* lookup_standard(Context& context, std::string_view name, SourceLocation where);

bool is_function_or_template(const Declaration& declaration);
// The type that a class, enumeration, typedef or type parameter names; otherwise null.
const Type* type_named_by(const Declaration& declaration);

// A possibly qualified name with any template arguments, as parsed and looked up.
struct Name {
  SourceLocation location() const { return last->location; }
  SourceRange range() const { return {first->location, end[-1].location}; }
  Declaration* single() const { return declarations.size() == 1 ? declarations[0] : nullptr; }

  const Token* first = nullptr;
  const Token* last = nullptr;  // the first token of the last component
  const Token* end = nullptr;
  const Scope* scope = nullptr;  // where it was parsed
  const Identifier* identifier = nullptr;
  Declaration* qualifier = nullptr;
  Declarations declarations;
  std::optional<WrittenArguments> arguments;

  const Type* type = nullptr;          // if it names a type
  TemplateArgument value;              // if it names a value parameter, or a template without arguments
  const Type* dependent = nullptr;     // if its qualifier is dependent: the type that it would be after `typename`
  const Type* special_type = nullptr;  // of `operator T` or `~T`
  bool is_fixed = true;                // no template argument could make its qualifier mean something else
  bool is_member_pointer = false;      // it is the class in C::*
};

// A name that is not found has no declarations; a qualifier that is not found is an error.
// After `.` or `->`, `object` is the type of the object.
Name parse_name(Context& context, Wanted wanted = Wanted::Anything, const Type* object = nullptr);
// The name at the cursor, which stays where it is. Parsing the name next costs nothing more.
const Name& peek_name(Context& context);
// The namespace or class that A::B:: at the cursor denotes.
Declaration& parse_qualifier(Context& context, const Token* end);
// "use of undeclared identifier", or whatever better describes why the name was not found. Unless a template argument
// is to blame, that is an error even during substitution.
Rejection not_found(Context& context, const Name& name, std::string_view unqualified_message);

}  // namespace wavecc::sema
