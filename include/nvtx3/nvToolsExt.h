/* NVTX, which annotates a program for a profiler. No profiler can attach here, and NVTX defines what each call does
   without one: nothing. It needs no library. */
#ifndef NVTX_VERSION
#define NVTX_VERSION 3
#ifndef __WAVECC_BRIEF_HEADERS__

#include <stddef.h>
#include <stdint.h>

#define NVTX_NO_PUSH_POP_TRACKING ((int)-2)
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st* nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st* nvtxStringHandle_t;

typedef enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum nvtxMessageType_t {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef union nvtxMessageValue_t {
  const char* ascii;
  const wchar_t* unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef enum nvtxPayloadType_t {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union payload_t {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_t;

#define __WAVECC_NVTX(Result, name, parameters, result) \
  static __inline__ Result name parameters { return result; }

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
/* clang-format off */
__WAVECC_NVTX(void, nvtxInitialize, (const void* reserved), )
__WAVECC_NVTX(void, nvtxMarkA, (const char* message), )
__WAVECC_NVTX(void, nvtxMarkW, (const wchar_t* message), )
__WAVECC_NVTX(void, nvtxMarkEx, (const nvtxEventAttributes_t* event), )
__WAVECC_NVTX(int, nvtxRangePushA, (const char* message), NVTX_NO_PUSH_POP_TRACKING)
__WAVECC_NVTX(int, nvtxRangePushW, (const wchar_t* message), NVTX_NO_PUSH_POP_TRACKING)
__WAVECC_NVTX(int, nvtxRangePushEx, (const nvtxEventAttributes_t* event), NVTX_NO_PUSH_POP_TRACKING)
__WAVECC_NVTX(int, nvtxRangePop, (void), NVTX_NO_PUSH_POP_TRACKING)
__WAVECC_NVTX(nvtxRangeId_t, nvtxRangeStartA, (const char* message), 0)
__WAVECC_NVTX(nvtxRangeId_t, nvtxRangeStartW, (const wchar_t* message), 0)
__WAVECC_NVTX(nvtxRangeId_t, nvtxRangeStartEx, (const nvtxEventAttributes_t* event), 0)
__WAVECC_NVTX(void, nvtxRangeEnd, (nvtxRangeId_t range), )
__WAVECC_NVTX(void, nvtxNameCategoryA, (uint32_t category, const char* name), )
__WAVECC_NVTX(void, nvtxNameCategoryW, (uint32_t category, const wchar_t* name), )
__WAVECC_NVTX(void, nvtxNameOsThreadA, (uint32_t thread, const char* name), )
__WAVECC_NVTX(void, nvtxNameOsThreadW, (uint32_t thread, const wchar_t* name), )
__WAVECC_NVTX(nvtxDomainHandle_t, nvtxDomainCreateA, (const char* name), NULL)
__WAVECC_NVTX(nvtxDomainHandle_t, nvtxDomainCreateW, (const wchar_t* name), NULL)
__WAVECC_NVTX(void, nvtxDomainDestroy, (nvtxDomainHandle_t domain), )
__WAVECC_NVTX(nvtxStringHandle_t, nvtxDomainRegisterStringA, (nvtxDomainHandle_t domain, const char* text), NULL)
__WAVECC_NVTX(nvtxStringHandle_t, nvtxDomainRegisterStringW, (nvtxDomainHandle_t domain, const wchar_t* text), NULL)
__WAVECC_NVTX(void, nvtxDomainNameCategoryA, (nvtxDomainHandle_t domain, uint32_t category, const char* name), )
__WAVECC_NVTX(void, nvtxDomainNameCategoryW, (nvtxDomainHandle_t domain, uint32_t category, const wchar_t* name), )
__WAVECC_NVTX(void, nvtxDomainMarkEx, (nvtxDomainHandle_t domain, const nvtxEventAttributes_t* event), )
__WAVECC_NVTX(int, nvtxDomainRangePushEx, (nvtxDomainHandle_t domain, const nvtxEventAttributes_t* event),
              NVTX_NO_PUSH_POP_TRACKING)
__WAVECC_NVTX(int, nvtxDomainRangePop, (nvtxDomainHandle_t domain), NVTX_NO_PUSH_POP_TRACKING)
__WAVECC_NVTX(nvtxRangeId_t, nvtxDomainRangeStartEx, (nvtxDomainHandle_t domain, const nvtxEventAttributes_t* event), 0)
__WAVECC_NVTX(void, nvtxDomainRangeEnd, (nvtxDomainHandle_t domain, nvtxRangeId_t range), )
/* clang-format on */
#pragma GCC diagnostic pop

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxDomainRegisterString nvtxDomainRegisterStringA

#endif
#endif
