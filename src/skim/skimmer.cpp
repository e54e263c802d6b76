// The skimmer. The first name in a declaration is taken for the type, unless a constructor is plausible. A `<` after a
// name is taken to open arguments, unless the tokens make a declaration only if it compares.
#include "skim/skimmer.h"

#include <algorithm>

namespace wavecc::skim {

using enum TokenKind;

namespace {

bool is_word(const Token* token, std::string_view text) { return token->is(identifier) && token->text() == text; }

// After something that made no sense, these are taken to start the next declaration.
bool starts_declaration(const Token* token) {
  if (token->is(kw_template)) return !token[-1].is_any_of(colon_colon, dot, arrow);
  return token->is_any_of(kw_global, kw_namespace, kw_typedef, kw_using, kw_public, kw_private, kw_protected);
}

const Token* skip_to_next_declaration(const Token* token) {
  while (!is_barrier(token) && !starts_declaration(token)) {
    if (token->is(left_brace)) return skip_one(token);
    token = skip_one(token);
  }
  return token->is(semicolon) ? token + 1 : token;
}

const Token* skip_requires_expression(const Token* keyword) {
  const Token* token = keyword[1].is(left_paren) ? skip_one(keyword + 1) : keyword + 1;
  return token->is(left_brace) ? skip_one(token) : token;
}

const Token* skip_function_body(const Token* token) {
  if (token->is(kw_try)) ++token;
  if (token->is(colon)) {
    while (!is_barrier(token) && !(token->is(left_brace) && token[-1].is_any_of(right_paren, right_brace, ellipsis))) {
      token = skip_one(token);
    }
  }
  if (token->is(left_brace)) token = skip_one(token);
  while (token->is(kw_catch)) token = skip_to_next_declaration(token + 1);
  return token;
}

// Calls `visit` with each `<` after a name in the declaration that goes on from `token`, up to its body.
template <typename Visit>
void for_each_angle(const Token* token, const Visit& visit) {
  for (; !is_barrier(token); token = skip_one(token)) {
    if (token->is(left_brace) && starts_declaration(skip_one(token))) return;
    if (token->is(left_brace) && token[-1].is_any_of(right_paren, kw_const, kw_noexcept)) return;
    if (token->is(less) && token[-1].is(identifier)) visit(token);
  }
}

}  // namespace

std::span<const Item> Skimmer::take_items() {
  const std::span<const Item> items = arena_.copy(items_);
  items_.clear();
  inherited_ = {};
  class_name_ = nullptr;
  is_in_class_ = false;
  return items;
}

std::span<const Item> Skimmer::skim_namespace(const Token* first, bool has_c_linkage) {
  inherited_.has_c_linkage = has_c_linkage;
  for (const Token* token = first; !token->is(end_of_file) && !token->is_closing_bracket();) {
    const Token* next = skim_one(token);
    token = next > token ? next : skip_one(token);
  }
  return take_items();
}

std::span<const Item> Skimmer::skim_class(const Item& record) {
  class_name_ = record.name;
  is_in_class_ = true;
  inherited_.access = record.declarator->is(kw_class) ? Access::Private : Access::Public;
  return skim_namespace(record.body + 1, /*has_c_linkage=*/false);
}

std::span<const Item> Skimmer::skim_declaration(const Token* first) {
  const Token* end = nullptr;
  if (!try_reading(first, 0, end)) reread_with_comparisons(first, 0, end);
  return take_items();
}

std::vector<Parameter> Skimmer::skim_parameters(const Token* open) {
  std::vector<Parameter> parameters;
  if (open[1].is(kw_void) && open + 2 == open->closer()) return parameters;
  const size_t items_before = items_.size();
  DeclaratorOracle no_meanings;
  for (const Token* token = open + 1; token < open->closer() && !token->is(ellipsis);) {
    Item item;
    const Token* declarator = skim_specifiers(item, token, Specified::Parameter);
    const DeclaratorSyntax syntax = read_declarator(declarator, Naming::Optional, no_meanings);
    parameters.push_back({token, declarator, syntax.name, syntax.end, syntax.has_ellipsis});
    token = skip_initializer(syntax.end) + 1;
  }
  items_.resize(items_before);
  return parameters;
}

const Token* Skimmer::recover(const Token* token) {
  is_lost_ = true;
  return skip_to_next_declaration(token);
}

bool Skimmer::try_reading(const Token* first, size_t items_before, const Token*& end) {
  items_.resize(items_before);
  is_lost_ = false;
  end = read_declaration(first);
  return !is_lost_;
}

// Without lookup, `a < b` may start template arguments ([temp.names]). If that reading is no declaration, the fewest
// and latest `<` that make it one are taken to compare. The checker, which can look names up, has the last word.
bool Skimmer::reread_with_comparisons(const Token* first, size_t items_before, const Token*& end) {
  constexpr size_t kMaxCandidates = 32;
  std::vector<const Token*> candidates;
  for_each_angle(first, [&](const Token* each) {
    if (!is_marked_as_comparison(each) && !each[-2].is(kw_template)) candidates.push_back(each);
  });
  if (candidates.size() > kMaxCandidates) candidates.resize(kMaxCandidates);
  std::reverse(candidates.begin(), candidates.end());
  auto reads_if = [&](const auto& compares) {
    for (size_t index = 0; index < candidates.size(); ++index) mark_as_comparison(candidates[index], compares(index));
    return try_reading(first, items_before, end);
  };
  for (size_t one = 0; one < candidates.size(); ++one) {
    if (reads_if([&](size_t index) { return index == one; })) return true;
  }
  // A member of a class template's specialization needs `template` to take arguments, if that class is dependent.
  if (reads_if(
          [&](size_t index) { return candidates[index][-2].is(colon_colon) && candidates[index][-3].is(greater); }))
    return true;
  for (size_t one = 0; one < candidates.size(); ++one) {
    for (size_t other = 0; other < one; ++other) {
      if (reads_if([&](size_t index) { return index == one || index == other; })) return true;
    }
  }
  return reads_if([](size_t) { return false; });
}

const Token* Skimmer::skim_one(const Token* token) {
  const size_t items_before = items_.size();
  const Token* end = nullptr;
  if (try_reading(token, items_before, end) || reread_with_comparisons(token, items_before, end)) return end;
  Item unreadable = inherited_;
  unreadable.kind = ItemKind::Unreadable;
  unreadable.begin = unreadable.declarator = unreadable.name_token = token;
  unreadable.end = end;
  items_.insert(items_.begin() + items_before, unreadable);
  return end;
}

const Token* Skimmer::read_declaration(const Token* token) {
  if (token->is(semicolon)) return token + 1;
  if (token->is(pragma_unroll)) {
    while (!token->is_any_of(pragma_end, end_of_file)) ++token;
    return token->is(pragma_end) ? token + 1 : token;
  }
  if (token->is_any_of(kw_public, kw_private, kw_protected)) {
    inherited_.access = access_of(token->kind);
    return token[1].is(colon) ? token + 2 : token + 1;
  }
  Item item = inherited_;
  if (token->is(kw_extern) && token[1].is(string)) {
    item.has_c_linkage = token[1].text() == "\"C\"";
    token += 2;
    if (token->is(left_brace)) {
      item.kind = ItemKind::LinkageBlock;
      item.body = token;
      items_.push_back(item);
      return skip_one(token);
    }
    item.keywords |= kExtern;
  }
  token = skim_template_headers(item, token);
  item.begin = item.declarator = item.name_token = token;
  if (token->is(kw_namespace) || (token->is(kw_inline) && token[1].is(kw_namespace))) {
    return skim_namespace_head(item, token);
  }
  if (token->is_any_of(kw_using, kw_concept)) return skim_using(item, token);
  if (token->is_any_of(kw_static_assert, kw_asm)) {
    item.kind = ItemKind::StaticAssert;
    if (token->is(kw_static_assert)) items_.push_back(item);
    return skip_to_next_declaration(token + 1);
  }
  token = skim_specifiers(item, token, Specified::Declaration);
  if (!token->is(semicolon)) return skim_declarators(item, token);
  if (item.has(kFriend)) items_.push_back(item);  // `friend T;` declares no name
  return token + 1;
}

// For `namespace a::b {`, the item names a, and the rest lies between its name and its body.
const Token* Skimmer::skim_namespace_head(Item item, const Token* token) {
  if (token->is(kw_inline)) item.keywords |= keyword_of((token++)->kind);
  token = item.name_token = skip_attributes(token + 1);
  if (token->is(identifier)) item.name = token->identifier;
  if (item.name && token[1].is(equal)) {
    item.kind = ItemKind::NamespaceAlias;
    item.declarator = token + 2;
    items_.push_back(item);
    return skip_to_next_declaration(token);
  }
  while (!is_barrier(token) && !token->is(left_brace)) token = skip_one(token);
  if (!token->is(left_brace)) return recover(token);
  item.kind = ItemKind::Namespace;
  item.body = token;
  items_.push_back(item);
  return skip_one(token);
}

const Token* Skimmer::skim_using(Item item, const Token* token) {
  const bool is_concept = (token++)->is(kw_concept);
  if (token->is_any_of(kw_namespace, kw_enum)) {
    item.kind = ItemKind::UsingDirective;
    item.declarator = ++token;
    items_.push_back(item);
  } else if (token->is(identifier) && skip_attributes(token + 1)->is(equal)) {
    item.kind = is_concept ? ItemKind::Concept : ItemKind::Alias;
    item.name = token->identifier;
    item.name_token = token;
    item.declarator = skip_attributes(token + 1) + 1;
    const Token* key = item.declarator;
    if (item.headers.empty() && (is_class_key(key->kind) || key->is(kw_enum))) skim_defined_tag(item, key);
    items_.push_back(item);
  } else {
    item.kind = ItemKind::UsingDeclaration;
    do {
      item.declarator = token = token->is(kw_typename) ? token + 1 : token;
      DeclaratorOracle no_meanings;
      const DeclaratorSyntax syntax = read_declarator(token, Naming::Required, no_meanings);
      name_item(item, syntax);
      token = syntax.end;
      is_lost_ |= !item.name;
      if (item.name == names_.constructor && !is_in_class_) item.name = item.name_token->identifier;  // using ns::ns
      if (item.name) items_.push_back(item);
      if (token->is(ellipsis)) ++token;
      if (!token->is(comma)) break;
      ++token;
    } while (token->is_any_of(identifier, colon_colon, kw_typename));
  }
  while (!is_barrier(token)) token = skip_one(token);
  return token;
}

const Token* Skimmer::skim_template_headers(Item& item, const Token* token) {
  if (token->is(kw_extern) && token[1].is(kw_template)) item.keywords |= keyword_of((token++)->kind);
  SmallVector<TemplateHeader, 2> headers;
  while (token->is(kw_template)) {
    if ((++token)->is(less)) {
      headers.push_back(skim_template_header(token));
    } else {
      item.is_explicit_instantiation = true;
    }
  }
  if (!headers.empty()) item.headers = arena_.copy(headers);
  return token;
}

TemplateHeader Skimmer::skim_template_header(const Token*& token) {
  const Token* open = token;
  SmallVector<TemplateParameter, 4> parameters;
  for (++token; !is_barrier(token) && !token->is(greater);) {
    parameters.push_back(skim_template_parameter(token));
    if (token->is(comma)) ++token;
  }
  is_lost_ |= !token->is(greater);
  if (token->is(greater)) ++token;
  TemplateHeader header{.parameters = arena_.copy(parameters), .open = open};
  if (!token->is(kw_requires)) return header;
  header.constraint = token + 1;
  do {
    if ((++token)->is(kw_requires)) token = token[1].is(left_paren) ? skip_one(token + 1) : token + 1;
    if (is_barrier(token)) break;
    const Token* first = token;
    token = token->is_any_of(identifier, colon_colon) ? skip_name(token) : skip_one(token);
    // A builtin trait counts as a primary expression. No declaration starts with a parenthesis.
    if (first->is(identifier) && token == first + 1 && token->is(left_paren)) token = skip_one(token);
  } while (token->is_any_of(amp_amp, pipe_pipe));
  return header;
}

TemplateParameter Skimmer::skim_template_parameter(const Token*& token) {
  TemplateParameter parameter{.kind = TemplateParameter::Kind::Value, .begin = token};
  if (token->is(kw_template)) {
    parameter.kind = TemplateParameter::Kind::Template;
    if ((++token)->is(less)) parameter.header = arena_.make<TemplateHeader>(skim_template_header(token));
  } else if (token->is_any_of(kw_class, kw_typename) &&
             token[token[1].is(identifier) ? 2 : 1].is_any_of(comma, equal, greater, ellipsis)) {
    parameter.kind = TemplateParameter::Kind::Type;
  }
  bool has_type = parameter.kind != TemplateParameter::Kind::Value;
  while (!is_barrier(token) && !token->is_any_of(comma, equal, greater)) {
    if (token->is_any_of(identifier, colon_colon)) {
      const Token* after = skip_name(token);
      if (has_type && after == token + 1 && token->is(identifier)) parameter.name = token->identifier;
      has_type = true;
      token = after;
      continue;
    }
    if (token->is(left_paren) && !token[-1].is_any_of(right_paren, kw_decltype) && token->closer()[-1].is(identifier)) {
      parameter.name = parameter.name ? parameter.name : token->closer()[-1].identifier;  // R (*name)(A)
    }
    parameter.is_pack |= token->is(ellipsis);
    has_type |= is_type_keyword(token->kind) || token->is(kw_decltype);
    token = skip_one(token);
  }
  if (token->is(equal)) parameter.default_argument = ++token;
  while (!is_barrier(token) && !token->is_any_of(comma, greater)) {
    if (token->is_any_of(kw_static_cast, kw_const_cast, kw_reinterpret_cast) && token[1].is(less)) {
      token = skip_angles_or_one(token + 1);
    } else {
      token = token->is_any_of(identifier, colon_colon) ? skip_name(token) : skip_one(token);
    }
  }
  // [basic.scope.pdecl]: the name is in scope only after the default argument.
  if (parameter.name && parameter.kind == TemplateParameter::Kind::Value) {
    for_each_angle(token, [&](const Token* each) {
      if (each[-1].identifier == parameter.name && !each[-2].is(colon_colon))
        mark_as_comparison(each, /*compares=*/true);
    });
  }
  return parameter;
}

const Token* Skimmer::skip_angles_or_one(const Token* token) {
  const Token* after = skip_angles(token);
  is_lost_ |= !after;
  return after ? after : token + 1;
}

const Token* Skimmer::skip_name(const Token* token) {
  const Token* last = skip_qualifier(token);
  if (last->is(kw_template)) ++last;
  if (!last->is(identifier)) return last;
  return last[1].is(less) && !is_marked_as_comparison(last + 1) ? skip_angles_or_one(last + 1) : last + 1;
}

bool Skimmer::starts_declarator_without_type(const Token* token) {
  const Token* last = skip_qualifier(token);
  if (last->is_any_of(tilde, kw_operator)) return true;
  if (!last->is(identifier)) return false;
  const Token* after = skip_name(token);
  if (!after->is(left_paren) || starts_type_transform(last)) return false;
  if (after[1].is_any_of(star, amp, amp_amp) || skip_qualifier(after + 1)->is(star)) return false;  // T (*p)[2]
  const Token* next = skip_one(after);
  if (last == token && class_name_ && last->identifier == class_name_) next = skip_attributes(next);
  return !next->is_any_of(left_paren, left_bracket);  // T (max)(T, T)
}

const Token* Skimmer::skim_specifiers(Item& item, const Token* token, Specified specified) {
  bool has_type = false;
  while (true) {
    token = skip_attributes(token);
    if (const Keywords keyword = keyword_of(token->kind)) {
      item.keywords |= keyword;
      token = keyword == kExplicit && token[1].is(left_paren) ? skip_one(token + 1) : token + 1;
      if (keyword == kExtern && token->is(string)) item.has_c_linkage = (token++)->text() == "\"C\"";
      continue;
    }
    if (is_qualifier_keyword(token->kind) || token->is(kw_typename)) {
      ++token;
      continue;
    }
    if (is_type_keyword(token->kind)) {
      ++token;
    } else if (is_class_key(token->kind) || token->is(kw_enum)) {
      token = skim_tag_specifier(item, token);
    } else if (token[1].is(left_paren) && (token->is_any_of(kw_decltype, kw_typeof) || starts_type_transform(token))) {
      token = skip_one(token + 1);
      if (token->is(colon_colon)) token = skip_name(token);
    } else if (!has_type && token->is_any_of(identifier, colon_colon) &&
               (specified == Specified::Parameter || !starts_declarator_without_type(token))) {
      token = skip_name(token);
    } else {
      return token;
    }
    has_type = true;
  }
}

Item Skimmer::skim_tag(const Token* key, const Token*& end) {
  Item tag;
  tag.kind = key->is(kw_enum) ? ItemKind::Enumeration : ItemKind::Class;
  tag.begin = tag.declarator = key;
  const Token* token = skip_attributes(key->is(kw_enum) && is_class_key(key[1].kind) ? key + 2 : key + 1);
  tag.name_token = skip_qualifier(token);
  if (tag.name_token != token) tag.qualifier = token;
  token = tag.name_token;
  if (token->is(identifier)) {
    tag.name = (token++)->identifier;
    if (token->is(less)) token = skip_angles_or_one(tag.arguments = token);
  }
  end = token;
  if (is_word(token, "final") && token[1].is_any_of(colon, left_brace)) ++token;
  if (token->is(colon) && !token[1].is(number)) {
    tag.bases = token;
    while (!is_barrier(token) && !token->is(left_brace)) {
      token = token->is(identifier) ? skip_name(token) : skip_one(token);
    }
    end = token;
  }
  if (token->is(left_brace)) end = skip_one(tag.body = token);
  return tag;
}

const Token* Skimmer::skim_tag_specifier(const Item& item, const Token* key) {
  const Token* end = nullptr;
  Item tag = skim_tag(key, end);
  tag.headers = item.headers;
  tag.keywords = item.keywords;
  tag.access = item.access;
  tag.is_explicit_instantiation = item.is_explicit_instantiation;
  tag.begin = item.begin;
  const bool stands_alone = skip_attributes(end)->is(semicolon);
  if (!tag.name && tag.body && stands_alone && tag.kind == ItemKind::Class) tag.kind = ItemKind::AnonymousMember;
  if (tag.kind == ItemKind::AnonymousMember || (tag.name && (tag.body || stands_alone))) items_.push_back(tag);
  if (tag.kind != ItemKind::Enumeration || !tag.body || is_class_key(key[1].kind)) return end;
  tag.kind = ItemKind::Enumerator;
  for (const Token* token = tag.body + 1; token->is(identifier); ++token) {
    tag.name = token->identifier;
    tag.name_token = token;
    items_.push_back(tag);
    token = skip_attributes(token + 1);
    if (token->is(equal)) token = skip_initializer(token + 1);
    if (!token->is(comma)) break;
  }
  return end;
}

// The class or enumeration that an alias declaration defines belongs to the scope around it, as a typedef's does.
void Skimmer::skim_defined_tag(const Item& alias, const Token* key) {
  const Token* end = nullptr;
  const Item tag = skim_tag(key, end);
  if (tag.body && (tag.name || tag.kind == ItemKind::Enumeration)) skim_tag_specifier(alias, key);
}

const Token* Skimmer::skim_declarators(const Item& common, const Token* token) {
  while (true) {
    Item item = common;
    item.declarator = token;
    token = skim_declarator(item, token);
    if (!item.name && (item.qualifier || !item.name_token->is(colon))) item.kind = ItemKind::Malformed;
    is_lost_ |= item.kind == ItemKind::Malformed;
    items_.push_back(item);
    if (item.body) return token;
    if (token->is(semicolon)) return token + 1;
    // Without a type or after braces, this was most likely the use of a macro that is not defined.
    const bool is_macro = token[-1].is(right_brace) || (item.is_function && item.declarator == item.begin);
    is_lost_ |= !token->is(comma);
    if (!token->is(comma)) return is_macro ? token : recover(token);
    ++token;
  }
}

// Through its initializer or body.
const Token* Skimmer::skim_declarator(Item& item, const Token* token) {
  DeclaratorOracle no_meanings;
  const DeclaratorSyntax syntax = read_declarator(token, Naming::Required, no_meanings);
  name_item(item, syntax);
  item.keywords |= syntax.keywords;
  item.parameters = item.has(kTypedef) ? nullptr : syntax.parameters();
  item.is_function = item.parameters != nullptr;
  is_lost_ |= syntax.error != nullptr;
  // name(...) -> name<...>, with no `auto` before it ([temp.deduct.guide]).
  const bool is_guide = item.is_function && syntax.ends_at_result() && token->is(identifier) &&
                        syntax.end->is(identifier) && syntax.end->identifier == token->identifier &&
                        !token[-1].is_any_of(kw_auto, kw_const) && syntax.name == token &&
                        token->identifier != class_name_;
  if (is_guide) item.kind = ItemKind::DeductionGuide;
  return skim_declarator_tail(item, syntax.end, syntax.ends_at_result());
}

void Skimmer::name_item(Item& item, const DeclaratorSyntax& syntax) {
  const Token* name = item.name_token = syntax.name;
  item.qualifier = syntax.qualifier;
  item.arguments = syntax.arguments;
  item.name = nullptr;
  if (!syntax.is_named) return;
  if (name->is(kw_operator)) {
    item.name = names_.read_operator(++name);
    return;
  }
  const Identifier* owner = item.qualifier ? nullptr : class_name_;
  for (const Token* part = item.qualifier; part && part < name;
       part = part->is(less) ? skip_angles_or_one(part) : skip_one(part)) {
    if (part->is(identifier)) owner = part->identifier;
  }
  const bool constructs =
      name->is(identifier) && name->identifier == owner && (item.qualifier || name[1].is_any_of(left_paren, less));
  item.name = name->is(tilde) ? names_.destructor : constructs ? names_.constructor : name->identifier;
  if (constructs || name->is(tilde)) item.arguments = nullptr;
}

// A trailing result or requires-clause, trailing specifiers, and then an initializer or a body.
const Token* Skimmer::skim_declarator_tail(Item& item, const Token* token, bool is_at_result) {
  bool in_trailing_clause = is_at_result;
  while (true) {
    token = skip_attributes(token);
    if (item.is_function && token->is_any_of(left_brace, colon, kw_try)) return skip_function_body(item.body = token);
    if (token->is(left_brace)) return skip_one(token);
    if (token->is_any_of(equal, colon)) return skip_initializer(token + 1);
    if (is_barrier(token) || token->is(comma) || starts_declaration(token)) return token;
    if (token->is(kw_requires) && token[-1].is_any_of(kw_requires, amp_amp, pipe_pipe) && in_trailing_clause) {
      token = skip_requires_expression(token);
      continue;
    }
    in_trailing_clause |= token->is(kw_requires);
    const bool is_suffix =
        token->is(kw_asm) || token[-1].is(kw_asm) || is_word(token, "override") || is_word(token, "final");
    if (!is_suffix && !in_trailing_clause) return token;
    token = token->is(identifier) ? skip_name(token) : skip_one(token);
  }
}

}  // namespace wavecc::skim
