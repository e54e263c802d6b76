// A template is instantiated only where it is named, unless it is a member or an operator. So if each lead is named
// only in the bodies of plain functions, checking those finds every use. Any other mention ends the survey.
#include "sema/host_survey.h"

#include <algorithm>
#include <iterator>
#include <unordered_map>

#include "lexer/preprocessor.h"
#include "sema/context.h"
#include "sema/roots.h"
#include "sema/statements/statements.h"
#include "sema/templates/templates.h"

namespace wavecc::sema {
namespace {

using enum TokenKind;

bool is_device_only(const Item& item) { return item.has(skim::kGlobal | skim::kDevice) && !item.has(skim::kHost); }

bool opens_lambda(const Token* token) {
  return token->is(left_bracket) && !token[1].is(left_bracket) &&
         !token[-1].is_any_of(identifier, left_bracket, right_bracket, right_paren) &&
         !skim::is_type_keyword(token[-1].kind);
}

class Surveyor {
 public:
  explicit Surveyor(Context& context) : context_(context) {}

  std::optional<std::vector<Function*>> run() {
    if (has_device_variable_template()) return std::nullopt;
    index_mentions();
    if (!follow_leads()) return std::nullopt;
    const Override surveying(context_.host_survey, &survey_);
    for (const Root* root : roots_) {
      Declaration* declaration = resolve_root(context_, *root);
      Function* function = declaration ? declaration->as<Function>() : nullptr;
      if (function == nullptr || !check(*function)) return std::nullopt;
    }
    std::vector<Function*> kernels;
    std::unordered_set<const Function*> seen;
    for (size_t next = 0; next < survey_.used.size(); ++next) {
      Function& function = *survey_.used[next];
      if (!function.primary || !survey_.leads.contains(function.primary->source->identifier) ||
          !seen.insert(&function).second)
        continue;
      if (function.space == ExecutionSpace::Kernel) {
        // One that is only declared here is another file's.
        find_template_definition(context_, *function.primary);
        if (function.primary->source->definition) kernels.push_back(&function);
      } else if (function.space != ExecutionSpace::Device && !check(function)) {
        return std::nullopt;
      }
    }
    return kernels;
  }

 private:
  // The host may use those too, and through any expression.
  bool has_device_variable_template() const {
    return std::ranges::any_of(context_.roots, [](const Root& root) {
      return is_template(*root.placed.item) && !root.placed.item->is_function;
    });
  }

  // No lead is declared before the first kernel template.
  void index_mentions() {
    const Token* first = &context_.tokens.back();
    for (const Root& function : context_.functions) {
      const Item& item = *function.placed.item;
      declared_names_.insert(item.name_token);
      if (item.is_explicit_instantiation) instantiations_.emplace(item.name, &function);
      if (item.body && item.body->is(left_brace)) bodies_.push_back(&function);
      if (!is_template(item)) continue;
      if (item.has(skim::kGlobal)) {
        first = std::min(first, item.name_token);
        add_lead(item.name);
      }
      mentions_[item.name];
    }
    for (const Token* token = first; token != &context_.tokens.back(); ++token) {
      const auto found = token->is(identifier) ? mentions_.find(token->identifier) : mentions_.end();
      if (found != mentions_.end() && !declared_names_.contains(token)) found->second.push_back(token);
    }
  }

  void add_lead(const Identifier* name) {
    if (survey_.leads.insert(name).second) leads_.push_back(name);
  }

  const Root* function_around(const Token* token) const {
    const auto after =
        std::ranges::upper_bound(bodies_, token, {}, [](const Root* each) { return each->placed.item->body; });
    if (after == bodies_.begin()) return nullptr;
    return token < (*std::prev(after))->placed.item->body->closer() ? *std::prev(after) : nullptr;
  }

  bool follow_leads() {
    std::vector<const Item*> holders;
    std::unordered_set<const Root*> seen;
    for (size_t next = 0; next < leads_.size(); ++next) {
      for (auto [each, end] = instantiations_.equal_range(leads_[next]); each != end; ++each)
        if (!each->second->placed.item->has(skim::kExtern | skim::kGlobal)) roots_.push_back(each->second);
      for (const Token* mention : mentions_[leads_[next]]) {
        const Root* function = function_around(mention);
        if (function == nullptr) return false;
        const Item& item = *function->placed.item;
        if (is_device_only(item) || !seen.insert(function).second) continue;
        holders.push_back(&item);
        if (!is_template(item)) {
          roots_.push_back(function);
        } else if (item.qualifier || !item.name_token->is(identifier)) {
          return false;
        } else {
          add_lead(item.name);
        }
      }
    }
    std::ranges::sort(roots_);  // into the source's order
    return std::ranges::none_of(holders, [&](const Item* item) { return has_nested_use(*item); });
  }

  // What a lambda or a local class names may be instantiated by calls that the survey does not follow. The device
  // knows an extended lambda by a name that only the host compiler gives.
  bool has_nested_use(const Item& function) const {
    const Token* nested_until = function.body;
    for (const Token* token = function.body + 1; token != function.body->closer(); ++token) {
      if (token->is(kw_device)) return true;
      if (token < nested_until) {
        if (token->is(identifier) && survey_.leads.contains(token->identifier)) return true;
      } else if (opens_lambda(token) || skim::is_class_key(token->kind)) {
        const Token* brace = token;
        while (!skim::is_barrier(brace) && !brace->is(left_brace)) brace = skim::skip_one(brace);
        if (brace->is(left_brace)) nested_until = brace->closer();
      }
    }
    return false;
  }

  bool check(Function& function) {
    if (function.space == ExecutionSpace::Kernel) return true;
    // Device code may need the whole of a function that is the device's too.
    if (function.space == ExecutionSpace::Host && !function.is_constexpr) survey_.surveyed.insert(&function);
    define_function(context_, function);
    // A slice may have left out too much.
    if (!function.source->errors.empty()) context_.preprocessor.require_full_headers();
    return function.source->errors.empty();
  }

  Context& context_;
  HostSurvey survey_;
  std::vector<const Identifier*> leads_;                                       // in the order found
  std::unordered_map<const Identifier*, std::vector<const Token*>> mentions_;  // of each function template's name
  std::unordered_set<const Token*> declared_names_;
  std::unordered_multimap<const Identifier*, const Root*> instantiations_;
  std::vector<const Root*> bodies_;  // in the source's order
  std::vector<const Root*> roots_;   // what names a lead and is no template
};

}  // namespace

bool HostSurvey::can_skip(const Function* user, const Token* statement) const {
  return surveyed.contains(user) && std::none_of(statement, skim::skip_statement(statement), [&](const Token& token) {
           return token.is(identifier) && leads.contains(token.identifier);
         });
}

bool slice_if_surveyed(Context& context, const Function& function, const Token* body) {
  HostSurvey* survey = context.host_survey;
  if (!survey || !survey->surveyed.contains(&function) || !context.preprocessor.has_brief_headers() ||
      !body->is(left_brace) || contains_auto(function.result_type()))
    return false;
  survey->slice.add_function(body, survey->leads);
  return true;
}

const Token* end_of_omitted(const Context& context) {
  const HostSurvey* survey = context.host_survey;
  return survey && survey->surveyed.contains(context.user) ? survey->slice.end_of_omitted(context.token) : nullptr;
}

std::optional<std::vector<Function*>> survey_host_code(Context& context) {
  try {
    const Detour detour(context, nullptr, context.global->scope);
    return Surveyor(context).run();
  } catch (const Rejection&) {
    context.preprocessor.require_full_headers();
    return std::nullopt;
  }
}

}  // namespace wavecc::sema
