// Words for faults.
#include "runtime/hsa/error.h"

#include "support/format.h"

namespace wavecc::hsa {

std::string_view describe(Fault fault) {
  switch (fault) {
    case Fault::None:
      return "no fault";
    case Fault::IllegalAddress:
      return "an access to an illegal address";
    case Fault::IllegalInstruction:
      return "an illegal instruction";
    case Fault::Trap:
      return "a trap";
    case Fault::Assertion:
      return "a failed assertion";
    case Fault::OutOfResources:
      return "a lack of scratch memory, shared memory or registers";
    case Fault::Other:
      break;
  }
  return "an error";
}

void tell_user(std::string_view message) { print_formatted(stderr, "wavecc: {}\n", message); }

}  // namespace wavecc::hsa
