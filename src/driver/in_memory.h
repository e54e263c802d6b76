// Compiling kernels inside another program, with no files of the user's and no host compiler.
#pragma once

#include <string>
#include <vector>

#include "lexer/preprocessor.h"

namespace wavecc::driver {

struct InMemorySource {
  std::string name;
  std::string text;
  std::vector<MemoryHeader> headers = {};
  // Such as "kernel<float>" or "&variable". A template that one names is instantiated.
  std::vector<std::string> name_expressions = {};
};

struct InMemoryResult {
  enum class Status : uint8_t { compiled, bad_option, failed };

  Status status = Status::failed;
  std::string log = {};
  std::string code = {};                        // a code object, or a bundle if there are several targets
  std::string text = {};                        // the same as text (elf/module_text.h)
  std::vector<std::string> lowered_names = {};  // the symbol for each name expression
};

// `arguments` are the command line's options, and `root` holds our include folder. With no root there is no
// device library, and the source declares what it uses. May be called from any thread.
InMemoryResult compile_in_memory(const InMemorySource& source, const std::vector<std::string>& arguments,
                                 const std::string& root);

// PTX, or a bundle of relocatable code.
struct LinkInput {
  std::string name;
  std::string bytes;
};

// Likewise. `root` may be empty; PTX needs it only for what the device library does, such as printf.
InMemoryResult link_in_memory(const std::vector<LinkInput>& inputs, const std::vector<std::string>& arguments,
                              const std::string& root);

}  // namespace wavecc::driver
