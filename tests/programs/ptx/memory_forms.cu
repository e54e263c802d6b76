// PTX's accesses, atomics, asynchronous copies, barriers and warp instructions. Each thread has 32 bytes of its own in
// global, shared and local memory, which hold the same at the start, and all go into the digest at the end.
// flags: -lcuda
#include "modules.h"

constexpr int kThreads = 64, kOwnWords = 32;

const std::string kStart = R"(
.extern .shared .align 16 .b8 dynamic[];
.const .align 16 .u32 table[8] = {1, -2, 3, 0x80808080, 5, 6, 7, 8};
.global .attribute(.managed) .align 4 .u32 tally[2] = {100, 7};
.entry form(.param .u64 memory) {
  .reg .b64 global, shared, local, const, generic, l<4>;
  .reg .b32 thread, r<8>;
  .reg .b16 h<4>;
  .reg .pred p<2>;
  .shared .align 16 .b8 tile[2048];
  .shared .align 8 .b64 barrier;
  .local .align 16 .b8 frame[32];
  mov.u32 thread, %tid.x;
  ld.param.u64 global, [memory];
  mad.wide.u32 global, thread, 128, global;
  mov.u64 shared, tile;
  mad.wide.u32 shared, thread, 32, shared;
  mov.u64 local, frame;
  mov.u64 const, table;
  ld.global.v2.b64 {l0, l1}, [global];
  ld.global.v2.b64 {l2, l3}, [global+16];
  st.shared.v2.b64 [shared], {l0, l1};
  st.shared.v2.b64 [shared+16], {l2, l3};
  st.local.v2.b64 [local], {l0, l1};
  st.local.v2.b64 [local+16], {l2, l3};
  mov.b64 {r0, r1}, l2;
  mov.b64 {r2, r3}, l3;
  mov.b64 {h0, h1, h2, h3}, l1;
  setp.lt.u32 p0, r0, r1;
  setp.lt.u32 p1, r2, r3;
  bar.sync 0;
)";

const std::string kEnd = R"(;
  bar.sync 0;
  selp.b32 r4, 1, 0, p0;
  selp.b32 r5, 2, 0, p1;
  xor.b32 r3, r3, r4;
  xor.b32 r3, r3, r5;
  st.global.v4.b32 [global+32], {r0, r1, r2, r3};
  st.global.v2.b64 [global+48], {l0, l1};
  st.global.v4.b16 [global+64], {h0, h1, h2, h3};
  ld.shared.v2.b64 {l0, l1}, [shared];
  st.global.v2.b64 [global+80], {l0, l1};
  ld.shared.v2.b64 {l0, l1}, [shared+16];
  st.global.v2.b64 [global+96], {l0, l1};
  ld.local.v2.b64 {l0, l1}, [local];
  st.global.v2.b64 [global+112], {l0, l1};
}
)";

const char* const kPatterns[] = {
    "ld.<global,shared,local,const>.<s8,u8,s16,b16,s32> l0, [@0+12]; ld.@0.@1 r0, [@0+4]",
    "ld.<global,shared,local,const>.v4.<u8,s16,f32> {r0, r1, r2, r3}, [@0]; ld.@0.v2.u64 {l0, l1}, [@0+16]",
    "st.<global,shared,local>.v2.<u8,s16,b32> [@0+8], {r0, 5}; st.@0.@1 [@0], l3",
    "cvta.<global,shared,local>.u64 generic, @0; st.u32 [generic+4], r0; ld.u16 r1, [generic+2]; isspacep.shared p0, generic;"
    "isspacep.local p1, generic; cvta.to.@0.u64 generic, generic; sub.s64 l0, generic, @0",
    "cvta.const.u64 generic, table; ld.u32 r0, [generic+4]; ld.const.u32 r1, table[3]; ld.const.u32 r2, [table+8]",
    "cvt.u32.u64 r4, shared; cvt.u64.u32 generic, r4; cvta.shared.u64 generic, generic; ld.u32 r0, [generic]; isspacep.global p0, generic",
    "ld<.weak,.volatile,.relaxed.cta,.acquire.gpu,.relaxed.sys>.<global,shared>.b32 r0, [@1]",
    "st<.weak,.volatile,.relaxed.gpu,.release.sys>.<global,shared>.v2.b32 [@1], {r0, r1}",
    "ld.global<.ca,.cg,.cs,.lu,.cv,.nc,.nc.L1::no_allocate.L2::128B,.L1::evict_last>.b32 r0, [global]; ldu.global.u32 r1, [global+4]",
    "st.global<.wb,.cg,.cs,.wt,.L1::evict_first>.b32 [global], r0",
    "createpolicy.fractional.L2::evict_last.b64 generic, 1.0; ld.global.L2::cache_hint.b32 r0, [global], generic;"
    "st.global.L2::cache_hint.b32 [global+4], r1, generic; prefetch.global.L2 [global]; prefetchu.L1 [global];"
    "applypriority.global.L2::evict_normal [global], 128; membar.gl; fence.acq_rel.cta; fence.sc.sys; nanosleep.u32 1",
    "atom.<global,shared>.<add.u32,min.s32,min.u32,max.s32,max.u32,inc.u32,dec.u32,and.b32,or.b32,xor.b32> r0, [@0], r1; red.@0.@1 [@0+4], r2",
    "atom.<global,shared>.<add.u64,min.s64,min.u64,max.s64,max.u64,and.b64,or.b64,xor.b64> l0, [@0], l2; red.@0.@1 [@0+8], l3",
    "atom.<relaxed.cta,acquire.gpu,release.sys,acq_rel.gpu>.<global,shared>.exch.b32 r0, [@1], r1; atom.@0.@1.exch.b64 l1, [@1+8], l3",
    "atom.<global,shared>.cas.b64 l0, [@0], l0, l3; atom.@0.cas.b32 r0, [@0+16], r0, r3; atom.@0.cas.b32 r1, [@0+24], r1, 1;"
    "atom.@0.cas.b16 h0, [@0+10], h1, h3; atom.@0.cas.b16 h2, [@0+12], 7, h3",
    "atom.<global,shared>.add.f32 r0, [@0], r1; atom.@0.add.f64 l1, [@0+8], l3; red.@0.add.f32 [@0+16], 1.5",
    "atom.<global,shared>.add.noftz.f16 h0, [@0+<0,2>], h1",
    // In shared memory, NVIDIA's code adds the low half twice if the pair was unpacked by mov.b64. So it is loaded.
    "ld.volatile.global.b32 r4, [global+20]; atom.<global,shared>.add.noftz.f16x2 r0, [@0+4], r4; red.@0.add.noftz.f16x2 [@0+8], r4",
    "cp.async.ca.shared.global [shared], [global+16], <4,8,16>; cp.async.commit_group; cp.async.wait_group 0",
    "rem.u32 r4, thread, <4,8,16>+1; cp.async.ca.shared.global.L2::128B [shared], [global+16], @0, r4; cp.async.wait_all",
    "cp.async.cg.shared.global [shared], [global+16], 16, <p0,0,5>; cp.async.wait_all",
    "setp.eq.u32 p0, thread, 0; @p0 mbarrier.init.shared.b64 [barrier], 64; bar.sync 0; st.shared.b32 [shared], thread;"
    "mbarrier.<arrive,arrive_drop>.shared.b64 generic, [barrier]; wait: mbarrier.test_wait.shared.b64 p1, [barrier], generic;"
    "@!p1 bra wait; ld.shared.b32 r0, [tile+2016]; bar.sync 0; @p0 mbarrier.inval.shared.b64 [barrier]",
    "setp.eq.u32 p0, thread, 0; @p0 mbarrier.init.shared.b64 [barrier], 128; bar.sync 0; mov.u32 r0, 0; again:"
    "cp.async.ca.shared.global [shared], [global+16], 4; cp.async.mbarrier.arrive.noinc.shared.b64 [barrier];"
    "cp.async.mbarrier.arrive.shared.b64 [barrier]; mbarrier.arrive.shared.b64 _, [barrier]; and.b32 r4, r0, 1;"
    "wait: mbarrier.test_wait.parity.shared.b64 p1, [barrier], r4; @!p1 bra wait; bar.sync 0; add.u32 r0, r0, 1;"
    "setp.lt.u32 p1, r0, 3; @p1 bra again",
    "setp.ne.u32 p0, thread, 0; @p0 bra done; mbarrier.init.shared.b64 [barrier], 9; mbarrier.arrive.noComplete.shared.b64 generic, [barrier], 2;"
    "mbarrier.pending_count.b64 r0, generic; mbarrier.arrive_drop.noComplete.shared.b64 generic, [barrier], 3;"
    "mbarrier.pending_count.b64 r1, generic; mbarrier.test_wait.shared.b64 p1, [barrier], generic; done: membar.cta",
    "shfl.sync.<up,down,bfly,idx>.b32 r0|p0, r1, <3,r2>, <0,31,0x181f,0x1c00>, -1",
    "vote.sync.<any,all,uni>.pred p0, !p1, -1; vote.sync.ballot.b32 r0, p1, -1; activemask.b32 r1",
    "and.b32 r4, r0, 3; and.b64 l1, l1, 0x100000001; match.any.sync.b32 r0, r4, -1; match.any.sync.b64 r1, l1, -1;"
    "match.all.sync.b32 r2|p0, <r4,7>, -1",
    "redux.sync.<add.s32,min.s32,min.u32,max.s32,max.u32,and.b32,or.b32,xor.b32> r0, r1, -1; bar.warp.sync -1",
    "<bar,barrier>.red.popc.u32 r0, 1, 64, p0; @0.red.and.pred p0, 0, p0; @0.red.or.pred p1, 0, !p1; @0.sync 2, 64",
    "mov.u32 r0, %lanemask_<eq,lt,le,gt,ge>; mov.u32 r1, %dynamic_smem_size; mov.u32 r2, %ntid.x; mov.u32 r3, WARP_SZ",
    "mov.u32 r4, dynamic; mad.lo.u32 r4, thread, 4, r4; st.shared.u32 [r4], r0; bar.sync 0; ld.shared.u32 r1, [dynamic+8]",
    "{ .reg .b128 q; ld.<global,shared>.b128 q, [@0+16]; mov.b128 {l0, l1}, q; mov.b128 q, {l3, l0}; st.@0.b128 [@0], q; } membar.cta",
    "and.b64 generic, l0, 28; add.u64 generic, generic, 4; alloca.u64 l2, generic; st.local.u32 [l2], r0; stacksave.u64 l3;"
    "alloca.u64 generic, 64, 32; and.b64 l1, generic, 31; st.local.u32 [generic+60], r1; ld.local.u32 r2, [generic+60];"
    "stackrestore.u64 l3; cvta.local.u64 l2, l2; ld.u32 r3, [l2]",
    "mov.u32 r4, %smid; mov.u32 r5, %nsmid; setp.lt.u32 p0, r4, r5; mov.u32 r4, %total_smem_size; setp.ge.u32 p1, r4, 2048 + 272;"
    "mov.u64 generic, %gridid; min.u64 l0, generic, 1",
    "atom.add.u32 r4, [tally], 1; bar.sync 0; ld.volatile.global.u32 r0, [tally]; mov.u64 generic, tally; ld.global.u32 r1, [generic+4]",
    "{ .reg .v4 .b32 v; .reg .v2 .b16 w; ld.global.v4.b32 v, [global]; mov.b32 w, v.z; mov.b16 h0, w.y; mov.b32 v.x, v.w;"
    "st.shared.v4.b32 [shared], v; } membar.cta",
};

int main() {
  start_driver();
  for (const char* pattern : kPatterns) {
    for (const std::string& form : expand(pattern)) {
      // No half, float or double in here is a denormal, an infinity or a NaN.
      std::vector<uint32_t> memory(kThreads * kOwnWords);
      for (size_t index = 0; index < memory.size(); ++index) memory[index] = (scramble(index) & 0xbfffbfff) | 0x10001000;
      const CUmodule module = load(kHeader + kStart + form + kEnd);
      run(module, "form", kThreads, memory, 272);
      check(cuModuleUnload(module), "unload");
      printf("%s: %08x\n", form.substr(0, 100).c_str(), digest(memory.data(), memory.size()));
    }
  }
}
