/* The scalar interpreter for a warp of one thread, as most programs have. */
#define STRIDE 1
#define RUN sim_run_only_lane
#include "src/sim/run/scalar.h"
