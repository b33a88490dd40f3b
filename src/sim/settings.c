#include "src/sim/settings.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "src/sim/log.h"

#define DEFAULT_CUDA_VERSION 13000
#define CARD_NAMES "tiny|small|h100"

static const struct sim_card cards[] = {
	{ 4, 1024, 32, 8ULL << 30 },
	{ 14, 1024, 16, 4ULL << 30 }, /* GeForce GTX 1650 */
	{ 132, 2048, 32, 80ULL << 30 },
};

const char *sim_setting(const char *name)
{
	const char *text = getenv(name);

	return text && *text ? text : NULL;
}

static bool read_number(const char *name, uint64_t min, uint64_t max,
			uint64_t *value)
{
	static const char suffixes[] = "KMG";
	const char *text = sim_setting(name), *suffix;
	unsigned int shift = 0;
	char *end;

	if (!text)
		return true;
	errno = 0;
	*value = strtoull(text, &end, 10);
	suffix = *end ? strchr(suffixes, toupper((unsigned char)*end)) : NULL;
	if (suffix) {
		shift = 10 * (suffix - suffixes + 1);
		end++;
	}
	if (isdigit((unsigned char)*text) && !errno && !*end &&
	    *value <= max >> shift && *value << shift >= min) {
		*value <<= shift;
		return true;
	}
	sim_log("%s is '%.80s', not a number from %llu to %llu", name, text,
		(unsigned long long)min, (unsigned long long)max);
	return false;
}

bool sim_find_choice(const char *word, size_t size, const char *choices,
		     unsigned int *index)
{
	for (*index = 0;; ++*index) {
		size_t length = strcspn(choices, "|");

		if (length == size && !memcmp(choices, word, length))
			return true;
		if (!choices[length])
			return false;
		choices += length + 1;
	}
}

static bool read_choice(const char *name, const char *choices,
			unsigned int *index)
{
	const char *text = sim_setting(name);

	*index = 0;
	if (!text || sim_find_choice(text, strlen(text), choices, index))
		return true;
	sim_log("%s is '%.80s', not one of %s", name, text, choices);
	return false;
}

bool sim_read_checks(unsigned int *checks)
{
	const char *word = sim_setting("PTXIO_SIM_CHECK");
	unsigned int index;

	for (*checks = 0; word;) {
		size_t length = strcspn(word, ",");

		if (!sim_find_choice(word, length, SIM_CHECK_NAMES, &index)) {
			sim_log("PTXIO_SIM_CHECK has '%.*s', not one of %s",
				(int)length, word, SIM_CHECK_NAMES);
			return false;
		}
		*checks |= 1U << index;
		word = word[length] ? word + length + 1 : NULL;
	}
	return true;
}

unsigned int sim_ptx_version_of(unsigned int major, unsigned int minor)
{
	/* CUDA 12.6 brought no new PTX. */
	return 10 * (major - 4) + minor - (major == 12 && minor >= 6);
}

static bool is_release(const char *text)
{
	return text && !fnmatch("1[1-3].[0-9]", text, 0);
}

unsigned int sim_cuda_version(void)
{
	const char *text = sim_setting("PTXIO_SIM_CUDA");

	if (!is_release(text))
		return DEFAULT_CUDA_VERSION;
	return 1000 * (10 + text[1] - '0') + 10 * (text[3] - '0');
}

/* Only a driver of a stated release has a newest .version. */
static bool read_release(struct sim_settings *settings)
{
	const char *text = sim_setting("PTXIO_SIM_CUDA");
	unsigned int version = sim_cuda_version();

	if (text && !is_release(text)) {
		sim_log("PTXIO_SIM_CUDA is '%.80s', not a version from 11.0 to "
			"13.9",
			text);
		return false;
	}
	settings->cuda_version = version;
	settings->newest_ptx =
		text ? sim_ptx_version_of(version / 1000, version % 1000 / 10) :
		       0;
	return true;
}

static bool has_avx2(void)
{
#ifdef __x86_64__
	return __builtin_cpu_supports("avx2") &&
	       __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
#else
	return false;
#endif
}

static bool read_speed(struct sim_settings *settings)
{
	unsigned int interpreter;
	cpu_set_t cores;

	/* It fails only if there are more cores than the set can hold. */
	settings->workers = SIM_MAX_WORKERS;
	if (!sched_getaffinity(0, sizeof(cores), &cores) &&
	    CPU_COUNT(&cores) < SIM_MAX_WORKERS)
		settings->workers = CPU_COUNT(&cores);
	if (!read_number("PTXIO_SIM_WORKERS", 1, SIM_MAX_WORKERS,
			 &settings->workers) ||
	    !read_choice("PTXIO_SIM_INTERPRETER", "fastest|portable|plain",
			 &interpreter))
		return false;
	settings->interpreter = interpreter == SIM_PLAIN ? SIM_PLAIN :
				interpreter == SIM_AVX2 && has_avx2() ?
							   SIM_AVX2 :
							   SIM_PORTABLE;
	return true;
}

bool sim_read_settings(struct sim_settings *settings)
{
	const char *blocking = sim_setting("CUDA_LAUNCH_BLOCKING");
	unsigned int card, model, schedule, ask_tools;

	if (!read_choice("PTXIO_SIM_CARD", CARD_NAMES, &card))
		return false;
	*settings = (struct sim_settings){
		.card = &cards[card],
		.memory = cards[card].memory,
		.devices = 1,
		.arch = 90,
		.blocking_launch = blocking && !strcmp(blocking, "1"),
		.watches_signals = sim_setting("PTXIO_SIM_SIGNALS"),
		.stats_file = sim_setting("PTXIO_SIM_STATS"),
	};
	if (!read_number("PTXIO_SIM_MEMORY", 0, 256ULL << 30,
			 &settings->memory) ||
	    !read_number("PTXIO_SIM_DEVICES", 0, SIM_MAX_DEVICES,
			 &settings->devices) ||
	    !read_number("PTXIO_SIM_ARCH", 30, 129, &settings->arch) ||
	    !read_number("PTXIO_SIM_SEED", 0, UINT64_MAX, &settings->seed) ||
	    !read_number("PTXIO_SIM_PATIENCE", 0, UINT32_MAX,
			 &settings->patience) ||
	    !read_release(settings) || !read_speed(settings) ||
	    !read_choice("PTXIO_SIM_PTXAS", "0|1", &ask_tools) ||
	    !read_choice("PTXIO_SIM_MEMORY_MODEL", "strong|weak", &model) ||
	    !read_choice("PTXIO_SIM_SCHEDULE",
			 "auto|lockstep|independent|adversarial", &schedule))
		return false;
	settings->ask_tools = ask_tools;
	settings->weak_memory = model;
	settings->schedule = schedule;
	settings->repeats = sim_setting("PTXIO_SIM_SEED") || model ||
			    schedule || settings->patience ||
			    settings->stats_file;
	return true;
}
