// NVRTC's functions. A program object belongs to one thread at a time, and different ones share nothing.
#include <cstring>
#include <exception>
#include <new>
#include <optional>

#include "cuda.h"
#include "runtime/nvrtc/compile.h"
#include "support/file.h"
#include "support/process.h"

using namespace wavecc;

struct _nvrtcProgram {
  nvrtc::Source source;
  std::optional<nvrtc::Compiled> compiled = {};
};

namespace {

constexpr int kArchitecture = 80;

template <typename Body>
nvrtcResult guarded(const Body& body) noexcept {
  try {
    return body();
  } catch (const std::bad_alloc&) {
    return NVRTC_ERROR_OUT_OF_MEMORY;
  } catch (const std::exception&) {
    return NVRTC_ERROR_INTERNAL_ERROR;
  }
}

// Where the program was built against, or failing that, the wavecc on PATH. Empty if neither is there.
std::string find_installation(const char* header) {
  for (const std::string& file : {std::string(header), find_program("wavecc").value_or("")}) {
    std::string root(folder_of(folder_of(canonical_path(file))));
    if (!file.empty() && file_exists(root + "/include/wavecc/library.index")) return root;
  }
  return "";
}

bool has_all(const char* const* strings, int count) {
  for (int index = 0; index < count; ++index)
    if (strings == nullptr || strings[index] == nullptr) return false;
  return count >= 0;
}

// Both the log and the code come with a terminator, which their sizes count.
template <typename Action>
nvrtcResult with_output(nvrtcProgram program, std::string nvrtc::Compiled::* member, const void* result,
                        Action action) {
  if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  if (result == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  const std::string none;
  const std::string& output = program->compiled ? *program->compiled.*member : none;
  if (output.empty() && member == &nvrtc::Compiled::code) return NVRTC_ERROR_INVALID_PROGRAM;
  action(output.c_str(), output.size() + 1);
  return NVRTC_SUCCESS;
}

nvrtcResult get_size(nvrtcProgram program, std::string nvrtc::Compiled::* member, size_t* result) {
  return with_output(program, member, result, [&](const char*, size_t size) { *result = size; });
}

nvrtcResult get_bytes(nvrtcProgram program, std::string nvrtc::Compiled::* member, char* result) {
  return with_output(program, member, result,
                     [&](const char* bytes, size_t size) { std::memcpy(result, bytes, size); });
}

nvrtcResult answer(int* result, int value) {
  if (result == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  *result = value;
  return NVRTC_SUCCESS;
}

}  // namespace

const char* nvrtcGetErrorString(nvrtcResult result) {
  constexpr const char* kNames[] = {"NVRTC_SUCCESS",
                                    "NVRTC_ERROR_OUT_OF_MEMORY",
                                    "NVRTC_ERROR_PROGRAM_CREATION_FAILURE",
                                    "NVRTC_ERROR_INVALID_INPUT",
                                    "NVRTC_ERROR_INVALID_PROGRAM",
                                    "NVRTC_ERROR_INVALID_OPTION",
                                    "NVRTC_ERROR_COMPILATION",
                                    "NVRTC_ERROR_BUILTIN_OPERATION_FAILURE",
                                    "NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION",
                                    "NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION",
                                    "NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID",
                                    "NVRTC_ERROR_INTERNAL_ERROR"};
  return static_cast<size_t>(result) < std::size(kNames) ? kNames[result] : "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int* major, int* minor) {
  return answer(major, CUDA_VERSION / 1000) == NVRTC_SUCCESS ? answer(minor, CUDA_VERSION % 1000 / 10)
                                                             : NVRTC_ERROR_INVALID_INPUT;
}

nvrtcResult nvrtcGetNumSupportedArchs(int* count) { return answer(count, 1); }
nvrtcResult nvrtcGetSupportedArchs(int* architectures) { return answer(architectures, kArchitecture); }

nvrtcResult __wavecc_create_program(const char* this_header, nvrtcProgram* program, const char* source,
                                    const char* name, int header_count, const char* const* headers,
                                    const char* const* header_names) {
  if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  if (source == nullptr || !has_all(headers, header_count) || !has_all(header_names, header_count))
    return NVRTC_ERROR_INVALID_INPUT;
  return guarded([&] {
    nvrtc::Source copy = {find_installation(this_header), name && *name ? name : "default_program", source};
    for (int index = 0; index < header_count; ++index) copy.headers.push_back({header_names[index], headers[index]});
    *program = new _nvrtcProgram{std::move(copy)};
    return NVRTC_SUCCESS;
  });
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram* program) {
  if (program == nullptr || *program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  delete std::exchange(*program, nullptr);
  return NVRTC_SUCCESS;
}

nvrtcResult nvrtcAddNameExpression(nvrtcProgram program, const char* expression) {
  if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  if (expression == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  if (program->compiled) return NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION;
  return guarded([&] {
    program->source.name_expressions.emplace_back(expression);
    return NVRTC_SUCCESS;
  });
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int option_count, const char* const* options) {
  if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  if (!has_all(options, option_count)) return NVRTC_ERROR_INVALID_INPUT;
  return guarded([&] {
    return program->compiled.emplace(nvrtc::compile(program->source, {options, options + option_count})).result;
  });
}

nvrtcResult nvrtcGetLoweredName(nvrtcProgram program, const char* expression, const char** name) {
  if (program == nullptr) return NVRTC_ERROR_INVALID_PROGRAM;
  if (expression == nullptr || name == nullptr) return NVRTC_ERROR_INVALID_INPUT;
  if (!program->compiled) return NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION;
  return guarded([&] {
    const auto found = program->compiled->lowered_names.find(expression);
    if (found == program->compiled->lowered_names.end()) return NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID;
    *name = found->second.c_str();
    return NVRTC_SUCCESS;
  });
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t* size) {
  return get_size(program, &nvrtc::Compiled::log, size);
}
nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char* log) {
  return get_bytes(program, &nvrtc::Compiled::log, log);
}
nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t* size) {
  return get_size(program, &nvrtc::Compiled::code, size);
}
nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char* code) { return get_bytes(program, &nvrtc::Compiled::code, code); }
nvrtcResult nvrtcGetPTXSize(nvrtcProgram program, size_t* size) { return nvrtcGetCUBINSize(program, size); }
nvrtcResult nvrtcGetPTX(nvrtcProgram program, char* code) { return nvrtcGetCUBIN(program, code); }
