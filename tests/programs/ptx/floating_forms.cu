// Every form of PTX's floating instructions and conversions.
// flags: -lcuda
#include "forms.h"

#define ROUNDINGS "<rn,rz,rm,rp>"
#define INTEGERS "<s8,u8,s16,u16,s32,u32,s64,u64>"
#define RELATIONS "<eq,ne,lt,le,gt,ge,equ,neu,ltu,leu,gtu,geu,num,nan>"

int main() {
  return run_all({
      "<add,sub,mul><,.rn,.rz,.rm,.rp><,.ftz><,.sat>.f32 d_f32, a_f32, b_f32",
      "<add,sub,mul><,.rn,.rz,.rm,.rp>.f64 d_f64, a_f64, b_f64",
      "<add,sub,mul>.ftz.f32 d_f32, a_f32, b_f32",
      "<fma,mad>." ROUNDINGS "<,.ftz,.sat>.f32 d_f32, a_f32, b_f32, c_f32",
      "fma." ROUNDINGS ".f64 d_f64, a_f64, b_f64, c_f64",
      "div." ROUNDINGS "<,.ftz>.f32 d_f32, a_f32, b_f32",
      "div." ROUNDINGS ".f64 d_f64, a_f64, b_f64",
      "<rcp,sqrt>." ROUNDINGS "<,.ftz>.f32 d_f32, a_f32",
      "<rcp,sqrt>." ROUNDINGS ".f64 d_f64, a_f64",
      "<abs,neg><,.ftz>.<f32,f16,f16x2> d_@2, a_@2",
      "<abs,neg>.<f64,bf16,bf16x2> d_@1, a_@1",
      "<min,max><,.ftz><,.NaN>.<f32,f16,f16x2> d_@3, a_@3, b_@3",
      "<min,max><,.NaN>.<bf16,bf16x2> d_@2, a_@2, b_@2",
      "<min,max,copysign>.<f32,f64> d_@1, a_@1, b_@1",
      "testp.<finite,infinite,number,notanumber,normal,subnormal>.<f32,f64> d_pred, a_@1",
      "<add,sub,mul><,.rn><,.ftz><,.sat>.<f16,f16x2> d_@4, a_@4, b_@4",
      "fma.rn<,.ftz><,.sat,.relu>.<f16,f16x2> d_@2, a_@2, b_@2, c_@2",
      "fma.rn<,.relu>.<bf16,bf16x2> d_@1, a_@1, b_@1, c_@1",
      "setp." RELATIONS "<,.ftz>.<f32,f16> d_pred, a_@2, b_@2",
      "setp." RELATIONS ".<f64,f16x2> d_pred|e_pred, a_@1, b_@1",
      "setp.ltu.<and,or,xor>.<f32,f16x2> d_pred|e_pred, a_@1, b_@1, !c_pred",
      "set.<lt,neu><,.ftz>.<u32,s32,f32,f16>.f32 d_@2, a_f32, b_f32",
      "set.<lt,neu><,.ftz>.<u16,s32,f16>.f16 d_@2, a_f16, b_f16",
      "set.<ge,equ>.<u32,f16x2>.f16x2 d_b32, a_f16x2, b_f16x2; set.@0.and.@1.f16x2 e_b32, a_f16x2, b_f16x2, c_pred",
      "slct<,.ftz>.b32.f32 d_b32, a_b32, b_b32, c_f32",
      "cvt." ROUNDINGS ".<f16,f32,f64>." INTEGERS " d_@1, a_@2",
      "cvt.rn.sat.<f16,f32,f64>.s32 d_@0, a_s32",
      "cvt.<rni,rzi,rmi,rpi>." INTEGERS ".<f16,f32,f64> d_@1, a_@2",
      "cvt.<rmi,rpi>.ftz<,.sat>.<s32,u64>.f32 d_@2, a_f32",
      "cvt<,.rni,.rzi,.rmi,.rpi><,.sat>.<f16,f32,f64>.@2 d_@2, a_@2",
      "cvt<,.rpi>.ftz.f32.f32 d_f32, a_f32",
      "cvt<,.ftz><,.sat>.f32.f16 d_f32, a_f16; cvt@0@1.f64.f32 d_f64, a_f32",
      "cvt.f64.f16 d_f64, a_f16; cvt.f32.bf16 d_f32, a_bf16",
      "cvt." ROUNDINGS "<,.ftz><,.sat>.f16.f32 d_f16, a_f32; cvt.@0@1@2.f32.f64 d_f32, a_f64",
      "cvt." ROUNDINGS ".f16.f64 d_f16, a_f64",
      "cvt.<rn,rz><,.relu><,.satfinite>.<f16,bf16>.f32 d_@3, a_f32; cvt.@0@1@2.@3x2.f32 e_@3x2, a_f32, b_f32",
      "cvt.rna<,.satfinite>.tf32.f32 d_f32, a_f32",
      "<rcp,sqrt,rsqrt,sin,cos,lg2,ex2>.approx<,.ftz>.f32 d_f32, x_f32",
      "div.<approx,full><,.ftz>.f32 d_f32, x_f32, y_f32",
      "<rcp.approx.ftz,rsqrt.approx,rsqrt.approx.ftz>.f64 d_f64, x_f64",
      "tanh.approx.<f32,f16,f16x2> d_@0, x_@0",
      "ex2.approx.<f16,f16x2> d_@0, x_@0",
      // Approximations of denormals, brought back into the range in which they can be compared.
      "mul.rn.f32 d_f32, x_f32, 0f00400000; <rcp,sqrt,rsqrt>.approx<,.ftz>.f32 d_f32, d_f32; lg2.approx.f32 d_f32, d_f32",
      "mul.rn.f32 d_f32, x_f32, 0f00400000; lg2.approx<,.ftz>.f32 d_f32, d_f32",
      "sub.f32 d_f32, x_f32, 128.0; ex2.approx<,.ftz>.f32 d_f32, d_f32; mul.rn.f32 d_f32, d_f32, 0f7f000000",
  });
}
