// The constant evaluator's objects: their lifetimes, and the checks on every access.
#include <algorithm>
#include <cstdint>
#include <vector>

#include "sema/constants/arithmetic.h"
#include "sema/constants/evaluator.h"
#include "sema/layout.h"
#include "sema/unit.h"
#include "support/format.h"

namespace wavecc::sema {
namespace {

// Zeros at the end of an object take no memory, so only the others count.
constexpr uint64_t kMaxWrittenOffset = uint64_t{1} << 27;

Scalar address_of(Constant& object) {
  return {0, {.kind = Referent::Kind::Object, .object = &object, .generation = object.generation}};
}

bool holds_address(const Type* type) { return type->is_pointer() || type->is_reference() || type->is_member_pointer(); }

// The bits of a bit-field within the bytes that start at its first.
struct BitRange {
  unsigned shift = 0;
  unsigned width = 0;

  unsigned byte_count() const { return (shift + width + 7) / 8; }
};

BitRange bit_range(Unit& unit, const Field& field) {
  const auto shift = static_cast<unsigned>(bit_offset_of(unit, field) % 8);
  return {shift, std::min({*field.bit_width, field.type->integer_bits(), 128 - shift})};
}

}  // namespace

Scalar Evaluator::allocate(const Type* type) {
  if (free_storage_.empty()) free_storage_.push_back(&storage_.emplace_back());
  Constant& object = *free_storage_.back();
  free_storage_.pop_back();
  object.state = Constant::State::Changing;
  object.type = type;
  object.size = size_of(unit_, type);
  return address_of(object);
}

Scalar Evaluator::allocate_static(const Type* type) {
  Constant& object = *unit_.arena().make<Constant>();
  object.state = Constant::State::Changing;
  object.is_static = true;
  object.type = type;
  object.size = size_of(unit_, type);
  return address_of(object);
}

void Evaluator::release(std::vector<Local>& objects, size_t count) {
  while (objects.size() > count) {
    const Local local = objects.back();
    objects.pop_back();
    if (!local.owns_object) continue;
    Constant& object = *local.address.referent.object;
    destroy(object.type, local.address);
    ++object.generation;
    object.bytes.clear();
    object.pointers.clear();
    free_storage_.push_back(&object);
  }
}

// A variable's object exists as soon as its address is taken, and is given a value only if that is needed.
Constant& Evaluator::object_of(Variable& variable) {
  if (variable.constant == nullptr) {
    Constant* object = unit_.arena().make<Constant>();
    object->variable = &variable;
    object->is_static = variable.storage == Storage::Static;
    variable.constant = object;
  }
  return const_cast<Constant&>(*variable.constant);
}

const Constant& Evaluator::evaluate(Variable& variable) {
  Constant& object = object_of(variable);
  if (object.state != Constant::State::Unevaluated) return object;
  const bool is_sound = variable.storage != Storage::Static || unit_.require_definition(variable);
  if (object.state != Constant::State::Unevaluated) return object;
  // The initializer may yet be attached, so this failure is not remembered.
  if (!is_sound || variable.initializer == nullptr || variable.storage == Storage::Parameter) {
    object.failure = {variable.location, formatted("the value of '{}' is not known", variable.name)};
    return object;
  }
  initialize_variable(variable, object);
  return object;
}

void Evaluator::initialize_variable(Variable& variable, Constant& object) {
  location_ = variable.location;
  initializing_ = &variable;
  object.type = variable.type;
  object.size = size_of(unit_, variable.type);
  object.failure = {variable.location, formatted("'{}' is used in its own initializer", variable.name)};
  object.state = Constant::State::Changing;
  initialize({address_of(object)}, *variable.initializer);
  release(temporaries_, 0);
  check_pointers_last(object);
  object.state = has_failed_ ? Constant::State::NotConstant : Constant::State::Final;
  object.failure = failure_;
}

// A result may point only to what outlives the evaluation. The temporaries that it keeps alive become final with it.
void Evaluator::check_pointers_last(const Constant& object) {
  for (const auto& [offset, referent] : object.pointers) {
    Constant* target = referent.object;
    if (target == nullptr) continue;
    if (!target->is_static) {
      fail("it would hold the address of an object that is not static");
    } else if (target->variable == nullptr && target->state == Constant::State::Changing) {
      target->state = Constant::State::Final;
      check_pointers_last(*target);
    }
  }
}

Evaluator::Place Evaluator::place_of_variable(Variable& variable) {
  for (size_t index = locals_.size(); index > frame_.first_local; --index) {
    if (locals_[index - 1].variable == &variable) return {locals_[index - 1].address};
  }
  const Place own = {address_of(object_of(variable))};
  return variable.type->is_reference() ? Place{load(own, variable.type)} : own;
}

Scalar Evaluator::string_address(const Expression& literal) {
  const auto [entry, is_new] = strings_.try_emplace(&literal);
  if (is_new) {
    entry->second = allocate_static(literal.type);
    Constant& object = *entry->second.referent.object;
    object.bytes.assign(literal.bytes.begin(), literal.bytes.end());
    object.is_string = true;
    object.state = Constant::State::Final;
  }
  return entry->second;
}

bool Evaluator::is_readable(Constant& object) {
  Variable* variable = object.variable;
  if (variable == initializing_ || variable == nullptr) {
    const bool may_change_later = object.state == Constant::State::Final && !is_immutable(unit_, object.type);
    if (may_change_later) fail("it reads a temporary that is not const");
    return !may_change_later;
  }
  const bool is_const =
      variable->type->is_reference() || (variable->type->is_const() && !variable->type->is_volatile());
  if (!is_const || !variable->builtin.name.empty()) {
    fail(formatted("'{}' is not a constant", variable->name));
  } else if (object.state != Constant::State::Final &&
             Evaluator(unit_, nesting_ + 8).evaluate(*variable).state != Constant::State::Final) {
    fail(formatted("the value of '{}' is not a constant", variable->name));
  } else if (!variable->is_constexpr && !is_immutable(unit_, variable->type)) {
    fail(formatted("'{}' has a mutable member", variable->name));
  }
  return !has_failed_;
}

Constant* Evaluator::accessible(const Scalar& address, uint64_t size, bool is_write) {
  Constant* object = address.referent.object;
  if (has_failed_) return nullptr;
  if (object == nullptr) {
    fail("it goes through a pointer to no object");
  } else if (object->generation != address.referent.generation) {
    fail("it uses an object whose lifetime has ended");
  } else if (is_write && (object->state != Constant::State::Changing ||
                          (object->variable != nullptr && object->variable != initializing_))) {
    fail("it changes an object that is visible outside the expression");
  } else if ((is_write || is_readable(*object)) && (size > object->size || address.low() > object->size - size)) {
    fail("it goes outside the bounds of an object");
  }
  return has_failed_ ? nullptr : object;
}

Scalar Evaluator::load(const Place& place, const Type* type) {
  if (type->is_null_pointer()) return {};
  if (type->is_volatile()) return fail("it reads a volatile object");
  const BitRange range = place.bit_field != nullptr ? bit_range(unit_, *place.bit_field)
                                                    : BitRange{0, static_cast<unsigned>(size_of(unit_, type) * 8)};
  const Constant* object = accessible(place.address, range.byte_count(), /*is_write=*/false);
  if (object == nullptr) return {};
  std::optional<Scalar> loaded = object->read(place.address.low(), range.byte_count(), holds_address(type));
  if (!loaded) return fail("it reads the bytes of an address");
  if (type->is_integer_or_enumeration()) {
    loaded->bits = extend_bits(loaded->bits >> range.shift, range.width, type->is_signed());
  }
  return *loaded;
}

void Evaluator::store(const Place& place, const Type* type, const Scalar& value) {
  const uint64_t offset = place.address.low();
  const BitRange range = place.bit_field != nullptr ? bit_range(unit_, *place.bit_field) : BitRange{};
  const unsigned count = place.bit_field != nullptr ? range.byte_count() : size_of(unit_, type);
  if (offset > kMaxWrittenOffset && value.bits != 0) fail("the object is too large to initialise while compiling");
  Constant* object = accessible(place.address, count, /*is_write=*/true);
  if (object == nullptr) return;
  if (place.bit_field == nullptr) return object->write(offset, count, value);
  const Uint128 mask = extend_bits(~Uint128{0}, range.width, /*is_signed=*/false) << range.shift;
  const Uint128 old = object->read(offset, count, /*may_be_pointer=*/false).value_or(Scalar{}).bits;
  object->write(offset, count, {(old & ~mask) | (value.bits << range.shift & mask)});
}

void Evaluator::copy(const Scalar& to, const Scalar& from, uint64_t size) {
  if (size == 0) return;
  const Constant* source = accessible(from, size, /*is_write=*/false);
  Constant* target = accessible(to, size, /*is_write=*/true);
  if (source == nullptr || target == nullptr) return;
  if (to.low() > kMaxWrittenOffset && from.low() < source->bytes.size()) {
    fail("the object is too large to initialise while compiling");
    return;
  }
  steps_ += size / 64;
  target->copy_from(*source, from.low(), to.low(), size);
}

void Evaluator::zero(const Scalar& address, const Type* type) {
  const uint64_t size = data_size_of(unit_, type);
  Constant* object = accessible(address, size, /*is_write=*/true);
  if (object == nullptr) return;
  object->clear(address.low(), size);
  for (const uint64_t offset : null_member_offsets(unit_, type)) {
    object->write(address.low() + offset, kPointerBytes, {kNullMemberOffset});
  }
}

}  // namespace wavecc::sema
