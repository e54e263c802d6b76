#include "host/execution_spaces.h"

#include <algorithm>
#include <climits>
#include <string>
#include <vector>

#include "host/evident_calls.h"
#include "host/rewrite.h"
#include "sema/classes/outline.h"
#include "skim/tokens.h"
#include "support/format.h"

namespace wavecc::host {
namespace {

using enum TokenKind;
using namespace skim;
using namespace sema::outline;

constexpr std::string_view kPop = "#pragma GCC diagnostic pop";

std::string push(std::string_view treatment) {
  return formatted("#pragma GCC diagnostic push\n#pragma GCC diagnostic {} \"-Wattribute-warning\"", treatment);
}

bool is_specialization(const Item& item) {
  return item.is_explicit_instantiation || (!item.headers.empty() && item.headers.back().parameters.empty());
}

// The inside of the brace, so that a pragma's reach is right even for members, whose bodies are parsed late.
void surround_body(HostText& text, const Token* brace, std::string_view treatment) {
  text.insert_lines_after(brace, push(treatment));
  text.insert_lines_before(brace->closer(), kPop);
}

// Whether the user's own code has the attribute, whose warnings must not become errors.
bool warns_of_other_calls(const HostText& text) {
  return std::any_of(text.tokens().begin(), text.tokens().end(), [&](const Token& token) {
    if (!token.is(kw_attribute) || !starts_attribute(&token) || text.is_in_system_header(&token)) return false;
    return std::any_of(&token, (&token)[1].closer(), [](const Token& word) {
      return word.is(identifier) && (word.text() == "warning" || word.text() == "__warning__");
    });
  });
}

class CallGuard {
 public:
  CallGuard(HostText& text, std::span<const Declaration> declarations, const DeclarationIndex& index,
            Diagnostics& diagnostics)
      : text_(text),
        index_(index),
        evident_calls_(text, declarations, diagnostics),
        severity_(warns_of_other_calls(text) ? "warning" : "error") {}

  void visit(const Declaration& function) {
    const Item& item = *function.item;
    const Token* parameters = item.parameters;
    if (!parameters || item.has(kGlobal) || text_.is_erased(item.name_token)) return;
    if (function.is_device_only()) {
      // nvcc lets host code destroy a temporary, such as a kernel's argument, whose destructor is the device's.
      if (item.name != text_.special_names().destructor && !item.has(kConstexpr) && !is_defaulted(item))
        mark(function, parameters);
    } else if (item.body && !text_.is_in_system_header(item.name_token) && must_not_call(function)) {
      const bool is_templated = function.is_templated || !function.outermost->headers.empty();
      evident_calls_.refuse_in(item, is_templated);
      // What depends on a template's parameters is left unchecked by nvcc in a function for both sides.
      if (!item.has(kConstexpr) && !(is_templated && (function.spaces & kDevice) != 0)) forbid_in(item);
    }
  }

 private:
  void mark(const Declaration& function, const Token* parameters) {
    const Item& item = *function.item;
    // The call must outlast inlining, and the merging of equal functions, to be seen.
    std::string attributes = item.body ? "__attribute__((noinline, noipa)) " : "";
    // Clang wants the attribute on the first declaration, which the others inherit.
    if (!item.qualifier && !is_specialization(item) && is_certainly_for_device(function))
      append_formatted(attributes, "__attribute__((warning(\"{} function\"))) ", kDeviceCallComplaint);
    if (attributes.empty()) return;
    text_.silence(item.begin, item.body ? last_token_of(item) : parameters->closer());
    text_.insert_before(after_leading_specifiers(item.begin), std::move(attributes));
  }

  bool is_certainly_for_device(const Declaration& function) const {
    const std::vector<const Declaration*> others = index_.alike(function);
    auto is_definition = [](const Declaration* each) { return each->item->body && !is_specialization(*each->item); };
    // `__device__ T x(y);` may be a variable.
    if (!function.record && !is_certainly_function(*function.item) &&
        std::none_of(others.begin(), others.end(), is_definition))
      return false;
    // Two definitions are of two functions, but anything else may be a redeclaration.
    auto is_for_device = [](const Declaration* each) { return each->is_device_only(); };
    if (std::all_of(others.begin(), others.end(), is_for_device)) return true;
    return is_definition(&function) && std::all_of(others.begin(), others.end(), is_definition);
  }

  // nvcc checks a __host__ __device__ function too, unless a pragma says not to.
  bool must_not_call(const Declaration& function) const {
    const Item& item = *function.item;
    if ((function.spaces & kDevice) != 0) return !text_.disables_space_checks();
    if (item.has(kConstexpr) && text_.disables_space_checks()) return false;
    const std::vector<const Declaration*> others = index_.alike(function);
    if (item.qualifier && others.empty()) return false;
    return std::none_of(others.begin(), others.end(), [&](const Declaration* other) {
      return (other->spaces & kDevice) != 0 && (!other->item->body || is_specialization(item));
    });
  }

  void forbid_in(const Item& function) {
    const Token* last = last_token_of(function);
    if (!last->is(right_brace) || function.body->is(kw_try)) return;
    if (function.body->is(left_brace)) {
      surround_body(text_, function.body, severity_);
    } else {
      text_.insert_lines_before(first_token_of(function), push(severity_));
      text_.insert_lines_after(last, kPop);
    }
    // The lambdas and the members of local classes that are for the device are no host code.
    for (const Token* token = function.body; token < last; ++token) {
      if (!token->is(kw_device)) continue;
      const Token* brace = token;
      while (!is_barrier(brace) && !brace->is(left_brace)) brace = skip_one(brace);
      if (!brace->is(left_brace) || text_.is_erased(brace)) continue;
      surround_body(text_, brace, "ignored");
      token = brace->closer();
    }
  }

  HostText& text_;
  const DeclarationIndex& index_;
  EvidentCalls evident_calls_;
  std::string_view severity_;
};

}  // namespace

void merge_execution_spaces(std::span<Declaration> declarations, const DeclarationIndex& index) {
  for (Declaration& definition : declarations) {
    const Item& item = *definition.item;
    // Templates may differ in more than their parameters.
    if (item.kind != ItemKind::Declarator || !item.body || is_specialization(item)) continue;
    if (!item.headers.empty() && !item.qualifier) continue;
    std::vector<const Declaration*> others = index.alike(definition);
    auto differs = [&](const Declaration* other) { return other->spaces != definition.spaces; };
    if (std::none_of(others.begin(), others.end(), differs)) continue;
    std::erase_if(others, [&](const Declaration* other) {
      return other->item->body || other->qualified_name() != definition.qualified_name() ||
             !index.are_spelled_alike(*other, definition);
    });
    if (others.size() != 1 || others[0]->is_templated != definition.is_templated) continue;
    declarations[others[0] - declarations.data()].spaces = definition.spaces |= others[0]->spaces;
  }
}

std::string forbid_device_calls(HostText& text, std::span<const Declaration> declarations,
                                const DeclarationIndex& index) {
  Diagnostics diagnostics(text.sources(), {.error_limit = UINT_MAX});
  CallGuard guard(text, declarations, index, diagnostics);
  for (const Declaration& declaration : declarations) {
    if (declaration.item->kind == ItemKind::Declarator) guard.visit(declaration);
  }
  return diagnostics.render();
}

}  // namespace wavecc::host
