// Documents to and from the block-style YAML of .amdgpu_metadata.
#include <algorithm>
#include <cctype>
#include <charconv>
#include <utility>

#include "elf/document.h"
#include "support/error.h"
#include "support/format.h"
#include "support/trim.h"

namespace wavecc::elf {
namespace {

using Kind = Document::Kind;
constexpr std::string_view kStringTag = "!str ";
constexpr size_t kNowhere = std::string_view::npos;

// Whether no YAML reader would take the text for a number, a boolean or punctuation.
bool is_plain(std::string_view text) {
  constexpr std::string_view kOtherTypes[] = {"y",     "n",    "yes", "no",       "on",  "off",  "true",
                                              "false", "null", "inf", "infinity", "nan", ".inf", ".nan"};
  std::string lower;
  for (const unsigned char letter : text) {
    if (std::isalnum(letter) == 0 && letter != '_' && letter != '.' && letter != '-') return false;
    lower += static_cast<char>(std::tolower(letter));
  }
  const size_t start = lower.starts_with('.') ? 1 : 0;
  if (start >= lower.size() || (lower[start] != '_' && std::islower(lower[start]) == 0)) return false;
  return std::find(std::begin(kOtherTypes), std::end(kOtherTypes), lower) == std::end(kOtherTypes);
}

void append_string(std::string& out, std::string_view text, std::string_view tag) {
  if (is_plain(text)) {
    out += text;
    return;
  }
  out += tag;
  out += '"';
  for (const char letter : text) {
    if (letter == '"' || letter == '\\' || static_cast<unsigned char>(letter) < ' ') {
      append_formatted(out, "\\x{:02x}", static_cast<unsigned>(letter));
    } else {
      out += letter;
    }
  }
  out += '"';
}

void append_scalar(std::string& out, const Document& node) {
  switch (node.kind) {
    case Kind::Null:
      out += '~';
      break;
    case Kind::Boolean:
      out += node.number != 0 ? "true" : "false";
      break;
    case Kind::Integer:
      append_formatted(out, "{}", node.number);
      break;
    case Kind::String:
      append_string(out, node.text, kStringTag);
      break;
    case Kind::List:
      out += "[]";
      break;
    case Kind::Map:
      out += "{}";
      break;
  }
}

// The first line's indentation has been written.
void append_node(std::string& out, const Document& node, unsigned indent) {
  if (node.children.empty()) {
    append_scalar(out, node);
    out += '\n';
  }
  for (const Document& child : node.children) {
    if (&child != &node.children.front()) out.append(indent, ' ');
    if (node.kind == Kind::List) {
      out += "- ";
    } else {
      append_string(out, child.key, "");
      out += child.children.empty() ? ": " : ":\n" + std::string(indent + 2, ' ');
    }
    append_node(out, child, indent + 2);
  }
}

class Parser {
 public:
  Parser(std::string_view text, unsigned first_line) {
    for (unsigned number = first_line; !text.empty(); ++number) {
      const std::string_view line = text.substr(0, text.find('\n'));
      text.remove_prefix(std::min(text.size(), line.size() + 1));
      const std::string_view content = trim(line.substr(0, find_outermost(line, " #")));
      if (!content.empty() && content != "---" && content != "..." && content[0] != '#')
        lines_.push_back({content, static_cast<size_t>(content.data() - line.data()), number});
    }
  }

  Document parse() {
    Document root = lines_.empty() ? Document{} : parse_node(0);
    if (next_ < lines_.size()) fail("this line's indentation matches nothing above it");
    return root;
  }

 private:
  struct Line {
    std::string_view text;
    size_t indent;
    unsigned number;
  };

  [[noreturn]] void fail(std::string_view why) const {
    throw InputError(
        formatted("in the metadata on line {}: {}", lines_[std::min(next_, lines_.size() - 1)].number, why));
  }

  static bool is_item(std::string_view text) { return text == "-" || text.starts_with("- "); }

  static bool is_flow(std::string_view text) { return text.starts_with('[') || text.starts_with('{'); }

  // The first `wanted` outside quotes and brackets.
  static size_t find_outermost(std::string_view text, std::string_view wanted) {
    int depth = 0;
    char quote = 0;
    for (size_t index = 0; index < text.size(); ++index) {
      const char letter = text[index];
      if (quote == 0 && depth == 0 && text.substr(index).starts_with(wanted)) return index;
      if (quote == '"' && letter == '\\') {
        ++index;
      } else if (quote != 0 ? letter == quote : letter == '"' || letter == '\'') {
        quote = quote != 0 ? '\0' : letter;
      } else if (quote == 0) {
        depth += static_cast<int>(letter == '[' || letter == '{') - static_cast<int>(letter == ']' || letter == '}');
      }
    }
    return kNowhere;
  }

  static size_t find_colon(std::string_view text) {
    if (text.starts_with('"') || text.starts_with('\'') || text.starts_with('!') || is_flow(text)) return kNowhere;
    const size_t colon = text.find(": ");
    return colon == kNowhere && text.ends_with(':') ? text.size() - 1 : colon;
  }

  Document parse_node(unsigned depth) {
    if (depth >= kMaxDocumentDepth) fail("it is nested too deeply");
    const size_t indent = lines_[next_].indent;
    const bool is_list = is_item(lines_[next_].text);
    if (!is_list && find_colon(lines_[next_].text) == kNowhere) return parse_rest_of_line(lines_[next_].text);
    Document result{.kind = is_list ? Kind::List : Kind::Map};
    while (next_ < lines_.size() && lines_[next_].indent == indent && is_item(lines_[next_].text) == is_list) {
      Line& line = lines_[next_];
      const size_t mark = is_list ? 0 : find_colon(line.text);
      if (mark == kNowhere) fail("expected 'key: value'");
      const std::string_view key = line.text.substr(0, mark);
      const std::string_view rest = trim(line.text.substr(mark + 1));
      if (rest.empty()) {
        ++next_;
        const bool has_children =
            next_ < lines_.size() && (lines_[next_].indent > indent ||
                                      (!is_list && lines_[next_].indent == indent && is_item(lines_[next_].text)));
        result.add(key, has_children ? parse_node(depth + 1) : Document{});
      } else if (is_list) {
        line = {rest, indent + static_cast<size_t>(rest.data() - line.text.data()), line.number};
        result.add(key, parse_node(depth + 1));
      } else {
        result.add(key, parse_rest_of_line(rest));
      }
    }
    return result;
  }

  Document parse_rest_of_line(std::string_view text) {
    Document result = parse_value(text, 0);
    ++next_;
    return result;
  }

  // A scalar, or [a, b] or {key: a} on one line.
  Document parse_value(std::string_view text, unsigned depth) const {
    if (!is_flow(text)) return parse_scalar(text);
    const bool is_list = text.starts_with('[');
    if (depth >= kMaxDocumentDepth) fail("it is nested too deeply");
    if (!text.ends_with(is_list ? ']' : '}')) fail("a bracket must close on the line where it opens");
    Document result{.kind = is_list ? Kind::List : Kind::Map};
    for (text = trim(text.substr(1, text.size() - 2)); !text.empty();) {
      const std::string_view item = text.substr(0, find_outermost(text, ","));
      const size_t colon = is_list ? kNowhere : item.find(':');
      if (!is_list && colon == kNowhere) fail("expected 'key: value'");
      result.add(is_list ? "" : trim(item.substr(0, colon)),
                 parse_value(trim(is_list ? item : item.substr(colon + 1)), depth + 1));
      text = trim(text.substr(std::min(text.size(), item.size() + 1)));
    }
    return result;
  }

  Document parse_scalar(std::string_view text) const {
    const bool is_tagged = text.starts_with(kStringTag);
    if (is_tagged) text = trim(text.substr(kStringTag.size()));
    if (text.starts_with('"') || text.starts_with('\'')) return Document::string(unquote(text));
    if (is_tagged) return Document::string(text);
    if (text == "true" || text == "false") return Document::boolean(text == "true");
    if (text == "~") return {};
    int64_t number = 0;
    const bool is_hexadecimal = text.starts_with("0x");
    const auto [end, error] = std::from_chars(text.data() + (is_hexadecimal ? 2 : 0), text.data() + text.size(), number,
                                              is_hexadecimal ? 16 : 10);
    return error == std::errc() && end == text.data() + text.size() ? Document::integer(number)
                                                                    : Document::string(text);
  }

  std::string unquote(std::string_view text) const {
    const char quote = text.front();
    if (text.size() < 2 || text.back() != quote) fail("a string lacks its closing quote");
    std::string result;
    for (size_t index = 1; index + 1 < text.size(); ++index) {
      const bool is_escape = text[index] == (quote == '"' ? '\\' : '\'');
      if (is_escape) ++index;
      char letter = text[index];
      if (is_escape && letter == 'n') letter = '\n';
      if (is_escape && letter == 'x' && index + 3 < text.size()) {
        unsigned code = 0;
        std::from_chars(&text[index + 1], &text[index + 3], code, 16);
        letter = static_cast<char>(code);
        index += 2;
      }
      result += letter;
    }
    return result;
  }

  std::vector<Line> lines_;
  size_t next_ = 0;
};

}  // namespace

std::string to_yaml(const Document& document) {
  std::string text = "---\n";
  append_node(text, document, 0);
  return text + "...\n";
}

Document from_yaml(std::string_view text, unsigned first_line) { return Parser(text, first_line).parse(); }

}  // namespace wavecc::elf
