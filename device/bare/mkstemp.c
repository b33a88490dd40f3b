#include <ptxio/posix.h>

#include "result.h"

#include "../mkstemp.h"
