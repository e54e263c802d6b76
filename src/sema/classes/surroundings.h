// The names that a host function declares around one of its lambdas. The host rewriter reads them to learn what to ask
// the host compiler, and the device pass reads its own tokens in the same way to build the lambda's scope.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "sema/classes/outline.h"

namespace wavecc::sema::outline {

struct LocalName {
  enum class Kind : uint8_t {
    TemplateParameter,
    Variable,     // an automatic one that is not constexpr: only the host compiler knows its type
    Declaration,  // anything else, which `item` says all about
  };

  // Whether `const` is written among its specifiers.
  bool is_declared_const() const;

  Kind kind = Kind::Variable;
  const Identifier* name = nullptr;  // null for a using-directive
  const Token* visible_from = nullptr;
  const Token* scope_end = nullptr;
  const skim::Item* item = nullptr;  // null for a parameter, a structured binding or an init-capture
  const skim::TemplateParameter* template_parameter = nullptr;
  bool is_pack = false;
};

struct Use {
  const LocalName* local = nullptr;
  bool is_evaluated = false;  // by the lambda's own body
};

class Surroundings {
 public:
  // `holder` is the function or variable in whose text the lambda stands. `names_type` says whether a name that is
  // not local is certainly a type's.
  Surroundings(const skim::Item& holder, const Lambda& lambda, skim::Skimmer& skimmer,
               std::function<bool(const Identifier*)> names_type);

  // The names that are in scope where the lambda's parameters start, outermost first, hidden ones included.
  std::vector<const LocalName*> in_scope() const;
  // What this name means there; null if it is not local.
  const LocalName* find(const Identifier* name) const;
  // Those of in_scope() that the lambda mentions, and then those that their declarations do, as far as `follows` says.
  // The qualifier of the holder's name and the using-directives count as mentions.
  std::vector<Use> uses(const std::function<bool(const LocalName&)>& follows) const;

  // Whether a local class or another __device__ lambda lies between the holder and the lambda.
  bool is_shut_in() const { return is_shut_in_; }
  bool is_in_block() const { return holder_.body || is_in_lambda_; }
  // False if a lambda around this one does not capture `this`.
  bool can_reach_this() const { return can_reach_this_; }

 private:
  void read(const Token* first);
  void read_control_header(const Token* keyword);
  void add_template_parameters(const skim::TemplateHeader& header, const Token* scope_end);
  void add_parameters(const Token* parenthesis, const Token* scope_end);
  void add_lambda(const Lambda& lambda);
  void add_declaration(const Token* first, const Token* scope_end);
  void add_item(const skim::Item& item, const Token* scope_end);
  bool has_known_type(const Token* first) const;
  bool declares(const skim::Item& item) const;
  const LocalName* find_at(const Token* use) const;
  bool is_in_scope(const LocalName& local) const;
  bool holds_lambda(const Token* bracket) const;

  const skim::Item& holder_;
  const Lambda& lambda_;
  skim::Skimmer& skimmer_;
  std::function<bool(const Identifier*)> names_type_;
  std::vector<LocalName> names_;
  bool is_shut_in_ = false;
  bool is_in_lambda_ = false;
  bool can_reach_this_ = true;
};

}  // namespace wavecc::sema::outline
