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

// `delete` through a base calls the `operator delete` of the object's own class ([expr.delete]). So beside a virtual
// destructor is a virtual function, the deallocator. It returns a function that frees the storage of an object of its
// class, or null if the library's `operator delete` does; most classes thus bring no heap into a kernel.
Function* declare_deallocator(Context& context, Class& record, const Function& destructor);
// The deallocator's result, for an lvalue of a class with a virtual destructor.
const Expression* call_deallocator(Context& context, const Expression* object, SourceLocation where);
// The one statement of the deallocator or of the function that it returns.
const Statement* synthesize_deallocation(Context& context, Function& function);

}  // namespace wavecc::sema
