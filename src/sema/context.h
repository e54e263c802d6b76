// What every function of the analysis is handed: the cursor, the unit's tables, its limits, and the means to make
// nodes.
#pragma once

#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "sema/cursor.h"
#include "sema/limits.h"
#include "sema/rejection.h"
#include "sema/sources.h"
#include "sema/tables.h"
#include "sema/unit.h"
#include "skim/skimmer.h"
#include "skim/tokens.h"
#include "support/arena.h"

namespace wavecc::sema {

struct HostSurvey;

struct Context : Cursor, UnitIndex, UnnamedEntities {
  Context(Unit& owner, Preprocessor& tokens_source, Diagnostics& sink);

  // Reports a missing `;` at the end of the previous token, as people look for it there.
  void expect_semicolon(std::string_view after);

  const Type* builtin(TypeKind kind) const { return types.builtin(kind); }
  FileOrigin origin_of(SourceLocation location) const;
  bool is_built_in(SourceLocation location) const { return origin_of(location) == FileOrigin::built_in; }
  // NVRTC's -default-device: whether what is declared there, with no execution space, is the device's.
  bool defaults_to_device(SourceLocation location) const {
    return default_space == ExecutionSpace::Device && !is_built_in(location);
  }
  ExecutionSpace default_space = ExecutionSpace::Host;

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
  Limits limits;

  std::vector<Function*> failed_functions;  // whose errors have not been reported yet
  HostSurvey* host_survey = nullptr;        // while one is under way
  uint32_t next_serial = 0;
  // Counts the substitutions that failed for a class that is defined further on. Such a failure must not be remembered.
  uint32_t premature_uses = 0;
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
  ~Detour() { static_cast<Cursor&>(context_) = saved_; }

  // What is parsed becomes part of the code that was being checked, as a default argument does.
  void keep_user() {
    context_.user = saved_.user;
    context_.is_unevaluated = saved_.is_unevaluated;
  }

 private:
  Context& context_;
  Cursor saved_;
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
  Instantiating(Context& context, SourceLocation where) : limits_(context.limits) {
    limits_.enter_instantiation(where);
  }
  Instantiating(const Instantiating&) = delete;
  ~Instantiating() { limits_.leave_instantiation(); }

 private:
  Limits& limits_;
};

}  // namespace wavecc::sema
