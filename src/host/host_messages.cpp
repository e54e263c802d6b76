#include "host/host_messages.h"

#include <algorithm>
#include <span>
#include <vector>

#include "support/format.h"
#include "support/instantiation_chain.h"

namespace wavecc::host {
namespace {

using Lines = std::span<const std::string_view>;

constexpr std::string_view kOutermost = "   required from here";

bool has(std::string_view line, std::string_view text) { return line.find(text) != std::string_view::npos; }

bool starts_chain(std::string_view line) {
  return has(line, " In instantiation of ") || has(line, " In substitution of ");
}

bool is_link(std::string_view line) {
  return has(line, "   required ") || has(line, "   recursively required ") || has(line, "   [ skipping ");
}

bool names_includer(std::string_view line) {
  return line.starts_with("In file included from ") || line.starts_with("                 from ");
}

// With the escape that starts its colour, if any.
std::string_view file_of(std::string_view line) { return line.substr(0, line.find(':')); }

void append_chain(std::string& out, Lines chain) {
  const std::string_view outermost = chain.back();
  append_formatted(out, "{} In a template that is instantiated from here:\n{}\n",
                   outermost.substr(0, outermost.find(kOutermost)), with_short_arguments(chain.front()));
  for (const std::string_view link : chain.subspan(1, chain.size() - 2)) {
    if (file_of(link) == file_of(outermost)) append_formatted(out, "{}\n", with_short_arguments(link));
  }
}

}  // namespace

std::string lead_with_users_line(std::string_view messages) {
  std::vector<std::string_view> lines;
  for (size_t start = 0; start < messages.size(); start += lines.back().size() + 1)
    lines.push_back(messages.substr(start, messages.find('\n', start) - start));

  std::string out;
  for (auto line = lines.begin(); line != lines.end();) {
    const auto first = std::find_if_not(line, lines.end(), names_includer);
    const auto end = first == lines.end() ? first : std::find_if_not(first + 1, lines.end(), is_link);
    if (first != end && starts_chain(*first) && has(end[-1], kOutermost) && file_of(*first) != file_of(end[-1])) {
      append_chain(out, {first, end});
      line = end;
    } else {
      append_formatted(out, "{}\n", *line++);
    }
  }
  return out;
}

}  // namespace wavecc::host
