/*
 * The time-out, and the signals that end the launcher. Those act as they would
 * on the program, by the dispositions that were inherited.
 */
#ifndef NVPTX_RUN_SIGNALS_H
#define NVPTX_RUN_SIGNALS_H

#include <stdbool.h>

#include <ptxio/host.h>

#define TIMEOUT_MESSAGE "nvptx-run: timed out (--timeout)\n"

/* Once the time is up, the caller has a moment to leave before it is made to.
 */
void start_timer(double seconds);
bool timed_out(void);

/* From now on, a fatal signal first removes what @server's dumps have left. */
void tidy_up_on_signals(struct ptxio_server *server);

/* Removes that now, and lets go of the server. */
void tidy_up(void);

#endif
