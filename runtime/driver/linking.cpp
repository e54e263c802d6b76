// The driver API's linker. It gathers its inputs, and compiles them when the link is completed.
#include <vector>

#include "runtime/core/handle_table.h"
#include "runtime/driver/call.h"
#include "runtime/driver/jit.h"
#include "runtime/driver/jit_options.h"

using namespace wavecc::core;
using namespace wavecc::driver_api;

namespace {

struct Link {
  JitOptions options;
  std::vector<LoaderInput> inputs = {};
  std::vector<uint8_t> image = {};
};

using Links = HandleTable<Link>;

void add_input(CUlinkState handle, LoaderInput input) {
  const std::shared_ptr<Link> link = Links::get(handle);
  link->options.logging([&] { check_input(input); });
  link->inputs.push_back(std::move(input));
}

}  // namespace

CUresult cuLinkCreate_v2(unsigned count, CUjit_option* options, void** values, CUlinkState* link) {
  return call([&] { Links::add(link, std::make_shared<Link>(Link{JitOptions(count, options, values)})); });
}

CUresult cuLinkAddData_v2(CUlinkState link, CUjitInputType /*type*/, void* data, size_t size, const char* name,
                          unsigned /*count*/, CUjit_option* /*options*/, void** /*values*/) {
  return call(
      [&] { add_input(link, {name != nullptr ? name : "<module>", {&deref(static_cast<const char*>(data)), size}}); });
}

CUresult cuLinkAddFile_v2(CUlinkState link, CUjitInputType /*type*/, const char* path, unsigned /*count*/,
                          CUjit_option* /*options*/, void** /*values*/) {
  return call([&] { add_input(link, input_in_file(path)); });
}

CUresult cuLinkComplete(CUlinkState handle, void** image, size_t* size) {
  return call([&] {
    const std::shared_ptr<Link> link = Links::get(handle);
    link->image = link->options.logging([&] { return finish_image(link->inputs); });
    deref(image) = link->image.data();
    store_if_wanted(size, link->image.size());
  });
}

CUresult cuLinkDestroy(CUlinkState link) { return call(Links::take, link); }
