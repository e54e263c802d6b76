// new and delete during constant evaluation. No allocation function is run: the evaluator supplies the storage, which
// may not outlive the evaluation ([expr.const]).
#include <algorithm>

#include "sema/constants/evaluator.h"
#include "sema/layout.h"
#include "sema/unit.h"

namespace wavecc::sema {

bool Evaluator::is_allocation_function(const Function& function) {
  const bool is_global = function.parent->parent == nullptr;
  if (!is_global || !(function.name.starts_with("operator new") || function.name.starts_with("operator delete")))
    return false;
  // The replaceable ones, and the one that constructs in place.
  const std::span<const Type* const> parameters = function.type->parameters;
  return std::ranges::all_of(parameters.subspan(std::min<size_t>(1, parameters.size())), [](const Type* type) {
    const Type* plain = type->without_reference();
    const Declaration* tag = plain->is_class() ? static_cast<Declaration*>(plain->record) : plain->enumeration;
    return tag ? tag->parent->name == "std"
               : type->is(TypeKind::UnsignedLong) || (type->is_pointer() && type->element->is_void());
  });
}

Scalar Evaluator::call_allocation_function(const Expression& call) {
  constexpr uint64_t kMaxBytes = uint64_t{1} << 26;
  if (call.operands.empty()) return fail("an allocation function needs an argument");
  const Scalar first = value(call.operand(0));
  const bool is_in_place = call.operands.size() == 2 && call.operand(1).type->is_pointer();
  const Scalar place = is_in_place ? value(call.operand(1)) : Scalar{};
  if (has_failed_ || is_in_place) return place;
  if (call.type->is_pointer()) {
    if (first.low() > kMaxBytes) return fail("it allocates too much");
    const Scalar storage = allocate(unit_.types().array_of(unit_.types().builtin(TypeKind::Char), first.low()));
    allocated_.push_back(storage.referent.object);
    return storage;
  }
  if (!first.has_referent() && first.bits == 0) return {};
  const auto found = std::ranges::find(allocated_.rbegin(), allocated_.rend(), first.referent.object);
  if (found == allocated_.rend() || first.bits != 0 || !accessible(first, 0, /*is_write=*/true))
    return fail("it deletes what new has not given");
  allocated_.erase(std::next(found).base());
  std::vector<Local> freed{{.address = first}};
  release(freed, 0);
  return {};
}

Scalar Evaluator::complete_object_of(const Scalar& pointer, const Type* type) {
  const Referent table = load({pointer}, type).referent;
  if (table.kind != Referent::Kind::VirtualTable) return fail("the object's class is not known while compiling");
  return pointer.advanced(-table.table_offset);
}

void Evaluator::initialize_elements(const Expression& expression) {
  const Scalar first = value(expression.operand(0));
  const uint64_t count = expression.operands.size() > 2 ? value(expression.operand(2)).low() : 1;
  const uint64_t stride = size_of(unit_, expression.operand(1).type);
  for (uint64_t index = 0; index < count && !has_failed_; ++index)
    initialize({first.advanced(index * stride)}, expression.operand(1));
}

void Evaluator::destroy_elements(const Expression& expression) {
  const Type* type = expression.operand(0).type->element;
  const Scalar first = value(expression.operand(0));
  for (uint64_t index = value(expression.operand(1)).low(); index-- > 0 && !has_failed_;)
    destroy(type, first.advanced(index * size_of(unit_, type)));
}

}  // namespace wavecc::sema
