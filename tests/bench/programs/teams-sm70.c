/* The same, for independent scheduling. */
#include "teams.c" /* NOLINT(bugprone-suspicious-include) */
