// NVML's functions. A handle is the address of a Gpu.
#include "nvml.h"

#include <algorithm>
#include <cstdio>
#include <mutex>

#include "cuda.h"
#include "runtime/core/immortal.h"
#include "runtime/hsa/error.h"
#include "runtime/nvml/gpus.h"
#include "support/format.h"

using namespace wavecc;
using nvml::Gpu;

namespace {

// Those that came with CUDA 12.4, which programs compare with.
constexpr std::string_view kDriverVersion = "550.54";
constexpr std::string_view kLibraryVersion = "12.550.54";

struct Failure {
  nvmlReturn_t result;
};

void require(bool condition, nvmlReturn_t result = NVML_ERROR_INVALID_ARGUMENT) {
  if (!condition) throw Failure{result};
}

template <typename Value>
Value& deref(Value* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

struct Library {
  std::mutex mutex;
  unsigned users = 0;
  std::vector<Gpu> gpus;
};

Library& library() { return core::immortal<Library>(); }

template <typename Body>
nvmlReturn_t call_at_any_time(const Body& body) noexcept {
  try {
    const std::lock_guard lock(library().mutex);
    body();
    return NVML_SUCCESS;
  } catch (const Failure& failure) {
    return failure.result;
  } catch (const hsa::Error&) {
    return NVML_ERROR_DRIVER_NOT_LOADED;
  } catch (...) {
    return NVML_ERROR_UNKNOWN;
  }
}

template <typename Body>
nvmlReturn_t call(const Body& body) noexcept {
  return call_at_any_time([&] {
    require(library().users != 0, NVML_ERROR_UNINITIALIZED);
    body();
  });
}

nvmlDevice_t handle_of(const Gpu& gpu) { return reinterpret_cast<nvmlDevice_t>(const_cast<Gpu*>(&gpu)); }

template <typename Predicate>
const Gpu& gpu_where(const Predicate& predicate, nvmlReturn_t if_none = NVML_ERROR_NOT_FOUND) {
  const auto found = std::ranges::find_if(library().gpus, predicate);
  require(found != library().gpus.end(), if_none);
  return *found;
}

template <typename Body>
nvmlReturn_t call(nvmlDevice_t device, const Body& body) noexcept {
  return call(
      [&] { body(gpu_where([&](const Gpu& gpu) { return handle_of(gpu) == device; }, NVML_ERROR_INVALID_ARGUMENT)); });
}

void write_text(std::string_view text, char* result, unsigned room) {
  require(result != nullptr);
  require(text.size() < room, NVML_ERROR_INSUFFICIENT_SIZE);
  result[text.copy(result, text.size())] = '\0';
}

uint64_t known(std::optional<uint64_t> reading) {
  require(reading.has_value(), NVML_ERROR_NOT_SUPPORTED);
  return *reading;
}

unsigned known_figure(unsigned figure) {
  require(figure != 0, NVML_ERROR_NOT_SUPPORTED);
  return figure;
}

// The hardware monitor counts in hertz, microwatts and thousandths of a degree, and a fan from 0 to 255.
constexpr unsigned kThousand = 1000;
constexpr unsigned kMillion = 1000000;
constexpr unsigned kFullFan = 255;

bool is_memory_clock(nvmlClockType_t clock) {
  require(clock <= NVML_CLOCK_MEM, NVML_ERROR_NOT_SUPPORTED);
  return clock == NVML_CLOCK_MEM;
}

unsigned highest_clock(const Gpu& gpu, nvmlClockType_t clock) {
  return known_figure(is_memory_clock(clock) ? gpu.card.memory_clock_mhz : gpu.card.clock_mhz);
}

nvmlMemory_t memory_of(const Gpu& gpu) {
  const uint64_t total = gpu.card.memory_bytes;
  const uint64_t used = std::min(total, known(gpu.used_bytes()));
  return {total, total - used, used};
}

}  // namespace

nvmlReturn_t nvmlInit() { return nvmlInit_v2(); }
nvmlReturn_t nvmlInitWithFlags(unsigned /*flags*/) { return nvmlInit_v2(); }

nvmlReturn_t nvmlInit_v2() {
  return call_at_any_time([] {
    if (library().gpus.empty()) library().gpus = nvml::find_gpus(hsa::settings_from_environment());
    ++library().users;
  });
}

nvmlReturn_t nvmlShutdown() {
  return call([] { --library().users; });
}

const char* nvmlErrorString(nvmlReturn_t result) {
  constexpr std::pair<nvmlReturn_t, const char*> kTexts[] = {
      {NVML_SUCCESS, "Success"},
      {NVML_ERROR_UNINITIALIZED, "Uninitialized"},
      {NVML_ERROR_INVALID_ARGUMENT, "Invalid Argument"},
      {NVML_ERROR_NOT_SUPPORTED, "Not Supported"},
      {NVML_ERROR_NOT_FOUND, "Not Found"},
      {NVML_ERROR_INSUFFICIENT_SIZE, "Insufficient Size"},
      {NVML_ERROR_DRIVER_NOT_LOADED, "Driver Not Loaded"},
      {NVML_ERROR_FUNCTION_NOT_FOUND, "Function Not Found"},
  };
  for (const auto& [known_result, text] : kTexts)
    if (known_result == result) return text;
  return "Unknown Error";
}

nvmlReturn_t nvmlSystemGetDriverVersion(char* text, unsigned length) {
  return call([&] { write_text(kDriverVersion, text, length); });
}

nvmlReturn_t nvmlSystemGetNVMLVersion(char* text, unsigned length) {
  return call_at_any_time([&] { write_text(kLibraryVersion, text, length); });
}

nvmlReturn_t nvmlSystemGetCudaDriverVersion(int* version) { return nvmlSystemGetCudaDriverVersion_v2(version); }

nvmlReturn_t nvmlSystemGetCudaDriverVersion_v2(int* version) {
  return call_at_any_time([&] { deref(version) = CUDA_VERSION; });
}

nvmlReturn_t nvmlDeviceGetCount_v2(unsigned* count) {
  return call([&] { deref(count) = library().gpus.size(); });
}

nvmlReturn_t nvmlDeviceGetHandleByIndex_v2(unsigned index, nvmlDevice_t* device) {
  return call([&] {
    require(index < library().gpus.size());
    deref(device) = handle_of(library().gpus[index]);
  });
}

nvmlReturn_t nvmlDeviceGetHandleByPciBusId_v2(const char* text, nvmlDevice_t* device) {
  return call([&] {
    const std::optional<hsa::BusId> wanted = hsa::parse_bus_id(&deref(text));
    require(wanted.has_value());
    deref(device) = handle_of(gpu_where([&](const Gpu& gpu) { return gpu.card.bus_id == wanted; }));
  });
}

nvmlReturn_t nvmlDeviceGetHandleByUUID(const char* text, nvmlDevice_t* device) {
  return call(
      [&] { deref(device) = handle_of(gpu_where([&](const Gpu& gpu) { return gpu.card.uuid == &deref(text); })); });
}

nvmlReturn_t nvmlDeviceGetIndex(nvmlDevice_t device, unsigned* index) {
  return call(device, [&](const Gpu& gpu) { deref(index) = &gpu - library().gpus.data(); });
}

nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t device, char* text, unsigned length) {
  return call(device, [&](const Gpu& gpu) {
    write_text(gpu.card.name.empty() ? hsa::short_description(gpu.card) : gpu.card.name, text, length);
  });
}

nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t device, char* text, unsigned length) {
  return call(device, [&](const Gpu& gpu) { write_text(gpu.card.uuid, text, length); });
}

nvmlReturn_t nvmlDeviceGetPciInfo_v3(nvmlDevice_t device, nvmlPciInfo_t* info) {
  return call(device, [&](const Gpu& gpu) {
    const auto joined = [&](std::string_view model, std::string_view vendor) {
      return static_cast<unsigned>(gpu.reading(model).value_or(0) << 16 | gpu.reading(vendor).value_or(0));
    };
    const auto [domain, bus, slot] = gpu.card.bus_id;
    deref(info) = {{}, domain, bus, slot, joined("device", "vendor"), joined("subsystem_device", "subsystem_vendor"),
                   {}};
    write_text(formatted("{:04X}:{:02X}:{:02X}.0", domain, bus, slot), info->busIdLegacy, sizeof info->busIdLegacy);
    write_text(formatted("{:08X}:{:02X}:{:02X}.0", domain, bus, slot), info->busId, sizeof info->busId);
  });
}

nvmlReturn_t nvmlDeviceGetCudaComputeCapability(nvmlDevice_t device, int* major, int* minor) {
  return call(device, [&](const Gpu&) {
    deref(major) = 8;
    deref(minor) = 0;
  });
}

nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t device, nvmlMemory_t* memory) {
  return call(device, [&](const Gpu& gpu) { deref(memory) = memory_of(gpu); });
}

nvmlReturn_t nvmlDeviceGetMemoryInfo_v2(nvmlDevice_t device, nvmlMemory_v2_t* memory) {
  return call(device, [&](const Gpu& gpu) {
    const auto [total, free, used] = memory_of(gpu);
    deref(memory) = {nvmlMemory_v2, total, 0, free, used};
  });
}

nvmlReturn_t nvmlDeviceGetMemoryBusWidth(nvmlDevice_t device, unsigned* bits) {
  return call(device, [&](const Gpu& gpu) { deref(bits) = known_figure(gpu.card.memory_bus_bits); });
}

// An emulated GPU always runs at its full clock.
nvmlReturn_t nvmlDeviceGetClockInfo(nvmlDevice_t device, nvmlClockType_t clock, unsigned* megahertz) {
  return call(device, [&](const Gpu& gpu) {
    const char* file = is_memory_clock(clock) ? "freq2_input" : "freq1_input";
    deref(megahertz) = gpu.emulated_as ? highest_clock(gpu, clock) : known(gpu.sensor(file)) / kMillion;
  });
}

nvmlReturn_t nvmlDeviceGetMaxClockInfo(nvmlDevice_t device, nvmlClockType_t clock, unsigned* megahertz) {
  return call(device, [&](const Gpu& gpu) { deref(megahertz) = highest_clock(gpu, clock); });
}

nvmlReturn_t nvmlDeviceGetClock(nvmlDevice_t device, nvmlClockType_t clock, nvmlClockId_t which, unsigned* megahertz) {
  if (which == NVML_CLOCK_ID_CURRENT) return nvmlDeviceGetClockInfo(device, clock, megahertz);
  return nvmlDeviceGetMaxClockInfo(device, clock, megahertz);
}

nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t device, nvmlUtilization_t* percentages) {
  return call(device, [&](const Gpu& gpu) {
    deref(percentages).gpu = known(gpu.reading("gpu_busy_percent"));
    percentages->memory = known(gpu.reading("mem_busy_percent"));
  });
}

nvmlReturn_t nvmlDeviceGetTemperature(nvmlDevice_t device, nvmlTemperatureSensors_t sensor, unsigned* celsius) {
  return call(device, [&](const Gpu& gpu) {
    require(sensor == NVML_TEMPERATURE_GPU);
    deref(celsius) = known(gpu.sensor("temp1_input")) / kThousand;
  });
}

nvmlReturn_t nvmlDeviceGetTemperatureThreshold(nvmlDevice_t device, nvmlTemperatureThresholds_t threshold,
                                               unsigned* celsius) {
  return call(device, [&](const Gpu& gpu) {
    require(threshold <= NVML_TEMPERATURE_THRESHOLD_SLOWDOWN, NVML_ERROR_NOT_SUPPORTED);
    const char* file = threshold == NVML_TEMPERATURE_THRESHOLD_SLOWDOWN ? "temp1_crit" : "temp1_emergency";
    deref(celsius) = known(gpu.sensor(file)) / kThousand;
  });
}

// A card has one file or the other.
nvmlReturn_t nvmlDeviceGetPowerUsage(nvmlDevice_t device, unsigned* milliwatts) {
  return call(device, [&](const Gpu& gpu) {
    const std::optional<uint64_t> average = gpu.sensor("power1_average");
    deref(milliwatts) = known(average ? average : gpu.sensor("power1_input")) / kThousand;
  });
}

nvmlReturn_t nvmlDeviceGetPowerManagementLimit(nvmlDevice_t device, unsigned* milliwatts) {
  return call(device, [&](const Gpu& gpu) { deref(milliwatts) = known(gpu.sensor("power1_cap")) / kThousand; });
}

nvmlReturn_t nvmlDeviceGetFanSpeed(nvmlDevice_t device, unsigned* percentage) {
  return call(device, [&](const Gpu& gpu) { deref(percentage) = known(gpu.sensor("pwm1")) * 100 / kFullFan; });
}

nvmlReturn_t nvmlDeviceGetCurrentClocksThrottleReasons(nvmlDevice_t /*device*/, unsigned long long* /*reasons*/) {
  return NVML_ERROR_NOT_SUPPORTED;
}

nvmlReturn_t nvmlDeviceGetSamples(nvmlDevice_t /*device*/, nvmlSamplingType_t /*kind*/, unsigned long long /*since*/,
                                  nvmlValueType_t* /*type*/, unsigned* /*count*/, nvmlSample_t* /*samples*/) {
  return NVML_ERROR_NOT_SUPPORTED;
}
