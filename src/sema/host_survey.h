// Finds the specializations of kernel templates that host code uses, by checking just the host functions that lead to
// them. That is far quicker than asking the host compiler, but serves only for code of the usual kinds.
#pragma once

#include <optional>
#include <unordered_set>
#include <vector>

#include "sema/declaration.h"
#include "sema/host_slice.h"

namespace wavecc::sema {

struct Context;

// What the rest of the analysis sees of a survey that is under way.
struct HostSurvey {
  // Whether `user` can do without the expression statement that starts here.
  bool can_skip(const Function* user, const Token* statement) const;

  Words leads;  // the kernel templates, and the function templates that name a lead
  std::unordered_set<const Function*> surveyed;
  std::vector<Function*> used;
  HostSlice slice;  // it leaves out nothing unless the headers are the brief ones
};

// Call it before a function's body is parsed. False if all of the body is to be.
bool slice_if_surveyed(Context& context, const Function& function, const Token* body);
// The end of the statement or initializer at the cursor if a survey leaves it out, or else null.
const Token* end_of_omitted(const Context& context);

// Nothing if some use might be missed, or a function has an error. The unit must then be given up.
std::optional<std::vector<Function*>> survey_host_code(Context& context);

}  // namespace wavecc::sema
