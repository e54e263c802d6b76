// C++20's three-way comparison, and the comparisons that a class has by default.
#pragma once

#include <span>

#include "sema/context.h"

namespace wavecc::sema {

// a <=> b for operands that are not classes ([expr.spaceship]).
const Expression* built_in_three_way(Context& context, const Expression* left, const Expression* right,
                                     SourceLocation where);

// Whether it is ==, <=> or one of those that follow from them.
bool is_comparison_function(Context& context, const Function& function);
// What a defaulted one returns for those parameters ([class.compare]). If that is rejected, the function is deleted.
const Expression* defaulted_comparison(Context& context, Function& function, std::span<Variable* const> parameters);

// The operator== that a defaulted operator<=> brings with it; null if `item` is not one.
const Item* implied_equality(Context& context, const Item& item);
bool is_implied_equality(Context& context, const Item& item);

}  // namespace wavecc::sema
