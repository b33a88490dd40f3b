/* The same for sm_70, where lanes run apart and the core is another build. */
#include "threads.c" /* NOLINT(bugprone-suspicious-include) */
