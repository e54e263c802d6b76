#include "ptx/module.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "elf/launch_protocol.h"
#include "ptx/body.h"
#include "ptx/calls.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::ptx {
namespace {

using ir::Value;

constexpr uint64_t kMaxArgumentBytes = 32764;

// What every driver provides (PTX Writer's Guide to Interoperability, "System Calls").
constexpr std::string_view kSystemCalls[] = {"vprintf", "malloc", "free", "__assertfail"};

template <typename Visit>
void for_each_operation(const Function& function, Visit visit) {
  for (const Statement& statement : function.body)
    if (const auto* operation = std::get_if<Operation>(&statement)) visit(*operation);
}

// The parameters that a kernel uses as addresses of global memory: directly, or with an offset added.
std::set<std::string_view> find_pointer_parameters(const Function& kernel) {
  std::map<std::string_view, std::string_view> held;  // by register
  std::set<std::string_view> pointers;
  auto note_use = [&](std::string_view name) {
    if (const auto found = held.find(name); found != held.end()) pointers.insert(found->second);
  };
  for_each_operation(kernel, [&](const Operation& operation) {
    const std::vector<Operand>& operands = operation.operands;
    if (operands.size() < 2) return;
    const bool is_global = operation.modifiers.contains("global");
    for (const Operand& operand : operands)
      if (is_global && operand.kind == Operand::Kind::Address) note_use(operand.elements[0].name);
    if (is_global && operation.opcode == "cvta") note_use(operands[1].name);
    if (operation.opcode == "ld" && operation.modifiers.contains("param") &&
        operands[1].kind == Operand::Kind::Address) {
      held[operands[0].name] = operands[1].elements[0].name;
    } else {
      held.erase(operands[0].name);
    }
  });
  return pointers;
}

// Whether the module was compiled with -ftz=true, so that the hardware's mode can do the flushing.
bool flushes_throughout(const Module& module) {
  constexpr std::string_view kArithmetic[] = {"add", "sub",  "mul", "fma", "mad", "div",
                                              "rcp", "sqrt", "min", "max", "setp"};
  size_t flushing = 0;
  size_t keeping = 0;
  for (const Function& function : module.functions) {
    for_each_operation(function, [&](const Operation& operation) {
      if (operation.modifiers.contains("f32") && std::ranges::count(kArithmetic, operation.opcode) != 0)
        ++(operation.modifiers.contains("ftz") ? flushing : keeping);
    });
  }
  return flushing != 0 && keeping == 0;
}

class ModuleTranslator : Surroundings {
 public:
  ModuleTranslator(const Module& source, const Options& options) : source_(source), options_(options) {}

  Translation run() {
    for (const Function& function : source_.functions) declare_function(function);
    for (const Alias& alias : source_.aliases) declare_alias(alias);
    for (const Variable& variable : source_.variables) declare_variable(variable);
    for (const Variable& variable : source_.variables) add_pointers(variable);
    for (const Function& function : source_.functions)
      if (function.is_defined) define_function(function);
    return std::move(result_);
  }

 private:
  uint32_t routine(std::string_view name) override {
    const auto [entry, is_new] = routines_.try_emplace(std::string(name), functions().size());
    if (!is_new) return entry->second;
    result_.routines.emplace_back(name);
    functions().emplace_back().name = name;
    functions().back().linkage = ir::Linkage::External;
    return entry->second;
  }

  // No name in PTX has a dot.
  uint32_t add_variable(ir::Global variable) override {
    append_formatted(variable.name, ".{}", globals().size());
    globals().push_back(std::move(variable));
    return globals().size() - 1;
  }

  std::vector<ir::Function>& functions() { return result_.module.functions; }
  std::vector<ir::Global>& globals() { return result_.module.globals; }

  [[noreturn]] static void fail_redeclared(std::string_view name, SourceLocation location) {
    throw InputError(formatted("'{}' conflicts with an earlier declaration", name), location);
  }

  static Symbol symbol_for(const Function& source) {
    Symbol symbol{.kind = Symbol::Kind::Function, .space = Space::Global};
    if (source.results.size() == 1 && passed_type(source.results[0]) != ir::Type::Ptr)
      symbol.result = passed_type(source.results[0]);
    symbol.parameters.resize(symbol.result == ir::Type::Void ? source.results.size() : 0, ir::Type::Ptr);
    for (const Variable& parameter : source.parameters) symbol.parameters.push_back(passed_type(parameter));
    return symbol;
  }

  void declare_function(const Function& source) {
    // Kernels cannot be called, so they are no names for the code.
    if (source.is_kernel) {
      if (source.is_defined && !kernels_.insert(source.name).second) fail_redeclared(source.name, source.location);
      return;
    }
    Symbol symbol = symbol_for(source);
    if (const auto known = scope_.symbols.find(source.name); known != scope_.symbols.end()) {
      if (known->second.result != symbol.result || known->second.parameters != symbol.parameters)
        fail_redeclared(source.name, source.location);
      return;
    }
    auto defines_it = [&](const Function& other) { return other.is_defined && other.name == source.name; };
    if (std::ranges::count(kSystemCalls, source.name) != 0 && std::ranges::none_of(source_.functions, defines_it)) {
      symbol.index = routine(formatted("__wavecc_ptx_{}", source.name.substr(source.name.find_first_not_of('_'))));
    } else {
      symbol.index = functions().size();
      functions().push_back(start_function(source));
      functions().back().linkage = ir::Linkage::External;
    }
    functions()[symbol.index].result = symbol.result;
    functions()[symbol.index].parameters = symbol.parameters;
    scope_.symbols.emplace(source.name, std::move(symbol));
  }

  void declare_alias(const Alias& alias) {
    const auto target = scope_.symbols.find(alias.target);
    if (target == scope_.symbols.end())
      throw InputError(formatted("'{}' is no function", alias.target), alias.location);
    scope_.symbols[std::string(alias.name)] = target->second;
  }

  // The runtime finds the variable a place, and fills the pointer in (elf/launch_protocol.h).
  ir::Global pointer_to_managed(ir::Global variable) {
    ir::Global pointer = variable;
    pointer.bytes.clear();
    pointer.size = pointer.alignment = sizeof(uint64_t);
    pointer.is_host_visible = variable.is_host_visible = variable.is_defined;
    variable.name += elf::kManagedValueSuffix;
    if (variable.is_defined) globals().push_back(std::move(variable));
    return pointer;
  }

  void declare_variable(const Variable& variable) {
    if (variable.space != Space::Global && variable.space != Space::Constant && variable.space != Space::Shared)
      throw InputError("a variable at module scope must be .global, .const or .shared", variable.location);
    ir::Global global = make_global(variable);
    // The host may ask for any of them by name, but for those that compilers make up.
    global.is_host_visible = variable.space != Space::Shared && global.is_defined && !variable.name.starts_with('$');
    if (variable.is_managed) global = pointer_to_managed(std::move(global));
    const auto known = scope_.symbols.find(variable.name);
    if (known == scope_.symbols.end() && !kernels_.contains(variable.name)) {
      declare(scope_, variable).index = globals().size();
      return globals().push_back(std::move(global));
    }
    if (known == scope_.symbols.end() || known->second.kind != Symbol::Kind::Variable ||
        known->second.space != variable.space || known->second.is_managed != variable.is_managed ||
        (!variable.is_extern && globals()[known->second.index].is_defined))
      fail_redeclared(variable.name, variable.location);
    if (!variable.is_extern) globals()[known->second.index] = std::move(global);
  }

  void add_pointers(const Variable& variable) {
    for (const auto& [offset, value] : variable.initialisers) {
      if (value.is_number()) continue;
      const auto found = scope_.symbols.find(value.name);
      if (found == scope_.symbols.end() || found->second.space == Space::Shared || variable.type.bits != 64 ||
          value.kind != Operand::Kind::Name || variable.is_extern || variable.is_managed || found->second.is_managed)
        throw InputError(formatted("the address of '{}' cannot be an initial value here", value.name),
                         variable.location);
      const Symbol& target = found->second;
      globals()[scope_.symbols.find(variable.name)->second.index].pointers.push_back(
          {offset, target.kind == Symbol::Kind::Function, target.index, static_cast<int64_t>(value.bits)});
    }
  }

  static ir::Function start_function(const Function& source) {
    ir::Function function;
    function.name = source.name;
    function.location = source.location;
    function.linkage = source.linkage;
    function.is_kernel = source.is_kernel;
    function.has_integer_addresses = true;
    function.max_block_threads = source.max_block_threads.value_or(function.max_block_threads);
    if (source.max_block_threads) function.min_resident_blocks = source.min_resident_blocks;
    function.max_registers = source.max_registers;
    return function;
  }

  static void receive_kernel_arguments(Emitter& ir, Scope& scope, const Function& source) {
    const std::set<std::string_view> pointers = find_pointer_parameters(source);
    uint64_t end = 0;
    for (const Variable& parameter : source.parameters) {
      const uint64_t offset = (end + parameter.alignment - 1) / parameter.alignment * parameter.alignment;
      end = offset + parameter.bytes;
      if (parameter.space != Space::Parameter || parameter.bytes == 0 || end > kMaxArgumentBytes)
        throw InputError(formatted("a kernel takes .param variables, of up to {} bytes in all", kMaxArgumentBytes),
                         parameter.location);
      Symbol& symbol = declare(scope, parameter);
      symbol.address = ir.pointer_add(ir.kernel_arguments(), static_cast<int64_t>(offset));
      symbol.is_kernel_argument = true;
      symbol.is_pointer =
          passed_type(parameter) == ir::Type::I64 && (parameter.is_pointer || pointers.contains(parameter.name));
      ir.function().kernel_arguments.push_back({.name = std::string(parameter.name),
                                                .offset = static_cast<uint32_t>(offset),
                                                .size = static_cast<uint32_t>(parameter.bytes),
                                                .alignment = parameter.alignment,
                                                .is_pointer = symbol.is_pointer});
    }
  }

  // Gives the result that is passed as the function's value, if there is one.
  static const Symbol* receive_parameters(Emitter& ir, Scope& scope, const Function& source) {
    uint32_t next = 0;
    auto declare_checked = [&](const Variable& variable) -> Symbol& {
      const bool is_scalar_register =
          variable.space == Space::Register && variable.vector_size == 1 && !variable.numbered;
      if (variable.space != Space::Parameter && !is_scalar_register)
        throw InputError("a function takes .param variables and scalar registers", variable.location);
      return declare_local(ir, scope, variable);
    };
    const Symbol* value = nullptr;
    for (const Variable& result : source.results) {
      Symbol& symbol = declare_checked(result);
      if (ir.function().result == ir::Type::Void) {
        symbol.address = ir.parameter(next++);
      } else {
        value = &symbol;
      }
    }
    for (const Variable& parameter : source.parameters) {
      Symbol& symbol = declare_checked(parameter);
      if (passed_type(parameter) == ir::Type::Ptr) {
        symbol.address = ir.parameter(next++);
      } else {
        write_register(ir, symbol, ir.parameter(next++));
      }
    }
    return value;
  }

  // The module's functions move as routines are asked for, so this one is built apart.
  void define_function(const Function& source) {
    ir::Function function = start_function(source);
    const auto known = scope_.symbols.find(source.name);
    if (source.is_kernel ? known != scope_.symbols.end() : functions()[known->second.index].is_defined())
      fail_redeclared(source.name, source.location);
    if (!source.is_kernel) {
      function.result = known->second.result;
      function.parameters = known->second.parameters;
    }
    Emitter ir(ir::Builder(function), *this, options_);
    ir.set_location(source.location);
    ir.append_to(ir.create_block());
    Names names{&scope_, std::vector<Scope>(Names::kOutermostScopes)};
    std::optional<Symbol> result;
    if (source.is_kernel) {
      receive_kernel_arguments(ir, names.scopes[0], source);
    } else if (const Symbol* value = receive_parameters(ir, names.scopes[0], source)) {
      result = *value;
    }
    auto write_return = [&] {
      ir.return_value(result ? ir.load(function.result, result->address, {4 * ir::word_count(function.result)})
                             : Value{});
    };
    translate_statements(ir, names, source.body, Volatility::Plain, write_return);
    write_return();
    (source.is_kernel ? functions().emplace_back() : functions()[known->second.index]) = std::move(function);
  }

  const Module& source_;
  const Options& options_;
  Translation result_;
  Scope scope_;
  std::set<std::string_view> kernels_;
  std::map<std::string, uint32_t> routines_;
};

}  // namespace

Translation translate_module(const Text& text, const Options& options) {
  const Module source = parse_module(text);
  Options settled = options;
  settled.flushes_denormals = flushes_throughout(source);
  Translation result = ModuleTranslator(source, settled).run();
  result.module.flush_f32_denormals = settled.flushes_denormals;
  return result;
}

}  // namespace wavecc::ptx
