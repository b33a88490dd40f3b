/* The scalar interpreter for one lane of a warp whose others wait or are done.
 */
#define STRIDE SIM_WARP_SIZE
#define RUN sim_run_one_lane
#include "src/sim/run/scalar.h"
