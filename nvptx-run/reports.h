/* The files of --log and --trace, opened so that no data is lost. */
#ifndef NVPTX_RUN_REPORTS_H
#define NVPTX_RUN_REPORTS_H

#include "nvptx-run/file_id.h"
#include "nvptx-run/options.h"

struct report {
	const char *option; /* NULL if no file was named */
	struct file_id file;
	int fd;		/* -1 until it is open */
	bool inherited; /* @fd duplicates a descriptor of the caller's */
};

struct reports {
	const struct options *options;
	struct report log, trace;
	bool log_started;
};

/*
 * Exits, having changed no file, if a report would harm one that the run uses.
 * Then starts the log if that replaces nothing, so that it gets load errors.
 */
void prepare_reports(struct reports *reports, const struct options *options);

/*
 * Replaces the files' contents. Call it once the program has loaded: until then
 * a forgotten name may have shifted the program into a report's place.
 */
void start_reports(struct reports *reports, struct ptxio_server *server);

#endif
