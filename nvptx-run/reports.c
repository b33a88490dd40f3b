#include "nvptx-run/reports.h"

#include <dirent.h>
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

__attribute__((noreturn)) static void cannot_create(const struct report *report)
{
	err(EXIT_ERROR, "%s: cannot create the file", report->option);
}

/* Whether writing can replace what is there, or what someone else writes. */
static bool stores_data(const struct file_id *file)
{
	return !file->exists || S_ISREG(file->status.st_mode) ||
	       S_ISBLK(file->status.st_mode);
}

static bool is_pipe(const struct file_id *file)
{
	return S_ISFIFO(file->status.st_mode);
}

static bool is_empty(const struct file_id *file)
{
	return !file->exists ||
	       (S_ISREG(file->status.st_mode) && !file->status.st_size);
}

/* One more than the highest descriptor that is open. */
static int descriptor_bound(void)
{
	DIR *folder = opendir("/proc/self/fd");
	const struct dirent *entry;
	long highest = STDERR_FILENO;

	/* Without /proc, try the numbers that a shell can name or pick. */
	if (!folder)
		return 256;
	while ((entry = readdir(folder))) {
		long fd = strtol(entry->d_name, NULL, 10);

		highest = fd > highest ? fd : highest;
	}
	closedir(folder);
	return (int)highest + 1;
}

/* The launcher's own descriptors close on exec; inherited ones do not. */
static bool is_inherited(int fd)
{
	return fcntl(fd, F_GETFD) == 0;
}

static bool is_for_input(int fd)
{
	return fd == STDIN_FILENO ||
	       (fcntl(fd, F_GETFL) & O_ACCMODE) == O_RDONLY;
}

/*
 * Returns the lowest inherited descriptor that writes to the report's file, or
 * -1. Terminals and sockets may be read too, as their input is another stream.
 */
static int find_inherited_writer(const struct report *report)
{
	const struct file_id *file = &report->file;
	int writer = -1;

	for (int fd = descriptor_bound() - 1; fd >= 0; fd--) {
		if (!is_inherited(fd) || !descriptor_leads_to(fd, file))
			continue;
		if (!is_for_input(fd))
			writer = fd;
		else if (fd == STDIN_FILENO &&
			 (stores_data(file) || is_pipe(file)))
			usage_error("%s would overwrite the standard input",
				    report->option);
		else if (stores_data(file))
			usage_error("%s would overwrite the input on "
				    "descriptor %d",
				    report->option, fd);
	}
	return writer;
}

static bool appends(int fd)
{
	return fcntl(fd, F_GETFL) & O_APPEND;
}

/*
 * Opening the file again would give a second offset, and the two writers would
 * overwrite each other. A duplicate shares the offset, and O_APPEND.
 */
static void share_descriptor(struct report *report, int fd)
{
	if (stores_data(&report->file) && !appends(fd) &&
	    lseek(fd, 0, SEEK_CUR) < report->file.status.st_size)
		usage_error("%s would overwrite the data on descriptor %d",
			    report->option, fd);
	report->fd = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	if (report->fd < 0)
		cannot_create(report);
	report->inherited = true;
}

/* As FILE, --option=FILE, key=FILE, -oFILE or @FILE. */
static bool argument_names(const char *argument, const struct file_id *file)
{
	const char *equals = strchr(argument, '=');
	bool has_letter =
		argument[0] == '-' && argument[1] && argument[1] != '-';

	return path_leads_to(argument, file) ||
	       (equals && path_leads_to(equals + 1, file)) ||
	       (has_letter && path_leads_to(argument + 2, file)) ||
	       (argument[0] == '@' && path_leads_to(argument + 1, file));
}

static void spare_command_line(const struct report *report,
			       const struct options *options)
{
	const struct file_id *file = &report->file;

	/* A pipe that the caller writes to is an output, whoever names it. */
	if (!stores_data(file) && (!is_pipe(file) || report->inherited))
		return;
	if (path_leads_to(options->argv[0], file))
		usage_error("%s would overwrite the program", report->option);
	for (int i = 1; i < options->argc; i++)
		if (argument_names(options->argv[i], file))
			usage_error("%s would overwrite the file in the "
				    "program's argument %d",
				    report->option, i);
}

static int is_library(struct dl_phdr_info *library, size_t size, void *file)
{
	(void)size;
	return path_leads_to(library->dlpi_name, file);
}

/* Those of --host-call, the ones that they need, and later the driver. */
static void spare_libraries(struct report *report)
{
	if (report->option && report->file.exists &&
	    dl_iterate_phdr(is_library, &report->file))
		usage_error("%s would overwrite a library that is in use",
			    report->option);
}

static bool is_json(const char *path)
{
	const char *extension = path ? strrchr(path, '.') : NULL;

	return extension && strcasecmp(extension, ".json") == 0;
}

/* A JSON trace takes all of its file, and keeps rewriting the end. */
static void check_json(const struct report *report, int writer)
{
	const struct file_id *file = &report->file;

	if ((file->exists && !S_ISREG(file->status.st_mode)) ||
	    (writer >= 0 && appends(writer)))
		errx(EXIT_ERROR, "--trace: cannot trace: JSON needs a regular "
				 "file, not appended to");
	if (writer >= 0 && (writer <= STDERR_FILENO || !is_empty(file)))
		usage_error("--trace would overwrite the output on "
			    "descriptor %d",
			    writer);
}

/* Finds the usual failures before either report has touched its file. */
static void check_writable(const struct report *report)
{
	if (!report->file.exists || report->inherited)
		return;
	errno = EISDIR;
	if (S_ISDIR(report->file.status.st_mode) ||
	    faccessat(AT_FDCWD, report->file.path, W_OK, AT_EACCESS) < 0)
		cannot_create(report);
}

static void plan_report(struct report *report, const char *option,
			const char *path, bool json)
{
	int status, writer;

	report->option = option;
	status = identify_path(path, &report->file);
	if (status < 0) {
		errno = -status;
		cannot_create(report);
	}
	writer = find_inherited_writer(report);
	if (json)
		check_json(report, writer);
	else if (writer >= 0)
		share_descriptor(report, writer);
	check_writable(report);
	spare_libraries(report);
}

/* Two duplicates of one descriptor take turns, as on a terminal. */
static void keep_apart(const struct report *log, const struct report *trace)
{
	if (log->option && trace->option && stores_data(&log->file) &&
	    same_file(&log->file, &trace->file) &&
	    !(log->inherited && trace->inherited))
		usage_error("--log and --trace name one file; a --trace with "
			    "no name goes to the log");
}

/* O_EXCL, because a file that has appeared since was never checked. */
static void open_report(struct report *report)
{
	int flags = O_WRONLY | O_CREAT | O_NOCTTY | O_CLOEXEC;

	if (!report->option || report->fd >= 0)
		return;
	report->fd = open(report->file.path,
			  report->file.exists ? flags : flags | O_EXCL, 0666);
	if (report->fd < 0)
		cannot_create(report);
}

static void empty_report(const struct report *report)
{
	if (!report->inherited && S_ISREG(report->file.status.st_mode) &&
	    ftruncate(report->fd, 0) < 0)
		cannot_create(report);
}

/* The server has its own copy of stderr for the program. */
static void start_log(struct reports *reports)
{
	struct report *log = &reports->log;

	if (!log->option || reports->log_started)
		return;
	open_report(log);
	empty_report(log);
	if (dup2(log->fd, STDERR_FILENO) < 0)
		err(EXIT_ERROR, "--log");
	close(log->fd);
	reports->log_started = true;
}

static void start_trace(const struct reports *reports,
			struct ptxio_server *server)
{
	const struct report *trace = &reports->trace;
	bool json = is_json(reports->options->trace_file);

	if (trace->option)
		empty_report(trace);
	if (ptxio_server_trace(server,
			       trace->option ? trace->fd : STDERR_FILENO,
			       json ? PTXIO_TRACE_JSON : PTXIO_TRACE_TEXT) < 0)
		errx(EXIT_ERROR, "--trace: %s", ptxio_server_error(server));
	if (trace->option)
		close(trace->fd);
}

static bool replaces_nothing(const struct report *report)
{
	return report->inherited || !stores_data(&report->file) ||
	       is_empty(&report->file);
}

void prepare_reports(struct reports *reports, const struct options *options)
{
	struct report *log = &reports->log, *trace = &reports->trace;

	*reports = (struct reports){ .options = options,
				     .log.fd = -1,
				     .trace.fd = -1 };
	if (options->log_file) {
		plan_report(log, "--log", options->log_file, false);
		spare_command_line(log, options);
	}
	if (options->trace_file) {
		plan_report(trace, "--trace", options->trace_file,
			    is_json(options->trace_file));
		spare_command_line(trace, options);
	}
	keep_apart(log, trace);
	if (replaces_nothing(log))
		start_log(reports);
}

void start_reports(struct reports *reports, struct ptxio_server *server)
{
	spare_libraries(&reports->log);
	spare_libraries(&reports->trace);
	/* Neither file is emptied until both are open. */
	if (!reports->log_started)
		open_report(&reports->log);
	open_report(&reports->trace);
	start_log(reports);
	if (reports->options->trace)
		start_trace(reports, server);
}
