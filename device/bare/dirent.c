#include <ptxio/posix.h>

#include "result.h"

#include "../directory.h"
