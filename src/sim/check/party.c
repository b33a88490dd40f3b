#include "src/sim/check/party.h"

#include <stdlib.h>

#include "src/sim/place.h"
#include "src/text/quote.h"

#define MOST_CALLERS 12

struct writer {
	struct sim_party party;
	FILE *streams[SIM_PARTY_FORMS];
	size_t sizes[SIM_PARTY_FORMS];
	unsigned int frames, lines;
};

static void write_json_line(FILE *json, const struct sim_line *line)
{
	fputs("{\"function\": ", json);
	ptxio_quote_json(json, line->function);
	if (line->file) {
		fputs(", \"file\": ", json);
		ptxio_quote_json(json, line->file);
		fprintf(json, ", \"line\": %u", line->line);
	}
	if (line->module)
		fprintf(json, ", \"ptx_line\": %u", line->ptx_line);
	fputc('}', json);
}

/* The driver's own functions are nobody's place. */
static void write_frame(struct writer *writer,
			const struct sim_function *function,
			const struct sim_insn *insn, bool is_place)
{
	struct sim_line lines[SIM_MAX_INLINING];
	size_t count = sim_lines_at(function, insn, lines);
	FILE *const *out = writer->streams;
	char text[SIM_LINE_SIZE];

	for (const struct sim_line *line = lines; line < lines + count;
	     line++) {
		sim_format_line(line, text);
		fprintf(out[SIM_AS_TEXT], "    #%u %s\n", writer->frames, text);
		fputs(writer->lines++ ? ", " : "", out[SIM_AS_JSON]);
		write_json_line(out[SIM_AS_JSON], line);
		fprintf(out[SIM_AS_NAMES], "%s\n", line->function);
		if (line->file)
			fprintf(out[SIM_AS_NAMES], "%s:%u\n", line->file,
				line->line);
		if (is_place && line->file)
			fprintf(out[SIM_AS_PLACE], "%s:%u\n", line->file,
				line->line);
		else if (is_place)
			fprintf(out[SIM_AS_PLACE], "%s\n", text);
	}
	writer->frames++;
}

static struct sim_party finish(struct writer *writer)
{
	if (writer->streams[SIM_AS_JSON])
		fputs("]}", writer->streams[SIM_AS_JSON]);
	for (int i = 0; i < SIM_PARTY_FORMS; i++)
		if (writer->streams[i])
			fclose(writer->streams[i]);
	return writer->party;
}

static bool start(struct writer *writer, const char *role,
		  const uint32_t *thread, const uint32_t block[3])
{
	FILE **out = writer->streams;

	for (int i = 0; i < SIM_PARTY_FORMS; i++) {
		out[i] = open_memstream(&writer->party.forms[i],
					&writer->sizes[i]);
		if (!out[i])
			return false;
	}
	fprintf(out[SIM_AS_TEXT], "  %s in", role);
	fprintf(out[SIM_AS_JSON], "{\"role\": \"%s\", ", role);
	if (thread) {
		fprintf(out[SIM_AS_TEXT], " thread (%u,%u,%u) of", thread[0],
			thread[1], thread[2]);
		fprintf(out[SIM_AS_JSON], "\"thread\": [%u, %u, %u], ",
			thread[0], thread[1], thread[2]);
	}
	fprintf(out[SIM_AS_TEXT], " block (%u,%u,%u)\n", block[0], block[1],
		block[2]);
	fprintf(out[SIM_AS_JSON], "\"block\": [%u, %u, %u], \"frames\": [",
		block[0], block[1], block[2]);
	return true;
}

struct sim_party sim_party_now(const char *role,
			       const struct sim_thread *thread,
			       const struct sim_insn *insn)
{
	struct writer writer = { .party.insn = insn };
	bool in_driver = thread->function->unit->is_runtime;
	uint32_t id[6];

	sim_identify(thread, id);
	if (!start(&writer, role, id, id + 3))
		return finish(&writer);
	write_frame(&writer, thread->function, insn, !in_driver);
	for (uint32_t i = 1; i <= SIM_MIN(thread->depth, MOST_CALLERS); i++) {
		const struct sim_frame *frame =
			&thread->frames[thread->depth - i];

		write_frame(&writer, frame->function, frame->call,
			    in_driver && i == 1);
	}
	return finish(&writer);
}

struct sim_party sim_party_then(const char *role, const struct sim_grid *grid,
				uint32_t block, int thread,
				const struct sim_insn *insn)
{
	const struct sim_launch *launch = &grid->launch;
	struct writer writer = { .party.insn = insn };
	uint32_t in_block[3], in_grid[3];

	sim_split_index(in_block, SIM_MAX(thread, 0), launch->block);
	sim_split_index(in_grid, block, launch->grid);
	if (start(&writer, role, thread < 0 ? NULL : in_block, in_grid))
		write_frame(&writer,
			    sim_function_of(launch->kernel->program, insn),
			    insn, true);
	return finish(&writer);
}

void sim_release_party(struct sim_party *party)
{
	for (int i = 0; i < SIM_PARTY_FORMS; i++)
		free(party->forms[i]);
	*party = (struct sim_party){ 0 };
}
