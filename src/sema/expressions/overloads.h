// Implicit conversion sequences, and the choice among overloads that rests on them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sema/context.h"
#include "support/small_vector.h"

namespace wavecc::sema {

// conversions.cpp

enum class Rank : uint8_t { Exact, Promotion, Conversion, UserDefined, Ellipsis, Impossible };

struct Conversion {
  bool is_possible() const { return rank != Rank::Impossible; }

  Rank rank = Rank::Impossible;
  // The rest describes the standard conversion, which for a user-defined one is that after the function.
  Rank standard_rank = Rank::Exact;
  const Type* from = nullptr;
  const Type* to = nullptr;      // for a reference, what it refers to; null for an object that any candidate takes
  Function* function = nullptr;  // null in a user-defined conversion if it is ambiguous or builds an aggregate
  bool binds_reference = false;
  bool binds_preferred_reference = false;  // an rvalue reference, or to a function an lvalue reference
  bool is_plain_object = false;            // the object of a member function without & or &&
  bool makes_initializer_list = false;
  const Type* array = nullptr;  // that a braced list makes, if it has a bound
};

enum class UserConversions : uint8_t { Forbidden, Implicit, ExplicitToo };

Conversion classify(Context& context, const Expression& from, const Type* to,
                    UserConversions user = UserConversions::Implicit);
// `found_in` is where lookup found the member, if that matters: against an operator that is no member.
Conversion classify_object(Context& context, const Expression& object, const Function& member,
                           const Class* found_in = nullptr);
// Whether the & or && of a member function's type lets it be called on the object.
bool accepts_category(const Type& member, const Expression& object);
// Negative if `a` is better, positive if `b` is, and zero if neither.
int compare(Context& context, const Conversion& a, const Conversion& b);
// To a type that is not a class or reference; Rank::Impossible if it takes more than a standard conversion.
Rank standard_rank(Context& context, const Expression& from, const Type* to);
const Expression* convert_standard(Context& context, const Expression* from, const Type* to);
// Whether `to` is `from` with more qualifiers at any level that keeps it safe.
bool adds_only_qualifiers(const Type* from, const Type* to);
// Whether they are the same type but for qualifiers, or `to` is a base of `from`.
bool is_reference_related(Context& context, const Type* from, const Type* to);
// The element type of std::initializer_list<E>, or null.
const Type* initializer_list_element(const Context& context, const Type* type);

// overloads.cpp

// How a comparison's candidate stands to the operator that is written ([over.match.oper]), from the best to the worst.
enum class Rewriting : uint8_t { None, Rewritten, Reversed };

// A template that is being substituted into wants no more than the answer, and throwing is slow.
enum class IfNoneFits : uint8_t { Throw, GiveNull };

struct Candidate {
  Declaration* declaration = nullptr;
  Function* function = nullptr;            // null for a built-in operator, or if deduction failed
  SmallVector<const Type*, 2> built_in;    // a built-in operator's parameters
  SmallVector<Conversion, 3> conversions;  // the object's first, if there is one
  Conversion result;                       // of what a conversion function returns
  Rewriting rewriting = Rewriting::None;
  bool is_viable = false;
};

struct CallShape {
  UserConversions conversions_for(size_t argument) const {
    return argument == 0 && first_argument_is_standard ? UserConversions::Forbidden : UserConversions::Implicit;
  }

  const Expression* object = nullptr;
  Expressions arguments = {};
  std::optional<WrittenArguments> template_arguments = {};
  bool allows_explicit = true;
  bool first_argument_is_standard = false;  // no user-defined conversion for it
  const Class* constructed = nullptr;
  Rewriting rewriting = Rewriting::None;
  const Class* found_in = nullptr;  // see classify_object
};

class Candidates {
 public:
  Candidates(Context& context, SourceLocation where) : context_(context), where_(where) {}

  void add(Declaration& declaration, const CallShape& call);
  void add_all(Declarations declarations, const CallShape& call);
  void add_built_in(std::span<const Type* const> parameters, Expressions arguments);
  void add_conversion(Function& function, const Expression& object, const Conversion& result);

  // Null if none is viable or the choice is ambiguous.
  const Candidate* best();
  bool any_viable() const;
  void drop_reversed();
  // No built-in operator on a class can beat such a candidate.
  bool any_without_user_conversion() const;
  // Adds a note about each candidate; after an ambiguity, about each viable one.
  Rejection with_notes(Rejection rejection);
  // The error for a call to `name` for which best() is null. `what` is "function" or "member function".
  Rejection failure(std::string_view what, std::string_view name);

 private:
  void check(Candidate& candidate, const CallShape& call, std::string* why);
  bool is_better(const Candidate& a, const Candidate& b);
  const Candidate* best_of(bool with_host);

  Context& context_;
  SourceLocation where_;
  std::vector<Candidate> viable_;
  std::vector<std::pair<Declaration*, CallShape>> rejected_;
};

// The best constructor or conversion function for copy-initialising `to` from `from`.
Conversion find_user_conversion(Context& context, const Expression& from, const Type* to, UserConversions user,
                                Rejection* ambiguity = nullptr);
// The conversion functions and templates of a class and its bases.
std::vector<Declaration*> conversion_functions(Context& context, Class& record);
Declarations constructors_of(Context& context, Class& record, SourceLocation where);
// The function of an overload set that a pointer, reference or member pointer of type `to` would take; with a null
// `to`, the set's only function. Null if there is none.
Function* select_by_type(Context& context, const OverloadSet& set, const Type* to);
// An expression for that function: an lvalue, a pointer or a member pointer, as the set was written.
const Expression* refer_to_selected(Context& context, const Expression& overloads, Function& function);
size_t required_arguments(const Function& function);

}  // namespace wavecc::sema
