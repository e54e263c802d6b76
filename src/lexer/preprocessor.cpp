#include "lexer/preprocessor.h"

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

namespace wavecc {

class Preprocessor::Implementation {
 public:
  Implementation(PreprocessorOptions given, SourceManager& sources, IdentifierTable& identifiers,
                 Diagnostics& diagnostics)
      : options(std::move(given)),
        sources(sources),
        identifiers(identifiers),
        diagnostics(diagnostics),
        headers(options, sources),
        reader_(headers, sources, identifiers, diagnostics, options.most_macro_tokens) {
    register_keywords(identifiers, options.standard);
    reader_.predefine(predefined_macros(options.standard));
    if (!options.built_in_folder.empty()) index_.emplace(options.built_in_folder);
  }

  TokenArray preprocess(const std::string& path, std::string bytes) {
    LoadedFile& file = *headers.add(path, std::move(bytes), false);
    std::vector<Token>& tokens = arrays_.emplace_back();
    constexpr size_t kUsualBytesPerToken = 3;
    tokens.reserve(file.text.size() / kUsualBytesPerToken);
    if (!options.macros.empty()) read_command_line(directives_for(options.macros), tokens);
    if (index_) reader_.read(load_built_in("wavecc/prelude.h"), MacroScope::user, tokens);
    for (const std::string& header : options.forced_includes) read_command_line("#include \"" + header + '"', tokens);
    return finish(tokens, reader_.read(file, MacroScope::user, tokens));
  }

  std::vector<TokenArray> load_library_parts(const Identifier* name) {
    if (name->index >= looked_up_.size()) looked_up_.resize(identifiers.size());
    if (!index_ || looked_up_[name->index]) return {};
    looked_up_[name->index] = true;
    std::vector<TokenArray> parts;
    for (const std::string_view path : index_->parts_providing(name->text())) {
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
  HeaderSearch headers;

 private:
  LoadedFile& load_built_in(std::string_view name) {
    const std::string path = join_path(options.built_in_folder, name);
    LoadedFile* file = headers.load(path, true);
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
  std::optional<LibraryIndex> index_;
  std::deque<std::vector<Token>> arrays_;
  std::vector<bool> looked_up_;  // by identifier
};

Preprocessor::Preprocessor(PreprocessorOptions options, SourceManager& sources, IdentifierTable& identifiers,
                           Diagnostics& diagnostics)
    : implementation_(std::make_unique<Implementation>(std::move(options), sources, identifiers, diagnostics)) {}

Preprocessor::~Preprocessor() = default;

TokenArray Preprocessor::preprocess_file(const std::string& path) { return preprocess_text(path, read_file(path)); }

TokenArray Preprocessor::preprocess_text(const std::string& path, std::string text) {
  return implementation_->preprocess(path, std::move(text));
}

std::vector<TokenArray> Preprocessor::load_library_parts(const Identifier* name) {
  return implementation_->load_library_parts(name);
}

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
