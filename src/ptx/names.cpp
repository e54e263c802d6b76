#include "ptx/names.h"

#include <charconv>

namespace wavecc::ptx {
namespace {

unsigned component_bytes(DataType type) { return 4 * ir::word_count(integer_type(type.bits)); }

// A family's own name may end in digits, so every way to part the name is tried.
const Scope::Family* find_family(const Scope& scope, std::string_view name) {
  if (scope.families.empty()) return nullptr;
  for (size_t cut = name.find_last_not_of("0123456789") + 1; cut < name.size(); ++cut) {
    const auto family = scope.families.find(name.substr(0, cut));
    uint64_t number = 0;
    if (family != scope.families.end() && std::from_chars(&name[cut], name.end(), number).ec == std::errc() &&
        number < family->second.count)
      return &family->second;
  }
  return nullptr;
}

}  // namespace

ir::Value Symbol::pointer(ir::Builder& ir) const {
  if (address) return address;
  if (is_managed) return ir.load(ir::Type::Ptr, ir.global_address(index), {sizeof(uint64_t)});
  return kind == Kind::Function ? ir.function_address(index) : ir.global_address(index);
}

Symbol make_register(ir::Builder& ir, DataType type, unsigned vector_size) {
  const unsigned bytes = component_bytes(type);
  return {.type = type, .vector_size = vector_size, .address = ir.create_stack_slot(bytes * vector_size, bytes)};
}

ir::Value read_register(ir::Builder& ir, const Symbol& source, unsigned component) {
  const unsigned bytes = component_bytes(source.type);
  return ir.load(integer_type(source.type.bits), ir.pointer_add(source.address, int64_t{component} * bytes), {bytes});
}

void write_register(ir::Builder& ir, const Symbol& target, ir::Value bits, unsigned component) {
  const unsigned bytes = component_bytes(target.type);
  ir.store(ir.pointer_add(target.address, int64_t{component} * bytes), bits, {bytes});
}

const Symbol* Names::find(std::string_view name, ir::Builder& ir) {
  for (auto scope = scopes.rbegin(); scope != scopes.rend(); ++scope) {
    if (const auto found = scope->symbols.find(name); found != scope->symbols.end()) return &found->second;
    if (const Scope::Family* family = find_family(*scope, name)) {
      const Symbol made = make_register(ir, family->pattern.type, family->pattern.vector_size);
      return &scope->symbols.emplace(name, made).first->second;
    }
  }
  if (module == nullptr) return nullptr;
  const auto found = module->symbols.find(name);
  return found == module->symbols.end() ? nullptr : &found->second;
}

}  // namespace wavecc::ptx
