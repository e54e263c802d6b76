// Scopes: tables from a name to the declarations, parsed or merely skimmed, that introduce it.
#pragma once

#include <span>

#include "sema/context.h"

namespace wavecc::sema {

// One declaration of a name.
struct Entry {
  const Identifier* name = nullptr;
  const Token* where = nullptr;  // it is visible after this token; null means everywhere
  Placed placed;                 // null if it was parsed from the start
  Scope* home = nullptr;
  Entry* next = nullptr;  // of the same name, in source order
  Entry* last = nullptr;  // only in the first
  Progress progress = Progress::Pending;
  Declarations declarations;  // several for a using-declaration
  const Rejection* failure = nullptr;
};

// A using-directive, or the one that an inline or anonymous namespace implies.
struct Directive {
  const Token* target = nullptr;  // null if implied
  Scope* nominated = nullptr;
  bool is_being_resolved = false;
  bool is_inline = false;
  Directive* next = nullptr;
};

enum class ScopeKind : uint8_t { Namespace, Class, Enumeration, TemplateParameters, Parameters, Block };

struct Scope {
  Entry* find(const Identifier* name) const;

  ScopeKind kind = ScopeKind::Block;
  bool is_dependent = false;  // template parameters stand for themselves here: a pattern is being parsed
  bool has_packs = false;
  bool is_instantiation = false;
  Scope* parent = nullptr;
  Declaration* owner = nullptr;  // the innermost namespace, class, enumeration or function
  const Type* this_type = nullptr;
  Declaration* declared = nullptr;  // the template whose parameters these are
  Directive* directives = nullptr;
  Scope* for_terms = nullptr;  // see scope_for_terms

  // Of a TemplateParameters scope, for the parameters that `auto` invents, which have no name.
  std::span<const skim::TemplateParameter> parameters;
  std::span<Alias*> bound;

  std::span<Entry*> slots;  // open addressing
  uint32_t names = 0;
};

// It inherits what it does not override from `parent`.
Scope* make_scope(Context& context, ScopeKind kind, Scope* parent, Declaration* owner = nullptr);
Scope* scope_of(Context& context, Declaration& declaration, SourceLocation where);
Scope* enclosing_namespace(Scope* scope);

Entry* add_entry(Context& context, Scope& scope, const Identifier* name, const Token* where, Placed placed);
Entry* declare(Context& context, Scope& scope, const Identifier* name, const Token* where, Declaration* declaration);
void add_directive(Context& context, Scope& scope, const Directive& directive);

// Enters a block scope until the end of the C++ one.
class BlockScope {
 public:
  explicit BlockScope(Context& context) : scope_(context.scope, make_scope(context, ScopeKind::Block, context.scope)) {}

 private:
  Override<Scope*> scope_;
};

// Creates the global namespace and indexes the unit in it.
void index_unit(Context& context, std::span<const Token> tokens);
// Indexes the parts of the device library that provide `name`, the first time that it is asked for.
void load_library(Context& context, const Identifier* name);
// Indexes anything but a namespace. Returns the entry, if the item gets one.
Entry* index_item(Context& context, Scope& scope, const Item& item);

}  // namespace wavecc::sema
