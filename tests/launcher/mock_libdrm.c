/* A libdrm_amdgpu that finds the same card behind every render node. */
#include <libdrm/amdgpu.h>

int amdgpu_device_initialize(int file, uint32_t* major, uint32_t* minor, amdgpu_device_handle* device) { return 0; }
int amdgpu_device_deinitialize(amdgpu_device_handle device) { return 0; }
const char* amdgpu_get_marketing_name(amdgpu_device_handle device) { return "Mock Radeon"; }

int amdgpu_query_gpu_info(amdgpu_device_handle device, struct amdgpu_gpu_info* info) {
  info->cu_active_number = 36;
  return 0;
}

int amdgpu_query_heap_info(amdgpu_device_handle device, uint32_t heap, uint32_t flags, struct amdgpu_heap_info* info) {
  info->heap_size = 4ull << 30;
  return 0;
}
