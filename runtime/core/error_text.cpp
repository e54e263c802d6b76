#include "runtime/core/error_text.h"

namespace wavecc::core {
namespace {

// Programs print and even compare these, so the everyday ones are worded as CUDA words them.
#define ERROR(name, text) {cudaError##name, "cudaError" #name, text}
constexpr ErrorText kErrors[] = {
    {cudaSuccess, "cudaSuccess", "no error"},
    ERROR(InvalidValue, "invalid argument"),
    ERROR(MemoryAllocation, "out of memory"),
    ERROR(InitializationError, "initialization error"),
    ERROR(CudartUnloading, "driver shutting down"),
    ERROR(ProfilerDisabled, "the profiler is disabled"),
    ERROR(InvalidConfiguration, "invalid configuration argument"),
    ERROR(InvalidPitchValue, "invalid pitch argument"),
    ERROR(InvalidSymbol, "invalid device symbol"),
    ERROR(InvalidHostPointer, "invalid host pointer"),
    ERROR(InvalidDevicePointer, "invalid device pointer"),
    ERROR(InvalidTexture, "invalid texture reference"),
    ERROR(InvalidTextureBinding, "the texture is not bound"),
    ERROR(InvalidChannelDescriptor, "invalid channel descriptor"),
    ERROR(InvalidMemcpyDirection, "invalid copy direction for memcpy"),
    ERROR(InvalidFilterSetting, "linear filtering needs a texture that is read as floats"),
    ERROR(InvalidNormSetting, "only 8-bit and 16-bit integers can be read as normalized floats"),
    ERROR(NotYetImplemented, "feature not yet implemented"),
    ERROR(StubLibrary, "the driver is a stub"),
    ERROR(InsufficientDriver, "the driver is too old"),
    ERROR(CallRequiresNewerDriver, "the call needs a newer driver"),
    ERROR(InvalidSurface, "invalid surface reference"),
    ERROR(DevicesUnavailable, "the devices are busy or unavailable"),
    ERROR(IncompatibleDriverContext, "incompatible driver context"),
    ERROR(MissingConfiguration, "__global__ function call is not configured"),
    ERROR(InvalidDeviceFunction, "invalid device function"),
    ERROR(NoDevice, "no CUDA-capable device is detected"),
    ERROR(InvalidDevice, "invalid device ordinal"),
    ERROR(StartupFailure, "the runtime failed to start"),
    ERROR(InvalidKernelImage, "device kernel image is invalid"),
    ERROR(DeviceUninitialized, "invalid device context"),
    ERROR(NoKernelImageForDevice, "no kernel image is available for execution on the device"),
    ERROR(ECCUncorrectable, "uncorrectable memory error"),
    ERROR(UnsupportedLimit, "the device has no such limit"),
    ERROR(DeviceAlreadyInUse, "the device is in exclusive use"),
    ERROR(PeerAccessUnsupported, "peer access is not supported between these two devices"),
    ERROR(InvalidPtx, "PTX cannot be compiled"),
    ERROR(JitCompilerNotFound, "the compiler for PTX cannot be found"),
    ERROR(UnsupportedPtxVersion, "unsupported PTX version"),
    ERROR(InvalidSource, "invalid kernel source"),
    ERROR(FileNotFound, "file not found"),
    ERROR(SharedObjectSymbolNotFound, "shared object symbol not found"),
    ERROR(SharedObjectInitFailed, "shared object initialization failed"),
    ERROR(OperatingSystem, "a system call failed"),
    ERROR(InvalidResourceHandle, "invalid resource handle"),
    ERROR(IllegalState, "the operation cannot be performed in the present state"),
    ERROR(SymbolNotFound, "named symbol not found"),
    ERROR(NotReady, "device not ready"),
    ERROR(IllegalAddress, "an illegal memory access was encountered"),
    ERROR(LaunchOutOfResources, "too many resources requested for launch"),
    ERROR(LaunchTimeout, "the launch timed out"),
    ERROR(PeerAccessAlreadyEnabled, "peer access is already enabled"),
    ERROR(PeerAccessNotEnabled, "peer access has not been enabled"),
    ERROR(SetOnActiveProcess, "the device is already active"),
    ERROR(ContextIsDestroyed, "context is destroyed"),
    ERROR(Assert, "device-side assert triggered"),
    ERROR(TooManyPeers, "too many peers"),
    ERROR(HostMemoryAlreadyRegistered, "part or all of the requested memory range is already mapped"),
    ERROR(HostMemoryNotRegistered, "the pointer is not the start of registered memory"),
    ERROR(HardwareStackError, "hardware stack error"),
    ERROR(IllegalInstruction, "an illegal instruction was encountered"),
    ERROR(MisalignedAddress, "misaligned address"),
    ERROR(InvalidAddressSpace, "the operation does not work in that address space"),
    ERROR(InvalidPc, "invalid program counter"),
    ERROR(LaunchFailure, "unspecified launch failure"),
    ERROR(CooperativeLaunchTooLarge, "too many blocks in cooperative launch"),
    ERROR(NotPermitted, "operation not permitted"),
    ERROR(NotSupported, "operation not supported"),
    ERROR(SystemNotReady, "the system is not ready"),
    ERROR(SystemDriverMismatch, "the drivers do not match"),
    ERROR(StreamCaptureUnsupported, "operation not permitted when stream is capturing"),
    ERROR(StreamCaptureInvalidated, "operation failed due to a previous error during capture"),
    ERROR(StreamCaptureMerge, "the operation would merge two captures"),
    ERROR(StreamCaptureUnmatched, "the capture did not begin in this stream"),
    ERROR(StreamCaptureUnjoined, "capturing stream has unjoined work"),
    ERROR(StreamCaptureIsolation, "the capture would depend on work outside it"),
    ERROR(StreamCaptureImplicit, "the legacy stream would depend on a capturing stream"),
    ERROR(CapturedEvent, "the event was last recorded in a capturing stream"),
    ERROR(StreamCaptureWrongThread, "the capture began on another thread"),
    ERROR(Timeout, "the wait timed out"),
    ERROR(GraphExecUpdateFailure, "the graph differs too much to update"),
    ERROR(Unknown, "unknown error"),
};
#undef ERROR

}  // namespace

const ErrorText& text_of(cudaError_t error) {
  static constexpr ErrorText kUnrecognized = {cudaErrorUnknown, "unrecognized error code", "unrecognized error code"};
  for (const ErrorText& entry : kErrors)
    if (entry.error == error) return entry;
  return kUnrecognized;
}

}  // namespace wavecc::core
