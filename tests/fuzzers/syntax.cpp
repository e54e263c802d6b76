// Mutations of whole tokens, for the fuzzer in front_end.cpp. Most changes to bytes unbalance a bracket or misspell a
// name, which the first stages reject; these keep brackets paired and reuse names, so they reach the later ones.
#include <algorithm>
#include <cctype>
#include <cstddef>
#include <cstdint>
#include <random>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace wavecc {
namespace {

// A token with the space before it.
using Piece = std::string_view;
using Pieces = std::vector<Piece>;

constexpr Piece kSpellings[] = {
#define PUNCTUATOR(name, spelling) (" " spelling " "),
#define KEYWORD PUNCTUATOR
#include "lexer/token_kinds.def"
};

constexpr Piece kNumbers[] = {" 0",          " 1",        " -1",   " 2",   " 33",  " 64",
                              " 2147483647", " ~0ull",    " 0.5f", " 1.0", " 'c'", " \"s\"",
                              " nullptr",    " (1L<<40)", " true", " {}",  " 1e99"};

constexpr Piece kPhrases[] = {" ()",
                              " []",
                              " [2]",
                              " [0]",
                              " <>",
                              " <int>",
                              " <0>",
                              " (...)",
                              " = {}",
                              " = 0",
                              " : 3",
                              " = default",
                              " = delete",
                              " -> auto",
                              " auto&&",
                              " decltype(auto)",
                              " void()",
                              " int(*)()",
                              " (void)",
                              " (void)0",
                              " [&]{}",
                              " [=]{}()",
                              " [](auto... a){}",
                              " template <class T>",
                              " template <class... T>",
                              " template <>",
                              " template <auto N>",
                              " struct {}",
                              " union { int u; };",
                              " enum E {e}",
                              " *this",
                              " operator()",
                              " operator int",
                              " requires true",
                              " sizeof...(T)",
                              " __device__",
                              " __shared__",
                              " constexpr",
                              " static",
                              " const",
                              " &",
                              " *",
                              " ..."};

bool is_word_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_'; }
bool opens(Piece piece) { return piece.ends_with('(') || piece.ends_with('[') || piece.ends_with('{'); }
bool closes(Piece piece) { return piece.ends_with(')') || piece.ends_with(']') || piece.ends_with('}'); }
bool ends_statement(Piece piece) { return piece.ends_with(';') || piece.ends_with('}'); }
bool is_word(Piece piece) { return is_word_character(piece.back()); }

size_t end_of_token(std::string_view text, size_t start) {
  size_t end = start + 1;
  if (text[start] == '"') return std::min(text.find('"', end), text.size() - 1) + 1;
  if (is_word_character(text[start])) {
    while (end < text.size() && is_word_character(text[end])) ++end;
    return end;
  }
  for (const std::string_view longer : {"...", "::", "->", "&&", "||", "++", "--", "==", "!=", "<=", "+=", "<<"}) {
    if (text.substr(start).starts_with(longer)) return start + longer.size();
  }
  return end;
}

Pieces split(std::string_view text) {
  Pieces pieces;
  for (size_t start = 0; (start = text.find_first_not_of(" \n")) != text.npos;) {
    pieces.push_back(text.substr(0, end_of_token(text, start)));
    text.remove_prefix(pieces.back().size());
  }
  return pieces;
}

// Past one token, or past a pair of brackets.
size_t end_of_group(const Pieces& pieces, size_t index) {
  int depth = 0;
  do {
    depth += static_cast<int>(opens(pieces[index])) - static_cast<int>(closes(pieces[index]));
  } while (++index < pieces.size() && depth > 0);
  return index;
}

struct Run {
  size_t begin = 0;
  size_t end = 0;
};

class Mutator {
 public:
  Mutator(std::string_view text, unsigned seed) : pieces_(split(text)), random_(seed) {}

  void mutate() {
    if (pieces_.empty()) return;
    switch (below(9)) {
      case 0:
        return replace(any_run(pieces_), {});
      case 1:
        return replace(any_statement(pieces_), {});
      case 2:
        return put(any_of(kNumbers));
      case 3:
        return put(any_of(kPhrases));
      case 4:
        return put(any_spelling());
      case 5:
        return change_brackets();
      case 6:
        return take_from(Pieces(pieces_));
      default:
        return change_word();
    }
  }

  // Copies a statement or a few tokens, in addition to what is there or instead of it.
  void take_from(const Pieces& other) {
    if (pieces_.empty() || other.empty()) return;
    const bool is_statement = below(2) == 0;
    const Run from = is_statement ? any_statement(other) : any_run(other);
    Run to = is_statement ? any_statement(pieces_) : any_run(pieces_);
    if (below(2) == 0) to.end = to.begin;
    replace(to, std::span(other).subspan(from.begin, from.end - from.begin));
  }

  // Returns the size, which is 0 if the text does not fit.
  size_t write(uint8_t* bytes, size_t most) const {
    std::string text;
    for (const Piece piece : pieces_) {
      if (!text.empty() && is_word_character(text.back()) && is_word_character(piece.front())) text += ' ';
      text += piece;
    }
    if (text.size() > most) return 0;
    std::copy(text.begin(), text.end(), bytes);
    return text.size();
  }

 private:
  size_t below(size_t limit) { return random_() % limit; }
  Piece any_of(std::span<const Piece> choices) { return choices[below(choices.size())]; }

  Piece any_spelling() {
    const Piece piece = any_of(kSpellings);
    return piece.find_first_of("()[]{}") == piece.npos ? piece : " ,";
  }

  Run any_run(const Pieces& pieces) {
    const size_t begin = below(pieces.size());
    size_t end = begin;
    for (size_t groups = 1 + below(1 + below(6)); groups > 0 && end < pieces.size() && !closes(pieces[end]); --groups) {
      end = end_of_group(pieces, end);
    }
    return {begin, end};
  }

  Run any_statement(const Pieces& pieces) {
    size_t begin = below(pieces.size());
    while (begin > 0 && !ends_statement(pieces[begin - 1]) && !opens(pieces[begin - 1])) --begin;
    size_t end = begin;
    while (end < pieces.size() && !closes(pieces[end])) {
      end = end_of_group(pieces, end);
      if (ends_statement(pieces[end - 1]) && !(end < pieces.size() && pieces[end].ends_with(';'))) break;
    }
    return {begin, end};
  }

  size_t any_word() {
    size_t index = below(pieces_.size());
    while (index > 0 && !is_word(pieces_[index])) --index;
    return index;
  }

  void replace(Run run, std::span<const Piece> with) {
    pieces_.insert(pieces_.erase(pieces_.begin() + run.begin, pieces_.begin() + run.end), with.begin(), with.end());
  }

  void put(Piece piece) {
    Run run = any_run(pieces_);
    if (below(2) == 0) run.end = run.begin;
    replace(run, {&piece, 1});
  }

  void change_word() {
    const size_t index = any_word();
    pieces_[index] = pieces_[any_word()];
  }

  void change_brackets() {
    constexpr Piece kPairs[][2] = {{"(", ")"}, {"{", "}"},          {"[", "]"},
                                   {"<", ">"}, {" decltype(", ")"}, {" sizeof(", ")"}};
    Run run = any_run(pieces_);
    if (run.end - run.begin > 1 && opens(pieces_[run.begin]) && below(2) == 0) {
      run.end = end_of_group(pieces_, run.begin);
      pieces_[run.begin] = pieces_[run.end - 1] = " ";
      if (below(2) == 0) return;
    }
    const auto& [open, close] = kPairs[below(std::size(kPairs))];
    replace({run.end, run.end}, {&close, 1});
    replace({run.begin, run.begin}, {&open, 1});
  }

  Pieces pieces_;
  std::mt19937 random_;
};

std::string_view as_text(const uint8_t* bytes, size_t size) { return {reinterpret_cast<const char*>(bytes), size}; }

}  // namespace
}  // namespace wavecc

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* bytes, size_t size, size_t most, unsigned seed) {
  wavecc::Mutator mutator(wavecc::as_text(bytes, size), seed);
  mutator.mutate();
  return mutator.write(bytes, most);
}

extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* first, size_t first_size, const uint8_t* second,
                                            size_t second_size, uint8_t* bytes, size_t most, unsigned seed) {
  wavecc::Mutator mutator(wavecc::as_text(first, first_size), seed);
  mutator.take_from(wavecc::split(wavecc::as_text(second, second_size)));
  return mutator.write(bytes, most);
}
