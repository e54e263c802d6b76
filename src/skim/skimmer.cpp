// The skimmer. Its one guess is that the first name in a declaration is the type, unless a constructor is plausible.
#include "skim/skimmer.h"

namespace wavecc::skim {

using enum TokenKind;

namespace {

bool is_word(const Token* token, std::string_view text) { return token->is(identifier) && token->text() == text; }

// After something that made no sense, these are taken to start the next declaration.
bool starts_declaration(const Token* token) {
  if (token->is(kw_template)) return !token[-1].is_any_of(colon_colon, dot, arrow);
  return token->is_any_of(kw_global, kw_namespace, kw_typedef, kw_using, kw_public, kw_private, kw_protected);
}

const Token* recover(const Token* token) {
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
  while (token->is(kw_catch)) token = recover(token + 1);
  return token;
}

}  // namespace

std::span<const Item> Skimmer::take_items() {
  const std::span<const Item> items = arena_.copy(items_);
  items_.clear();
  inherited_ = {};
  class_name_ = nullptr;
  is_in_class_ = false;
  values_.clear();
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
  return skim_namespace(record.body + 1, false);
}

std::span<const Item> Skimmer::skim_declaration(const Token* first) {
  skim_one(first);
  return take_items();
}

const Token* Skimmer::skim_one(const Token* token) {
  if (token->is(semicolon)) return token + 1;
  if (token->is(pragma_unroll)) {
    while (!token->is_any_of(pragma_end, end_of_file)) ++token;
    return token->is(pragma_end) ? token + 1 : token;
  }
  if (token->is_any_of(kw_public, kw_private, kw_protected)) {
    inherited_.access = access_of(token->kind);
    return token[1].is(colon) ? token + 2 : token + 1;
  }
  values_.clear();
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
    return recover(token + 1);
  }
  token = skim_specifiers(item, token);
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
    return recover(token);
  }
  while (!is_barrier(token) && !token->is(left_brace)) token = skip_one(token);
  if (!token->is(left_brace)) return token;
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
    items_.push_back(item);
  } else {
    item.kind = ItemKind::UsingDeclaration;
    do {
      item.declarator = token = token->is(kw_typename) ? token + 1 : token;
      token = skim_declarator_name(item, token);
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
  if (token->is(greater)) ++token;
  TemplateHeader header{.parameters = arena_.copy(parameters), .open = open};
  if (!token->is(kw_requires)) return header;
  header.constraint = token + 1;
  do {
    if ((++token)->is(kw_requires)) token = token[1].is(left_paren) ? skip_one(token + 1) : token + 1;
    if (is_barrier(token)) break;
    token = token->is_any_of(identifier, colon_colon) ? skip_name(token) : skip_one(token);
  } while (token->is_any_of(amp_amp, pipe_pipe));
  return header;
}

TemplateParameter Skimmer::skim_template_parameter(const Token*& token) {
  TemplateParameter parameter{.kind = TemplateParameter::Kind::Value, .begin = token};
  if (token->is(kw_template)) {
    parameter.kind = TemplateParameter::Kind::Template;
    for (int depth = 0; !is_barrier(token) && !(depth == 0 && token[-1].is(greater)); token = skip_one(token)) {
      depth += static_cast<int>(token->is(less)) - static_cast<int>(token->is(greater));
    }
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
  if (parameter.name && parameter.kind == TemplateParameter::Kind::Value) values_.push_back(parameter.name);
  if (token->is(equal)) parameter.default_argument = ++token;
  while (!is_barrier(token) && !token->is_any_of(comma, greater)) {
    if (token->is_any_of(kw_static_cast, kw_const_cast, kw_reinterpret_cast) && token[1].is(less)) {
      token = skip_angles_or_one(token + 1);
    } else {
      token = token->is_any_of(identifier, colon_colon) ? skip_name(token) : skip_one(token);
    }
  }
  return parameter;
}

const Token* Skimmer::skip_angles_or_one(const Token* token) const {
  const Token* after = skip_angles(token, values_);
  return after ? after : token + 1;
}

const Token* Skimmer::skip_name(const Token* token) const {
  const Token* last = skip_qualifier(token, values_);
  if (last->is(kw_template)) ++last;
  if (!last->is(identifier)) return last;
  const bool compares = last == token ? values_.contains(last->identifier) : is_word(last, "value");
  return last[1].is(less) && !compares ? skip_angles_or_one(last + 1) : last + 1;
}

bool Skimmer::starts_declarator_without_type(const Token* token) const {
  const Token* last = skip_qualifier(token, values_);
  if (last->is_any_of(tilde, kw_operator)) return true;
  if (!last->is(identifier)) return false;
  const Token* after = skip_name(token);
  if (!after->is(left_paren) || starts_type_transform(last)) return false;
  if (after[1].is_any_of(star, amp, amp_amp) || skip_qualifier(after + 1)->is(star)) return false;  // T (*p)[2]
  if (last == token && class_name_ && last->identifier == class_name_) return true;
  return !after->closer()[1].is_any_of(left_paren, left_bracket);  // T (max)(T, T)
}

const Token* Skimmer::skim_specifiers(Item& item, const Token* token) {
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
    } else if (!has_type && token->is_any_of(identifier, colon_colon) && !starts_declarator_without_type(token)) {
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
  tag.name_token = skip_qualifier(token, values_);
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

const Token* Skimmer::skim_declarators(const Item& common, const Token* token) {
  while (true) {
    Item item = common;
    item.declarator = token;
    token = skim_declarator_tail(item, skim_declarator(item, token));
    if (!item.name && (item.qualifier || !item.name_token->is(colon))) item.kind = ItemKind::Malformed;
    items_.push_back(item);
    if (item.body) return token;
    if (token->is(semicolon)) return token + 1;
    // Without a type or after braces, this was most likely the use of a macro from a host header.
    const bool is_macro = token[-1].is(right_brace) || (item.is_function && item.declarator == item.begin);
    if (!token->is(comma)) return is_macro ? token : recover(token);
    ++token;
  }
}

// Returns the token after the declarator's name and the parentheses around it.
const Token* Skimmer::skim_declarator(Item& item, const Token* token) {
  const Token* outermost = nullptr;
  while (true) {
    token = skip_attributes(token);
    if (token->is(left_paren)) {
      outermost = outermost ? outermost : token;
    } else if (token->is_any_of(identifier, colon_colon) && skip_qualifier(token, values_)->is(star)) {
      token = skip_qualifier(token, values_);
    } else if (!token->is_any_of(star, amp, amp_amp) && !is_qualifier_keyword(token->kind)) {
      if (!keyword_of(token->kind)) break;
      item.keywords |= keyword_of(token->kind);
    }
    ++token;
  }
  const bool is_bare = token[-1].is(left_paren);
  token = skip_attributes(skim_declarator_name(item, token));
  if (outermost && is_bare && token->is(right_paren)) ++token;
  item.is_function = token->is(left_paren) && !item.has(kTypedef);
  const bool lacks_type = !item.declarator[-1].is_any_of(kw_auto, kw_const) && !outermost;
  if (item.is_function && item.name_token == item.declarator && lacks_type && token->closer()[1].is(arrow) &&
      item.name_token->is(identifier) && token->closer()[2].is(identifier) &&
      token->closer()[2].identifier == item.name) {
    item.kind = ItemKind::DeductionGuide;
  }
  return outermost ? skip_one(outermost) : token;
}

const Token* Skimmer::skim_declarator_name(Item& item, const Token* token) {
  const Token* last = item.name_token = skip_qualifier(token, values_);
  item.qualifier = last == token ? nullptr : token;
  item.name = nullptr;
  if (last->is(tilde) && last[1].is(identifier)) {
    item.name = names_.destructor;
    return skip_name(last + 1);
  }
  if (last->is(kw_operator)) {
    item.name = names_.read_operator(++last);
    while (item.name == names_.conversion && !is_barrier(last) &&
           !(last->is(left_paren) && !last[-1].is(kw_decltype))) {
      last = last->is(identifier) ? skip_name(last) : skip_one(last);
    }
  } else if (last->is(identifier)) {
    const Identifier* owner = item.qualifier ? nullptr : class_name_;
    for (const Token* part = token; part < last; part = part->is(less) ? skip_angles_or_one(part) : skip_one(part)) {
      if (part->is(identifier)) owner = part->identifier;
    }
    const bool constructs = last->identifier == owner && (item.qualifier || last[1].is_any_of(left_paren, less));
    item.name = constructs ? names_.constructor : last->identifier;
    ++last;
  }
  if (item.name && last->is(less)) last = skip_angles_or_one(item.arguments = last);
  if (item.name == names_.constructor) item.arguments = nullptr;
  return last;
}

// Parameters, bounds, trailing specifiers, and then an initializer or a body.
const Token* Skimmer::skim_declarator_tail(Item& item, const Token* token) {
  bool in_trailing_clause = false;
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
    in_trailing_clause |= token->is_any_of(arrow, kw_requires);
    const bool is_suffix = token->is_any_of(left_paren, left_bracket, amp, amp_amp, kw_noexcept, kw_throw, kw_asm) ||
                           is_qualifier_keyword(token->kind) || is_word(token, "override") || is_word(token, "final");
    if (!is_suffix && !in_trailing_clause) return token;
    token = token->is(identifier) ? skip_name(token) : skip_one(token);
  }
}

}  // namespace wavecc::skim
