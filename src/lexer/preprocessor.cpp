#include "lexer/preprocessor.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "lexer/brackets.h"
#include "lexer/directive_reader.h"
#include "lexer/header_search.h"
#include "lexer/lexer.h"
#include "lexer/library_index.h"
#include "lexer/predefined.h"
#include "support/error.h"
#include "support/file.h"
#include "support/huge_pages.h"

namespace wavecc {
namespace {

// Parts of the device library that take the place of the host's headers. The language itself fixes what those in the
// second folder hold, so they serve wherever the host's are not read.
constexpr std::string_view kStandardLibraryParts = "wavecc/device/std/";
constexpr std::string_view kLanguageSupportParts = "wavecc/device/language/";
// Only HIP has these. The parts whose names they take over are empty there.
constexpr std::string_view kHipParts = "wavecc/device/hip/";

}  // namespace

class Preprocessor::Implementation {
 public:
  Implementation(PreprocessorOptions given, SourceManager& sources, IdentifierTable& identifiers,
                 Diagnostics& diagnostics)
      : options(std::move(given)),
        sources(sources),
        identifiers(identifiers),
        diagnostics(diagnostics),
        index(options.built_in_folder.empty() ? nullptr : std::make_unique<LibraryIndex>(options.built_in_folder)),
        headers(options, index.get(), sources),
        reader_(options, headers, sources, identifiers, diagnostics) {
    register_keywords(identifiers, options.standard);
    WAVECC_ASSERT((options.headers == HeaderSet::host) == (options.host != nullptr));
    reader_.predefine(predefined_macros(options));
  }

  TokenArray preprocess(const std::string& path, std::string bytes) {
    LoadedFile& file = *headers.add(path, std::move(bytes), FileOrigin::user);
    std::vector<Token>& tokens = arrays_.emplace_back();
    constexpr size_t kUsualBytesPerToken = 3;
    constexpr size_t kMaxTokensOfUsualHeaders = 1'000'000;
    tokens.reserve(file.text.size() / kUsualBytesPerToken + (options.host ? kMaxTokensOfUsualHeaders : 0));
    prefer_huge_pages(tokens.data(), tokens.capacity() * sizeof(Token));
    if (!options.macros.empty()) read_command_line(directives_for(options.macros), tokens);
    if (index) read_prelude(tokens);
    for (const std::string& header : options.forced_includes) read_command_line("#include \"" + header + '"', tokens);
    SourceLocation end;
    try {
      end = reader_.read(file, MacroScope::user, tokens);
    } catch (const InputError&) {
      check_brief_headers_suffice(Outcome::failed);  // #if __GLIBC_PREREQ(2, 30)
      throw;
    }
    const TokenArray result = finish(tokens, end);
    check_brief_headers_suffice(diagnostics.has_errors() ? Outcome::failed : Outcome::read);
    return result;
  }

  bool has_stand_in(const Identifier* name) const {
    return index && std::ranges::any_of(index->parts_providing(name->text()),
                                        [](std::string_view path) { return path.starts_with(kStandardLibraryParts); });
  }

  std::vector<TokenArray> load_library_parts(const Identifier* name) {
    if (name->index >= looked_up_.size()) looked_up_.resize(identifiers.size());
    if (!index || looked_up_[name->index]) return {};
    looked_up_[name->index] = true;
    std::vector<TokenArray> parts;
    for (const std::string_view path : index->parts_providing(name->text())) {
      if (!is_in_use(path)) continue;
      LoadedFile& file = load_built_in(path);
      if (file.is_included_once) continue;
      std::vector<Token>& tokens = arrays_.emplace_back();
      const unsigned earlier_errors = diagnostics.error_count();
      parts.push_back(finish(tokens, reader_.read(file, MacroScope::library, tokens)));
      if (diagnostics.error_count() != earlier_errors) throw CompilationStopped();
    }
    return parts;
  }

  const PreprocessorOptions options;
  SourceManager& sources;
  IdentifierTable& identifiers;
  Diagnostics& diagnostics;
  const std::unique_ptr<const LibraryIndex> index;
  HeaderSearch headers;
  bool names_unread_macros = false;

 private:
  bool is_in_use(std::string_view part) const {
    if (part.starts_with(kHipParts))
      return std::ranges::any_of(options.macros, [](const MacroOption& macro) { return macro.text == "__HIP__=1"; });
    if (part.starts_with(kStandardLibraryParts)) return options.headers == HeaderSet::own;
    return !part.starts_with(kLanguageSupportParts) || options.headers != HeaderSet::host;
  }

  // The library's parts always have our macros of the C library. The user has them unless the host's are read.
  void read_prelude(std::vector<Token>& tokens) {
    const MacroScope scope = options.headers == HeaderSet::host ? MacroScope::library : MacroScope::user;
    first_word_of_prelude_ = identifiers.size();
    reader_.read(load_built_in("wavecc/c_macros.h"), scope, tokens);
    reader_.read(load_built_in("wavecc/prelude.h"), MacroScope::user, tokens);
    end_of_prelude_words_ = identifiers.size();
  }

  enum class Outcome : uint8_t { read, failed };

  // The tokens must be those that the host's headers would have led to, but that some macros are left unexpanded. The
  // checker sees to it that none of those is in what it reads.
  void check_brief_headers_suffice(Outcome outcome) {
    if (options.headers != HeaderSet::brief) return;
    const bool needs_whole_list = reader_.has_tested_unknown_name() || headers.has_left_header_unread();
    if (!index || (needs_whole_list && !index->describes_this_host())) throw NeedsFullHeaders();
    for (const Identifier* macro : reader_.macros_before_system_header())
      if (index->is_undefined_by_host(macro->text())) throw NeedsFullHeaders();
    identifiers.for_each([&](Identifier& word) {
      if (!may_be_unread_macro(word)) return;
      if (word.is_examined || outcome == Outcome::failed) throw NeedsFullHeaders();
      word.is_unread_macro = names_unread_macros = true;
    });
  }

  // Those that our own headers define, and the library therefore sees, have the host's values. The prelude's own
  // words are no macros of the host's, as they must compile beside those.
  bool may_be_unread_macro(const Identifier& word) const {
    const bool is_ours =
        word.is_our_macro || (word.index >= first_word_of_prelude_ && word.index < end_of_prelude_words_);
    return !is_ours && !word.macros[static_cast<size_t>(MacroScope::library)] && word.kind == TokenKind::identifier &&
           index->is_host_macro(word.text());
  }

  LoadedFile& load_built_in(std::string_view name) {
    const std::string path = join_path(options.built_in_folder, name);
    LoadedFile* file = headers.load(path, FileOrigin::built_in);
    if (!file) throw InputError(formatted("'{}' is missing; build or install wavecc again", path));
    return *file;
  }

  void read_command_line(std::string directives, std::vector<Token>& tokens) {
    LoadedFile file{.path = std::string(kCommandLinePath), .text = sources.keep(std::move(directives))};
    reader_.read(file, MacroScope::user, tokens);
  }

  TokenArray finish(std::vector<Token>& tokens, SourceLocation end) {
    tokens.emplace_back().location = end;
    const std::optional<BracketMismatch> mismatch = match_brackets(tokens);
    if (!mismatch) return tokens;
    const auto [opener, found] = *mismatch;
    if (opener) {
      diagnostics.error(found->location, "expected '{}'", spelling(closer_of(opener->kind)))
          .note(opener->location, "to match this '{}'", opener->text());
    } else {
      diagnostics.error(found->location, "extraneous '{}'", found->text());
    }
    return tokens;
  }

  DirectiveReader reader_;
  std::deque<std::vector<Token>> arrays_;
  size_t first_word_of_prelude_ = 0;  // these two are indices of identifiers
  size_t end_of_prelude_words_ = 0;
  std::vector<bool> looked_up_;  // by identifier
};

Preprocessor::Preprocessor(PreprocessorOptions options, SourceManager& sources, IdentifierTable& identifiers,
                           Diagnostics& diagnostics)
    : implementation_(std::make_unique<Implementation>(std::move(options), sources, identifiers, diagnostics)) {}

Preprocessor::~Preprocessor() = default;

TokenArray Preprocessor::preprocess_text(const std::string& path, std::string text) {
  return implementation_->preprocess(path, std::move(text));
}

std::vector<TokenArray> Preprocessor::load_library_parts(const Identifier* name) {
  return implementation_->load_library_parts(name);
}

bool Preprocessor::has_brief_headers() const { return implementation_->options.headers == HeaderSet::brief; }

void Preprocessor::require_full_headers() const {
  if (has_brief_headers()) throw NeedsFullHeaders();
}

bool Preprocessor::names_unread_macros() const { return implementation_->names_unread_macros; }

bool Preprocessor::has_stand_in(const Identifier* name) const { return implementation_->has_stand_in(name); }

int Preprocessor::standard() const { return implementation_->options.standard; }
SourceManager& Preprocessor::sources() const { return implementation_->sources; }
IdentifierTable& Preprocessor::identifiers() const { return implementation_->identifiers; }
Diagnostics& Preprocessor::diagnostics() const { return implementation_->diagnostics; }

std::vector<std::string> Preprocessor::files_read() const {
  std::vector<std::string> paths;
  for (const LoadedFile& file : implementation_->headers.files()) paths.push_back(file.path);
  return paths;
}

}  // namespace wavecc
