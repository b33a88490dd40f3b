#include "src/sim/check/findings.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <unistd.h>

#include "src/sim/check/suppressions.h"
#include "src/sim/log.h"
#include "src/sim/place.h"
#include "src/text/quote.h"

#define MOST_PRINTED 100
#define MESSAGE_SIZE 1024
/* A count has a fixed width in the JSON file, so that it can be rewritten. */
#define JSON_START "{\"count\": "
#define JSON_COUNT "%-20" PRIu64

struct finding {
	char *key; /* the check and its places */
	char *title;
	uint64_t count, saved_count;
	off_t count_offset; /* 0 if it cannot be rewritten */
	bool is_suppressed;
};

/* How a launch finds a finding again, without naming its place. */
struct shortcut {
	uintptr_t check, insn, other;
};

struct sim_findings {
	struct finding **list;
	size_t count, printed;
	struct ptx_table by_key;
	uint64_t total, summarised;
	int appender, rewriter; /* of the JSON file, or -1 */
	struct sim_suppressions suppressions;

	struct sim_origin **origins;
	size_t origin_count;
	struct ptx_table origins_by_insn;
};

static const char *name_of(enum sim_check check)
{
	static const char *const names[] = { "memory", "race", "init", "sync",
					     "nan" };

	return check ? names[__builtin_ctz(check)] : "fault";
}

static bool open_json(struct sim_findings *findings, const char *path)
{
	findings->appender =
		open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
	if (findings->appender < 0) {
		sim_log("cannot write the findings to %s: %s", path,
			strerror(errno));
		return false;
	}
	findings->rewriter = open(path, O_WRONLY | O_CLOEXEC);
	return true;
}

CUresult sim_open_findings(struct sim_machine *machine)
{
	const char *json = sim_setting("PTXIO_SIM_FINDINGS");
	const char *known = sim_setting("PTXIO_SIM_SUPPRESSIONS");
	struct sim_findings *findings;

	if (!sim_read_checks(&machine->checks))
		return CUDA_ERROR_INVALID_VALUE;
	if (!machine->checks)
		return CUDA_SUCCESS;
	machine->findings = findings = calloc(1, sizeof(*findings));
	if (!findings)
		return CUDA_ERROR_OUT_OF_MEMORY;
	findings->appender = findings->rewriter = -1;
	if ((!json || open_json(findings, json)) &&
	    (!known || sim_read_suppressions(&findings->suppressions, known)))
		return CUDA_SUCCESS;
	/* A program that ignores the error must not seem to have passed. */
	sim_flag_failure();
	return CUDA_ERROR_INVALID_VALUE;
}

void sim_save_counts(struct sim_findings *findings)
{
	for (size_t i = 0; i < findings->count; i++) {
		struct finding *finding = findings->list[i];
		char digits[24];

		if (!finding->count_offset ||
		    finding->count == finding->saved_count)
			continue;
		if (pwrite(findings->rewriter, digits,
			   sprintf(digits, JSON_COUNT, finding->count),
			   finding->count_offset) > 0)
			finding->saved_count = finding->count;
	}
}

/* Names come from the program, and must stay text. */
static void print(char *text)
{
	for (char *c = text; *c; c++)
		if (((unsigned char)*c < ' ' && *c != '\n') || *c == '\x7f')
			*c = '?';
	dprintf(STDERR_FILENO, "ptxio-sim: %s", text);
}

static __attribute__((format(printf, 1, 2))) void say(const char *format, ...)
{
	va_list args;
	char *text;

	va_start(args, format);
	if (vasprintf(&text, format, args) >= 0) {
		print(text);
		free(text);
	}
	va_end(args);
}

void sim_print_summary(struct sim_findings *findings)
{
	size_t places = 0;

	if (!findings || findings->total == findings->summarised)
		return;
	findings->summarised = findings->total;
	for (size_t i = 0; i < findings->count; i++) {
		const struct finding *finding = findings->list[i];

		if (!finding->is_suppressed && ++places <= MOST_PRINTED)
			say("%8" PRIu64 " x %s\n", finding->count,
			    finding->title);
	}
	say("%zu finding%s%s\n", places, places == 1 ? "" : "s",
	    places > MOST_PRINTED ? ", of which only the first are shown" : "");
}

void sim_close_findings(struct sim_findings *findings)
{
	if (!findings)
		return;
	sim_print_summary(findings);
	for (size_t i = 0; i < findings->count; i++) {
		free(findings->list[i]->key);
		free(findings->list[i]->title);
		free(findings->list[i]);
	}
	for (size_t i = 0; i < findings->origin_count; i++) {
		sim_release_party(&findings->origins[i]->party);
		free(findings->origins[i]);
	}
	if (findings->appender >= 0)
		close(findings->appender);
	if (findings->rewriter >= 0)
		close(findings->rewriter);
	sim_release_suppressions(&findings->suppressions);
	ptx_table_release(&findings->by_key);
	ptx_table_release(&findings->origins_by_insn);
	free(findings->list);
	free(findings->origins);
	free(findings);
}

static void count(struct sim_findings *findings, struct finding *finding)
{
	finding->count++;
	findings->total += !finding->is_suppressed;
}

bool sim_count_again(const struct sim_thread *thread, enum sim_check check,
		     const struct sim_insn *insn, const struct sim_insn *other)
{
	struct shortcut key = { check, (uintptr_t)insn, (uintptr_t)other };
	struct finding *finding = ptx_table_get(&thread->grid->checks->found,
						(char *)&key, sizeof(key));

	if (finding)
		count(thread->grid->machine->findings, finding);
	return finding;
}

/* A finding as it is being reported. */
struct report {
	const struct sim_thread *thread;
	enum sim_check check;
	const struct sim_party *first, *second;
	const char *message;
	char kernel[SIM_NAME_SIZE];
};

static const char *form_of(const struct sim_party *party,
			   enum sim_party_form form)
{
	return party && party->forms[form] ? party->forms[form] : "";
}

static void add_shortcut(const struct report *report, struct finding *finding)
{
	struct sim_grid_checks *checks = report->thread->grid->checks;
	struct shortcut *key = ptx_arena_alloc(&checks->arena, sizeof(*key));
	void **slot;

	if (!key)
		return;
	*key = (struct shortcut){ report->check, (uintptr_t)report->first->insn,
				  report->second ?
					  (uintptr_t)report->second->insn :
					  0 };
	slot = ptx_table_slot(&checks->found, (char *)key, sizeof(*key));
	if (slot)
		*slot = finding;
}

/* Either of two places may come first. NULL without memory. */
static char *key_of(const struct report *report)
{
	const char *a = form_of(report->first, SIM_AS_PLACE);
	const char *b = form_of(report->second, SIM_AS_PLACE);
	bool swapped = strcmp(a, b) > 0;
	char *key;

	return asprintf(&key, "%u\n%s\n%s", report->check, swapped ? b : a,
			swapped ? a : b) < 0 ?
		       NULL :
		       key;
}

/* Of inlined code, the outermost line is the one in the user's function. */
static char *title_of(const struct report *report)
{
	const char *place = form_of(report->first, SIM_AS_PLACE);
	size_t length = strlen(place) - !!*place;
	const char *newline = memrchr(place, '\n', length);
	const char *last = newline ? newline + 1 : place;
	char *title;

	return asprintf(&title, "%s at %.*s%s%.*s", name_of(report->check),
			(int)(place + length - last), last,
			newline ? ", through " : "",
			newline ? (int)strcspn(place, "\n") : 0, place) < 0 ?
		       NULL :
		       title;
}

static void write_json(struct sim_findings *findings, struct finding *finding,
		       const struct report *report)
{
	char *line = NULL;
	size_t size;
	FILE *json = open_memstream(&line, &size);
	off_t end;

	if (!json)
		return;
	fprintf(json, JSON_START JSON_COUNT ", \"check\": \"%s\", \"kernel\": ",
		finding->count, name_of(report->check));
	ptxio_quote_json(json, report->kernel);
	fputs(", \"message\": ", json);
	ptxio_quote_json(json, report->message);
	fprintf(json, ", \"parties\": [%s%s%s]}\n",
		form_of(report->first, SIM_AS_JSON), report->second ? ", " : "",
		form_of(report->second, SIM_AS_JSON));
	if (fclose(json) || write(findings->appender, line, size) < S64(size))
		say("cannot write a finding as JSON: %s\n", strerror(errno));
	else if ((end = lseek(findings->appender, 0, SEEK_CUR)) >= S64(size))
		finding->count_offset = end - size + strlen(JSON_START);
	free(line);
}

static bool is_suppressed(const struct sim_findings *findings,
			  const struct report *report)
{
	const struct sim_suppressions *known = &findings->suppressions;
	const char *check = name_of(report->check);

	return sim_is_suppressed(known, check,
				 form_of(report->first, SIM_AS_NAMES)) ||
	       sim_is_suppressed(known, check,
				 form_of(report->second, SIM_AS_NAMES));
}

/* Takes over @key. NULL without memory. */
static struct finding *add_finding(struct sim_findings *findings, char *key,
				   const struct report *report)
{
	struct finding *finding = calloc(1, sizeof(*finding)), **entry = NULL;
	char *title = title_of(report);
	void **slot;

	if (finding && title)
		entry = PTX_APPEND(findings->list, findings->count);
	if (!entry) {
		free(finding);
		free(title);
		free(key);
		return NULL;
	}
	*finding = (struct finding){ .key = key, .title = title };
	slot = ptx_table_slot(&findings->by_key, key, strlen(key));
	if (slot)
		*slot = finding;
	return *entry = finding;
}

static void record(struct report *report, bool is_fault)
{
	const struct sim_grid *grid = report->thread->grid;
	struct sim_findings *findings = grid->machine->findings;
	char *key = key_of(report);
	struct finding *finding =
		key ? ptx_table_get(&findings->by_key, key, strlen(key)) : NULL;
	bool is_new = !finding;

	if (finding)
		free(key);
	else if (key)
		finding = add_finding(findings, key, report);
	if (finding) {
		if (is_new && !is_fault)
			finding->is_suppressed =
				is_suppressed(findings, report);
		count(findings, finding);
		add_shortcut(report, finding);
	}
	if (!is_new || (finding && finding->is_suppressed))
		return;
	sim_flag_failure();
	sim_demangle(grid->launch.kernel->item->name, report->kernel);
	if (!is_fault && findings->printed++ < MOST_PRINTED)
		say("%s: %s\n  in kernel %s\n%s%s", name_of(report->check),
		    report->message, report->kernel,
		    form_of(report->first, SIM_AS_TEXT),
		    form_of(report->second, SIM_AS_TEXT));
	if (finding && findings->appender >= 0)
		write_json(findings, finding, report);
}

void sim_report(const struct sim_thread *thread, enum sim_check check,
		struct sim_party *parties, size_t count, const char *format,
		...)
{
	char message[MESSAGE_SIZE];
	va_list args;

	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	record(&(struct report){ thread, check, parties,
				 count > 1 ? parties + 1 : NULL, message, "" },
	       false);
	sim_release_party(parties);
}

/* Returns 0 for a fault that is of no check's kind. */
static unsigned int check_of(CUresult fault)
{
	if (fault == CUDA_ERROR_ILLEGAL_ADDRESS ||
	    fault == CUDA_ERROR_MISALIGNED_ADDRESS ||
	    fault == CUDA_ERROR_INVALID_ADDRESS_SPACE)
		return SIM_CHECK_MEMORY;
	if (fault == CUDA_ERROR_ILLEGAL_INSTRUCTION ||
	    fault == CUDA_ERROR_LAUNCH_TIMEOUT)
		return SIM_CHECK_SYNC;
	return SIM_NO_CHECK;
}

void sim_record_fault(const struct sim_thread *thread, CUresult result,
		      const char *message)
{
	struct sim_party party = sim_party_now("fault", thread, sim_pc(thread));

	record(&(struct report){ thread, check_of(result), &party, NULL,
				 message, "" },
	       true);
	sim_release_party(&party);
}

static struct sim_origin *origin_for(struct sim_findings *findings,
				     const struct sim_insn *insn)
{
	struct sim_origin *origin = ptx_table_get(
		&findings->origins_by_insn, (char *)&insn, sizeof(void *));
	struct sim_origin **entry;
	void **slot;

	if (origin)
		return origin;
	origin = calloc(1, sizeof(*origin));
	entry = origin ? PTX_APPEND(findings->origins, findings->origin_count) :
			 NULL;
	if (!entry) {
		free(origin);
		return NULL;
	}
	origin->insn = insn;
	origin->number = findings->origin_count;
	slot = ptx_table_slot(&findings->origins_by_insn, (char *)&origin->insn,
			      sizeof(void *));
	if (slot)
		*slot = origin;
	return *entry = origin;
}

uint32_t sim_note_origin(struct sim_thread *thread, const struct sim_insn *insn,
			 const struct sim_touch *touch)
{
	struct sim_origin *origin =
		origin_for(thread->grid->machine->findings, insn);

	if (!origin)
		return 0;
	if (origin->grid == thread->grid->id)
		return origin->number;
	origin->grid = thread->grid->id;
	sim_release_party(&origin->party);
	origin->party = sim_party_now(touch ? "read" : "shuffle", thread, insn);
	if (touch)
		sim_describe(origin->text, thread, touch->address,
			     sim_space_of(touch));
	else
		strcpy(origin->text, "a lane outside a shuffle's mask");
	return origin->number;
}

const struct sim_origin *sim_find_origin(const struct sim_machine *machine,
					 uint32_t number)
{
	const struct sim_findings *findings = machine->findings;

	return number && number <= findings->origin_count ?
		       findings->origins[number - 1] :
		       NULL;
}
