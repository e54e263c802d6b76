// Finds a kernel by name, and checks arguments against its parameters.
#include "runtime/launcher/signature.h"

#include <algorithm>

#include "elf/launch_protocol.h"
#include "runtime/hsa/module.h"
#include "support/demangle.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::launcher {
namespace {

// The demangler recurses, and can expand a name exponentially.

struct Signature {
  std::string name;  // With namespaces and template arguments.
  std::vector<std::string> parameter_types;
};

// Where the bracket opens that `text` ends with.
size_t opening_of_last(std::string_view text, char open, char close) {
  if (!text.ends_with(close)) return std::string_view::npos;
  int depth = 0;
  for (size_t index = text.size(); index-- > 0;) {
    depth += (text[index] == close) - (text[index] == open);
    if (depth == 0) return index;
  }
  return std::string_view::npos;
}

bool is_pointer(const elf::KernelArgument& parameter) { return parameter.value_kind == "global_buffer"; }

Signature read_signature(const elf::Kernel& kernel) {
  const std::string demangled = readable_name(kernel.name);
  std::string_view text = demangled;
  if (text.starts_with("void ")) text.remove_prefix(5);
  const size_t parenthesis = opening_of_last(text, '(', ')');
  Signature signature = {std::string(text.substr(0, parenthesis)), {}};
  if (parenthesis != std::string_view::npos)
    for (std::string_view type : split_list(text.substr(parenthesis + 1, text.size() - parenthesis - 2)))
      signature.parameter_types.emplace_back(type);

  const std::vector<const elf::KernelArgument*> parameters = hsa::parameters_of(kernel);
  if (signature.parameter_types.size() == parameters.size()) return signature;
  signature.parameter_types.clear();
  for (const elf::KernelArgument* parameter : parameters) {
    const std::string size = is_pointer(*parameter) ? "pointer" : formatted("{} bytes", parameter->size);
    signature.parameter_types.push_back(parameter->type_name.empty() ? size : parameter->type_name);
  }
  return signature;
}

// From the most exact to the least.
std::vector<std::string> names_of(const elf::Kernel& kernel) {
  const std::string name = read_signature(kernel).name;
  const std::string bare = name.substr(0, opening_of_last(name, '<', '>'));
  const size_t scope = bare.rfind("::");
  const size_t start = scope == std::string::npos ? 0 : scope + 2;
  return {kernel.name, signature_of(kernel), name, name.substr(start), bare, bare.substr(start)};
}

bool equal_but_for_spaces(std::string a, std::string b) {
  std::erase(a, ' ');
  std::erase(b, ' ');
  return a == b;
}

bool is_integer_type(std::string_view type) {
  if (type.starts_with("unsigned ")) type.remove_prefix(9);
  return type == "int" || type == "long" || type == "long long" || type == "short";
}

// Empty if the argument fits.
std::string misfit(const Argument& argument, const elf::KernelArgument& parameter, const std::string& type) {
  if (!is_pointer(parameter) && parameter.value_kind != "by_value")
    return formatted("waverun cannot pass a {}", parameter.value_kind);
  const bool wants_pointer = is_pointer(parameter) || (type.ends_with('*') && parameter.size == 8);
  if (wants_pointer != (argument.kind == Argument::Kind::Pointer))
    return wants_pointer ? "the parameter is a pointer, so it takes an array or null"
                         : "the parameter is not a pointer";
  if (argument.bytes.size() != parameter.size)
    return formatted("it has {} bytes, and the parameter has {}", argument.bytes.size(), parameter.size);
  if (argument.kind != Argument::Kind::Scalar) return "";
  const bool differs =
      argument.scalar_type->is_floating() ? is_integer_type(type) : type == "float" || type == "double";
  return differs ? formatted("the parameter's type is {}", type) : "";
}

std::string explain_signature(const elf::Kernel& kernel) {
  std::string text = "\nthe kernel is " + signature_of(kernel);
  const Signature signature = read_signature(kernel);
  size_t index = 0;
  for (const elf::KernelArgument* parameter : hsa::parameters_of(kernel)) {
    append_formatted(text, "\n  {}: {}{}{} ({} bytes)", index + 1, signature.parameter_types[index],
                     parameter->name.empty() ? "" : " ", parameter->name, parameter->size);
    ++index;
  }
  return text;
}

}  // namespace

std::vector<std::string_view> split_list(std::string_view text) {
  std::vector<std::string_view> items;
  if (text.empty()) return items;
  int depth = 0;
  size_t start = 0;
  for (size_t index = 0; index <= text.size(); ++index) {
    if (index < text.size() && (text[index] != ',' || depth > 0)) {
      depth += std::string_view("([{<").find(text[index]) != std::string_view::npos;
      depth -= std::string_view(")]}>").find(text[index]) != std::string_view::npos;
      continue;
    }
    std::string_view item = text.substr(start, index - start);
    while (item.starts_with(' ')) item.remove_prefix(1);
    while (item.ends_with(' ')) item.remove_suffix(1);
    items.push_back(item);
    start = index + 1;
  }
  return items;
}

std::string signature_of(const elf::Kernel& kernel) {
  const Signature signature = read_signature(kernel);
  std::string types;
  for (const std::string& type : signature.parameter_types)
    append_formatted(types, "{}{}", types.empty() ? "" : ", ", type);
  return formatted("{}({})", signature.name, types);
}

std::string list_kernels(const elf::CodeObject& code) {
  std::string text;
  for (const elf::Kernel& kernel : code.kernels)
    if (!elf::is_variant(kernel.name)) append_formatted(text, "\n  {}", signature_of(kernel));
  return text.empty() ? " none" : text;
}

const elf::Kernel& find_kernel(const elf::CodeObject& code, std::string_view name) {
  std::vector<const elf::Kernel*> best;
  size_t best_rank = SIZE_MAX;
  for (const elf::Kernel& kernel : code.kernels) {
    if (elf::is_variant(kernel.name)) continue;
    const std::vector<std::string> names = names_of(kernel);
    const size_t rank =
        std::find_if(names.begin(), names.end(),
                     [&](const std::string& candidate) { return equal_but_for_spaces(candidate, std::string(name)); }) -
        names.begin();
    if (rank == names.size() || rank > best_rank) continue;
    if (rank < best_rank) best.clear();
    best_rank = rank;
    best.push_back(&kernel);
  }
  if (best.empty())
    throw InputError(formatted("there is no kernel '{}'; the kernels are:{}", name, list_kernels(code)));
  if (best.size() == 1) return *best.front();
  std::string message = formatted("'{}' names {} kernels; give a signature or a mangled name:", name, best.size());
  for (const elf::Kernel* kernel : best) append_formatted(message, "\n  {}    {}", signature_of(*kernel), kernel->name);
  throw InputError(message);
}

std::vector<Argument> parse_arguments_for(const elf::Kernel& kernel, std::span<const std::string> texts) {
  if (!kernel.has_metadata)
    throw InputError(formatted("the code object has no metadata for {}, so its parameters are unknown", kernel.name));
  const std::vector<const elf::KernelArgument*> parameters = hsa::parameters_of(kernel);
  if (texts.size() != parameters.size())
    throw InputError(formatted("the kernel takes {} argument{}, not {}{}", parameters.size(),
                               parameters.size() == 1 ? "" : "s", texts.size(), explain_signature(kernel)));
  const Signature signature = read_signature(kernel);
  std::vector<Argument> arguments;
  for (size_t index = 0; index < texts.size(); ++index) {
    std::string problem;
    try {
      problem = misfit(arguments.emplace_back(parse_argument(texts[index])), *parameters[index],
                       signature.parameter_types[index]);
    } catch (const InputError& error) {
      problem = error.what();
    }
    if (!problem.empty())
      throw InputError(
          formatted("argument {}, '{}': {}{}", index + 1, texts[index], problem, explain_signature(kernel)));
  }
  return arguments;
}

}  // namespace wavecc::launcher
