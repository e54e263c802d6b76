// Which `operator new` and `operator delete` an expression calls, and what they are passed.
#pragma once

#include <cstdint>

#include "sema/context.h"

namespace wavecc::sema {

// What a new- or delete-expression is for.
struct Allocation {
  const Type* type = nullptr;  // of an array, the element
  bool is_array = false;
  bool is_global = false;  // written with ::
  SourceLocation where;
};

// The call of `operator new`.
const Expression* allocate(Context& context, const Allocation& allocation, const Expression* bytes,
                           Expressions placement);
// The call of `operator delete`.
const Expression* deallocate(Context& context, const Allocation& allocation, const Expression* storage,
                             const Expression* bytes);
// The room before an array's first element, which ends with its count if `delete[]` will need that.
uint64_t cookie_bytes(Context& context, const Allocation& allocation);

// Virtual tables have no entry for `operator delete`, so `delete` calls the one of its operand's static type. These
// throw if the unit both makes an object and may delete it through a base for which that is the wrong call.
void note_polymorphic_new(Context& context, const Allocation& allocation);
void note_polymorphic_delete(Context& context, const Allocation& allocation);

}  // namespace wavecc::sema
