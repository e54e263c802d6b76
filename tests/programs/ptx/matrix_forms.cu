// Every form of mma and wmma, and ldmatrix and movmatrix, in three warps. Floating operands are small whole
// numbers, since PTX leaves the rounding of these products open.
// flags: -lcuda
#include <cuda_fp16.h>

#include "modules.h"

constexpr int kThreads = 96, kRegionWords = 4096;  // memory is four regions: the factors, the addend and the result

uint32_t float_bits(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

// The metadata of a sparse matrix.
uint32_t places(uint64_t random, const std::vector<uint32_t>& choices) {
  uint32_t word = 0;
  for (int pair = 0; pair < 8; ++pair, random /= choices.size()) word = word << 4 | choices[random % choices.size()];
  return word;
}

uint32_t word_of(const std::string& type, int index) {
  const uint64_t random = scramble(index);
  const float low = (int)(random % 9) - 4, high = (int)(random / 9 % 7) - 3;
  if (type == "f16") return __half_as_ushort(__float2half(low)) | __half_as_ushort(__float2half(high)) << 16;
  if (type == "bf16") return float_bits(low) >> 16 | float_bits(high);
  if (type == "tf32") return float_bits(low) | (low != 0 ? random >> 51 : 0);  // these bits do not count
  if (type == "places") return places(random, {4, 8, 9, 12, 13, 14});
  if (type == "word_places") return places(random, {4, 14});
  if (type == "rough") return index % 2 == 0 ? random : (random & 0x807fffff) | 0x3f800000;
  if (type == "f32") return float_bits(low * 0.5f);
  if (type == "f64") return index % 2 == 0 || low == 0 ? 0 : (float_bits(low) & 0x80000000) | ((float_bits(low) & 0x7fffffff) / 8 + 0x38000000);
  return type == "s32" && index % 3 == 0 ? 0x7fffffff + (int)(random % 4000) - 2000 : random;
}

int bits_of(const std::string& type) { return atoi(type.c_str() + type.find_first_of("0123456789")); }

std::vector<std::string> words_in(const std::string& text) {
  std::vector<std::string> words(1);
  for (const char letter : text) letter == ' ' ? void(words.emplace_back()) : words.back().push_back(letter);
  return words;
}

struct Fragment {
  std::string name, type;
  int count;

  std::string held() const { return type == "f64" || type == "f32" ? type : "b32"; }
  std::string declaration() const { return ".reg ." + held() + " " + name + "<8>;\n"; }
  std::string list() const {
    std::string text;
    for (int index = 0; index < count; ++index) text += (index ? "," : "{") + name + std::to_string(index);
    return text + "}";
  }
  std::string transfer(int region) const {
    std::string text;
    for (int index = 0; index < count; ++index) {
      const std::string own = name + std::to_string(index);
      const std::string place = "[%own+" + std::to_string(4 * region * kRegionWords + index * (type == "f64" ? 8 : 4)) + "]";
      text += region == 3 ? "st.global." + held() + " " + place + "," + own + ";\n" : "ld.global." + held() + " " + own + "," + place + ";\n";
    }
    return text;
  }
};

void run_form(const std::string& title, const std::vector<Fragment>& fragments, const std::string& body) {
  std::string text = kHeader + ".entry form(.param .u64 memory) {\n.reg .b64 %own, %warp;\n.reg .b32 %thread, %word;\n"
                     "ld.param.u64 %warp, [memory];\nmov.u32 %thread, %tid.x;\nmad.wide.u32 %own, %thread, 32, %warp;\n"
                     "shr.u32 %word, %thread, 5;\nmad.wide.u32 %warp, %word, 5120, %warp;\n";
  std::vector<uint32_t> memory(4 * kRegionWords);
  for (int index = 0; index < 3 * kRegionWords; ++index) memory[index] = word_of(fragments[index / kRegionWords].type, index);
  for (int index = 7; fragments.size() > 4 && index < kRegionWords; index += 8) memory[index] = word_of(fragments[4].type, index);
  for (const Fragment& fragment : fragments) text += fragment.declaration();
  const CUmodule module = load(text + body + "}\n");
  run(module, "form", kThreads, memory);
  check(cuModuleUnload(module), "unload");
  printf("%s: %08x\n", title.c_str(), digest(&memory[3 * kRegionWords], kRegionWords));
}

// A row is: the shape, the types of d, a, b and c, the layouts, and any modifiers before and after the types.
void run_product(const std::string& row, bool is_wmma) {
  const std::vector<std::string> w = words_in(row + "  ");
  int m, n, k;
  sscanf(w[0].c_str(), "m%dn%dk%d", &m, &n, &k);
  const bool is_half = w[2] == "f16", is_quad_pair = is_half && w[0] == "m8n8k4";
  auto count = [&](int elements, const std::string& type) { return elements * (is_quad_pair ? 4 : 1) * (type == "f64" ? 32 : bits_of(type)) / 1024; };
  const std::vector<Fragment> f = {{"a", w[2], is_wmma && is_half ? 8 : count(m * k, w[2])},
                                   {"b", w[3], is_wmma && is_half ? 8 : count(n * k, w[3])},
                                   {"c", w[4], count(m * n, w[4])},
                                   {"d", w[1], count(m * n, w[1])}};
  const std::string operands = " " + f[3].list() + "," + f[0].list() + "," + f[1].list() + "," + f[2].list() + ";\n";
  const std::string types = "." + w[1] + (is_wmma && is_half ? "" : "." + w[2] + "." + w[3]) + "." + w[4];
  const std::string layouts = "." + w[5] + "." + w[6];
  if (!is_wmma) {
    const std::string name = "mma.sync.aligned." + w[0] + layouts + w[7] + types + w[8];
    return run_form(name, f, f[0].transfer(0) + f[1].transfer(1) + f[2].transfer(2) + name + operands + f[3].transfer(3));
  }
  const std::string name = "wmma.mma" + w[7] + ".sync.aligned" + layouts + "." + w[0] + types + w[8];
  auto access = [&](const char* what, int region, const std::string& layout, const std::string& stride) {
    const std::string place = "[%warp+" + std::to_string(4 * region * kRegionWords) + "]";
    return what + (".sync.aligned." + layout) + "." + w[0] + (region == 1 ? ".global." : ".") + f[region].type + " " +
           (region == 3 ? place + "," + f[region].list() : f[region].list() + "," + place) + stride + ";\n";
  };
  run_form(name, f, access("wmma.load.a", 0, w[5], bits_of(w[2]) < 8 ? ",256" : ",32") + access("wmma.load.b", 1, w[6], "") +
                        access("wmma.load.c", 2, w[6], "") + name + operands + access("wmma.store.d", 3, w[5], ",40"));
}

// A row is: the shape, the types of the sums and of the factors, the selector, and any modifier.
void run_sparse(const std::string& row) {
  const std::vector<std::string> w = words_in(row + " ");
  const int words = atoi(w[0].c_str() + strlen("m16n8k")) * bits_of(w[2]) / 128, sums = bits_of(w[1]) / 8;
  const std::vector<Fragment> f = {{"a", w[2], words}, {"b", w[2], words}, {"c", w[1], sums}, {"d", w[1], sums},
                                   {"e", w[2] == "tf32" ? "word_places" : "places", 1}};
  const std::string name = "mma.sp.sync.aligned." + w[0] + ".row.col" + w[4] + "." + w[1] + "." + w[2] + "." + w[2] + "." + w[1];
  run_form(name + " " + w[3], f, f[0].transfer(0) + f[1].transfer(1) + f[2].transfer(2) + "ld.global.b32 e0, [%own+28];\n" + name + " " +
                                     f[3].list() + "," + f[0].list() + "," + f[1].list() + "," + f[2].list() + ",e0," + w[3] + ";\n" + f[3].transfer(3));
}

int main() {
  start_driver();
  for (const char* pattern : {"m8n8k4 <f16,f32> f16 f16 @0 <row,col> <row,col>", "m8n8k4 f32 f16 f16 f16 row col",
                              "<m16n8k8,m16n8k16> <f16,f32> f16 f16 @1 row col", "<m16n8k8,m16n8k16> f32 bf16 bf16 f32 row col",
                              "<m16n8k4,m16n8k8> f32 tf32 tf32 f32 row col", "m8n8k4 f64 f64 f64 f64 row col",
                              "<m8n8k16,m16n8k16,m16n8k32> s32 <s8,u8> <s8,u8> s32 row col <,.satfinite>",
                              "<m8n8k32,m16n8k32,m16n8k64> s32 <s4,u4> <s4,u4> s32 row col <,.satfinite>",
                              "<m8n8k128,m16n8k128,m16n8k256> s32 b1 b1 s32 row col  .<xor,and>.popc"})
    for (const std::string& row : expand(pattern)) run_product(row, false);
  for (const char* pattern : {"<m16n16k16,m32n8k16,m8n32k16> <f16,f32> f16 f16 <f16,f32> <row col,col row>",
                              "<m16n16k16,m32n8k16,m8n32k16> f32 bf16 bf16 f32 <row,col> @1",
                              "<m16n16k16,m32n8k16,m8n32k16> s32 <s8,u8> @1 s32 <row row,col col>",
                              "m16n16k8 f32 tf32 tf32 f32 <row,col> <row,col>", "m8n8k4 f64 f64 f64 f64 <row,col> <row,col>",
                              "m8n8k32 s32 <s4,u4> @0 s32 row col  <,.satfinite>", "m8n8k128 s32 b1 b1 s32 row col .<xor,and>.popc"})
    for (const std::string& row : expand(pattern)) run_product(row, true);

  for (const char* pattern : {"m16n8k16 <f16 f16,f32 f16,f32 bf16> <0,1,2,3>", "m16n8k32 <f16 f16,f32 f16,f32 bf16> <0,1>",
                              "m16n8k8 f32 tf32 <0,1,2,3>", "m16n8k16 f32 tf32 <0,1>", "m16n8k32 s32 <s8,u8> <0,1> <,.satfinite>",
                              "m16n8k64 s32 <s8,u8> 0 <,.satfinite>", "m16n8k64 s32 <s4,u4> <0,1>", "m16n8k128 s32 <s4,u4> 0 <,.satfinite>"})
    for (const std::string& row : expand(pattern)) run_sparse(row);
  for (const std::string& name : expand("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64.<rn,rz,rm,rp>")) {
    const Fragment a = {"a", "f64", 1}, b = {"b", "f64", 1}, c = {"c", "f64", 2}, d = {"d", "f64", 2};
    run_form(name, {{"x", "rough", 0}, {"y", "rough", 0}, {"z", "rough", 0}},
             a.declaration() + b.declaration() + c.declaration() + d.declaration() + a.transfer(0) + b.transfer(1) + c.transfer(2) +
                 name + " " + d.list() + "," + a.list() + "," + b.list() + "," + c.list() + ";\n" + d.transfer(3));
  }

  // Each thread fills 32 bytes of shared memory, and names the row of a thread elsewhere in the block.
  for (const std::string& name : expand("ldmatrix.sync.aligned.m8n8.x<1,2,4><,.trans>.shared.b16")) {
    const std::vector<Fragment> f = {{"a", "u8", 4}, {"b", "u8", 4}, {"c", "u8", 0}, {"d", "u8", name[name.find(".x") + 2] - '0'}};
    run_form(name, f, ".shared .align 16 .b8 rows[3072];\nmov.u32 c0, rows;\nmad.lo.u32 c1, %thread, 32, c0;\n" + f[0].transfer(0) +
                          f[1].transfer(1) + "st.shared.v4.b32 [c1]," + f[0].list() + ";\nst.shared.v4.b32 [c1+16]," + f[1].list() +
                          ";\nbar.sync 0;\nmul.lo.u32 c2, %thread, 37;\nrem.u32 c2, c2, 96;\nmad.lo.u32 c2, c2, 32, c0;\n" + name + " " +
                          f[3].list() + ", [c2+16];\n" + f[3].transfer(3));
  }
  const std::vector<Fragment> f = {{"a", "u8", 1}, {"b", "u8", 0}, {"c", "u8", 0}, {"d", "u8", 1}};
  run_form("movmatrix", f, f[0].transfer(0) + "movmatrix.sync.aligned.m8n8.trans.b16 d0, a0;\n" + f[3].transfer(3));
}
