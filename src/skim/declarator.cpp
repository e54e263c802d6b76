#include "skim/declarator.h"

#include <algorithm>
#include <utility>

namespace wavecc::skim {

using enum TokenKind;

namespace {

bool starts_member_pointer(const Token* token) {
  return token->is_any_of(identifier, colon_colon, kw_decltype) && skip_qualifier(token)->is(star);
}

// The type in the name of a conversion function ([class.conv.fct]).
const Token* skip_conversion_type(const Token* token) {
  while (!is_barrier(token) && !(token->is(left_paren) && !token[-1].is_any_of(kw_decltype, kw_typeof, kw_attribute))) {
    const Token* after = token->is(less) ? skip_angles(token) : nullptr;
    token = after ? after : skip_one(token);
  }
  return token;
}

class DeclaratorReader {
 public:
  DeclaratorReader(const Token* first, Naming naming, DeclaratorOracle* oracle)
      : token_(first), naming_(naming), oracle_(oracle) {}

  // The parentheses are entered and then left in loops, so that no depth of them can overflow the stack. What stands
  // before each applies first, then what follows it, last first, and then what is inside.
  DeclaratorSyntax read() {
    SmallVector<Level, 2> levels;
    Derivations pointers;
    while (true) {
      read_pointers(pointers);
      const bool nests = naming_ != Naming::PointersOnly && at_nested_declarator();
      levels.push_back({.open = nests ? token_++ : nullptr, .end_of_pointers = pointers.size()});
      if (!nests) break;
    }
    read_name();
    Derivations suffixes;
    for (size_t depth = levels.size(); depth-- > 0 && naming_ != Naming::PointersOnly;) {
      if (levels[depth].open) leave(levels[depth].open);
      read_suffixes(suffixes);
      levels[depth].end_of_suffixes = suffixes.size();
    }
    size_t pointer = 0;
    for (size_t depth = 0; depth < levels.size(); ++depth) {
      while (pointer < levels[depth].end_of_pointers) result_.derivations.push_back(pointers[pointer++]);
      const size_t inner = depth + 1 < levels.size() ? levels[depth + 1].end_of_suffixes : 0;
      for (size_t suffix = levels[depth].end_of_suffixes; suffix-- > inner;)
        result_.derivations.push_back(suffixes[suffix]);
    }
    result_.end = token_;
    return std::move(result_);
  }

  DeclaratorSyntax read_lambda() {
    result_.name = token_;
    skip_qualifiers();
    result_.derivations.push_back(read_function());
    result_.end = token_;
    return std::move(result_);
  }

 private:
  using Derivations = SmallVector<Derivation, 4>;

  struct Level {
    const Token* open = nullptr;  // null in the innermost
    size_t end_of_pointers = 0;
    size_t end_of_suffixes = 0;
  };

  void skip_attributes_here() {
    if (!starts_attribute(token_)) return;
    result_.attributes.push_back(token_);
    token_ = skip_attributes(token_);
  }

  const Token* skip_qualifiers() {
    const Token* first = token_;
    for (skip_attributes_here(); is_qualifier_keyword(token_->kind) || keyword_of(token_->kind); skip_attributes_here())
      result_.keywords |= keyword_of((token_++)->kind);
    return first;
  }

  void read_pointers(Derivations& pointers) {
    using enum Derivation::Kind;
    while (true) {
      skip_attributes_here();
      Derivation pointer{.first = token_};
      if (starts_member_pointer(token_)) {
        pointer.kind = MemberPointer;
        token_ = skip_qualifier(token_);
      } else if (token_->is_any_of(amp, amp_amp)) {
        pointer.kind = token_->is(amp) ? LvalueReference : RvalueReference;
      } else if (!token_->is(star)) {
        return;
      }
      ++token_;
      pointer.qualifiers = skip_qualifiers();
      pointers.push_back(pointer);
    }
  }

  bool at_nested_declarator() const {
    if (!token_->is(left_paren)) return false;
    const Token* inside = skip_attributes(token_ + 1);
    if (naming_ == Naming::Required || inside->is_any_of(star, amp, amp_amp, left_paren, left_bracket)) return true;
    return starts_member_pointer(inside) ||
           (naming_ == Naming::Optional && inside->is(identifier) && !oracle_->names_type(inside));
  }

  void read_name() {
    result_.has_ellipsis = naming_ == Naming::Optional && token_->is(ellipsis);
    if (result_.has_ellipsis) ++token_;
    const Token* first = token_;
    result_.name = token_ = naming_ == Naming::Required ? skip_qualifier(token_) : token_;
    if (token_ != first) result_.qualifier = first;
    if (naming_ == Naming::Required && token_->is(kw_operator)) {
      const Token* after = skip_operator(token_ + 1);
      token_ = after ? after : skip_conversion_type(token_ + 1);
    } else if (naming_ == Naming::Required && token_->is(tilde) && token_[1].is(identifier)) {
      token_ += 2;
    } else if (token_->is(identifier) && (naming_ == Naming::Required || naming_ == Naming::Optional)) {
      ++token_;
    }
    result_.is_named = token_ != result_.name;
    if (const Token* after =
            naming_ == Naming::Required && result_.is_named && token_->is(less) ? skip_angles(token_) : nullptr)
      result_.arguments = std::exchange(token_, after);
  }

  void leave(const Token* open) {
    if (token_ != open->closer() && !is_at_result_ && !result_.error) result_.error = token_;
    token_ = open->closer() + 1;
    is_at_result_ = false;
  }

  void read_suffixes(Derivations& suffixes) {
    while (!is_at_result_) {
      skip_attributes_here();
      if (token_->is(left_bracket)) {
        suffixes.push_back({.kind = Derivation::Kind::Array, .first = std::exchange(token_, skip_one(token_))});
      } else if (token_->is(left_paren) && oracle_->starts_parameters(token_)) {
        suffixes.push_back(read_function());
      } else {
        return;
      }
    }
  }

  // [dcl.fct]
  Derivation read_function() {
    Derivation function{.kind = Derivation::Kind::Function, .first = token_};
    if (token_->is(left_paren)) token_ = skip_one(token_);
    function.qualifiers = skip_qualifiers();
    if (token_->is_any_of(amp, amp_amp)) function.reference = token_++;
    if (token_->is_any_of(kw_noexcept, kw_throw)) {
      function.exception_specification = token_++;
      if (token_->is(left_paren)) token_ = skip_one(token_);
      skip_qualifiers();
    }
    skip_attributes_here();
    is_at_result_ = token_->is(arrow);
    if (is_at_result_) function.trailing_result = ++token_;
    return function;
  }

  const Token* token_;
  Naming naming_;
  DeclaratorOracle* oracle_;
  DeclaratorSyntax result_;
  bool is_at_result_ = false;
};

}  // namespace

DeclaratorSyntax read_declarator(const Token* first, Naming naming, DeclaratorOracle& oracle) {
  return DeclaratorReader(first, naming, &oracle).read();
}

DeclaratorSyntax read_lambda_declarator(const Token* first) {
  return DeclaratorReader(first, Naming::Forbidden, nullptr).read_lambda();
}

}  // namespace wavecc::skim
