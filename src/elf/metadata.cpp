// Metadata to and from a document with the keys that the AMDHSA ABI gives.
#include "elf/metadata.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "elf/document.h"
#include "elf/launch_protocol.h"
#include "support/error.h"
#include "support/format.h"

namespace wavecc::elf {
namespace {

using Kind = Document::Kind;

template <typename Owner, typename Value>
struct Key {
  std::string_view name;
  Value Owner::* member;
};

constexpr Key<KernelArgument, std::string> kArgumentStrings[] = {{".address_space", &KernelArgument::address_space},
                                                                 {".name", &KernelArgument::name},
                                                                 {".type_name", &KernelArgument::type_name},
                                                                 {".value_kind", &KernelArgument::value_kind}};
constexpr Key<KernelArgument, uint32_t> kArgumentNumbers[] = {{".offset", &KernelArgument::offset},
                                                              {".size", &KernelArgument::size}};
constexpr Key<KernelMetadata, std::string> kKernelStrings[] = {{".name", &KernelMetadata::name},
                                                               {".symbol", &KernelMetadata::symbol}};
constexpr Key<KernelMetadata, uint32_t> kKernelNumbers[] = {
    {".agpr_count", &KernelMetadata::agpr_count},
    {".group_segment_fixed_size", &KernelMetadata::group_segment_fixed_size},
    {".kernarg_segment_align", &KernelMetadata::kernarg_segment_align},
    {".kernarg_segment_size", &KernelMetadata::kernarg_segment_size},
    {".max_flat_workgroup_size", &KernelMetadata::max_flat_workgroup_size},
    {".private_segment_fixed_size", &KernelMetadata::private_segment_fixed_size},
    {".sgpr_count", &KernelMetadata::sgpr_count},
    {".sgpr_spill_count", &KernelMetadata::sgpr_spill_count},
    {".vgpr_count", &KernelMetadata::vgpr_count},
    {".vgpr_spill_count", &KernelMetadata::vgpr_spill_count},
    {".wavefront_size", &KernelMetadata::wavefront_size},
};

constexpr Key<KernelMetadata, uint32_t> kOwnKernelNumbers[] = {
    {".wavecc.ignores_dynamic_shared", &KernelMetadata::ignores_dynamic_shared},
    {".wavecc.launch_words_offset", &KernelMetadata::launch_words_offset},
    {".wavecc.reserved_shared_bytes", &KernelMetadata::reserved_shared_bytes},
    {".wavecc.runs_in_parts", &KernelMetadata::runs_in_parts},
    {".wavecc.stack_reserve", &KernelMetadata::stack_reserve},
    {".wavecc.thread_stack_bytes", &KernelMetadata::thread_stack_bytes},
};

// Other tools write keys in order, and so give the same bytes as we do.
Document sorted(Document map) {
  std::sort(map.children.begin(), map.children.end(),
            [](const Document& a, const Document& b) { return a.key < b.key; });
  return map;
}

template <typename Owner>
Document write_scalars(const Owner& owner, const auto& strings, const auto& numbers) {
  Document map{.kind = Kind::Map};
  map.children.reserve(std::size(strings) + std::size(numbers));
  for (const auto& key : strings)
    if (!(owner.*key.member).empty()) map.add(key.name, Document::string(owner.*key.member));
  for (const auto& key : numbers) map.add(key.name, Document::integer(owner.*key.member));
  return map;
}

Document integer_list(std::span<const uint32_t> values) {
  Document list{.kind = Kind::List};
  for (const uint32_t value : values) list.children.push_back(Document::integer(value));
  return list;
}

Document write_kernel(const KernelMetadata& kernel) {
  Document map = write_scalars(kernel, kKernelStrings, kKernelNumbers);
  Document arguments{.kind = Kind::List};
  for (const KernelArgument& argument : kernel.arguments)
    arguments.children.push_back(sorted(write_scalars(argument, kArgumentStrings, kArgumentNumbers)));
  map.add(".args", std::move(arguments));
  if (kernel.required_workgroup_size[0] != 0)
    map.add(".reqd_workgroup_size", integer_list(kernel.required_workgroup_size));
  map.add(".uses_dynamic_stack", Document::boolean(kernel.uses_dynamic_stack));
  for (const auto& key : kOwnKernelNumbers)
    if (kernel.*key.member != 0) map.add(key.name, Document::integer(kernel.*key.member));
  return sorted(std::move(map));
}

Document write_metadata(const Metadata& metadata) {
  constexpr uint32_t kVersion[] = {1, 2};  // of code object version 5
  Document kernels{.kind = Kind::List};
  for (const KernelMetadata& kernel : metadata.kernels) kernels.children.push_back(write_kernel(kernel));
  Document root{.kind = Kind::Map};
  root.add("amdhsa.kernels", std::move(kernels));
  root.add("amdhsa.target", Document::string(metadata.target));
  root.add("amdhsa.version", integer_list(kVersion));
  return root;
}

[[noreturn]] void fail_value(std::string_view key) {
  throw InputError(formatted("the metadata is damaged: '{}' has an impossible value", key));
}

const Document* find_typed(const Document& map, std::string_view key, Kind kind) {
  const Document* value = map.find(key);
  if (value != nullptr && value->kind != kind) fail_value(key);
  return value;
}

uint32_t to_uint32(const Document& value, std::string_view key) {
  if (value.kind != Kind::Integer || value.number < 0 || value.number > std::numeric_limits<uint32_t>::max())
    fail_value(key);
  return static_cast<uint32_t>(value.number);
}

std::span<const Document> list_at(const Document& map, std::string_view key) {
  const Document* list = find_typed(map, key, Kind::List);
  return list == nullptr ? std::span<const Document>() : list->children;
}

template <typename Owner>
Owner read_scalars(const Document& map, const auto& strings, const auto& numbers) {
  Owner owner;
  for (const auto& key : strings)
    if (const Document* value = find_typed(map, key.name, Kind::String)) owner.*key.member = value->text;
  for (const auto& key : numbers)
    if (const Document* value = map.find(key.name)) owner.*key.member = to_uint32(*value, key.name);
  return owner;
}

KernelMetadata read_kernel(const Document& map) {
  auto kernel = read_scalars<KernelMetadata>(map, kKernelStrings, kKernelNumbers);
  for (const Document& entry : list_at(map, ".args")) {
    const auto& argument =
        kernel.arguments.emplace_back(read_scalars<KernelArgument>(entry, kArgumentStrings, kArgumentNumbers));
    if (uint64_t{argument.offset} + argument.size > kernel.kernarg_segment_size)
      throw InputError(
          formatted("the metadata is damaged: an argument of '{}' lies outside the kernel's arguments", kernel.name));
  }
  const std::span<const Document> sizes = list_at(map, ".reqd_workgroup_size");
  for (size_t index = 0; index < std::min(sizes.size(), kernel.required_workgroup_size.size()); ++index)
    kernel.required_workgroup_size[index] = to_uint32(sizes[index], ".reqd_workgroup_size");
  if (const Document* value = find_typed(map, ".uses_dynamic_stack", Kind::Boolean))
    kernel.uses_dynamic_stack = value->number != 0;
  for (const auto& key : kOwnKernelNumbers)
    if (const Document* value = map.find(key.name)) kernel.*key.member = to_uint32(*value, key.name);
  if (kernel.launch_words_offset != 0 &&
      uint64_t{kernel.launch_words_offset} + sizeof(LaunchWords) > kernel.kernarg_segment_size)
    fail_value(".wavecc.launch_words_offset");
  return kernel;
}

}  // namespace

std::vector<uint8_t> pack_metadata(const Metadata& metadata) { return to_message_pack(write_metadata(metadata)); }

std::string metadata_to_yaml(const Metadata& metadata) { return to_yaml(write_metadata(metadata)); }

Metadata unpack_metadata(std::span<const uint8_t> bytes) {
  const Document root = from_message_pack(bytes);
  if (root.kind != Kind::Map) throw InputError("the metadata is damaged: it is not a map");
  Metadata metadata;
  if (const Document* target = find_typed(root, "amdhsa.target", Kind::String)) metadata.target = target->text;
  for (const Document& kernel : list_at(root, "amdhsa.kernels")) metadata.kernels.push_back(read_kernel(kernel));
  return metadata;
}

}  // namespace wavecc::elf
