// Matches dependent patterns against types and arguments, to find the values of template parameters.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "sema/context.h"

namespace wavecc::sema {

// What is matched against may be dependent too, in partial ordering; its parameters then count as unique constants.
class Deduction {
 public:
  Deduction(Context& context, std::span<const skim::TemplateParameter> parameters);

  bool match(const Type* pattern, const Type* type) { return match_type(pattern, type, false); }
  bool match_arguments(TemplateArguments patterns, TemplateArguments arguments);
  bool match_parameters(std::span<const Type* const> patterns, std::span<const Type* const> types);
  // With the adjustments and the latitude of a function call.
  bool match_call_argument(const Type* pattern, const Expression& argument);
  // Calls `match_element` for each of `count` elements, and gathers what it deduces into packs.
  bool match_expansion(size_t count, const std::function<bool(size_t)>& match_element);

  // ArgumentKind::None for a parameter that has not been deduced.
  const TemplateArgument& operator[](size_t index) const { return deduced_[index]; }
  // Says which parameter was deduced in two ways, if that is why matching failed.
  std::string conflict() const;

  // Breaks ties in partial ordering: what cannot be deduced from, such as `-N`, does not cover a bare parameter.
  bool is_strict = false;

 private:
  bool match_type(const Type* pattern, const Type* type, bool may_add_qualifiers);
  bool match_structure(const Type* pattern, const Type* type, bool may_add_qualifiers);
  bool match_noexcept(const Type* pattern, const Type* type, bool may_drop);
  bool match_specialization(const Type* pattern, const Type* type);
  bool match_argument(const TemplateArgument& pattern, const TemplateArgument& argument);
  bool match_base(const Type* pattern, Class& derived);
  bool match_list(const Type* pattern, const Expression& list);
  bool match_overloads(const Type* pattern, const Expression& overloads);
  bool assign(size_t index, const TemplateArgument& value);

  Context& context_;
  std::span<const skim::TemplateParameter> parameters_;
  SmallVector<TemplateArgument, 4> deduced_;
  size_t conflict_index_ = 0;
  TemplateArgument conflict_[2];
};

}  // namespace wavecc::sema
