// The declarations of a unit's namespaces and classes as one list, which the skimmer finds and nothing checks.
#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "skim/skimmer.h"

namespace wavecc::host {

struct Declaration {
  bool is_device_only() const { return spaces == skim::kDevice; }
  // a::b::name, in which an unnamed namespace is an empty name and template arguments are left out.
  std::string qualified_name() const;

  const skim::Item* item = nullptr;
  std::string_view scope;                 // "a::b::", or empty
  std::string_view enclosing_namespace;   // likewise
  const skim::Item* record = nullptr;     // the class that it is written in
  const skim::Item* outermost = nullptr;  // itself, or the class at namespace scope that holds it
  skim::Keywords spaces = 0;              // which of __host__, __device__ and __global__ it has
  bool is_templated = false;              // it or a class around it has template parameters
};

// In the order of their names. `enters` chooses the namespaces to look into, by their opening braces.
std::vector<Declaration> list_declarations(const Token* first, skim::Skimmer& skimmer, Arena& arena,
                                           const std::function<bool(const Token*)>& enters);

// Its template header, its linkage, or its first specifier.
const Token* first_token_of(const skim::Item& item);
// Of a function's definition.
const Token* last_token_of(const skim::Item& function);
// The token after the keywords and attributes with which a declaration starts. Any other specifier may go there.
const Token* after_leading_specifiers(const Token* first);

// What can be told of a unit's names without looking any up.
class DeclarationIndex {
 public:
  DeclarationIndex(std::span<const Declaration> declarations, skim::Skimmer& skimmer);

  // Whether some namespace or class has a type of this name, and none has anything else of it.
  bool names_type(const Identifier* name) const;
  // Whether the two have their parameters' types, and any `const`, spelled alike.
  bool are_spelled_alike(const Declaration& left, const Declaration& right) const;
  // The other declarations that may be of this function: those with its name and as many parameters, in a class or
  // namespace of the same name.
  std::vector<const Declaration*> alike(const Declaration& function) const;

 private:
  using Key = std::pair<std::string_view, const Identifier*>;

  size_t count_parameters(const Declaration& function) const;

  skim::Skimmer& skimmer_;
  std::multimap<Key, const Declaration*> functions_;
  std::unordered_map<const Identifier*, bool> names_type_;
  mutable std::map<const Declaration*, size_t> parameter_counts_;
};

}  // namespace wavecc::host
