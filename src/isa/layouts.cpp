// The table of formats.
#include "isa/layouts.h"

#include "isa/legality.h"

namespace wavecc::isa {
namespace {

using enum Field;

constexpr BitField kSop1[] = {
    {Encoding, 23, 9, "encoding"}, {Sdst, 16, 7, "sdst"}, {Opcode, 8, 8, "op"}, {Src0, 0, 8, "ssrc0"}};
constexpr BitField kSopc[] = {
    {Encoding, 23, 9, "encoding"}, {Opcode, 16, 7, "op"}, {Src1, 8, 8, "ssrc1"}, {Src0, 0, 8, "ssrc0"}};
constexpr BitField kSopp[] = {{Encoding, 23, 9, "encoding"}, {Opcode, 16, 7, "op"}, {Immediate, 0, 16, "simm16"}};
constexpr BitField kSopk[] = {
    {Encoding, 28, 4, "encoding"}, {Opcode, 23, 5, "op"}, {Sdst, 16, 7, "sdst"}, {Immediate, 0, 16, "simm16"}};
constexpr BitField kSop2[] = {{Encoding, 30, 2, "encoding"},
                              {Opcode, 23, 7, "op"},
                              {Sdst, 16, 7, "sdst"},
                              {Src1, 8, 8, "ssrc1"},
                              {Src0, 0, 8, "ssrc0"}};
constexpr BitField kSmemGfx8[] = {{Encoding, 26, 6, "encoding"}, {Opcode, 18, 8, "op"}, {HasOffset, 17, 1, "imm"},
                                  {Glc, 16, 1, "glc"},           {Sdst, 6, 7, "sdata"}, {Sbase, 0, 6, "sbase"},
                                  {Offset, 32, 20, "offset"}};
constexpr BitField kSmemGfx9[] = {
    {Encoding, 26, 6, "encoding"}, {Opcode, 18, 8, "op"},       {HasOffset, 17, 1, "imm"},
    {Glc, 16, 1, "glc"},           {HasSoffset, 14, 1, "soe"},  {Sdst, 6, 7, "sdata"},
    {Sbase, 0, 6, "sbase"},        {Soffset, 57, 7, "soffset"}, {Offset, 32, 21, "offset"}};
constexpr BitField kSmemGfx10[] = {{Encoding, 26, 6, "encoding"}, {Opcode, 18, 8, "op"},     {Glc, 16, 1, "glc"},
                                   {Dlc, 14, 1, "dlc"},           {Sdst, 6, 7, "sdata"},     {Sbase, 0, 6, "sbase"},
                                   {Soffset, 57, 7, "soffset"},   {Offset, 32, 21, "offset"}};
constexpr BitField kSmemGfx11[] = {{Encoding, 26, 6, "encoding"}, {Opcode, 18, 8, "op"},     {Glc, 14, 1, "glc"},
                                   {Dlc, 13, 1, "dlc"},           {Sdst, 6, 7, "sdata"},     {Sbase, 0, 6, "sbase"},
                                   {Soffset, 57, 7, "soffset"},   {Offset, 32, 21, "offset"}};
constexpr BitField kSmemGfx12[] = {{Encoding, 26, 6, "encoding"}, {TemporalHint, 23, 2, "th"}, {Scope, 21, 2, "scope"},
                                   {Opcode, 13, 6, "op"},         {Sdst, 6, 7, "sdata"},       {Sbase, 0, 6, "sbase"},
                                   {Soffset, 57, 7, "soffset"},   {Offset, 32, 24, "ioffset"}};
constexpr BitField kVop1[] = {
    {Encoding, 25, 7, "encoding"}, {Vdst, 17, 8, "vdst"}, {Opcode, 9, 8, "op"}, {Src0, 0, 9, "src0"}};
constexpr BitField kVopc[] = {
    {Encoding, 25, 7, "encoding"}, {Opcode, 17, 8, "op"}, {Vsrc1, 9, 8, "vsrc1"}, {Src0, 0, 9, "src0"}};
constexpr BitField kVop2[] = {{Encoding, 31, 1, "encoding"},
                              {Opcode, 25, 6, "op"},
                              {Vdst, 17, 8, "vdst"},
                              {Vsrc1, 9, 8, "vsrc1"},
                              {Src0, 0, 9, "src0"}};
constexpr BitField kVop3Gfx8[] = {
    {Encoding, 26, 6, "encoding"}, {Opcode, 16, 10, "op"}, {Clamp, 15, 1, "clamp"}, {Abs, 8, 3, "abs"},
    {Vdst, 0, 8, "vdst"},          {Neg, 61, 3, "neg"},    {Omod, 59, 2, "omod"},   {Src2, 50, 9, "src2"},
    {Src1, 41, 9, "src1"},         {Src0, 32, 9, "src0"}};
constexpr BitField kVop3[] = {{Encoding, 26, 6, "encoding"}, {Opcode, 16, 10, "op"}, {Clamp, 15, 1, "clamp"},
                              {OpSel, 11, 4, "op_sel"},      {Abs, 8, 3, "abs"},     {Vdst, 0, 8, "vdst"},
                              {Neg, 61, 3, "neg"},           {Omod, 59, 2, "omod"},  {Src2, 50, 9, "src2"},
                              {Src1, 41, 9, "src1"},         {Src0, 32, 9, "src0"}};
constexpr BitField kVop3sd[] = {{Encoding, 26, 6, "encoding"}, {Opcode, 16, 10, "op"}, {Clamp, 15, 1, "clamp"},
                                {Sdst, 8, 7, "sdst"},          {Vdst, 0, 8, "vdst"},   {Neg, 61, 3, "neg"},
                                {Omod, 59, 2, "omod"},         {Src2, 50, 9, "src2"},  {Src1, 41, 9, "src1"},
                                {Src0, 32, 9, "src0"}};
constexpr BitField kVop3p[] = {
    {Encoding, 23, 9, "encoding"}, {Opcode, 16, 7, "op"},   {Clamp, 15, 1, "clamp"}, {OpSelHi2, 14, 1, "op_sel_hi2"},
    {OpSel, 11, 3, "op_sel"},      {NegHi, 8, 3, "neg_hi"}, {Vdst, 0, 8, "vdst"},    {Neg, 61, 3, "neg"},
    {OpSelHi, 59, 2, "op_sel_hi"}, {Src2, 50, 9, "src2"},   {Src1, 41, 9, "src1"},   {Src0, 32, 9, "src0"}};
constexpr BitField kMfma[] = {{Encoding, 23, 9, "encoding"}, {Opcode, 16, 7, "op"},      {Acc, 15, 1, "acc_cd"},
                              {Abid, 11, 4, "abid"},         {Cbsz, 8, 3, "cbsz"},       {Vdst, 0, 8, "vdst"},
                              {Blgp, 61, 3, "blgp"},         {AccSources, 59, 2, "acc"}, {Src2, 50, 9, "src2"},
                              {Src1, 41, 9, "src1"},         {Src0, 32, 9, "src0"}};
constexpr BitField kVopd[] = {{Encoding, 26, 6, "encoding"}, {Opcode, 22, 4, "opx"},    {OpcodeY, 17, 5, "opy"},
                              {Vsrc1, 9, 8, "vsrc1x"},       {Src0, 0, 9, "src0x"},     {Vdst, 56, 8, "vdstx"},
                              {VdstY, 49, 7, "vdsty"},       {Vsrc1Y, 41, 8, "vsrc1y"}, {Src0Y, 32, 9, "src0y"}};
constexpr BitField kDsGfx8[] = {{Encoding, 26, 6, "encoding"}, {Opcode, 17, 8, "op"},     {Gds, 16, 1, "gds"},
                                {Offset1, 8, 8, "offset1"},    {Offset, 0, 8, "offset0"}, {Vdst, 56, 8, "vdst"},
                                {Data1, 48, 8, "data1"},       {Data0, 40, 8, "data0"},   {Address, 32, 8, "addr"}};
constexpr BitField kDsGfx9[] = {{Encoding, 26, 6, "encoding"}, {Acc, 25, 1, "acc"},        {Opcode, 17, 8, "op"},
                                {Gds, 16, 1, "gds"},           {Offset1, 8, 8, "offset1"}, {Offset, 0, 8, "offset0"},
                                {Vdst, 56, 8, "vdst"},         {Data1, 48, 8, "data1"},    {Data0, 40, 8, "data0"},
                                {Address, 32, 8, "addr"}};
constexpr BitField kDsGfx10[] = {{Encoding, 26, 6, "encoding"}, {Opcode, 18, 8, "op"},     {Gds, 17, 1, "gds"},
                                 {Offset1, 8, 8, "offset1"},    {Offset, 0, 8, "offset0"}, {Vdst, 56, 8, "vdst"},
                                 {Data1, 48, 8, "data1"},       {Data0, 40, 8, "data0"},   {Address, 32, 8, "addr"}};
constexpr BitField kDsGfx12[] = {{Encoding, 26, 6, "encoding"}, {Opcode, 18, 8, "op"},   {Offset1, 8, 8, "offset1"},
                                 {Offset, 0, 8, "offset0"},     {Vdst, 56, 8, "vdst"},   {Data1, 48, 8, "data1"},
                                 {Data0, 40, 8, "data0"},       {Address, 32, 8, "addr"}};
constexpr BitField kFlatGfx8[] = {{Encoding, 26, 6, "encoding"}, {Opcode, 18, 7, "op"}, {Slc, 17, 1, "slc"},
                                  {Glc, 16, 1, "glc"},           {Vdst, 56, 8, "vdst"}, {Data0, 40, 8, "data"},
                                  {Address, 32, 8, "addr"}};
constexpr BitField kFlatGfx9[] = {{Encoding, 26, 6, "encoding"}, {Sc1, 25, 1, "sc1"},       {Opcode, 18, 7, "op"},
                                  {Slc, 17, 1, "slc"},           {Glc, 16, 1, "glc"},       {Segment, 14, 2, "seg"},
                                  {HasVaddr, 13, 1, "sve"},      {Offset, 0, 13, "offset"}, {Vdst, 56, 8, "vdst"},
                                  {Acc, 55, 1, "acc"},           {Saddr, 48, 7, "saddr"},   {Data0, 40, 8, "data"},
                                  {Address, 32, 8, "addr"}};
constexpr BitField kFlatGfx10[] = {{Encoding, 26, 6, "encoding"}, {Opcode, 18, 7, "op"},     {Slc, 17, 1, "slc"},
                                   {Glc, 16, 1, "glc"},           {Segment, 14, 2, "seg"},   {Lds, 13, 1, "lds"},
                                   {Dlc, 12, 1, "dlc"},           {Offset, 0, 12, "offset"}, {Vdst, 56, 8, "vdst"},
                                   {Saddr, 48, 7, "saddr"},       {Data0, 40, 8, "data"},    {Address, 32, 8, "addr"}};
constexpr BitField kFlatGfx11[] = {{Encoding, 26, 6, "encoding"}, {Opcode, 18, 7, "op"},  {Segment, 16, 2, "seg"},
                                   {Slc, 15, 1, "slc"},           {Glc, 14, 1, "glc"},    {Dlc, 13, 1, "dlc"},
                                   {Offset, 0, 13, "offset"},     {Vdst, 56, 8, "vdst"},  {HasVaddr, 55, 1, "sve"},
                                   {Saddr, 48, 7, "saddr"},       {Data0, 40, 8, "data"}, {Address, 32, 8, "addr"}};
constexpr BitField kFlatGfx12[] = {{Encoding, 26, 6, "encoding"}, {Segment, 24, 2, "seg"},  {Opcode, 14, 8, "op"},
                                   {Saddr, 0, 7, "saddr"},        {Data0, 55, 8, "vsrc"},   {TemporalHint, 52, 3, "th"},
                                   {Scope, 50, 2, "scope"},       {HasVaddr, 49, 1, "sve"}, {Vdst, 32, 8, "vdst"},
                                   {Offset, 72, 24, "ioffset"},   {Address, 64, 8, "vaddr"}};
constexpr BitField kMubufGfx8[] = {
    {Encoding, 26, 6, "encoding"}, {Opcode, 18, 7, "op"},   {Slc, 17, 1, "slc"},        {Lds, 16, 1, "lds"},
    {Glc, 14, 1, "glc"},           {Idxen, 13, 1, "idxen"}, {Offen, 12, 1, "offen"},    {Offset, 0, 12, "offset"},
    {Soffset, 56, 8, "soffset"},   {Tfe, 55, 1, "tfe"},     {Resource, 48, 5, "srsrc"}, {Data0, 40, 8, "vdata"},
    {Address, 32, 8, "vaddr"}};
constexpr BitField kMubufGfx9[] = {{Encoding, 26, 6, "encoding"}, {Opcode, 18, 7, "op"},    {Slc, 17, 1, "slc"},
                                   {Lds, 16, 1, "lds"},           {Sc1, 15, 1, "sc1"},      {Glc, 14, 1, "glc"},
                                   {Idxen, 13, 1, "idxen"},       {Offen, 12, 1, "offen"},  {Offset, 0, 12, "offset"},
                                   {Soffset, 56, 8, "soffset"},   {Acc, 55, 1, "acc"},      {Resource, 48, 5, "srsrc"},
                                   {Data0, 40, 8, "vdata"},       {Address, 32, 8, "vaddr"}};
constexpr BitField kMubufGfx10[] = {
    {Encoding, 26, 6, "encoding"}, {Opcode, 18, 8, "op"},    {Lds, 16, 1, "lds"},     {Dlc, 15, 1, "dlc"},
    {Glc, 14, 1, "glc"},           {Idxen, 13, 1, "idxen"},  {Offen, 12, 1, "offen"}, {Offset, 0, 12, "offset"},
    {Soffset, 56, 8, "soffset"},   {Tfe, 55, 1, "tfe"},      {Slc, 54, 1, "slc"},     {Resource, 48, 5, "srsrc"},
    {Data0, 40, 8, "vdata"},       {Address, 32, 8, "vaddr"}};
constexpr BitField kMubufGfx11[] = {
    {Encoding, 26, 6, "encoding"}, {Opcode, 18, 8, "op"},     {Glc, 14, 1, "glc"},         {Dlc, 13, 1, "dlc"},
    {Slc, 12, 1, "slc"},           {Offset, 0, 12, "offset"}, {Soffset, 56, 8, "soffset"}, {Idxen, 55, 1, "idxen"},
    {Offen, 54, 1, "offen"},       {Tfe, 53, 1, "tfe"},       {Resource, 48, 5, "srsrc"},  {Data0, 40, 8, "vdata"},
    {Address, 32, 8, "vaddr"}};
constexpr BitField kMubufGfx12[] = {
    {Encoding, 26, 6, "encoding"},     {Tfe, 22, 1, "tfe"},         {Opcode, 14, 8, "op"},
    {Soffset, 0, 7, "soffset"},        {Idxen, 63, 1, "idxen"},     {Offen, 62, 1, "offen"},
    {BufferFormat, 55, 7, "format"},   {TemporalHint, 52, 3, "th"}, {Scope, 50, 2, "scope"},
    {ResourceRegister, 41, 7, "rsrc"}, {Data0, 32, 8, "vdata"},     {Offset, 72, 24, "ioffset"},
    {Address, 64, 8, "vaddr"}};
constexpr BitField kDpp16[] = {{RowMask, 28, 4, "row_mask"},        {BankMask, 24, 4, "bank_mask"},
                               {Abs1, 23, 1, "src1_abs"},           {Neg1, 22, 1, "src1_neg"},
                               {Abs0, 21, 1, "src0_abs"},           {Neg0, 20, 1, "src0_neg"},
                               {BoundControl, 19, 1, "bound_ctrl"}, {FetchInactive, 18, 1, "fi"},
                               {DppControl, 8, 9, "dpp_ctrl"},      {RealSrc0, 0, 8, "vsrc0"}};
constexpr BitField kDpp8[] = {{LaneSelect, 8, 24, "lane_sel"}, {RealSrc0, 0, 8, "vsrc0"}};
constexpr BitField kSdwaGfx8[] = {
    {Abs1, 29, 1, "src1_abs"},         {Neg1, 28, 1, "src1_neg"},    {SignExtend1, 27, 1, "src1_sext"},
    {Select1, 24, 3, "src1_sel"},      {Abs0, 21, 1, "src0_abs"},    {Neg0, 20, 1, "src0_neg"},
    {SignExtend0, 19, 1, "src0_sext"}, {Select0, 16, 3, "src0_sel"}, {Clamp, 13, 1, "clamp"},
    {DstUnused, 11, 2, "dst_unused"},  {DstSelect, 8, 3, "dst_sel"}, {RealSrc0, 0, 8, "src0"}};
constexpr BitField kSdwaCompareGfx8[] = {{Abs1, 29, 1, "src1_abs"},         {Neg1, 28, 1, "src1_neg"},
                                         {SignExtend1, 27, 1, "src1_sext"}, {Select1, 24, 3, "src1_sel"},
                                         {Abs0, 21, 1, "src0_abs"},         {Neg0, 20, 1, "src0_neg"},
                                         {SignExtend0, 19, 1, "src0_sext"}, {Select0, 16, 3, "src0_sel"},
                                         {Clamp, 13, 1, "clamp"},           {RealSrc0, 0, 8, "src0"}};
constexpr BitField kSdwa[] = {{Scalar1, 31, 1, "s1"},
                              {Abs1, 29, 1, "src1_abs"},
                              {Neg1, 28, 1, "src1_neg"},
                              {SignExtend1, 27, 1, "src1_sext"},
                              {Select1, 24, 3, "src1_sel"},
                              {Scalar0, 23, 1, "s0"},
                              {Abs0, 21, 1, "src0_abs"},
                              {Neg0, 20, 1, "src0_neg"},
                              {SignExtend0, 19, 1, "src0_sext"},
                              {Select0, 16, 3, "src0_sel"},
                              {Omod, 14, 2, "omod"},
                              {Clamp, 13, 1, "clamp"},
                              {DstUnused, 11, 2, "dst_unused"},
                              {DstSelect, 8, 3, "dst_sel"},
                              {RealSrc0, 0, 8, "src0"}};
constexpr BitField kSdwaCompare[] = {{Scalar1, 31, 1, "s1"},
                                     {Abs1, 29, 1, "src1_abs"},
                                     {Neg1, 28, 1, "src1_neg"},
                                     {SignExtend1, 27, 1, "src1_sext"},
                                     {Select1, 24, 3, "src1_sel"},
                                     {Scalar0, 23, 1, "s0"},
                                     {Abs0, 21, 1, "src0_abs"},
                                     {Neg0, 20, 1, "src0_neg"},
                                     {SignExtend0, 19, 1, "src0_sext"},
                                     {Select0, 16, 3, "src0_sel"},
                                     {HasSdst, 15, 1, "sd"},
                                     {Sdst, 8, 7, "sdst"},
                                     {RealSrc0, 0, 8, "src0"}};

// By Generation.
using FamilyLayouts = std::array<LayoutInfo, kGenerationCount>;

constexpr FamilyLayouts shared(LayoutInfo layout) { return {layout, layout, layout, layout, layout}; }

// In the order of Layout, which puts a longer encoding before any that it starts with.
constexpr FamilyLayouts kLayouts[] = {
    shared({"SOP1", 1, 0x17d, kSop1}),
    shared({"SOPC", 1, 0x17e, kSopc}),
    shared({"SOPP", 1, 0x17f, kSopp}),
    shared({"SOPK", 1, 0xb, kSopk}),
    shared({"SOP2", 1, 0x2, kSop2}),
    {{{"SMEM", 2, 0x30, kSmemGfx8},
      {"SMEM", 2, 0x30, kSmemGfx9},
      {"SMEM", 2, 0x3d, kSmemGfx10},
      {"SMEM", 2, 0x3d, kSmemGfx11},
      {"SMEM", 2, 0x3d, kSmemGfx12}}},
    shared({"VOP1", 1, 0x3f, kVop1}),
    shared({"VOPC", 1, 0x3e, kVopc}),
    shared({"VOP2", 1, 0x0, kVop2}),
    {{{},
      {"VOP3P", 2, 0x1a7, kVop3p},
      {"VOP3P", 2, 0x198, kVop3p},
      {"VOP3P", 2, 0x198, kVop3p},
      {"VOP3P", 2, 0x198, kVop3p}}},
    {{{"VOP3", 2, 0x34, kVop3Gfx8},
      {"VOP3", 2, 0x34, kVop3},
      {"VOP3", 2, 0x35, kVop3},
      {"VOP3", 2, 0x35, kVop3},
      {"VOP3", 2, 0x35, kVop3}}},
    {{{}, {}, {}, {"VOPD", 2, 0x32, kVopd}, {"VOPD", 2, 0x32, kVopd}}},
    {{{"DS", 2, 0x36, kDsGfx8},
      {"DS", 2, 0x36, kDsGfx9},
      {"DS", 2, 0x36, kDsGfx10},
      {"DS", 2, 0x36, kDsGfx10},
      {"VDS", 2, 0x36, kDsGfx12}}},
    {{{"FLAT", 2, 0x37, kFlatGfx8},
      {"FLAT", 2, 0x37, kFlatGfx9},
      {"FLAT", 2, 0x37, kFlatGfx10},
      {"FLAT", 2, 0x37, kFlatGfx11},
      {"VFLAT", 3, 0x3b, kFlatGfx12}}},
    {{{"MUBUF", 2, 0x38, kMubufGfx8},
      {"MUBUF", 2, 0x38, kMubufGfx9},
      {"MUBUF", 2, 0x38, kMubufGfx10},
      {"MUBUF", 2, 0x38, kMubufGfx11},
      {"VBUFFER", 3, 0x31, kMubufGfx12}}},
    {{{"VOP3SD", 2, 0x34, kVop3sd},
      {"VOP3SD", 2, 0x34, kVop3sd},
      {"VOP3SD", 2, 0x35, kVop3sd},
      {"VOP3SD", 2, 0x35, kVop3sd},
      {"VOP3SD", 2, 0x35, kVop3sd}}},
    {{{}, {"VOP3P-MAI", 2, 0x1a7, kMfma}, {}, {}, {}}},
    shared({"DPP16", 1, 0, kDpp16}),
    {{{}, {}, {"DPP8", 1, 0, kDpp8}, {"DPP8", 1, 0, kDpp8}, {"DPP8", 1, 0, kDpp8}}},
    {{{"SDWA", 1, 0, kSdwaGfx8}, {"SDWA", 1, 0, kSdwa}, {"SDWA", 1, 0, kSdwa}, {}, {}}},
    {{{"SDWA", 1, 0, kSdwaCompareGfx8}, {"SDWA", 1, 0, kSdwaCompare}, {"SDWA", 1, 0, kSdwaCompare}, {}, {}}},
};

// In the order of Format.
constexpr Layout kFormatLayouts[] = {
    Layout::SOP1, Layout::SOP2, Layout::SOPK,  Layout::SOPC, Layout::SOPP, Layout::SMEM, Layout::VOP1, Layout::VOP2,
    Layout::VOPC, Layout::VOP3, Layout::VOP3P, Layout::DS,   Layout::FLAT, Layout::FLAT, Layout::FLAT, Layout::MUBUF};

constexpr uint32_t mask_of(const BitField& field) { return (1U << field.width) - 1; }

}  // namespace

const LayoutInfo& layout_info(Layout layout, const Target& target) {
  return kLayouts[static_cast<unsigned>(layout)][static_cast<unsigned>(target.family->generation)];
}

std::optional<Layout> identify_layout(uint32_t first_dword, const Target& target) {
  for (unsigned index = 0; index <= static_cast<unsigned>(Layout::MUBUF); ++index) {
    const LayoutInfo& layout = layout_info(static_cast<Layout>(index), target);
    if (layout.dwords != 0 && first_dword >> layout.fields[0].first_bit == layout.encoding)
      return static_cast<Layout>(index);
  }
  return std::nullopt;
}

Layout layout_of(const Instruction& instruction, const Target& target) {
  const OpInfo& row = info(instruction.op);
  if (instruction.is_dual()) return Layout::VOPD;
  if (row.format == Format::VOP3P) return is_mfma(row) ? Layout::MFMA : Layout::VOP3P;
  if (row.is_valu() && uses_e64(instruction, target)) return row.dst[1] == Type::None ? Layout::VOP3 : Layout::VOP3SD;
  return kFormatLayouts[static_cast<unsigned>(row.format)];
}

std::optional<Layout> extension_layout_of(const Instruction& instruction) {
  switch (instruction.extension) {
    case Extension::None:
      break;
    case Extension::Dpp16:
      return Layout::DPP16;
    case Extension::Dpp8:
      return Layout::DPP8;
    case Extension::Sdwa:
      return info(instruction.op).format == Format::VOPC ? Layout::SDWAC : Layout::SDWA;
  }
  return std::nullopt;
}

Dwords FieldValues::pack(const LayoutInfo& layout) const {
  Dwords dwords = {};
  for (const BitField& field : layout.fields)
    dwords[field.first_bit / 32] |= ((*this)[field.field] & mask_of(field)) << field.first_bit % 32;
  return dwords;
}

void FieldValues::unpack(const LayoutInfo& layout, const Dwords& dwords) {
  for (const BitField& field : layout.fields)
    (*this)[field.field] = dwords[field.first_bit / 32] >> field.first_bit % 32 & mask_of(field);
}

}  // namespace wavecc::isa
