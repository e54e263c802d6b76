/* An older name for cusparse.h. */
#include "cusparse.h"
