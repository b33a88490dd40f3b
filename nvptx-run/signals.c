#include "nvptx-run/signals.h"

#include <err.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

#include "nvptx-run/options.h"

#define GRACE_MICROSECONDS 250000

static volatile sig_atomic_t alarms;
static struct ptxio_server *_Atomic dumping;

void tidy_up(void)
{
	struct ptxio_server *server = dumping;

	if (server)
		ptxio_server_abandon_dumps(server);
	dumping = NULL;
}

/* The signal is back at its default, and takes effect when this returns. */
static void on_fatal_signal(int signal)
{
	tidy_up();
	(void)raise(signal);
}

void tidy_up_on_signals(struct ptxio_server *server)
{
	static const int fatal[] = { SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE,
				     SIGTERM, SIGXCPU, SIGXFSZ };
	struct sigaction action = { .sa_handler = on_fatal_signal,
				    .sa_flags = SA_RESETHAND },
			 inherited;

	dumping = server;
	for (size_t i = 0; i < sizeof(fatal) / sizeof(*fatal); i++)
		if (sigaction(fatal[i], NULL, &inherited) == 0 &&
		    inherited.sa_handler == SIG_DFL)
			sigaction(fatal[i], &action, NULL);
}

/*
 * The first alarm asks the poll loop to leave. It may be stuck in the JIT, in a
 * blocking launch or on a full stderr, so the later ones do not ask.
 */
static void on_alarm(int signal)
{
	(void)signal;
	if (++alarms == 2 && write(STDERR_FILENO, TIMEOUT_MESSAGE,
				   sizeof(TIMEOUT_MESSAGE) - 1)) {
		/* Nothing more can be done about a failure. */
	}
	if (alarms >= 2) {
		tidy_up();
		_exit(EXIT_TIMEOUT);
	}
}

void start_timer(double seconds)
{
	struct sigaction action = { .sa_handler = on_alarm,
				    .sa_flags = SA_RESTART | SA_NODEFER };
	int64_t microseconds = (int64_t)(seconds * 1e6) + 1;
	struct itimerval timer = {
		.it_value = { microseconds / 1000000, microseconds % 1000000 },
		.it_interval = { 0, GRACE_MICROSECONDS },
	};
	sigset_t only_alarm;

	sigemptyset(&only_alarm);
	sigaddset(&only_alarm, SIGALRM);
	if (sigaction(SIGALRM, &action, NULL) < 0 ||
	    sigprocmask(SIG_UNBLOCK, &only_alarm, NULL) < 0 ||
	    setitimer(ITIMER_REAL, &timer, NULL) < 0)
		err(EXIT_ERROR, "cannot set the timer");
}

bool timed_out(void)
{
	return alarms;
}
