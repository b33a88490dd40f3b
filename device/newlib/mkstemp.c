/* newlib leaves mkstemp out at its lowest ELIX level. */
#include "glue.h"

#define posix_result newlib_result

#include "../mkstemp.h"
