#include "runtime/driver/jit.h"

#include <dlfcn.h>

#include <algorithm>
#include <optional>

#include "elf/module_text.h"
#include "runtime/core/call.h"
#include "runtime/hsa/image.h"
#include "runtime/nvrtc/jit_abi.h"
#include "support/error.h"
#include "support/file.h"
#include "support/installation.h"

namespace wavecc::driver_api {
namespace {

using hsa::Error;
using hsa::ErrorKind;

enum class Kind : uint8_t { Finished, Relocatable, Ptx };

struct Unpacked {
  Kind kind;
  std::string bytes;
};

Unpacked unpack(std::string bytes) {
  if (!hsa::starts_as_image(bytes.c_str())) {
    // Callers count a text's terminator in its size, or do not.
    bytes.resize(std::min(bytes.size(), bytes.find('\0')));
    if (!elf::is_module_text(bytes)) {
      // Every module of PTX starts with this directive, perhaps after comments (PTX ISA, "Source Format").
      if (bytes.find(".version") != std::string::npos) return {Kind::Ptx, std::move(bytes)};
      throw Error(ErrorKind::BadCodeObject,
                  "this is neither an AMD code object nor PTX; NVIDIA's binaries cannot run, so compile the source "
                  "with wavecc");
    }
    try {
      bytes = elf::read_module_text(bytes);
    } catch (const InputError& error) {
      throw Error(ErrorKind::BadPtx, error.what());
    }
  }
  const Kind kind = hsa::Image(as_bytes(bytes)).is_relocatable() ? Kind::Relocatable : Kind::Finished;
  return {kind, std::move(bytes)};
}

decltype(&__wavecc_jit_1) find_compiler() {
  const std::string root = find_installation();
  void* library = root.empty() ? nullptr : dlopen((root + "/lib/dynamic/libnvrtc.so.12").c_str(), RTLD_NOW);
  void* entry = library != nullptr ? dlsym(library, "__wavecc_jit_1") : nullptr;
  if (entry == nullptr)
    throw Error(ErrorKind::NoCompiler,
                "PTX needs wavecc's lib/dynamic/libnvrtc.so.12; put wavecc's bin folder on PATH");
  return reinterpret_cast<decltype(&__wavecc_jit_1)>(entry);
}

std::vector<uint8_t> compile(std::span<const JitInput> inputs, JitGoal goal) {
  struct Result {
    std::vector<uint8_t> image;
    std::string log;
  } result;
  static const auto compiler = find_compiler();
  const JitReceiver receive = [](void* receiver, const char* image, size_t size, const char* log) {
    *static_cast<Result*>(receiver) = {{image, image + size}, log};
  };
  compiler(inputs.data(), inputs.size(), goal, receive, &result);
  if (result.image.empty()) throw Error(ErrorKind::BadPtx, result.log);
  return std::move(result.image);
}

}  // namespace

LoaderInput input_at(const void* start) {
  const char* bytes = &core::deref(static_cast<const char*>(start));
  return {"<module>", hsa::starts_as_image(bytes) ? std::string(as_text(hsa::image_at(bytes))) : bytes};
}

LoaderInput input_in_file(const char* path) {
  std::optional<std::string> file = try_read_file(&core::deref(path));
  core::require(file.has_value(), cudaErrorFileNotFound);
  return {path, std::move(*file)};
}

void check_input(const LoaderInput& input) {
  const auto [kind, bytes] = unpack(input.bytes);
  if (kind == Kind::Ptx) compile({{{input.name.c_str(), bytes.data(), bytes.size()}}}, JitGoal::Relocatable);
}

std::vector<uint8_t> finish_image(std::span<const LoaderInput> inputs) {
  core::require(!inputs.empty());
  std::vector<Unpacked> parts;
  std::vector<JitInput> sources;
  parts.reserve(inputs.size());
  sources.reserve(inputs.size());
  for (const LoaderInput& input : inputs) {
    const Unpacked& part = parts.emplace_back(unpack(input.bytes));
    if (part.kind == Kind::Finished && inputs.size() == 1) return {part.bytes.begin(), part.bytes.end()};
    if (part.kind == Kind::Finished)
      throw Error(ErrorKind::NotSupported, "finished code cannot be linked with more; compile it with -rdc=true");
    sources.push_back({input.name.c_str(), part.bytes.data(), part.bytes.size()});
  }
  return compile(sources, JitGoal::Finished);
}

}  // namespace wavecc::driver_api
