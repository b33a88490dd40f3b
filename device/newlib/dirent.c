#include "glue.h"

#define posix_result newlib_result

#include "../directory.h"
