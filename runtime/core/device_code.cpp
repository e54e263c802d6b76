#include "runtime/core/device_code.h"

#include <algorithm>
#include <string>
#include <vector>

#include "elf/bundle.h"
#include "runtime/core/finisher_abi.h"
#include "runtime/core/loaded_notes.h"
#include "support/file.h"
#include "support/format.h"

namespace wavecc::core {
namespace {

bool holds(const dl_phdr_info& object, const void* address) {
  return std::ranges::any_of(std::span(object.dlpi_phdr, object.dlpi_phnum), [&](const ElfW(Phdr) & segment) {
    return segment.p_type == PT_LOAD &&
           reinterpret_cast<uintptr_t>(address) - (object.dlpi_addr + segment.p_vaddr) < segment.p_memsz;
  });
}

// Of the object that holds `address`, or with a null address of any.
Finisher finisher_of(const void* address) {
  struct Search {
    const void* address;
    void* found = nullptr;
  } search{address};
  const auto visit = [](dl_phdr_info* object, size_t /*size*/, void* data) {
    Search& search = *static_cast<Search*>(data);
    if (search.address == nullptr || holds(*object, search.address))
      search.found = find_noted(*object, WAVECC_FINISHER_NOTE);
    return search.found != nullptr ? 1 : 0;
  };
  dl_iterate_phdr(visit, &search);
  return reinterpret_cast<Finisher>(search.found);
}

struct Finished {
  std::vector<uint8_t> code_object;
  std::string error = "the program was linked without wavecc's compiler";
};

// The compiler that was linked with the code is surest to understand it, but the runtime's own may know later GPUs.
Finished finish(std::string_view code, const isa::Target& target) {
  const FinishedReceiver receive = [](void* receiver, const void* code_object, size_t size, const char* error) {
    const auto* bytes = static_cast<const uint8_t*>(code_object);
    *static_cast<Finished*>(receiver) = {{bytes, bytes + size}, error};
  };
  const void* const owners[] = {code.data(), reinterpret_cast<const void*>(&finisher_of), nullptr};
  std::vector<Finisher> tried = {nullptr};
  Finished result;
  for (const void* owner : owners) {
    const Finisher finisher = finisher_of(owner);
    if (std::ranges::count(tried, finisher) != 0) continue;
    tried.push_back(finisher);
    finisher(code.data(), code.size(), std::string(target.name).c_str(), receive, &result);
    if (!result.code_object.empty()) break;
  }
  return result;
}

}  // namespace

// The image has checked the bundle's table.
DeviceCode::DeviceCode(std::span<const uint8_t> bytes)
    : image_(bytes), portable_(elf::find_entry(as_text(bytes), elf::kPortableEntry)) {}

std::shared_ptr<const elf::CodeObject> DeviceCode::code_for(const hsa::Device& device) {
  const isa::Target& target = device.target();
  if (!portable_ || std::ranges::count(image_.targets(), &target) != 0) return image_.code_for(device);
  std::shared_ptr<const elf::CodeObject>& code = finished_[&target];
  if (code) return code;
  const Finished finished = finish(*portable_, target);
  if (finished.code_object.empty()) {
    throw hsa::Error(
        hsa::ErrorKind::NoCodeForTarget,
        formatted("the GPU is {}, and the portable code cannot be compiled for it: {}", target.name, finished.error));
  }
  return code = hsa::Image(finished.code_object).code_for(device);
}

}  // namespace wavecc::core
