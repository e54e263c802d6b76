// PTX modules through the driver: functions, indirect calls, jump tables, variables, system calls, linking and errors.
// flags: -lcuda
#include "modules.h"

const std::string kModule = kHeader + R"(
.extern .func (.param .b32 count) vprintf(.param .b64 format, .param .b64 arguments);
.extern .func (.param .b64 address) malloc(.param .b64 bytes);
.extern .func free(.param .b64 address);
.func (.param .b32 result) factorial(.param .b32 n);

.func (.reg .b32 result) twice(.reg .b32 x) { shl.b32 result, x, 1; }
.func (.reg .b32 result) flip(.reg .b32 x) { not.b32 result, x; ret; }

.visible .global .align 8 .u64 operations[] = {twice, flip};
.visible .global .s32 grid[2][3] = {{1, -2}, {4, 5, 3 * (1 << 4) + 1}};
.visible .global .u64 middle = generic(grid) + 16;
.visible .const .f32 weights[2] = {0f3fc00000, -2.25};
.global .b8 format[] = {37, 100, 32, 37, 46, 50, 102, 32, 37, 115, 32, 37, 108, 108, 120, 10, 0};  // %d %.2f %s %llx
.global .b8 word[3] = {111, 107};

.func (.param .b32 result) factorial(.param .b32 n) {
  .reg .b32 r<3>;
  .reg .pred p;
  ld.param.b32 r0, [n];
  mov.b32 r1, 1;
  setp.le.s32 p, r0, 1;
  @p bra done;
  {
    .param .b32 less;
    .param .b32 product;
    sub.s32 r2, r0, 1;
    st.param.b32 [less], r2;
    call.uni (product), factorial, (less);
    ld.param.b32 r1, [product];
  }
  mul.lo.s32 r1, r1, r0;
done:
  st.param.b32 [result], r1;
  ret;
}

.func (.param .align 8 .b8 result[16]) swap(.param .align 8 .b8 pair[16]) {
  .reg .b64 x, y;
  ld.param.b64 x, [pair];
  ld.param.b64 y, [pair+8];
  st.param.b64 [result], y;
  st.param.b64 [result+8], x;
}

.func leave_if_odd(.reg .b32 x) {
  .reg .pred p;
  .reg .b32 low;
  and.b32 low, x, 1;
  setp.ne.b32 p, low, 0;
  @p exit;
}

.visible .entry calls(.param .u64 memory) .maxntid 64, 1, 1 {
  .reg .b32 t, r<4>;
  .reg .b64 out, l<3>;
  .reg .f32 f;
  ld.param.u64 out, [memory];
  cvta.to.global.u64 out, out;
  mov.u32 t, %tid.x;
  mad.wide.u32 out, t, 24, out;
  {
    .param .b32 n;
    .param .b32 product;
    st.param.b32 [n], t;
    call (product), factorial, (n);
    ld.param.b32 r0, [product];
    st.global.b32 [out], r0;
  }
  and.b32 r1, t, 1;
  mov.u64 l0, operations;
  mad.wide.u32 l0, r1, 8, l0;
  ld.global.u64 l0, [l0];
  unary: .callprototype (.reg .b32 _) _ (.reg .b32 _);
  call (r2), l0, (t), unary;
  st.global.b32 [out+4], r2;
  {
    .param .align 8 .b8 given[16];
    .param .align 8 .b8 taken[16];
    st.param.v2.b32 [given], {t, 7};
    st.param.v2.b32 [given+8], {r0, r2};
    call (taken), swap, (given);
    ld.param.v2.b32 {r0, r1}, [taken+8];
    st.global.v2.b32 [out+8], {r1, r0};
  }
  rem.u32 r3, t, 3;
  cases: .branchtargets first, second, third;
  brx.idx r3, cases;
first:
  ld.global.u64 l1, [middle];
  ld.s32 r3, [l1+4];
  bra joined;
second:
  ld.const.f32 f, [weights+4];
  cvt.rmi.s32.f32 r3, f;
  bra joined;
third:
  ld.global.s32 r3, [grid+8];
joined:
  st.global.b32 [out+16], r3;
  call leave_if_odd, (t);
  st.global.b32 [out+20], 1;
}

.visible .entry system_calls(.param .u64 memory) {
  .local .align 8 .b8 packed[32];
  .reg .b64 block, l<3>;
  .reg .b32 r;
  .param .b64 x;
  .param .b64 y;
  .param .b64 address;
  .param .b32 count;
  st.param.b64 [x], 64;
  call (address), malloc, (x);
  ld.param.b64 block, [address];
  st.u32 [block+60], -5;
  ld.u32 r, [block+60];
  st.local.b32 [packed], r;
  st.local.f64 [packed+8], 0d4009000000000001;
  cvta.global.u64 l0, word;
  st.local.b64 [packed+16], l0;
  st.local.b64 [packed+24], 0x123456789a;
  cvta.global.u64 l1, format;
  cvta.local.u64 l2, packed;
  st.param.b64 [x], l1;
  st.param.b64 [y], l2;
  call (count), vprintf, (x, y);
  ld.param.b32 r, [count];
  ld.param.u64 l0, [memory];
  st.u32 [l0], r;
  st.param.b64 [x], block;
  call free, (x);
}

.visible .entry layout(.param .u8 small, .param .align 16 .b8 record[20], .param .f64 real, .param .u16 index, .param .u64 memory) {
  .reg .b32 r<4>;
  .reg .b64 l<2>;
  .reg .f64 d;
  ld.param.s8 r0, [small];
  ld.param.u16 r1, [index];
  mov.u64 l0, record;
  mad.wide.u32 l0, r1, 4, l0;
  ld.param.u32 r2, [l0];
  ld.param.f64 d, [real];
  cvt.rzi.s32.f64 r3, d;
  ld.param.u64 l1, [memory];
  st.global.v4.b32 [l1], {r0, r1, r2, r3};
}
)";

const std::string kUser = kHeader + R"(
.extern .func (.param .b32 y) scale(.param .b32 x);
.extern .global .u32 factor;
.visible .entry linked(.param .u64 memory) {
  .reg .b64 l;
  .reg .b32 r;
  .param .b32 x;
  .param .b32 y;
  ld.global.u32 r, [factor];
  st.param.b32 [x], r;
  call (y), scale, (x);
  ld.param.b32 r, [y];
  ld.param.u64 l, [memory];
  st.global.u32 [l], r;
}
)";

const std::string kProvider = kHeader + R"(
.visible .global .u32 factor = 12;
.visible .func (.param .b32 y) scale(.param .b32 x) {
  .reg .b32 r<2>;
  ld.param.b32 r0, [x];
  ld.global.u32 r1, [factor];
  mul.lo.u32 r0, r0, r1;
  st.param.b32 [y], r0;
}
)";

void show(const char* title, const std::vector<int>& values) {
  printf("%s:", title);
  for (const int value : values) printf(" %d", value);
  printf("\n");
}

void launch_with_mixed_arguments(CUfunction kernel) {
  signed char small = -3;
  alignas(16) int record[5] = {10, 11, 12, 13, 14};
  double real = 77.7;
  unsigned short index = 4;
  CUdeviceptr memory;
  std::vector<int> values(4);
  void* arguments[] = {&small, record, &real, &index, &memory};
  check(cuMemAlloc(&memory, 16), "allocation");
  check(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr), "layout");
  check(cuMemcpyDtoH(values.data(), memory, 16), "layout");
  show("layout", values);
}

int main() {
  start_driver();
  const CUmodule module = load(kModule);
  CUdeviceptr grid;
  size_t bytes;
  const int replacement = 99;
  check(cuModuleGetGlobal(&grid, &bytes, module, "grid"), "grid");
  check(cuMemcpyHtoD(grid + 8, &replacement, sizeof replacement), "grid");
  printf("grid has %zu bytes\n", bytes);
  std::vector<int> values(6 * 8);
  run(module, "calls", 8, values);
  show("calls", values);
  values.assign(1, 0);
  run(module, "system_calls", 1, values);
  check(cuCtxSynchronize(), "system calls");
  show("arguments printed", values);

  CUlibrary library;
  CUkernel kernel;
  CUfunction function;
  check(cuLibraryLoadData(&library, kModule.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0), "library");
  check(cuLibraryGetKernel(&kernel, library, "layout"), "library");
  check(cuKernelGetFunction(&function, kernel), "library");
  launch_with_mixed_arguments(function);

  CUlinkState link;
  void* image;
  CUmodule linked;
  check(cuLinkCreate(0, nullptr, nullptr, &link), "link");
  for (const std::string& text : {kUser, kProvider})
    check(cuLinkAddData(link, CU_JIT_INPUT_PTX, (void*)text.c_str(), text.size() + 1, "part.ptx", 0, nullptr, nullptr), "add");
  check(cuLinkComplete(link, &image, &bytes), "complete");
  check(cuModuleLoadData(&linked, image), "linked");
  check(cuLinkDestroy(link), "destroy");
  run(linked, "linked", 1, values);
  show("linked", values);

  char log[1000] = "";
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void* settings[] = {log, (void*)sizeof log};
  const std::string damaged = kHeader + std::string(37, '\n') + ".entry k() { frobnicate.b32 1; }";
  const CUresult result = cuModuleLoadDataEx(&linked, damaged.c_str(), 2, options, settings);
  printf("damaged: error %d, names the line %d and the instruction %d\n", result, !!strstr(log, "41"), !!strstr(log, "frobnicate"));
  printf("unresolved: error %d\n", cuModuleLoadData(&linked, kUser.c_str()));
}
