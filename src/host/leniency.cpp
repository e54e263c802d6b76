#include "host/leniency.h"

#include <algorithm>
#include <map>
#include <set>

#include "sema/classes/outline.h"
#include "skim/tokens.h"

namespace wavecc::host {
namespace {

using enum TokenKind;
using namespace skim;

// `template <class T> Pool<T>::Slot Pool<T>::first()` needs `typename` before C++20 ([temp.res.general]), and before a
// qualified type the keyword is never wrong.
void add_typename(HostText& text, const Item& item) {
  const Token* type = after_leading_specifiers(item.begin);
  if (type >= item.declarator || !type->is_any_of(identifier, colon_colon)) return;
  if (std::any_of(type, skip_qualifier(type), [](const Token& token) { return token.is(less); }))
    text.insert_before(type, "typename ");
}

// g++ refuses `struct ::space::Traits<T> { ... }`, though [class.pre] allows it. A class is defined in a namespace
// around its own, so the name is found without the leading `::` too.
void drop_global_qualifier(HostText& text, const Item& record) {
  if (record.body && record.qualifier && record.qualifier->is(colon_colon)) text.erase(record.qualifier);
}

// The standard's attributes must start a declaration ([dcl.pre]), but nvcc lets GNU's come first, __align__ among them.
void put_standard_attributes_first(HostText& text, const Item& item) {
  const Token* gnu_attribute = nullptr;
  const Token* const end = after_leading_specifiers(item.begin);
  for (const Token* token = item.begin; token < end; token = skip_one(token)) {
    if (token->is(kw_attribute) && !gnu_attribute) gnu_attribute = token;
    if (!gnu_attribute || !token->is_any_of(kw_alignas, left_bracket) || text.is_erased(token)) continue;
    const Token* after = skip_one(token->is(kw_alignas) ? token + 1 : token);
    text.insert_before(gnu_attribute, spell(token, after) + ' ');
    text.erase(token, after - 1);
  }
}

// Finds `typedef Scan<T> Scan;` and `Colour Colour;`: a member whose name its class has already used for something else
// ([class.member.lookup]). The earlier use keeps its meaning, which only the host compiler knows.
class MemberNames {
 public:
  bool changes_meaning(const Item& member, Skimmer& skimmer) {
    if (member.kind == ItemKind::Alias) {
      add_uses(member, member.declarator, skip_statement(member.declarator));
    } else if (member.kind == ItemKind::Declarator) {
      add_uses(member, member.begin, member.declarator);
      if (const Token* list = member.parameters) {
        for (const skim::Parameter& parameter : skimmer.skim_parameters(list))
          add_uses(member, parameter.first, parameter.name_token);
      }
    }
    if (!member.name || member.has(kFriend) || !declared_.insert(member.name).second) return false;
    return member.kind != ItemKind::UsingDeclaration && used_.contains(member.name);
  }

 private:
  static bool has_parameter(const Item& member, const Identifier* name) {
    return std::any_of(member.headers.begin(), member.headers.end(), [&](const TemplateHeader& header) {
      return std::any_of(header.parameters.begin(), header.parameters.end(),
                         [&](const TemplateParameter& parameter) { return parameter.name == name; });
    });
  }

  // What parentheses hold is passed over, as it may be the names of parameters or attributes.
  void add_uses(const Item& member, const Token* token, const Token* end) {
    for (; token < end; token = skip_one(token)) {
      if (!token->is(identifier) || is_class_key(token[-1].kind)) continue;
      if (!token[-1].is_any_of(colon_colon, dot, kw_template, kw_enum) && !has_parameter(member, token->identifier))
        used_.insert(token->identifier);
    }
  }

  std::set<const Identifier*> used_;
  std::set<const Identifier*> declared_;
};

}  // namespace

bool follow_nvcc_leniency(HostText& text, std::span<const Declaration> declarations) {
  bool needs_permission = false;
  std::map<const Item*, MemberNames> classes;
  for (const Declaration& declaration : declarations) {
    const Item& item = *declaration.item;
    if (item.kind == ItemKind::Malformed || text.is_erased(item.name_token)) continue;
    if (declaration.record && classes[declaration.record].changes_meaning(item, text.skimmer())) {
      text.silence(item.name_token, item.name_token);
      needs_permission = true;
    }
    if (item.kind == ItemKind::Class) drop_global_qualifier(text, item);
    if (item.kind != ItemKind::Declarator) continue;
    put_standard_attributes_first(text, item);
    if (item.qualifier && !declaration.record && declaration.is_templated) add_typename(text, item);
  }
  return needs_permission;
}

}  // namespace wavecc::host
