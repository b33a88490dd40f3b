/* The same, for independent scheduling. */
#include "cooperative.c" /* NOLINT(bugprone-suspicious-include) */
