// Kernels become stubs, device-only functions lose their bodies, and device variables stay as host shadows.
#include "host/rewrite.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "host/host_names.h"
#include "host/host_text.h"
#include "host/rewrite_expressions.h"
#include "skim/skimmer.h"
#include "skim/tokens.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::host {
namespace {

using enum TokenKind;
using namespace skim;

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

// The last token of a function's definition, whose `body` may be a constructor's colon.
const Token* end_of_function(const Item& function) {
  const Token* token = function.body;
  if (token->is(left_brace)) return token->closer();
  while (!is_barrier(token) &&
         !(token->is(left_brace) && token[-1].is_any_of(right_paren, right_brace, ellipsis, kw_try))) {
    token = skip_one(token);
  }
  return token->is(left_brace) ? token->closer() : token - 1;
}

const Token* first_token_of(const Item& item) { return item.headers.empty() ? item.begin : item.headers[0].open - 1; }

bool has_deduced_result(const Item& function) {
  auto is_auto = [](const Token& token) { return token.is(kw_auto); };
  const Token* parameters = parameter_list_of(function);
  if (!parameters || std::none_of(function.begin, function.name_token, is_auto)) return false;
  return std::none_of(parameters->closer(), function.body, [](const Token& token) { return token.is(arrow); });
}

class Rewriter {
 public:
  Rewriter(std::string preprocessed, const RewriteOptions& options)
      : text_(std::move(preprocessed), options.standard), options_(options) {}

  RewrittenSource run() {
    if (!text_.tokens().empty()) {
      find_points_of_interest();
      is_system_function_.resize(text_.identifier_count());
      visit_all(text_.skimmer().skim_namespace(text_.tokens().data(), false), Scope::global);
      drop_unneeded_deduced_functions();
      rewrite_expressions();
    }
    result_.text = text_.edited_text();
    if (result_.refers_to_unit) result_.text += kRegistration;
    return std::move(result_);
  }

 private:
  enum class Scope { global, named, record };

  // A function that keeps its body, and holds something to rewrite.
  struct KeptFunction {
    const Item* item = nullptr;
    const Token* last = nullptr;
    std::vector<const TemplateParameter*> template_parameters;
    std::optional<LocalNames> locals = std::nullopt;
  };

  void find_points_of_interest() {
    for (const Token& token : text_.tokens()) {
      if (is_cuda_keyword(token) || starts_launch(&token) || starts_device_lambda(&token)) points_.push_back(&token);
    }
  }

  bool is_interesting(const Token* first, const Token* last) const {
    const auto point = std::lower_bound(points_.begin(), points_.end(), first);
    return point != points_.end() && *point <= last;
  }

  void visit_all(std::span<const Item> items, Scope scope) {
    constexpr int kDeepestScope = 2000;
    if (++depth_ > kDeepestScope) throw InputError("namespaces and classes are nested too deeply");
    for (const Item& item : items) {
      const size_t outer_parameters = template_parameters_.size();
      for (const TemplateHeader& header : item.headers) {
        for (const TemplateParameter& parameter : header.parameters) template_parameters_.push_back(&parameter);
      }
      visit(item, scope);
      template_parameters_.resize(outer_parameters);
    }
    --depth_;
  }

  void visit(const Item& item, Scope scope) {
    Skimmer& skimmer = text_.skimmer();
    if (item.kind == ItemKind::Declarator) return visit_declarator(item, scope);
    if (item.kind == ItemKind::LinkageBlock) return visit_all(skimmer.skim_namespace(item.body + 1, false), scope);
    if (!item.body || !is_interesting(item.body, item.body->closer())) return;
    if (item.kind == ItemKind::Namespace) visit_all(skimmer.skim_namespace(item.body + 1, false), Scope::named);
    if (item.kind == ItemKind::Class || item.kind == ItemKind::AnonymousMember) {
      visit_all(skimmer.skim_class(item), Scope::record);
    }
  }

  void visit_declarator(const Item& item, Scope scope) {
    const bool is_free_function = item.is_function && scope == Scope::global && item.name_token->is(identifier) &&
                                  !item.qualifier && item.headers.empty();
    if (is_free_function && !item.has(kDevice | kGlobal) && text_.is_in_system_header(item.name_token)) {
      is_system_function_[item.name_token->identifier->index] = true;
    }
    if (!item.body) {
      if (scope != Scope::record && (!item.is_function || item.has(kConstant | kManaged))) visit_variable(item);
      return;
    }
    if (item.has(kGlobal)) return make_stub(item);
    const Token* last = end_of_function(item);
    if (item.has(kDevice) && !item.has(kHost | kConstexpr)) {
      // A definition would replace the C library's function of that name for the host too.
      if (is_free_function && is_system_function_[item.name_token->identifier->index]) return drop_body(item, last);
      if (!has_deduced_result(item)) return empty_device_function(item, last, scope);
      deduced_functions_.push_back(&item);
    }
    if (item.has(kForceInline) || (item.has(kDevice) && !item.has(kHost))) make_inline(item);
    if (is_interesting(item.body, last)) kept_functions_.push_back({&item, last, template_parameters_});
  }

  void visit_variable(const Item& item) {
    if (!item.has(kDevice | kConstant | kManaged | kShared) || item.has(kTypedef)) return;
    const bool only_declares = item.has(kExtern) && !item.has_c_linkage;
    result_.refers_to_unit |= !item.has(kShared);
    if (only_declares || std::exchange(last_variable_, item.begin) == item.begin) return;
    if (!item.has(kShared)) return text_.insert_before(skip_attributes(item.begin), "__attribute__((used)) ");
    if (item.has(kExtern)) return;
    text_.insert_before(skip_attributes(item.begin),
                        item.has(kStatic) ? "__attribute__((unused)) " : "__attribute__((unused)) static ");
  }

  // An inline function is emitted only where it is used, and a device-only function never is.
  void make_inline(const Item& function) {
    if (!function.has(kInline | kConstexpr)) text_.insert_before(skip_attributes(function.begin), "inline ");
  }

  void drop_body(const Item& function, const Token* last) {
    if (function.qualifier) return text_.erase(first_token_of(function), last);
    text_.silence(function.begin, last);
    text_.replace(function.body, last, ";");
  }

  // A body is still needed, by virtual tables and by the initializers of device variables.
  void empty_device_function(const Item& function, const Token* last, Scope scope) {
    const SpecialNames& names = text_.special_names();
    const bool constructs = function.name == names.constructor;
    const Token* parameters = parameter_list_of(function);
    if (constructs && parameters && !parameters_in(parameters).empty() &&
        (scope == Scope::record || function.qualifier)) {
      return drop_body(function, last);
    }
    if (!last->is(right_brace)) return;
    text_.silence(function.begin, last);
    make_inline(function);
    const Token* brace = function.body;
    while (!brace->is(left_brace) || brace->closer() != last) brace = skip_one(brace);
    text_.erase(brace + 1, last - 1);
    if (!constructs && function.name != names.destructor) text_.insert_after(brace, "::__wavecc::device_only();");
  }

  void make_stub(const Item& kernel) {
    const Token* list = parameter_list_of(kernel);
    if (!list || !kernel.body->is(left_brace)) return;
    std::string types;
    std::string arguments;
    size_t count = 0;
    for (const Parameter& parameter : parameters_in(list)) {
      const std::string name =
          parameter.is_named ? std::string(parameter.name_token->text()) : formatted("__wavecc_parameter_{}", count);
      if (!parameter.is_named) text_.insert_before(parameter.name_token, ' ' + name + ' ');
      const std::string_view separator = count++ == 0 ? "" : ", ";
      append_formatted(types, "{}decltype({}){}", separator, name, parameter.is_pack ? "..." : "");
      append_formatted(arguments, "{}{}{}", separator, name, parameter.is_pack ? "..." : "");
    }
    text_.insert_before(skip_attributes(kernel.begin), "__attribute__((used)) ");
    text_.erase(kernel.body + 1, kernel.body->closer() - 1);
    text_.insert_after(
        kernel.body, formatted("__attribute__((used)) static ::__wavecc::Stub<{0}> {1}{2}; {1}{2}.launch({3});", types,
                               kStubVariablePrefix, result_.kernels.size(), arguments));
    result_.kernels.push_back({site_of(kernel.name_token, kernel.name_token->text()), !template_parameters_.empty()});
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
      next = end_of_function(*function);
    }
    note_mentions(next, &text_.tokens().back());

    auto keep_if_needed = [&](const Item* function) {
      const Token* name = function->name_token;
      if (name->is(identifier) ? !is_mentioned[name->identifier->index] : !name[1].is(left_paren)) return false;
      note_mentions(function->body, end_of_function(*function));
      return true;
    };
    while (std::erase_if(deduced_functions_, keep_if_needed) != 0) continue;
    for (const Item* function : deduced_functions_) {
      if (!function->qualifier) text_.replace(function->body, end_of_function(*function), ";");
    }
  }

  Site site_of(const Token* token, std::string_view name) const {
    const SourcePosition position = text_.position(token);
    return {std::string(name), std::string(position.path), position.line};
  }

  void rewrite_expressions() {
    for (const Token* point : points_) {
      if (point->is(left_bracket)) result_.lambdas.push_back({site_of(point, "")});
      if (text_.is_erased(point)) continue;
      if (point->is(left_bracket)) {
        visit_lambda(point);
      } else if (point->is(less_less)) {
        rewrite_launch(text_, point);
      } else {
        text_.erase(point);
      }
    }
  }

  void visit_lambda(const Token* introducer) {
    const Token* body = lambda_body(introducer);
    if (!options_.extended_lambdas || !body || introducer < end_of_lambda_) return;
    end_of_lambda_ = body->closer();
    const size_t number = result_.lambdas.size() - 1;
    const auto function = std::partition_point(kept_functions_.begin(), kept_functions_.end(),
                                               [&](const KeptFunction& kept) { return kept.last < introducer; });
    if (function == kept_functions_.end() || introducer < function->item->body) {
      const LocalNames locals(nullptr, introducer, body->closer(), text_.skimmer());
      return rewrite_lambda(text_, introducer, {locals, {}}, number, result_.lambdas.back());
    }
    const Item& item = *function->item;
    if (item.has(kDevice)) return;
    if (!function->locals)
      function->locals.emplace(parameter_list_of(item), item.body, function->last, text_.skimmer());
    rewrite_lambda(text_, introducer, {*function->locals, function->template_parameters}, number,
                   result_.lambdas.back());
  }

  HostText text_;
  RewriteOptions options_;
  RewrittenSource result_;
  std::vector<const Token*> points_;      // CUDA keywords, launches and device lambdas, in order
  std::vector<bool> is_system_function_;  // by identifier
  std::vector<const TemplateParameter*> template_parameters_;
  std::vector<KeptFunction> kept_functions_;
  std::vector<const Item*> deduced_functions_;
  const Token* last_variable_ = nullptr;  // the start of the latest declaration of device variables
  const Token* end_of_lambda_ = nullptr;
  int depth_ = 0;
};

}  // namespace

RewrittenSource rewrite_for_host(std::string preprocessed, const RewriteOptions& options) {
  return Rewriter(std::move(preprocessed), options).run();
}

}  // namespace wavecc::host
