// Executables. As with ROCr, symbols are the global objects of .symtab, and code reaches the GPU only when frozen.
#include <list>
#include <optional>
#include <span>
#include <thread>

#include "elf/code_object_reader.h"
#include "elf/line_table.h"
#include "runtime/emu/hsa/system.h"
#include "support/error.h"

namespace wavecc::emu {
namespace {

constexpr std::string_view kDescriptorSuffix = ".kd";
constexpr size_t kCacheLine = 64;

// The client keeps the bytes alive.
using Reader = std::span<const uint8_t>;

struct LoadedSymbol {
  uint64_t address = 0;
  bool is_kernel = false;
  const bool* is_frozen = nullptr;
};

// It holds one code object, which is all that the runtime asks for.
// Null if there are none. ROCr never looks at debug information, so damage to it must not stop a load.
std::shared_ptr<const elf::LineTable> read_lines(const elf::CodeObject& code) {
  try {
    auto lines = std::make_shared<const elf::LineTable>(elf::LineTable::read(code));
    return lines->rows().empty() ? nullptr : lines;
  } catch (const InputError&) {
    return nullptr;
  }
}

class Executable {
 public:
  ~Executable() {
    if (image_ == nullptr) return;
    segments_.clear();
    System& system = running_system();
    const std::lock_guard lock(system.mutex);
    for (const auto& [name, symbol] : symbols_) system.kernels.erase(symbol.address);
    system.regions.erase(image_);
  }

  hsa_status_t load(Agent& agent, Reader bytes) {
    if (is_frozen_) return HSA_STATUS_ERROR_FROZEN_EXECUTABLE;
    if (image_ != nullptr) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    try {
      code_ = elf::read_code_object(bytes);
      if (code_.target != &agent.gpu->target()) return HSA_STATUS_ERROR_INCOMPATIBLE_ARGUMENTS;
      // ROCr bases the image at the first segment, and relocates as though that were address 0.
      if (code_.segments.empty() || code_.segments.front().address != 0) return HSA_STATUS_ERROR_INVALID_CODE_OBJECT;
      agent_ = &agent;
      place_image();
    } catch (const InputError&) {
      return HSA_STATUS_ERROR_INVALID_CODE_OBJECT;
    } catch (const std::bad_alloc&) {
      return HSA_STATUS_ERROR_OUT_OF_RESOURCES;
    }
    return HSA_STATUS_SUCCESS;
  }

  hsa_status_t freeze() {
    if (is_frozen_) return HSA_STATUS_ERROR_FROZEN_EXECUTABLE;
    // ROCr spins until a shader has uploaded the code.
    while (agent_ != nullptr && agent_->is_evicted) std::this_thread::sleep_for(std::chrono::hours(1));
    is_frozen_ = true;
    for (const elf::Segment& segment : code_.segments) {
      if (segment.memory_size == 0) continue;
      const Access data_access = segment.is_writable ? Access::ReadWrite : Access::ReadOnly;
      // A wide load of the last variable may run to the end of its cache line.
      const size_t slack = segment.is_executable ? 0 : -(segment.address + segment.memory_size) % kCacheLine;
      segments_.emplace_back(*agent_->gpu, image_ + segment.address, segment.memory_size + slack,
                             segment.is_executable ? Access::Code : data_access);
    }
    return HSA_STATUS_SUCCESS;
  }

  hsa_status_t find(const char* name, const hsa_agent_t* agent, hsa_executable_symbol_t* result) const {
    const auto symbol = symbols_.find(name);
    if (symbol == symbols_.end() || agent == nullptr || running_system().find_agent(*agent) != agent_)
      return HSA_STATUS_ERROR_INVALID_SYMBOL_NAME;
    return answer(result, handle_of<hsa_executable_symbol_t>(&symbol->second));
  }

 private:
  void place_image() {
    if (code_.image_size > agent_->pools.front().capacity) throw std::bad_alloc();
    Pages pages(code_.image_size);
    const auto base = reinterpret_cast<uintptr_t>(pages.data());
    code_.load({reinterpret_cast<uint8_t*>(base), code_.image_size}, base);
    System& system = running_system();
    const std::lock_guard lock(system.mutex);
    image_ = pages.data();
    system.regions.emplace(image_, Region{code_.image_size, nullptr, std::move(pages), agent_});
    const std::shared_ptr<const elf::LineTable> lines = read_lines(code_);
    for (const elf::Symbol& symbol : code_.symbols) {
      if (!symbol.is_global || symbol.kind != elf::SymbolKind::Object) continue;
      const bool is_kernel = symbol.name.ends_with(kDescriptorSuffix);
      symbols_[symbol.name] = {base + symbol.address, is_kernel, &is_frozen_};
      if (is_kernel)
        system.kernels[base + symbol.address] = {
            .kernel_name = symbol.name.substr(0, symbol.name.size() - kDescriptorSuffix.size()),
            .lines = lines,
            .image_address = base};
    }
  }

  Agent* agent_ = nullptr;
  elf::CodeObject code_;
  std::byte* image_ = nullptr;
  bool is_frozen_ = false;
  std::list<Mapping> segments_;
  std::unordered_map<std::string, LoadedSymbol> symbols_;
};

hsa_status_t load_agent_code_object(hsa_executable_t executable, hsa_agent_t handle, hsa_code_object_reader_t reader,
                                    const char* /*options*/, hsa_loaded_code_object_t* loaded) {
  Agent* agent = running_system().find_agent(handle);
  if (agent == nullptr || !agent->gpu) return HSA_STATUS_ERROR_INVALID_AGENT;
  if (loaded != nullptr) loaded->handle = executable.handle;
  return object_of<Executable>(executable).load(*agent, object_of<Reader>(reader));
}

hsa_status_t symbol_get_info(hsa_executable_symbol_t handle, hsa_executable_symbol_info_t attribute, void* value) {
  const LoadedSymbol& symbol = object_of<LoadedSymbol>(handle);
  const hsa_executable_symbol_info_t address =
      symbol.is_kernel ? HSA_EXECUTABLE_SYMBOL_INFO_KERNEL_OBJECT : HSA_EXECUTABLE_SYMBOL_INFO_VARIABLE_ADDRESS;
  if (attribute != address) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
  return answer<uint64_t>(value, *symbol.is_frozen ? symbol.address : 0);
}

}  // namespace

void add_loader_functions(hsa::Api& api) {
  api.code_object_reader_create_from_memory = [](const void* bytes, size_t size, hsa_code_object_reader_t* reader) {
    if (bytes == nullptr || size == 0) return HSA_STATUS_ERROR_INVALID_ARGUMENT;
    return answer(reader, handle_of<hsa_code_object_reader_t>(new Reader(static_cast<const uint8_t*>(bytes), size)));
  };
  api.code_object_reader_destroy = [](hsa_code_object_reader_t reader) {
    delete &object_of<Reader>(reader);
    return HSA_STATUS_SUCCESS;
  };
  api.executable_create_alt = [](hsa_profile_t, hsa_default_float_rounding_mode_t, const char*,
                                 hsa_executable_t* executable) {
    return answer(executable, handle_of<hsa_executable_t>(new Executable));
  };
  api.executable_destroy = [](hsa_executable_t executable) {
    delete &object_of<Executable>(executable);
    return HSA_STATUS_SUCCESS;
  };
  api.executable_load_agent_code_object = load_agent_code_object;
  api.executable_freeze = [](hsa_executable_t executable, const char*) {
    return object_of<Executable>(executable).freeze();
  };
  api.executable_get_symbol_by_name = [](hsa_executable_t executable, const char* name, const hsa_agent_t* agent,
                                         hsa_executable_symbol_t* symbol) {
    return object_of<Executable>(executable).find(name, agent, symbol);
  };
  api.executable_symbol_get_info = symbol_get_info;
}

}  // namespace wavecc::emu
