// A name is declared before it is used, so one pass backwards finds all that is needed. Keeping too much only costs
// time. Leaving out a value that was needed gives an error, after which the whole function is checked.
#include "sema/host_slice.h"

#include <algorithm>
#include <ranges>
#include <span>
#include <vector>

#include "lexer/preprocessor.h"
#include "skim/tokens.h"

namespace wavecc::sema {

using enum TokenKind;

class HostSlice::Slicer {
 public:
  Slicer(HostSlice& slice, const Words& leads) : omitted_(slice.omitted_), leads_(leads) {}

  void slice_block(const Token* brace, unsigned depth) {
    std::vector<Tokens> statements;
    for (const Token* first = brace + 1; first < brace->closer();) {
      const Token* end = std::clamp(skim::skip_statement(first), first + 1, brace->closer());
      statements.emplace_back(std::exchange(first, end), end);
    }
    for (const Tokens statement : statements | std::views::reverse) {
      if (names_any(statement, leads_)) {
        keep_with_blocks(statement, depth);
      } else if (!is_control(statement) && may_declare_needed(statement)) {
        keep_declaration(statement);
      } else {
        omit(statement);
      }
    }
  }

 private:
  using Tokens = std::span<const Token>;

  // Blocks that lie deeper are kept whole, so that the work stays linear.
  static constexpr unsigned kMaxDepth = 16;

  static const Token* end_of(Tokens tokens) { return tokens.data() + tokens.size(); }

  static bool names_any(Tokens tokens, const Words& words) {
    return std::ranges::any_of(
        tokens, [&](const Token& token) { return token.is(identifier) && words.contains(token.identifier); });
  }

  static bool is_control(Tokens statement) {
    return statement[0].is_any_of(left_brace, kw_if, kw_for, kw_while, kw_do, kw_switch, kw_try, kw_return,
                                  pragma_unroll);
  }

  static const Token* find_outermost(const Token* token, const Token* end, TokenKind kind) {
    while (token < end && !token->is(kind)) token = skim::skip_one(token);
    return std::min(token, end);
  }

  // Parentheses may hold a declarator unless they hold a list, and brackets the names of a structured binding.
  static bool may_hold_declared_names(const Token* opener) {
    if (opener->is(left_paren)) return find_outermost(opener + 1, opener->closer(), comma) == opener->closer();
    return opener->is(left_brace) || opener[-1].is_any_of(kw_auto, kw_const, amp, amp_amp);
  }

  // A declared name is not the first word, nor one of a type, and stands in no initializer or template argument.
  bool may_declare_needed(Tokens statement) const {
    const Token* end = end_of(statement);
    for (const Token* token = statement.data(); token < end;) {
      const Token* next = skim::skip_one(token);
      if (token->is(kw_using)) return true;
      if (token->is(equal)) next = find_outermost(token, end, comma);
      if (const Token* after = token->is(identifier) && next->is(less) ? skim::skip_angles(next) : nullptr)
        next = after;
      const bool may_be_declared = token->is(identifier)
                                       ? token != statement.data() && !token[1].is_any_of(colon_colon, less, star, amp)
                                       : token->is_opening_bracket() && may_hold_declared_names(token);
      if (may_be_declared && names_any({token, next}, needed_)) return true;
      token = next;
    }
    return false;
  }

  // Only the type of most variables matters. A constant that comes from a call is seldom a constant expression.
  static bool may_omit_initializer(Tokens before, Tokens initializer) {
    auto has = [](Tokens tokens, auto... kinds) {
      return std::ranges::any_of(tokens, [&](const Token& token) { return token.is_any_of(kinds...); });
    };
    auto is_call = [](const Token& name, const Token& next) { return name.is(identifier) && next.is(left_paren); };
    if (has(before, kw_auto, kw_constexpr, kw_using, kw_namespace, left_bracket)) return false;
    // The comma may be that of template arguments.
    if (end_of(initializer)->is(comma) && has(initializer, less)) return false;
    return !has(before, kw_const) || std::ranges::adjacent_find(initializer, is_call) != initializer.end();
  }

  void keep_declaration(Tokens statement) {
    const Token* end = end_of(statement) - 1;
    const Token* kept = statement.data();
    const Tokens head(kept, find_outermost(kept, end, equal));
    for (const Token* sign = end_of(head); sign != end;) {
      const Tokens initializer(sign, find_outermost(sign, end, comma));
      if (may_omit_initializer(head, initializer)) {
        keep({std::exchange(kept, end_of(initializer)), sign});
        omit(initializer);
      }
      sign = find_outermost(end_of(initializer), end, equal);
    }
    keep({kept, end});
  }

  void keep_with_blocks(Tokens statement, unsigned depth) {
    std::vector<const Token*> parts;
    for (const Token* token = statement.data(); token < end_of(statement); token = skim::skip_one(token))
      parts.push_back(token);
    auto opens_block = [&](size_t index) {
      if (!parts[index]->is(left_brace)) return false;
      if (index == 0 || parts[index - 1]->is_any_of(kw_else, kw_do)) return true;
      return index > 1 && parts[index - 2]->is_any_of(kw_if, kw_constexpr, kw_for, kw_while, kw_switch) &&
             parts[index - 1]->is(left_paren);
    };
    for (size_t index = parts.size(); index-- != 0;) {
      if (opens_block(index) && depth < kMaxDepth) {
        slice_block(parts[index], depth + 1);
      } else {
        keep({parts[index], skim::skip_one(parts[index])});
      }
    }
  }

  void keep(Tokens tokens) {
    for (const Token& token : tokens) {
      if (!token.is(identifier)) continue;
      if (token.identifier->is_unread_macro) throw NeedsFullHeaders();
      needed_.insert(token.identifier);
    }
  }

  void omit(Tokens tokens) { omitted_.emplace(tokens.data(), end_of(tokens)); }

  std::unordered_map<const Token*, const Token*>& omitted_;
  const Words& leads_;
  Words needed_;
};

void HostSlice::add_function(const Token* body, const Words& leads) { Slicer(*this, leads).slice_block(body, 0); }

const Token* HostSlice::end_of_omitted(const Token* first) const {
  const auto found = omitted_.find(first);
  return found == omitted_.end() ? nullptr : found->second;
}

}  // namespace wavecc::sema
