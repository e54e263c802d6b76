// Kernels become stubs, device-only functions lose their bodies, and device variables stay as host shadows.
#include "host/rewrite.h"

#include <algorithm>
#include <set>
#include <utility>

#include "host/declarations.h"
#include "host/execution_spaces.h"
#include "host/host_text.h"
#include "host/leniency.h"
#include "host/rewrite_foreign_kernels.h"
#include "host/rewrite_lambda.h"
#include "host/rewrite_launch.h"
#include "host/rewrite_vectors.h"
#include "sema/classes/outline.h"
#include "skim/skimmer.h"
#include "skim/tokens.h"
#include "support/format.h"

namespace wavecc::host {
namespace {

using enum TokenKind;
using namespace skim;
using namespace sema::outline;

constexpr Keywords kCudaKeywords =
    kGlobal | kDevice | kHost | kShared | kConstant | kManaged | kForceInline | kNoInline;

// Priority 101 runs before any constructor of the user's, which may launch kernels of any unit.
constexpr std::string_view kRegistration = R"(
# 1 "<wavecc>" 3
extern "C" __attribute__((visibility("hidden"))) const __wavecc::Unit __wavecc_unit;
__attribute__((constructor(101))) static void __wavecc_load() { __wavecc::register_unit(__wavecc_unit); }
__attribute__((destructor(101))) static void __wavecc_unload() { __wavecc_unregister_bundle(__wavecc_unit.bundle); }
)";

bool is_cuda_keyword(const Token& token) {
  const bool names_an_attribute = token.is(kw_noinline) && (&token)[1].is_any_of(right_paren, right_bracket, comma);
  return (keyword_of(token.kind) & kCudaKeywords) != 0 && !names_an_attribute;
}

bool has_deduced_result(const Item& function) {
  auto is_auto = [](const Token& token) { return token.is(kw_auto); };
  const Token* parameters = function.parameters;
  if (!parameters || std::none_of(function.begin, function.name_token, is_auto)) return false;
  return std::none_of(parameters->closer(), function.body, [](const Token& token) { return token.is(arrow); });
}

// Under clang, two definitions may differ in nothing but the side that they are for.
bool has_twin_for_host(const Declaration& function, const DeclarationIndex& index) {
  const Item& item = *function.item;
  if (!function.is_device_only() || !item.body || !item.parameters) return false;
  auto header_of = [](const Item& each) { return each.headers.empty() ? "" : spell(each.headers[0].open, each.begin); };
  return std::ranges::any_of(index.alike(function), [&](const Declaration* other) {
    return (other->spaces & (kDevice | kGlobal)) == 0 && other->item->body && other->record == function.record &&
           other->qualified_name() == function.qualified_name() && index.are_spelled_alike(*other, function) &&
           header_of(*other->item) == header_of(item) && (other->item->has(kHost) || item.headers.empty());
  });
}

class Rewriter {
 public:
  Rewriter(std::string preprocessed, const RewriteOptions& options)
      : text_(std::move(preprocessed), options.standard), options_(options) {}

  RewrittenSource run() {
    if (!text_.tokens().empty()) rewrite();
    result_.text = text_.edited_text();
    if (result_.refers_to_unit) result_.text += kRegistration;
    return std::move(result_);
  }

 private:
  void rewrite() {
    for (const Token& token : text_.tokens()) {
      if (is_cuda_keyword(token) || starts_launch(&token) || starts_device_lambda(&token)) points_.push_back(&token);
    }
    declarations_ = list_declarations(text_.tokens().data(), text_.skimmer(), text_.arena(), [&](const Token* brace) {
      return !text_.is_in_system_header(brace->closer()) || is_interesting(brace, brace->closer());
    });
    const DeclarationIndex index(declarations_, text_.skimmer());
    merge_execution_spaces(declarations_, index);
    is_system_function_.resize(text_.identifier_count());
    for (const Declaration& declaration : declarations_) {
      if (declaration.item->kind != ItemKind::Declarator) continue;
      if (options_.overloads_on_sides && has_twin_for_host(declaration, index)) {
        text_.erase(first_token_of(*declaration.item), last_token_of(*declaration.item));
      } else {
        visit(declaration);
      }
    }
    drop_unneeded_deduced_functions();
    weaken_foreign_device_functions(index);
    if (options_.forbids_device_calls) result_.errors = forbid_device_calls(text_, declarations_, index);
    result_.needs_permissive_compiler = follow_nvcc_leniency(text_, declarations_);
    foreign_kernels_ = find_foreign_kernels(declarations_, index);
    rewrite_expressions(index);
    if (options_.has_extended_vectors) result_.errors += rewrite_extended_vectors(text_);
    result_.names_warp_size = options_.looks_for_warp_size && names_warp_size();

    std::set<std::string_view> paths;
    for (const Site& site : result_.kernels) paths.insert(site.path);
    for (const Site& site : result_.lambdas) paths.insert(site.path);
    result_.lines = text_.lines_of(paths);
  }

  bool names_warp_size() const {
    return std::ranges::any_of(text_.tokens(), [&](const Token& token) {
      return token.is(identifier) && token.text() == "warpSize" && !text_.is_erased(&token) &&
             !(&token)[-1].is_any_of(dot, arrow) && !text_.is_in_system_header(&token);
    });
  }

  bool is_interesting(const Token* first, const Token* last) const {
    const auto point = std::lower_bound(points_.begin(), points_.end(), first);
    return point != points_.end() && *point <= last;
  }

  void visit(const Declaration& declaration) {
    const Item& item = *declaration.item;
    const bool is_free_function = item.is_function && declaration.scope.empty() && item.name_token->is(identifier) &&
                                  !item.qualifier && item.headers.empty();
    if (is_free_function && !item.has(kDevice | kGlobal) && text_.is_in_system_header(item.name_token)) {
      is_system_function_[item.name_token->identifier->index] = true;
    }
    if (!item.body) {
      // g++ heeds the attribute only on a template's first declaration.
      if (item.has(kGlobal) && !item.headers.empty()) keep_when_inlined(item);
      if (!declaration.record && (!item.is_function || item.has(kConstant | kManaged))) visit_variable(declaration);
      return;
    }
    if (item.has(kGlobal)) return make_stub(declaration);
    if (declaration.is_device_only() && !item.has(kConstexpr)) {
      // A definition would replace the C library's function of that name for the host too.
      if (is_free_function && is_system_function_[item.name_token->identifier->index]) return drop_body(item);
      if (!has_deduced_result(item)) return empty_device_function(declaration);
      deduced_functions_.push_back(&item);
    }
    if (item.has(kForceInline) || declaration.is_device_only()) make_inline(item);
  }

  void add_specifier(const Item& item, std::string_view specifier) {
    text_.insert_before(after_leading_specifiers(item.begin), formatted("{} ", specifier));
  }

  void visit_variable(const Declaration& declaration) {
    const Item& item = *declaration.item;
    if (!item.has(kDevice | kConstant | kManaged | kShared) || item.has(kTypedef)) return;
    const bool only_declares = item.has(kExtern) && !item.has_c_linkage;
    result_.refers_to_unit |= !item.has(kShared);
    if (!item.has(kShared) && !item.headers.empty()) result_.variable_templates.push_back(declaration.qualified_name());
    if (!only_declares) note_initializer(item);
    if (only_declares || std::exchange(last_variable_, item.begin) == item.begin) return;
    if (!item.has(kShared)) return add_specifier(item, "__attribute__((used))");
    if (item.has(kExtern)) return;
    add_specifier(item, item.has(kStatic) ? "__attribute__((unused))" : "__attribute__((unused)) static");
  }

  void note_initializer(const Item& variable) {
    for (const Token* token = variable.name_token; !token->is_any_of(semicolon, end_of_file); ++token)
      if (token->is(identifier)) named_by_shadows_.insert(token->identifier);
  }

  // A shadow's initializer may take the address of a device function of another file, which has no host symbol there.
  void weaken_foreign_device_functions(const DeclarationIndex& index) {
    const auto is_local = [](const Declaration* each) {
      return each->item->body || each->item->has(kStatic | kInline | kForceInline);
    };
    for (const Declaration& function : declarations_) {
      const Item& item = *function.item;
      if (!item.is_function || !function.is_device_only() || !named_by_shadows_.contains(item.name)) continue;
      if (function.is_templated || is_local(&function) || std::ranges::any_of(index.alike(function), is_local))
        continue;
      add_specifier(item, "__attribute__((weak))");
    }
  }

  // An inline function is emitted only where it is used, and a device-only function never is.
  void make_inline(const Item& function) {
    if (!function.has(kInline | kConstexpr)) add_specifier(function, "inline");
  }

  void drop_body(const Item& function) {
    const Token* last = last_token_of(function);
    if (function.qualifier) return text_.erase(first_token_of(function), last);
    text_.silence(function.begin, last);
    text_.replace(function.body, last, ";");
  }

  // Any other name might be one that only the device has.
  bool initializes_from_parameters_alone(const Item& constructor) {
    const auto parameters = text_.skimmer().skim_parameters(constructor.parameters);
    auto is_harmless = [&](const Token& token) {
      return !token.is(identifier) || std::ranges::any_of(parameters, [&](const Parameter& each) {
        return each.is_named() && each.name_token->identifier == token.identifier;
      });
    };
    const Token* last = last_token_of(constructor);
    for (const Token* token = constructor.body; token < last; token = skip_one(token)) {
      const bool opens_arguments = token->is_any_of(left_paren, left_brace) && token->closer() != last;
      if (opens_arguments && !std::all_of(token, token->closer(), is_harmless)) return false;
    }
    return !constructor.body->is(kw_try);
  }

  // A body is still needed, by virtual tables and by the initializers of device variables.
  void empty_device_function(const Declaration& declaration) {
    const Item& function = *declaration.item;
    const SpecialNames& names = text_.special_names();
    const bool constructs = function.name == names.constructor;
    const Token* parameters = function.parameters;
    if (constructs && parameters && !text_.skimmer().skim_parameters(parameters).empty() &&
        (declaration.record || function.qualifier) && !initializes_from_parameters_alone(function)) {
      return drop_body(function);
    }
    const Token* last = last_token_of(function);
    if (!last->is(right_brace)) return;
    text_.silence(function.begin, last);
    make_inline(function);
    const Token* brace = function.body;
    while (!brace->is(left_brace) || brace->closer() != last) brace = skip_one(brace);
    text_.erase_inside(brace);
    // The shadows of device variables are constructed and destroyed. A call to a wholly empty function would vanish
    // before it could be refused.
    const bool must_return = constructs || function.name == names.destructor;
    text_.insert_after(brace, must_return ? "__asm__(\"\");" : "::__wavecc::device_only();");
  }

  // The runtime knows a kernel by its stub's address.
  void keep_when_inlined(const Item& kernel) { add_specifier(kernel, "__attribute__((used))"); }

  void make_stub(const Declaration& declaration) {
    const Item& kernel = *declaration.item;
    const Token* list = kernel.parameters;
    if (!list || !kernel.body->is(left_brace)) return;
    std::string types;
    std::string arguments;
    size_t count = 0;
    for (const Parameter& parameter : text_.skimmer().skim_parameters(list)) {
      const std::string name =
          parameter.is_named() ? std::string(parameter.name_token->text()) : formatted("__wavecc_parameter_{}", count);
      if (!parameter.is_named()) text_.insert_before(parameter.name_token, ' ' + name + ' ');
      const std::string_view separator = count++ == 0 ? "" : ", ";
      append_formatted(types, "{}decltype({}){}", separator, name, parameter.is_pack ? "..." : "");
      append_formatted(arguments, "{}{}{}", separator, name, parameter.is_pack ? "..." : "");
    }
    keep_when_inlined(kernel);
    text_.erase_inside(kernel.body);
    text_.insert_after(
        kernel.body, formatted("__attribute__((used)) static ::__wavecc::Stub<{0}> {1}{2}; {1}{2}.launch({3});", types,
                               kStubVariablePrefix, result_.kernels.size(), arguments));
    result_.kernels.push_back({site_of(kernel.name_token), std::string(kernel.name_token->text()),
                               declaration.qualified_name(), declaration.is_templated});
    result_.refers_to_unit = true;
  }

  // The host needs the body of a function that returns `auto` only if some text that remains asks for its type.
  void drop_unneeded_deduced_functions() {
    if (deduced_functions_.empty()) return;
    std::vector<bool> is_mentioned(text_.identifier_count());
    auto note_mentions = [&](const Token* first, const Token* end) {
      for (const Token* token = first; token < end; ++token) {
        if (token->is(identifier) && !text_.is_erased(token)) is_mentioned[token->identifier->index] = true;
      }
    };
    const Token* next = text_.tokens().data();
    for (const Item* function : deduced_functions_) {
      note_mentions(next, function->name_token);
      note_mentions(function->name_token + 1, function->body);
      next = last_token_of(*function);
    }
    note_mentions(next, &text_.tokens().back());

    auto keep_if_needed = [&](const Item* function) {
      const Token* name = function->name_token;
      if (name->is(identifier) ? !is_mentioned[name->identifier->index] : !name[1].is(left_paren)) return false;
      note_mentions(function->body, last_token_of(*function));
      return true;
    };
    while (std::erase_if(deduced_functions_, keep_if_needed) != 0) continue;
    for (const Item* function : deduced_functions_) {
      if (!function->qualifier) text_.replace(function->body, last_token_of(*function), ";");
    }
  }

  Site site_of(const Token* token) const {
    const SourcePosition position = text_.position(token);
    return {std::string(position.path), position.line};
  }

  void rewrite_expressions(const DeclarationIndex& index) {
    for (const Token* point : points_) {
      if (point->is(left_bracket)) result_.lambdas.push_back({site_of(point)});
      if (text_.is_erased(point)) continue;
      if (point->is(left_bracket)) {
        visit_lambda(point, index);
      } else if (point->is(less_less)) {
        const bool is_foreign = point[-1].is(identifier) && foreign_kernels_.contains(point[-1].identifier);
        rewrite_launch(text_, point, is_foreign ? "::__wavecc::offering_arguments" : "");
      } else {
        text_.erase(point);
      }
    }
  }

  // A closure is no literal type, so the lambdas of a constexpr __host__ __device__ function stay as they are.
  void visit_lambda(const Token* introducer, const DeclarationIndex& index) {
    const auto after = std::partition_point(declarations_.begin(), declarations_.end(), [&](const Declaration& each) {
      return each.item->name_token < introducer;
    });
    if (!options_.extended_lambdas || after == declarations_.begin()) return;
    const Declaration& holder = after[-1];
    if (holder.item->kind != ItemKind::Declarator || !holder.item->name) return;
    if (holder.is_device_only() || (holder.item->has(kDevice) && holder.item->has(kConstexpr))) return;
    rewrite_lambda(text_, index, holder, introducer, result_.lambdas.size() - 1, result_.lambdas.back());
  }

  HostText text_;
  RewriteOptions options_;
  RewrittenSource result_;
  std::vector<const Token*> points_;  // CUDA keywords, launches and device lambdas, in order
  std::vector<Declaration> declarations_;
  std::vector<bool> is_system_function_;  // by identifier
  std::vector<const Item*> deduced_functions_;
  std::set<const Identifier*> foreign_kernels_;
  std::set<const Identifier*> named_by_shadows_;
  const Token* last_variable_ = nullptr;  // the start of the latest declaration of device variables
};

}  // namespace

RewrittenSource rewrite_for_host(std::string preprocessed, const RewriteOptions& options) {
  return Rewriter(std::move(preprocessed), options).run();
}

}  // namespace wavecc::host
