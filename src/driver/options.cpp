#include "driver/options.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <numeric>
#include <optional>

#include "driver/hipcc_flags.h"
#include "driver/option_table.h"
#include "support/error.h"
#include "support/file.h"
#include "support/format.h"
#include "support/trim.h"

namespace wavecc::driver {
namespace {

const OptionSpec* find_option(std::string_view name) {
  for (const OptionSpec& option : option_table()) {
    if (option.short_name == name || option.long_name == name) return &option;
  }
  return nullptr;
}

size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j < row.size(); ++j) {
      const size_t best = std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter != to[j - 1])});
      diagonal = row[j];
      row[j] = best;
    }
  }
  return row.back();
}

std::string describe_unknown(const std::string& argument, std::string_view name) {
  std::string nearest;
  size_t least = name.size() / 3 + 1;
  for (const OptionSpec& option : option_table()) {
    for (const std::string& spelling : {"-" + std::string(option.short_name), "--" + std::string(option.long_name)}) {
      const size_t distance = edit_distance(name, std::string_view(spelling).substr(spelling.find_first_not_of('-')));
      if (distance >= least) continue;
      least = distance;
      nearest = spelling;
    }
  }
  if (!nearest.empty()) return formatted("unknown option '{}'; did you mean '{}'?", argument, nearest);
  return formatted("unknown option '{0}'; if it is the host compiler's, write '-Xcompiler {0}'", argument);
}

// Commas in quotes or brackets do not split, and `\,` is a comma. Unlike split_words, this keeps the quotes.
std::vector<std::string> split_list(std::string_view text) {
  std::vector<std::string> pieces(1);
  int depth = 0;
  bool is_quoted = false;
  for (size_t i = 0; i < text.size(); ++i) {
    is_quoted ^= text[i] == '"';
    depth += (text[i] == '(') - (text[i] == ')');
    if (text[i] == ',' && depth == 0 && !is_quoted) {
      pieces.emplace_back();
    } else {
      pieces.back() += text[text.substr(i).starts_with("\\,") ? ++i : i];
    }
  }
  std::erase(pieces, "");
  return pieces;
}

InputKind kind_of_file(const std::string& path, std::string_view language) {
  const std::string_view extension = extension_of(path);
  auto is_one_of = [&](std::initializer_list<std::string_view> names) {
    return std::find(names.begin(), names.end(), extension) != names.end();
  };
  if (is_one_of({".o", ".obj", ".a", ".lo"})) return InputKind::object;
  if (extension == ".so" || file_name_of(path).find(".so.") != path.npos) return InputKind::linker_argument;
  if (language.empty() ? is_one_of({".cu", ".hip"}) : language.starts_with("cu") || language == "hip")
    return InputKind::cuda;
  if (language.empty() ? extension == ".s" : language == "assembler") return InputKind::assembly;
  if (language.empty() ? extension == ".ptx" : language == "ptx") return InputKind::ptx;
  if (language.empty() ? extension == ".ir" || extension == ".mir" : language == "ir") return InputKind::ir;
  if (language.empty() ? extension == ".c" : language == "c") return InputKind::c;
  if (language == "c++" || is_one_of({".cpp", ".cc", ".cxx", ".c++", ".C"})) return InputKind::cxx;
  return InputKind::unknown;
}

class OptionParser {
 public:
  Options parse(std::span<const std::string> arguments) {
    options_.is_hipcc = !arguments.empty() && arguments[0] == kHipccMark;
    if (options_.is_hipcc) {
      options_.dialect = Dialect::hip;
      pending_ = translate_hipcc_flags(arguments.subspan(1));
      std::ranges::reverse(pending_);
    } else {
      push_variable("NVCC_APPEND_FLAGS");
      pending_.insert(pending_.end(), arguments.rbegin(), arguments.rend());
      push_variable("NVCC_PREPEND_FLAGS");
    }
    while (!pending_.empty()) parse_argument(take());
    if (!unknown_.empty() && !forwards_unknown_) throw InputError(unknown_);
    classify_inputs();
    return std::move(options_);
  }

 private:
  std::string take() {
    std::string argument = std::move(pending_.back());
    pending_.pop_back();
    return argument;
  }

  void push_words(std::string_view text) {
    const std::vector<std::string> words = split_words(text, kBlanks);
    pending_.insert(pending_.end(), words.rbegin(), words.rend());
  }

  void push_variable(const char* name) {
    if (const char* text = std::getenv(name)) push_words(text);
  }

  void push_file(const std::string& path) {
    constexpr size_t kMaxFiles = 1000;
    options_.option_files.push_back(path);
    if (options_.option_files.size() > kMaxFiles)
      throw InputError(formatted("options file '{}' seems to include itself", path));
    push_words(read_file(path));
  }

  void parse_argument(const std::string& argument) {
    if (argument.empty()) return;
    if (argument[0] == '@') return push_file(argument.substr(1));
    if (argument[0] != '-' || argument == "-") {
      source_positions_.push_back(options_.inputs.size());
      return options_.inputs.push_back({.path = argument});
    }
    const std::string_view text = std::string_view(argument).substr(argument[1] == '-' ? 2 : 1);
    const std::string_view name = text.substr(0, text.find('='));
    const OptionSpec* option = find_option(name);
    if (option && name != text) return apply(*option, argument, std::string(text.substr(name.size() + 1)));
    if (option) return apply(*option, argument, std::nullopt);
    if (const OptionSpec* joined = argument[1] == '-' ? nullptr : find_joined(text)) {
      return apply(*joined, argument, std::string(text.substr(joined->short_name.size())));
    }
    if (unknown_.empty()) unknown_ = describe_unknown(argument, name);
    if (argument.starts_with("-Wl,")) return options_.inputs.push_back({InputKind::linker_argument, argument});
    options_.host_flags.push_back(argument);
  }

  // -Ifolder, -O3, -m64
  static const OptionSpec* find_joined(std::string_view text) {
    if (text.starts_with("isystem")) return find_option("isystem");
    const bool has_number = text.size() > 1 && text.find_first_not_of("0123456789", 1) == text.npos;
    const std::string_view letters = has_number ? "DILOUlmot" : "DILOUlo";
    return text.size() > 1 && letters.find(text[0]) != letters.npos ? find_option(text.substr(0, 1)) : nullptr;
  }

  void apply(const OptionSpec& option, const std::string& argument, std::optional<std::string> value) {
    // With nothing that it could take, this is the host compiler's -Werror.
    const bool is_bare_werror = option.short_name == "Werror" && !value &&
                                (pending_.empty() || pending_.back().find_first_of("./") != std::string::npos ||
                                 pending_.back().starts_with('-'));
    if (is_bare_werror) value = "all-warnings";
    if (option.value == ValueKind::none && value) throw InputError(formatted("option '{}' takes no value", argument));
    if (!value && (option.value == ValueKind::one || option.value == ValueKind::list)) {
      if (pending_.empty()) throw InputError(formatted("option '{}' needs a value", argument));
      value = take();
    }
    const bool number_follows = !pending_.empty() && pending_.back().size() == 1 && std::isdigit(pending_.back()[0]);
    if (!value && option.value == ValueKind::optional && number_follows) value = take();

    forwards_unknown_ |= option.short_name.starts_with("forward-unknown");
    const std::vector<std::string> pieces =
        option.value == ValueKind::list ? split_pieces(option, *value) : std::vector{value.value_or("")};
    if (option.short_name == "optf")
      std::for_each(pieces.rbegin(), pieces.rend(), [&](auto& path) { push_file(path); });
    try {
      for (size_t i = 0; option.apply && i < pieces.size(); ++i) option.apply(options_, pieces[i]);
    } catch (const InputError& error) {
      throw InputError(formatted("{}: {}", argument, error.what()));
    }
  }

  static std::vector<std::string> split_pieces(const OptionSpec& option, const std::string& value) {
    // nvcc would break up -Wl,-rpath,x and a folder with a comma in its name, which nobody wants.
    const bool names_a_path = option.value_name == "FOLDER" || option.value_name == "FILE";
    if (value.starts_with("-Wl,") || (names_a_path && (is_folder(value) || file_exists(value)))) return {value};
    return split_list(value);
  }

  void classify_inputs() {
    for (const size_t position : source_positions_) {
      Input& input = options_.inputs[position];
      input.kind = kind_of_file(input.path, options_.language);
      if (options_.is_hipcc && options_.language.empty() && input.kind == InputKind::cxx) input.kind = InputKind::cuda;
      input.dialect = options_.language.empty() && input.path.ends_with(".hip") ? Dialect::hip : options_.dialect;
    }
    // hipcc's code objects for several targets come in one file.
    if (options_.is_hipcc && options_.goal == Goal::code_object && options_.architectures.size() > 1)
      options_.goal = Goal::bundle;
    if (source_positions_.size() == 1) options_.dialect = options_.inputs[source_positions_[0]].dialect;
  }

  Options options_;
  std::vector<std::string> pending_;  // last first
  std::vector<size_t> source_positions_;
  std::string unknown_;  // the complaint about the first unknown option
  bool forwards_unknown_ = false;
};

}  // namespace

Options parse_options(std::span<const std::string> arguments) { return OptionParser().parse(arguments); }

std::string help_text() {
  std::string text =
      "usage: wavecc [OPTION]... FILE...\nCompiles CUDA and HIP for AMD GPUs. The options are nvcc's; under the name "
      "hipcc, hipcc's.\n\n";
  for (const OptionSpec& option : option_table()) {
    if (option.help.empty()) continue;
    std::string names = formatted("-{}", option.short_name);
    if (option.long_name != option.short_name) append_formatted(names, ", --{}", option.long_name);
    if (!option.value_name.empty()) append_formatted(names, " {}", option.value_name);
    if (option.value == ValueKind::list) names += ",...";
    constexpr size_t kNamesWidth = 38;
    if (names.size() > kNamesWidth) names += formatted("\n  {:{}}", "", kNamesWidth);
    append_formatted(text, "  {:{}} {}\n", names, kNamesWidth, option.help);
  }
  return text + "\nOther options of nvcc's that mean nothing on AMD GPUs are accepted and ignored.\n";
}

}  // namespace wavecc::driver
