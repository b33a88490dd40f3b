/* The environment variables that configure the simulator, and its shape. */
#ifndef SIM_SETTINGS_H
#define SIM_SETTINGS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SIM_MAX_DEVICES 16
#define SIM_MAX_WORKERS 64

#define SIM_WARP_SIZE 32
#define SIM_MAX_BLOCK_THREADS 1024
#define SIM_MAX_BLOCK_Z 64
#define SIM_MAX_GRID_YZ 65535
#define SIM_REGISTER_FILE 65536
/* How many threads really run at once, whatever the card claims. */
#define SIM_RESIDENT_THREADS (4 * SIM_MAX_BLOCK_THREADS)
#define SIM_RESIDENT_WARPS (SIM_RESIDENT_THREADS / SIM_WARP_SIZE)
#define SIM_MAX_STACK (512 << 10)
#define SIM_MAX_STATIC_SHARED (48 << 10)
#define SIM_MAX_SHARED (227 << 10)
#define SIM_MAX_CONST (64 << 10)
#define SIM_MAX_PARAM_BYTES 32764

enum sim_schedule {
	SIM_AUTO,
	SIM_LOCKSTEP,
	SIM_INDEPENDENT,
	SIM_ADVERSARIAL,
};

enum sim_interpreter_choice {
	SIM_AVX2, /* "fastest", where the processor has it */
	SIM_PORTABLE,
	SIM_PLAIN,
};

#define SIM_CHECK_NAMES "memory|race|init|sync|nan"

enum sim_check {
	SIM_NO_CHECK = 0,
	SIM_CHECK_MEMORY = 1,
	SIM_CHECK_RACE = 2,
	SIM_CHECK_INIT = 4,
	SIM_CHECK_SYNC = 8,
	SIM_CHECK_NAN = 16,
};

struct sim_card {
	unsigned int multiprocessors;
	unsigned int threads, blocks; /* that one multiprocessor can hold */
	uint64_t memory;
};

struct sim_settings {
	const struct sim_card *card;
	unsigned int cuda_version; /* as cuDriverGetVersion gives it */
	unsigned int newest_ptx;   /* 84 for .version 8.4, or 0 for any */
	uint64_t memory, devices, arch, seed;
	uint64_t patience; /* in queries by the host; 0 has no end */
	uint64_t workers;  /* the host threads that may share a grid */
	enum sim_schedule schedule;
	enum sim_interpreter_choice interpreter;
	bool weak_memory;
	bool repeats; /* the settings ask for a run that repeats exactly */
	bool blocking_launch;
	bool watches_signals;
	bool ask_tools; /* ptxas and nvlink */
	const char *stats_file;
};

/* Logs what is wrong with a bad value, and returns false. */
bool sim_read_settings(struct sim_settings *settings);
/* The same for a mask of checks, which each context reads as it starts. */
bool sim_read_checks(unsigned int *checks);
/* Sets @index to the word's place among the |-separated @choices. */
bool sim_find_choice(const char *word, size_t size, const char *choices,
		     unsigned int *index);
/* The variable's value; NULL if it is unset or empty. */
const char *sim_setting(const char *name);
/* PTXIO_SIM_CUDA alone, or its default if it is bad. */
unsigned int sim_cuda_version(void);
/* The newest .version that the release of CUDA knows. */
unsigned int sim_ptx_version_of(unsigned int major, unsigned int minor);

#endif
