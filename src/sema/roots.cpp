#include "sema/roots.h"

#include <algorithm>

#include "sema/names/lookup.h"
#include "sema/templates/templates.h"

namespace wavecc::sema {

Declaration* resolve_root(Context& context, const Root& root) {
  const Item& item = *root.placed.item;
  if (item.kind == ItemKind::Malformed) throw Rejection(item.name_token->location, "expected unqualified-id");
  if (root.entry) {
    resolve(context, *root.entry);
    if (root.entry->failure) throw Rejection(*root.entry->failure);
    return root.entry->declarations[0];
  }
  if (item.is_function) return resolve_function_elsewhere(context, root.placed);
  const Detour detour(context, item.qualifier, root.placed.scope);
  if (!item.qualifier || item.arguments) return nullptr;
  if (!item.name_token->is(TokenKind::identifier))
    throw Rejection(item.name_token->location, "expected unqualified-id");
  return lookup_qualified(context, parse_qualifier(context, item.name_token), query_for(item.name_token)).single();
}

bool is_template(const Item& item) {
  return std::any_of(item.headers.begin(), item.headers.end(), [](auto& header) { return !header.parameters.empty(); });
}

}  // namespace wavecc::sema
