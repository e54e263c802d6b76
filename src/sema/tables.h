// What a unit's analysis has found out so far.
#pragma once

#include <map>
#include <span>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "lexer/token.h"
#include "sema/sources.h"

namespace wavecc::sema {

struct Entry;

// A kernel, device variable or device function: an entry, or else a definition with a qualified name.
struct Root {
  Entry* entry = nullptr;
  Placed placed;
};

// What skimming has found, beyond the entries of the scopes.
struct UnitIndex {
  std::span<const Token> tokens;
  Namespace* global = nullptr;
  Namespace* standard = nullptr;
  std::vector<Root> roots;
  std::vector<Root> functions;  // all at namespace scope but the device library's, in order
  std::vector<Placed> namespace_blocks;
  std::vector<Placed> assertions;  // the user's, at namespace scope
  // Definitions with a qualified name, specializations and deduction guides, by their last name.
  std::unordered_map<const Identifier*, std::vector<Placed>> elsewhere;
  std::vector<bool> library_was_asked;                  // by identifier
  std::vector<const Token*> bodies_with_unread_macros;  // their opening braces, in order
};

// Entities that have no name by which a scope could hold them, and must be the same each time that they are reached.
struct UnnamedEntities {
  std::unordered_map<const Item*, Function*> functions_elsewhere;
  std::unordered_map<const Token*, std::span<const Item>> skimmed_classes;
  std::map<std::pair<const Scope*, const Token*>, const Type*> defined_tags;
  std::map<std::pair<uint32_t, std::string_view>, uint32_t> discriminators;
  std::unordered_map<const Variable*, Variable*> static_copies;
  std::unordered_multimap<size_t, std::pair<TemplateArgument, Variable*>> template_parameter_objects;
};

}  // namespace wavecc::sema
