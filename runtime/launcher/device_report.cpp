// Lists the GPUs, and what is missing to use them.
#include "runtime/launcher/device_report.h"

#include <vector>

#include "runtime/hsa/device.h"
#include "support/format.h"

namespace wavecc::launcher {
namespace {

std::string describe_size(uint32_t compute_units, uint64_t memory_bytes) {
  std::string text;
  if (compute_units != 0) append_formatted(text, ", {} compute units", compute_units);
  if (memory_bytes != 0) append_formatted(text, ", {:.1f} GiB", memory_bytes / 0x1p30);
  return text;
}

std::string report_cards(const hsa::Settings& settings, const std::vector<hsa::Card>& cards) {
  if (cards.empty()) return "AMD GPUs: none\n";
  const hsa::RocrSearch rocr = hsa::find_rocr(settings.paths, cards);
  std::string text = "AMD GPUs:\n";
  for (const hsa::Card& card : cards) {
    append_formatted(text, "  {}{}\n", hsa::short_description(card),
                     describe_size(card.compute_units, card.memory_bytes));
    const std::string obstacle = hsa::obstacle(card, settings.paths, rocr);
    text += obstacle.empty() ? "    usable through " + rocr.session->origin() : "    not usable: " + obstacle;
    text += '\n';
  }
  if (settings.rocr_visible_devices)
    append_formatted(text, "  ROCR_VISIBLE_DEVICES is '{}', and ROCr offers no other\n",
                     *settings.rocr_visible_devices);
  return text;
}

std::string report_platform(const hsa::Settings& settings) {
  try {
    const hsa::Platform platform(settings, {});
    std::string text = formatted("Programs run through {}:\n", platform.session().origin());
    for (size_t index = 0; index < platform.devices().size(); ++index) {
      const hsa::Device& device = *platform.devices()[index];
      append_formatted(text, "  device {} ({}): {}{}\n", index, device.target().name, device.info().name,
                       describe_size(device.info().compute_units, device.info().memory_bytes));
    }
    return text;
  } catch (const hsa::Error& error) {
    const std::string_view message = error.what();
    return formatted("Programs cannot run: {}\n", message.substr(0, message.find('\n')));
  }
}

}  // namespace

std::string report_devices(const hsa::Settings& settings) {
  const std::vector<hsa::Card> cards = hsa::find_cards(settings.paths);
  hsa::Settings effective = settings;
  if (cards.empty() && settings.backend == hsa::Backend::Automatic) effective.backend = hsa::Backend::Emulator;
  std::string text = report_cards(settings, cards);
  text += report_platform(effective);
  text += "WAVECC_DEVICE=emu:TARGET emulates any of";
  for (const isa::Target& target : isa::all_targets()) append_formatted(text, " {}", target.name);
  return text + '\n';
}

}  // namespace wavecc::launcher
