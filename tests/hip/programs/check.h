// Each program checks itself, and says how many of its checks held.
#include <stdio.h>

static int checks_held = 0;
#define CHECK(...) ((__VA_ARGS__) ? (void)++checks_held : (void)printf("line %d: %s\n", __LINE__, #__VA_ARGS__))
#define CALL(...) CHECK((__VA_ARGS__) == 0)
#define FINISH() (printf("%d held\n", checks_held), 0)
