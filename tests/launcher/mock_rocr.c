/* A libhsa-runtime64 whose functions are whatever the test has put into mock_api by the time they are looked up. */
typedef void (*Function)(void);

struct {
#define HSA_FUNCTION(name) Function name;
#include "runtime/hsa/api.def"
} mock_api;

#define HSA_FUNCTION(name)                                  \
  static Function find_##name(void) { return mock_api.name; } \
  void hsa_##name(void) __attribute__((ifunc("find_" #name)));
#include "runtime/hsa/api.def"
