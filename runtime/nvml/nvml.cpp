// libnvidia-ml, for build scripts that link it. It manages NVIDIA's hardware, so it refuses to start. There is no
// nvml.h, so programs that look for the header leave their monitoring out.

namespace {

constexpr int kUninitialized = 1;
constexpr int kNotSupported = 3;

}  // namespace

extern "C" {

int nvmlInit() { return kNotSupported; }
int nvmlInit_v2() { return kNotSupported; }
int nvmlInitWithFlags(unsigned /*flags*/) { return kNotSupported; }
int nvmlShutdown() { return kUninitialized; }
int nvmlDeviceGetCount_v2(unsigned* /*count*/) { return kNotSupported; }
int nvmlDeviceGetHandleByIndex_v2(unsigned /*index*/, void** /*device*/) { return kNotSupported; }
const char* nvmlErrorString(int result) { return result == kUninitialized ? "Uninitialized" : "Not Supported"; }
}
