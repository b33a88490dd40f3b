/* What a program owns, and its errors. */
#include "src/sim/program.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void sim_link_error(struct sim_program *program, CUresult status,
		    const struct sim_unit *unit, unsigned int line,
		    const char *format, ...)
{
	size_t used = strlen(program->errors), room;
	char message[768];
	va_list args;
	int size;

	if (!program->status)
		program->status = status;
	va_start(args, format);
	vsnprintf(message, sizeof(message), format, args);
	va_end(args);
	room = sizeof(program->errors) - used;
	size = unit ? snprintf(program->errors + used, room,
			       "%.256s, line %u: error: %s\n", unit->name, line,
			       message) :
		      snprintf(program->errors + used, room, "error: %s\n",
			       message);
	if ((size_t)size >= room)
		program->errors[used] = '\0';
}

void *sim_program_alloc(struct sim_program *program, size_t size)
{
	void *memory = ptx_arena_alloc(&program->arena, size);

	if (!memory)
		sim_link_error(program, CUDA_ERROR_OUT_OF_MEMORY, NULL, 0,
			       "out of memory");
	return memory;
}

void sim_release_managed(struct sim_managed *managed)
{
	for (size_t i = 0; i < managed->count; i++) {
		const char *name = managed->regions[i]->name;

		sim_free(managed->regions[i]);
		free((void *)name);
	}
	free((void *)managed->regions);
	*managed = (struct sim_managed){ 0 };
}

void sim_program_release(struct sim_program *program)
{
	for (struct sim_symbol *symbol = program->symbols; symbol;
	     symbol = symbol->next) {
		if (symbol->region && !symbol->borrowed)
			sim_free(symbol->region);
		if (symbol->function)
			free(symbol->function->joins);
	}
	for (size_t i = 0; i < program->unit_count; i++)
		ptx_release(&program->units[i].module);
	for (size_t i = 0; i < SIM_MAX_WORKERS; i++)
		free((void *)program->last_regions[i]);
	free((void *)program->functions);
	ptx_table_release(&program->globals);
	ptx_table_release(&program->mnemonics);
	ptx_arena_release(&program->arena);
}
