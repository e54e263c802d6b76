// The runtime holds no compiler, so the kernels are assembled from text, for whichever GPU is there. Thread i of a row
// moves its i-th piece of 16 bytes, and also the i-th of the bytes that are left over. Global accesses need no
// alignment under HSA, as LLVM also assumes.
#include "runtime/hsa/transfer_kernels.h"

#include <bit>
#include <cstddef>
#include <string>
#include <utility>

#include "elf/code_object_writer.h"
#include "elf/directives.h"
#include "encode/encoder.h"
#include "encode/parser.h"
#include "runtime/hsa/device.h"
#include "runtime/hsa/transfer_protocol.h"
#include "support/format.h"
#include "support/rounding.h"

namespace wavecc::hsa {
namespace {

constexpr uint32_t kPieceBytes = 16;
constexpr uint32_t kBlockThreads = 256;
constexpr uint32_t kNarrowBlockThreads = 64;  // For a row that one such block covers.
// Offsets within a row are 32 bits wide, and so are the grid's sizes.
// On GFX12 a block's y and z have 16 bits each.
Extent largest_launch(const isa::Target& target) {
  constexpr size_t kMax = size_t{1} << 30;
  const size_t across = target.family->group_ids_in_trap_registers ? UINT16_MAX : kMax;
  return {kMax, across, across};
}

// The arguments are loaded whole, from s16 on. s32 to s35 are for passing values.
constexpr unsigned sgpr_of(size_t offset) { return 16 + offset / sizeof(uint32_t); }
constexpr unsigned kDestination = sgpr_of(offsetof(TransferArguments, destination));
constexpr unsigned kSource = sgpr_of(offsetof(TransferArguments, source));
constexpr unsigned kWidth = sgpr_of(offsetof(TransferArguments, width));
constexpr unsigned kPattern = sgpr_of(offsetof(TransferArguments, pattern));
static_assert(sgpr_of(sizeof(TransferArguments)) == 32);
constexpr unsigned kSgprs = 36;
constexpr unsigned kVgprs = 12;

// The three block ids follow the pointer to the arguments, but must end at s15 on some chips.
unsigned first_block_id(const isa::Target& target) { return target.hazards.user_sgpr_padding ? 13 : 2; }

class KernelWriter {
 public:
  KernelWriter(const isa::Target& target, std::vector<uint8_t>& text) : target_(target), text_(text) {}

  void write(std::string_view name) {
    is_copy_ = name == kCopyKernel;
    add("s_load_dwordx16 s[16:31], s[0:1], 0x0");
    add(has(isa::Op::s_waitcnt) ? "s_waitcnt lgkmcnt(0)" : "s_wait_kmcnt 0");
    if (target_.family->group_ids_in_trap_registers) {
      add(formatted("s_mov_b32 s{}, ttmp9", first_block_id(target_)));
      add(formatted("s_and_b32 s{}, ttmp7, 0xffff", first_block_id(target_) + 1));
      add(formatted("s_lshr_b32 s{}, ttmp7, 16", first_block_id(target_) + 2));
    }
    find_row(kDestination);
    if (is_copy_) find_row(kSource);
    add(formatted("s_mul_i32 s32, s{}, {}", first_block_id(target_), kBlockThreads));
    add(formatted("s_andn2_b32 s33, s{}, {}", kWidth, kPieceBytes - 1));
    add_to_thread_number("v0", "s32");
    add(formatted("v_lshlrev_b32 v1, {}, v0", std::countr_zero(kPieceBytes)));
    add_to_thread_number("v2", "s33");
    if (!is_copy_) spread_pattern();
    add(is_wave32() ? "s_mov_b32 s34, exec_lo" : "s_mov_b64 s[34:35], exec");
    move("v1", "s33", "dwordx4", "dwordx4", "v[4:7]");
    move("v2", formatted("s{}", kWidth), "ubyte", "byte", "v3");
    add("s_endpgm");
  }

 private:
  bool is_wave32() const { return target_.lane_mask_dwords() == 1; }
  bool has(isa::Op op) const { return isa::is_available(op, target_); }

  void add(std::string_view line) {
    const encode::EncodedInstruction encoded =
        encode::encode(encode::parse_instruction(line, target_).instruction, target_);
    const auto* bytes = reinterpret_cast<const uint8_t*>(encoded.words.data());
    text_.insert(text_.end(), bytes, bytes + encoded.view().size_bytes());
  }

  void add_to_thread_number(std::string_view sum, std::string_view term) {
    add(formatted("v_add_u32 {}, {}{}, v0", sum, has(isa::Op::v_add_nc_u32) ? "" : "vcc, ", term));
  }

  // Adds y times the pitch and z times the slice pitch to the place's start.
  void find_row(unsigned place) {
    for (const unsigned axis : {1, 2}) {
      const unsigned id = first_block_id(target_) + axis;
      const unsigned pitch = place + 2 * axis;
      if (has(isa::Op::s_mul_hi_u32)) {
        add(formatted("s_mul_hi_u32 s33, s{}, s{}", id, pitch));
      } else {
        add(formatted("v_mov_b32 v1, s{}", id));
        add(formatted("v_mul_hi_u32 v1, s{}, v1", pitch));
        add("v_readfirstlane_b32 s33, v1");
      }
      add(formatted("s_mul_i32 s32, s{}, s{}", id, pitch + 1));
      add("s_add_u32 s33, s33, s32");
      add(formatted("s_mul_i32 s32, s{}, s{}", id, pitch));
      add(formatted("s_add_u32 s{0}, s{0}, s32", place));
      add(formatted("s_addc_u32 s{0}, s{0}, s33", place + 1));
    }
  }

  // A shift uses the low five bits of its amount, so thread i gets byte i mod 4.
  void spread_pattern() {
    for (const unsigned word : {4, 5, 6, 7}) add(formatted("v_mov_b32 v{}, s{}", word, kPattern));
    add("v_lshlrev_b32 v3, 3, v0");
    add("v_lshrrev_b32 v3, v3, v4");
  }

  // The operands that follow the data of a load, or enclose that of a store. A flat address is put in v[8:9].
  std::pair<std::string, std::string> address_of(unsigned place, std::string_view offset) {
    if (has(isa::Op::global_load_b32)) return {std::string(offset), formatted(", s[{}:{}]", place, place + 1)};
    add(formatted("v_mov_b32 v9, s{}", place + 1));
    add(formatted("v_add_u32 v8, vcc, s{}, {}", place, offset));
    add("v_addc_u32 v9, vcc, 0, v9, vcc");
    return {"v[8:9]", ""};
  }

  // In the threads whose offset is below the limit.
  void move(std::string_view offset, std::string_view limit, std::string_view load, std::string_view store,
            std::string_view data) {
    const std::string_view kind = has(isa::Op::global_load_b32) ? "global" : "flat";
    add(formatted("v_cmp_gt_u32 {}, {}, {}", is_wave32() ? "vcc_lo" : "vcc", limit, offset));
    add(is_wave32() ? "s_and_b32 exec_lo, s34, vcc_lo" : "s_and_b64 exec, s[34:35], vcc");
    if (is_copy_) {
      const auto [address, base] = address_of(kSource, offset);
      add(formatted("{}_load_{} {}, {}{}", kind, load, data, address, base));
      add(has(isa::Op::s_waitcnt) ? "s_waitcnt vmcnt(0) lgkmcnt(0)" : "s_wait_loadcnt 0");
    }
    const auto [address, base] = address_of(kDestination, offset);
    add(formatted("{}_store_{} {}, {}{}", kind, store, address, data, base));
    if (target_.hazards.scalar_write_after_access) add("s_waitcnt_depctr depctr_vm_vsrc(0)");
    add(is_wave32() ? "s_mov_b32 exec_lo, s34" : "s_mov_b64 exec, s[34:35]");
  }

  const isa::Target& target_;
  std::vector<uint8_t>& text_;
  bool is_copy_ = false;
};

elf::DescriptorBytes descriptor_for(const isa::Target& target) {
  elf::KernelDescriptor descriptor;
  descriptor.kernarg_size = sizeof(TransferArguments);
  descriptor.enable_kernarg_pointer = descriptor.enable_group_id_y = descriptor.enable_group_id_z = 1;
  descriptor.user_sgpr_count = first_block_id(target);
  descriptor.wave32 = target.lane_mask_dwords() == 1 ? 1 : 0;
  if (target.accumulators == isa::Accumulators::Unified) descriptor.accum_offset = kVgprs / 4 - 1;
  elf::set_register_counts(descriptor, target, kVgprs,
                           kSgprs + isa::reserved_sgprs(target, /*uses_flat_scratch=*/false));
  return elf::pack_descriptor(descriptor, target);
}

void pad(std::vector<uint8_t>& text, size_t alignment, size_t more, uint32_t word) {
  const size_t size = align_up(text.size(), alignment) + more;
  while (text.size() < size) text.push_back(word >> text.size() % sizeof word * 8);
}

std::vector<uint8_t> assemble(const isa::Target& target) {
  using elf::SectionId;
  elf::CodeObjectContents contents = {.elf_flags = target.elf_flags};
  elf::Metadata metadata = {.target = elf::target_id(target, target.elf_flags)};
  std::vector<uint8_t>& text = contents[SectionId::Text].bytes;
  std::vector<uint8_t>& descriptors = contents[SectionId::Rodata].bytes;
  contents[SectionId::Text].alignment = elf::kKernelEntryAlignment;
  contents[SectionId::Rodata].alignment = elf::kKernelDescriptorSize;
  const elf::DescriptorBytes descriptor = descriptor_for(target);
  for (const std::string& name : {std::string(kCopyKernel), std::string(kFillKernel)}) {
    pad(text, elf::kKernelEntryAlignment, 0, elf::kNopWord);
    const size_t entry = text.size();
    KernelWriter(target, text).write(name);
    contents.symbols.push_back({.name = name, .offset = entry, .size = text.size() - entry, .is_function = true});
    contents.symbols.push_back({name + ".kd", SectionId::Rodata, descriptors.size(), descriptor.size()});
    contents.fixups.push_back({elf::FixupKind::Relative64, SectionId::Rodata,
                               descriptors.size() + elf::kEntryOffsetPosition, SectionId::Text,
                               static_cast<int64_t>(entry + elf::kEntryOffsetPosition)});
    descriptors.insert(descriptors.end(), descriptor.begin(), descriptor.end());
    metadata.kernels.push_back({.name = name,
                                .symbol = name + ".kd",
                                .kernarg_segment_size = sizeof(TransferArguments),
                                .wavefront_size = target.wave_size});
  }
  const elf::TextPadding padding = elf::text_padding(target);
  pad(text, padding.alignment, padding.bytes, padding.word);
  contents.metadata_note = elf::pack_metadata(metadata);
  return elf::write_code_object(contents);
}

TransferArguments::Place words_of(const Place& place) {
  return {reinterpret_cast<uintptr_t>(place.gpu_start()), place.pitch, place.slice_pitch};
}

Launch launch_of(const Kernel* kernel, TransferArguments arguments, const Extent& extent) {
  arguments.width = extent.width;
  const uint32_t threads = divide_up(arguments.width, kPieceBytes);
  const auto bytes = std::as_bytes(std::span(&arguments, 1));
  return {.kernel = kernel,
          .grid = {static_cast<uint32_t>(divide_up(threads, kBlockThreads)), static_cast<uint32_t>(extent.height),
                   static_cast<uint32_t>(extent.depth)},
          .block = {threads <= kNarrowBlockThreads ? kNarrowBlockThreads : kBlockThreads, 1, 1},
          .parameters = {bytes.begin(), bytes.end()}};
}

}  // namespace

const Module& TransferKernels::module() {
  const std::lock_guard lock(mutex_);
  if (!module_) {
    auto code = std::make_shared<const elf::CodeObject>(elf::read_code_object(assemble(device_.target())));
    module_ = std::make_unique<Module>(device_, std::move(code));
  }
  return *module_;
}

std::vector<Launch> TransferKernels::launches_for(const BoxCopy& copy) {
  const Kernel* kernel = module().find_kernel(kCopyKernel);
  std::vector<Launch> launches;
  for_each_part(copy.extent, largest_launch(device_.target()), [&](size_t x, size_t y, size_t z, const Extent& part) {
    launches.push_back(launch_of(
        kernel, {.destination = words_of(copy.destination.at(x, y, z)), .source = words_of(copy.source.at(x, y, z))},
        part));
  });
  return launches;
}

std::vector<Launch> TransferKernels::launches_for(const BoxFill& fill) {
  const Kernel* kernel = module().find_kernel(kFillKernel);
  std::vector<Launch> launches;
  for_each_part(fill.extent, largest_launch(device_.target()), [&](size_t x, size_t y, size_t z, const Extent& part) {
    launches.push_back(launch_of(
        kernel, {.destination = words_of(fill.destination.at(x, y, z)), .pattern = fill.pattern, .source = {}}, part));
  });
  return launches;
}

}  // namespace wavecc::hsa
