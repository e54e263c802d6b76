// The state of a unit's analysis, and the token cursor that the grammar functions share.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <vector>

#include "lexer/token.h"
#include "sema/rejection.h"
#include "sema/sources.h"
#include "sema/unit.h"
#include "skim/skimmer.h"
#include "skim/tokens.h"
#include "support/arena.h"

namespace wavecc::sema {

// docs/language.md states these.
inline constexpr unsigned kMaxNesting = 1024;
inline constexpr unsigned kMaxTreeDepth = 16384;
inline constexpr unsigned kMaxInstantiationDepth = 1024;
inline constexpr unsigned kMaxInstantiations = 500'000;
inline constexpr size_t kMaxPackLength = 65536;
inline constexpr size_t kMaxExpressions = 16'000'000;

struct BodyState;
struct Entry;
struct Name;

// All that a detour to another declaration saves and restores.
struct ParseState {
  const Token* token = nullptr;
  Scope* scope = nullptr;
  Function* user = nullptr;  // the function whose code this becomes part of
  BodyState* body = nullptr;
  Expansion* expansion = nullptr;
  bool is_unevaluated = false;
  bool in_template_arguments = false;  // so that `>` ends an expression
  unsigned nesting = 0;
  const Name* peeked = nullptr;  // the name that starts at peeked->first, already parsed
};

// A kernel, device variable or device function: an entry, or else a definition with a qualified name.
struct Root {
  Entry* entry = nullptr;
  Placed placed;
};

struct Context : ParseState {
  Context(Unit& owner, Preprocessor& tokens_source, Diagnostics& sink);

  bool at(TokenKind kind) const { return token->is(kind); }
  bool at_word(std::string_view word) const { return at(TokenKind::identifier) && token->text() == word; }
  SourceLocation here() const { return token->location; }
  bool accept(TokenKind kind) { return at(kind) && (++token, true); }
  const Token* expect(TokenKind kind);
  // Reports a missing `;` at the end of the previous token, as people look for it there.
  void expect_semicolon(std::string_view after);

  const Type* builtin(TypeKind kind) const { return types.builtin(kind); }
  bool is_built_in(SourceLocation location) const;
  // Whether an expression is only being tried for validity. Rules that we let other code break must hold here, since
  // the answer chooses among overloads.
  bool is_substituting() const { return is_unevaluated && !user; }
  // Throws if the native stack is nearly used up, whatever has recursed.
  void check_stack(SourceLocation where);
  // Long argument lists count for more, as they take more memory.
  void count_instantiation(SourceLocation where, size_t arguments);

  template <typename T>
  T* make_declaration(const Identifier* name, SourceLocation location, Declaration* parent) {
    T* declaration = arena.make<T>();
    declaration->serial = next_serial++;
    declaration->name = name ? name->text() : std::string_view();
    declaration->location = location;
    declaration->parent = parent;
    return declaration;
  }
  void assign_discriminator(Declaration& declaration);

  Unit& unit;
  Preprocessor& preprocessor;
  Diagnostics& diagnostics;
  Arena arena;
  TypeTable types;
  skim::SpecialNames names;
  skim::Skimmer skimmer;

  std::span<const Token> tokens;
  std::vector<std::span<const Token>> library_tokens;
  Namespace* global = nullptr;
  Namespace* standard = nullptr;
  std::vector<Root> roots;
  std::vector<Placed> namespace_blocks;
  std::vector<Placed> assertions;  // the user's, at namespace scope
  // Definitions with a qualified name, specializations and deduction guides, by their last name.
  std::unordered_map<const Identifier*, std::vector<Placed>> elsewhere;
  std::unordered_map<const Item*, Function*> functions_elsewhere;
  std::unordered_map<const Token*, std::span<const Item>> skimmed_classes;
  std::map<std::pair<const Scope*, const Token*>, const Type*> defined_tags;
  std::map<std::pair<uint32_t, std::string_view>, uint32_t> discriminators;
  std::unordered_map<const Variable*, Variable*> static_copies;
  std::vector<Class*> classes_made_by_new;  // the polymorphic ones
  std::vector<Class*> classes_deleted_virtually;
  std::vector<bool> library_was_asked;  // by identifier
  std::vector<bool> names_a_template;   // by identifier: some template, somewhere, has that name
  size_t arrays_searched_for_templates = 0;

  std::vector<Function*> failed_functions;  // whose errors have not been reported yet

  uint32_t next_serial = 0;
  unsigned instantiation_depth = 0;
  unsigned instantiations = 0;
  size_t expressions = 0;
  uintptr_t stack_checked_to = 0;
  bool knows_stack_limit = false;
};

// Gives a variable another value until the end of the scope.
template <typename T>
class Override {
 public:
  Override(T& variable, std::type_identity_t<T> value) : variable_(variable), saved_(std::exchange(variable, value)) {}
  Override(const Override&) = delete;
  ~Override() { variable_ = saved_; }

 private:
  T& variable_;
  T saved_;
};

// Parses somewhere else, with a clean state, until the end of the scope.
class Detour {
 public:
  Detour(Context& context, const Token* token, Scope* scope);
  Detour(const Detour&) = delete;
  ~Detour() { static_cast<ParseState&>(context_) = saved_; }

  // What is parsed becomes part of the code that was being checked, as a default argument does.
  void keep_user() {
    context_.user = saved_.user;
    context_.is_unevaluated = saved_.is_unevaluated;
  }

 private:
  Context& context_;
  ParseState saved_;
};

// Counts one level of syntactic nesting.
class Nested {
 public:
  explicit Nested(Context& context);

 private:
  Override<unsigned> level_;
};

// Counts one level of template instantiation.
class Instantiating {
 public:
  Instantiating(Context& context, SourceLocation where);

 private:
  Override<unsigned> level_;
};

// Runs `action`; false if it was rejected, even by a hard error. For what may be host code that the device ignores.
template <typename Action>
bool attempt(const Action& action) {
  try {
    action();
    return true;
  } catch (const Rejection&) {
    return false;
  }
}

// Runs `action`, and returns the substitution failure if there was one.
template <typename Action>
std::optional<Rejection> substitution_failure(const Action& action) {
  try {
    action();
    return std::nullopt;
  } catch (const Rejection& rejection) {
    if (rejection.is_hard()) throw;
    return rejection;
  }
}

}  // namespace wavecc::sema
