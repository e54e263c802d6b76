// Collecting and reporting a rejection's lines.
#include "sema/rejection.h"

#include <algorithm>

#include "support/instantiation_chain.h"

namespace wavecc::sema {

void Rejection::append(SourceRange where, fmt::string_view pattern, fmt::format_args arguments) {
  Line line{.where = where, .text = {}, .previous = last_};
  append_format_arguments(line.text, pattern, arguments);
  last_ = std::make_shared<const Line>(std::move(line));
}

std::vector<const Rejection::Line*> Rejection::lines() const {
  std::vector<const Line*> all;
  for (const Line* line = last_.get(); line; line = line->previous.get()) all.push_back(line);
  std::reverse(all.begin(), all.end());
  return all;
}

Rejection Rejection::hard() const {
  Rejection copy = *this;
  copy.is_hard_ = true;
  return copy;
}

std::string Rejection::text() const { return last_ ? lines().front()->text : "its declaration has errors"; }

SourceLocation Rejection::location() const { return last_ ? lines().front()->where.first : SourceLocation(); }

Rejection Rejection::requested_at(SourceRange where, std::string step) const {
  Rejection longer = *this;
  if (last_) longer.last_ = std::make_shared<const Line>(Line{where, std::move(step), last_, /*is_step=*/true});
  return longer;
}

const Rejection::Line* Rejection::innermost_step_of_user(const SourceManager& sources) const {
  for (const Line* line : lines()) {
    if (line->is_step && line->where.first.is_valid() && !is_in_library(sources, line->where.first)) return line;
  }
  return nullptr;
}

bool Rejection::lacks_users_line(const SourceManager& sources) const {
  return is_in_library(sources, location()) && !innermost_step_of_user(sources);
}

void Rejection::report(Diagnostics& diagnostics) const {
  constexpr size_t kLeadingNotes = 12;
  constexpr size_t kTrailingNotes = 4;
  constexpr size_t kLibraryNotesOfEachKind = 2;
  std::vector<const Line*> all = lines();
  if (all.empty()) return;
  const Line* error = all[0];
  const SourceManager& sources = diagnostics.sources();
  const Line* users = is_in_library(sources, location()) ? innermost_step_of_user(sources) : nullptr;
  Diagnostic& diagnostic = diagnostics.error((users ? users : error)->where, "{}", error->text);
  if (users) {
    diagnostic.note(error->where, "the error is here, in a template that this line instantiates");
    size_t steps = 0;
    size_t others = 0;
    std::erase_if(all, [&](const Line* line) {
      if (line == error || !is_in_library(sources, line->where.first)) return false;
      return ++(line->is_step ? steps : others) > kLibraryNotesOfEachKind;
    });
  }
  for (size_t index = 1; index < all.size(); ++index) {
    if (index == kLeadingNotes && all.size() > kLeadingNotes + kTrailingNotes + 1) {
      const size_t skipped = all.size() - kLeadingNotes - kTrailingNotes;
      diagnostic.note(all[index]->where, "(skipping {} notes)", skipped);
      index += skipped;
    }
    const Line& line = *all[index];
    diagnostic.note(line.where, "{}", line.is_step ? with_short_arguments(line.text) : line.text);
  }
}

void reject_unsupported(SourceRange where, std::string_view what_is) {
  Rejection rejection(where, "{} not supported in device code", what_is);
  rejection.is_unsupported_ = true;
  throw rejection.hard();
}

Rejection SubstitutionFailure::worded() const {
  if (rejection) return *rejection;
  const std::string type_text = type ? to_string(type) : "";
  const std::string_view name_text = name ? name->text() : "";
  const std::string other_text = other_type ? to_string(other_type) : "";
  std::string text;
  append_format_arguments(text, message, fmt::make_format_args(type_text, name_text, other_text));
  return Rejection(where, "{}", text);
}

}  // namespace wavecc::sema
