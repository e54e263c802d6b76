// The driver API's linker. A code object is already linked, so it takes one, and hands that back.
#include <optional>
#include <span>
#include <vector>

#include "runtime/core/handle_table.h"
#include "runtime/driver/call.h"
#include "runtime/driver/jit_options.h"
#include "runtime/hsa/image.h"
#include "support/file.h"

using namespace wavecc::core;
using namespace wavecc::driver_api;

namespace {

struct Link {
  JitOptions options;
  std::vector<uint8_t> image = {};
};

using Links = HandleTable<Link>;

void add_input(CUlinkState handle, std::span<const uint8_t> bytes) {
  const std::shared_ptr<Link> link = Links::get(handle);
  link->options.logging([&] {
    using wavecc::hsa::Error;
    if (!link->image.empty())
      throw Error(wavecc::hsa::ErrorKind::NotSupported,
                  "code objects cannot be linked together; compile their sources as one");
    const wavecc::hsa::Image checked(bytes);
    link->image.assign(bytes.begin(), bytes.end());
  });
}

}  // namespace

CUresult cuLinkCreate_v2(unsigned count, CUjit_option* options, void** values, CUlinkState* link) {
  return call([&] { Links::add(link, std::make_shared<Link>(Link{JitOptions(count, options, values)})); });
}

CUresult cuLinkAddData_v2(CUlinkState link, CUjitInputType /*type*/, void* data, size_t size, const char* /*name*/,
                          unsigned /*count*/, CUjit_option* /*options*/, void** /*values*/) {
  return call([&] { add_input(link, {&deref(static_cast<const uint8_t*>(data)), size}); });
}

CUresult cuLinkAddFile_v2(CUlinkState link, CUjitInputType /*type*/, const char* path, unsigned /*count*/,
                          CUjit_option* /*options*/, void** /*values*/) {
  return call([&] {
    const std::optional<std::string> file = wavecc::try_read_file(&deref(path));
    require(file.has_value(), cudaErrorFileNotFound);
    add_input(link, wavecc::as_bytes(*file));
  });
}

CUresult cuLinkComplete(CUlinkState handle, void** image, size_t* size) {
  return call([&] {
    const std::shared_ptr<Link> link = Links::get(handle);
    require(!link->image.empty());
    deref(image) = link->image.data();
    store_if_wanted(size, link->image.size());
  });
}

CUresult cuLinkDestroy(CUlinkState link) { return call(Links::take, link); }
