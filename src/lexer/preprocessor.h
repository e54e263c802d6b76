// The preprocessor of the device pass. It turns a source file into one array of tokens, and loads the parts of the
// built-in device library when their names are first needed.
#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lexer/host_environment.h"
#include "lexer/token.h"
#include "support/diagnostics.h"
#include "support/identifier.h"
#include "support/source_manager.h"

namespace wavecc {

struct MacroOption {
  std::string text;  // NAME, NAME=BODY or NAME(PARAMETERS)=BODY
  bool undefines = false;
};

struct MemoryHeader {
  std::string name;
  std::string text;
};

// Where the C and C++ libraries come from.
enum class HeaderSet : uint8_t {
  // For a file whose device code uses nothing but the macros and types of the C library, which mean the same on every
  // host. The standard headers are left unread. As soon as they might make a difference, NeedsFullHeaders is thrown and
  // the compilation starts again.
  brief,
  host,  // the host compiler's, as PreprocessorOptions::host describes them
  own,   // our small stand-ins, where there is no host compiler
};

struct NeedsFullHeaders : std::exception {};

struct PreprocessorOptions {
  // Our own headers: build/include. Without it there is no prelude and no device library.
  std::string built_in_folder = {};
  std::vector<std::string> include_folders = {};  // in order; the host has its own list
  std::vector<MemoryHeader> memory_headers = {};  // found by their exact names, before any file
  std::vector<std::string> forced_includes = {};  // -include
  std::vector<MacroOption> macros = {};           // -D and -U, in order; the device library sees them if named __*
  int standard = 17;                              // 11, 14, 17, 20 or 23
  size_t most_macro_tokens = 30'000'000;          // read or produced by all expansions together
  HeaderSet headers = HeaderSet::own;
  HostEnvironment* host = nullptr;  // with HeaderSet::host
};

// Tokens that end with an end_of_file, which the span includes, and that stay in place as long as the Preprocessor.
// Unless an error has been reported, all brackets are balanced and each opening one knows its closer.
using TokenArray = std::span<const Token>;

class Preprocessor {
 public:
  Preprocessor(PreprocessorOptions options, SourceManager& sources, IdentifierTable& identifiers,
               Diagnostics& diagnostics);
  ~Preprocessor();

  // The prelude, the forced includes and then the file; call this once. Most errors are reported to the
  // Diagnostics, and the tokens must then not be parsed. A missing file or an exceeded limit throws InputError.
  TokenArray preprocess_text(const std::string& path, std::string text);

  // The parts of the device library that provide `name` and are not loaded yet. They see the predefined macros, the
  // prelude's and each other's, but not the user's. Asking again for a name costs nothing.
  std::vector<TokenArray> load_library_parts(const Identifier* name);

  bool has_brief_headers() const;
  // Throws NeedsFullHeaders if the headers are the brief ones.
  void require_full_headers() const;
  // Whether any word has Identifier::is_unread_macro, which only the brief headers leave.
  bool names_unread_macros() const;
  // Whether our stand-in for the standard library has this name, whichever headers are in use.
  bool has_stand_in(const Identifier* name) const;

  int standard() const;
  SourceManager& sources() const;
  IdentifierTable& identifiers() const;
  Diagnostics& diagnostics() const;
  // Each file that has been read, once, in order.
  std::vector<std::string> files_read() const;

 private:
  class Implementation;
  std::unique_ptr<Implementation> implementation_;
};

// Text with line markers, as -E prints it.
std::string print_tokens(TokenArray tokens, const SourceManager& sources);

}  // namespace wavecc
