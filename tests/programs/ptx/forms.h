// Runs instructions on special and on scrambled operands, and prints a digest of each one's results.
//
// A register is named for its use and type, as in a_f32: d and e are results, a, b and c take all values, n and m small
// counts, z is neither 0 nor -1, and x and y take the few moderate values on which approximations are compared.
#pragma once

#include <cmath>
#include <map>

#include "modules.h"

constexpr int kThreads = 384, kSpecials = 16, kModerates = 12;

struct Format {
  int exponent_bits, fraction_bits;

  int bits() const { return 1 + exponent_bits + fraction_bits; }
  uint64_t infinity() const { return ((1ull << exponent_bits) - 1) << fraction_bits; }
  uint64_t sign() const { return 1ull << (bits() - 1); }
  uint64_t one() const { return infinity() >> 1 & infinity(); }
  bool is_nan(uint64_t x) const { return (x & (sign() - 1)) > infinity(); }
};

inline Format format_of(const std::string& type) {
  if (type == "f64") return {11, 52};
  if (type == "f32") return {8, 23};
  return type[0] == 'f' ? Format{5, 10} : type.substr(0, 2) == "bf" ? Format{8, 7} : Format{0, 0};
}

inline int register_bits(const std::string& type) {
  if (type == "pred" || type.back() == '2') return 32;
  return type.back() == '4' ? 64 : 16;
}

inline uint64_t real_operand(Format format, int special, uint64_t random) {
  const uint64_t unit = 1ull << format.fraction_bits, one = format.one(), sign = format.sign(),
                 infinity = format.infinity();
  const uint64_t specials[kSpecials] = {0,
                                        sign,
                                        one,
                                        sign | one,
                                        infinity,
                                        sign | infinity,
                                        sign - 1,
                                        1,
                                        sign | (unit - 1),
                                        unit,
                                        infinity - 1,
                                        sign | (infinity - 1),
                                        one + 1,
                                        one - unit,
                                        one + unit + unit / 4,
                                        sign | (one + unit / 2)};
  if (special >= 0) return specials[special];
  // Mostly of moderate size, and often with few digits, so that there are ties.
  const uint64_t other = scramble(random), spread = format.exponent_bits == 5 ? 12 : other % 3 == 0 ? 66 : 18;
  uint64_t fraction = random & (unit - 1);
  if (other >> 8 & 1) fraction &= ~0ull << (other >> 16) % format.fraction_bits;
  if ((other >> 9) % 5 == 0) return random & (2 * sign - 1);
  return (random & sign) | (one + ((other >> 32) % (2 * spread) - spread) * unit) | fraction;
}

inline uint64_t moderate_operand(Format format, int index) {
  const uint64_t unit = 1ull << format.fraction_bits, one = format.one();
  const uint64_t size = one - index / 2 * unit + index * 5 % 16 * (unit / 16);
  return index == 0 ? 0 : index == 1 ? format.infinity() : size | (index % 3 == 0 ? format.sign() : 0);
}

inline uint64_t operand(const std::string& name, int thread) {
  const std::string type = name.substr(2);
  const Format format = format_of(type);
  const int bits = register_bits(type);
  const uint64_t random = scramble(thread * 131 + name[0]), top = 1ull << (bits - 1);
  const int second = name[0] == 'a' ? thread : name[0] == 'c' ? random >> 40 : thread / kSpecials;
  const int special = thread < kSpecials * kSpecials ? second % kSpecials : -1;
  if (type == "pred") return random & 1;
  if (name[0] == 'n' || name[0] == 'm')
    return random % 16 == 0 ? random >> 8 & 0x3ff : (random >> 8) % (thread % 2 ? 34 : 67);
  if (name[0] == 'x' || name[0] == 'y') {
    const uint64_t value = moderate_operand(format, (thread + (name[0] == 'y' ? 5 : 0)) % kModerates);
    return format.bits() == 16 ? value * 0x10001 : value;
  }
  if (format.bits() == 16)
    return real_operand(format, special, random) | real_operand(format, thread % 2 ? special : -1, ~random) << 16;
  if (format.exponent_bits != 0) return real_operand(format, special, random);
  const uint64_t specials[kSpecials] = {0,    1,    ~0ull,  top,    top - 1,    top + 1,   2,        0x7f,
                                        0x80, 0xff, 0x7fff, 0x8000, 0x807f80ff, 0x1000001, ~0x7full, 0xffffffff};
  const uint64_t value = special >= 0 ? specials[special] : thread % 4 ? random : (int64_t)random >> random % 64;
  return name[0] == 'z' && ((value + 1) & (2 * top - 1)) <= 1 ? 7 : value;
}

// Which NaN an operation gives is not compared.
inline uint64_t settled(uint64_t value, const std::string& type) {
  const Format format = format_of(type);
  if (format.exponent_bits == 0) return value;
  if (type.find("x2") != std::string::npos)
    return settled(value & 0xffff, type.substr(0, type.size() - 2)) |
           settled(value >> 16, type.substr(0, type.size() - 2)) << 16;
  return format.is_nan(value) ? format.sign() - 1 : value;
}

inline double as_number(uint64_t value, Format format) {
  const int exponent = (value & format.infinity()) >> format.fraction_bits, bias = format.one() >> format.fraction_bits;
  const uint64_t unit = 1ull << format.fraction_bits;
  const double size =
      (value & format.infinity()) == format.infinity()
          ? 1e9 + format.is_nan(value) * 1e9
          : ldexp((value & (unit - 1)) + (exponent ? unit : 0), exponent + !exponent - bias - format.fraction_bits);
  return value & format.sign() && !format.is_nan(value) ? -size : size;
}

inline std::vector<std::string> registers_in(const std::string& form) {
  std::vector<std::string> names;
  for (size_t at = form.find('_'); at != std::string::npos; at = form.find('_', at + 1)) {
    const std::string name = form.substr(at - 1, form.find_first_of(",;.|} ", at) - at + 1);
    bool is_new = true;
    for (const std::string& known : names) is_new &= known != name;
    if (is_new) names.push_back(name);
  }
  return names;
}

// Memory has a row of kThreads words for each source and for each result.
inline void run_forms(const std::string& pattern) {
  const std::vector<std::string> forms = expand(pattern);
  std::vector<uint64_t> memory;
  std::map<std::string, size_t> sources;
  std::vector<std::vector<std::pair<std::string, size_t>>> results(forms.size());
  std::string loads, body;
  for (size_t index = 0; index < forms.size(); ++index) {
    std::string declarations, stores;
    for (const std::string& name : registers_in(forms[index])) {
      const bool is_result = name[0] == 'd' || name[0] == 'e', is_predicate = name.substr(2) == "pred";
      if (sources.count(name)) continue;
      const std::string type = "b" + std::to_string(register_bits(name.substr(2)));
      const std::string place = "[%own+" + std::to_string(8 * memory.size()) + "]";
      (is_result ? declarations : loads) += ".reg ." + (is_predicate ? "pred" : type) + " " + name + ";\n";
      if (is_result) {
        results[index].push_back({name.substr(2), memory.size()});
        stores += is_predicate ? "selp.b32 %word, 1, 0, " + name + "; st.global.b32 " + place + ", %word;\n"
                               : "st.global." + type + " " + place + ", " + name + ";\n";
      } else {
        sources[name] = memory.size();
        loads += is_predicate ? "ld.global.b32 %word, " + place + "; setp.ne.b32 " + name + ", %word, 0;\n"
                              : "ld.global." + type + " " + name + ", " + place + ";\n";
      }
      for (int thread = 0; thread < kThreads; ++thread) memory.push_back(is_result ? 0 : operand(name, thread));
    }
    body += "{\n" + declarations + forms[index] + ";\n" + stores + "}\n";
  }
  const CUmodule module =
      load(kHeader +
           ".entry forms(.param .u64 memory) {\n.reg .b64 %own;\n.reg .b32 %word;\n"
           "ld.param.u64 %own, [memory];\nmov.u32 %word, %tid.x;\nmad.wide.u32 %own, %word, 8, %own;\n" +
           loads + body + "}\n");
  run(module, "forms", kThreads, memory);
  check(cuModuleUnload(module), "unload");
  for (size_t index = 0; index < forms.size(); ++index) {
    printf("%s:", forms[index].c_str());
    for (const auto& [type, row] : results[index]) {
      for (int thread = 0; thread < kThreads; ++thread) memory[row + thread] = settled(memory[row + thread], type);
      if (forms[index].find(" x_") == std::string::npos) {
        printf(" %08x", digest(&memory[row], kThreads));
        continue;
      }
      // The divisor brings the error that PTX allows within what the comparison of outputs does.
      const Format format = format_of(type);
      const double divisor = format.bits() == 16 ? 1024 : forms[index].substr(0, 4) == "tanh" ? 64 : 1;
      for (int thread = 0; thread < kModerates; ++thread)
        printf(" ~%.6g", as_number(memory[row + thread] & (2 * format.sign() - 1), format) / divisor);
    }
    printf("\n");
#ifdef SHOW_EACH_RESULT
    for (int thread = 0; thread < kThreads; ++thread) {
      fprintf(stderr, "%s:", forms[index].c_str());
      for (const std::string& name : registers_in(forms[index]))
        if (sources.count(name))
          fprintf(stderr, " %llx",
                  (unsigned long long)memory[sources[name] + thread] & ~0ull >> (64 - register_bits(name.substr(2))));
      for (const auto& result : results[index])
        fprintf(stderr, " -> %llx", (unsigned long long)memory[result.second + thread]);
      fprintf(stderr, "\n");
    }
#endif
  }
}

inline int run_all(std::initializer_list<const char*> patterns) {
  start_driver();
  for (const char* pattern : patterns) run_forms(pattern);
  return 0;
}
