/* The simulator: links a module, and runs its kernels for a few turns. */
#include <stdlib.h>

#include "src/sim/run/machine.h"
#include "tests/fuzz/fuzz.h"

#define ROUNDS 3
#define MEMORY (1 << 20)

static void run(struct sim_machine *machine, const struct sim_kernel *kernel,
		uint32_t threads)
{
	static _Alignas(SIM_MAX_ACCESS)
		uint8_t params[SIM_MAX_PARAM_BYTES + SIM_MAX_ACCESS];
	struct sim_grid grid = {
		.launch = { .kernel = kernel,
			    .grid = { 2, 1, 1 },
			    .block = { threads, 1, 1 },
			    .dynamic_shared = 64,
			    .stack_limit = 4096,
			    .params = params },
	};

	machine->fault = CUDA_SUCCESS;
	sim_start_grid(machine, &grid);
	for (int i = 0; i < ROUNDS && !grid.finished && !machine->fault; i++)
		sim_run_round(machine);
	if (!grid.finished)
		sim_stop_grid(&grid);
}

static void run_all(const uint8_t *data, size_t size, bool is_plain)
{
	struct sim_settings settings;
	struct sim_source source = { .name = "input",
				     .text = (const char *)data,
				     .size = size };
	struct sim_machine machine;
	struct sim_program program = { .owner = &machine,
				       .arch = 90,
				       .is_streamlined = !is_plain,
				       .memory_limit = MEMORY };

	REQUIRE(sim_read_settings(&settings));
	settings.workers = 1;
	if (is_plain)
		settings.interpreter = SIM_PLAIN;
	sim_machine_init(&machine, &settings);
	machine.heap_limit = machine.output.capacity = MEMORY;
	REQUIRE(!sim_link(&program, &source, 1) == !program.errors[0]);
	for (struct sim_symbol *each = program.symbols; each && !program.status;
	     each = each->next) {
		if (each->function && each->item->kind == PTX_ENTRY) {
			run(&machine, sim_kernel_of(&program, each), 1);
			run(&machine, sim_kernel_of(&program, each), 34);
		}
	}
	sim_program_release(&program);
	sim_free_all(&machine);
	free(machine.output.ring);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	run_all(data, size, size % 4 == 0);
	return 0;
}
