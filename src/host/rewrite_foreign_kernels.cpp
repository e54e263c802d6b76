#include "host/rewrite_foreign_kernels.h"

#include <algorithm>
#include <map>

namespace wavecc::host {

std::set<const Identifier*> find_foreign_kernels(std::span<const Declaration> declarations,
                                                 const DeclarationIndex& index) {
  std::map<const Identifier*, const Declaration*> candidates;
  for (const Declaration& each : declarations) {
    if (each.item->has(skim::kGlobal) && !each.item->body && each.item->parameters)
      candidates.emplace(each.item->name, &each);
  }
  if (candidates.empty()) return {};
  for (const Declaration& each : declarations) {
    const skim::Item& item = *each.item;
    const auto candidate = candidates.find(item.name);
    if (candidate == candidates.end()) continue;
    auto is_equal_sign = [](const Token& token) { return token.is(TokenKind::equal); };
    const bool is_same = item.has(skim::kGlobal) && !item.body && item.parameters && item.headers.empty() &&
                         !item.has(skim::kFriend) && index.are_spelled_alike(each, *candidate->second) &&
                         std::none_of(item.parameters, item.parameters->closer(), is_equal_sign);
    if (!is_same) candidates.erase(candidate);
  }
  std::set<const Identifier*> names;
  for (const auto& [name, declaration] : candidates) names.insert(name);
  return names;
}

}  // namespace wavecc::host
