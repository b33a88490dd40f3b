#include "src/sim/settings.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "src/sim/log.h"

static const char *setting(const char *name)
{
	const char *text = getenv(name);

	return text && *text ? text : NULL;
}

static bool read_number(const char *name, uint64_t min, uint64_t max,
			uint64_t *value)
{
	static const char suffixes[] = "KMG";
	const char *text = setting(name), *suffix;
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

/* Sets @index to the value's place among the |-separated @choices. */
static bool read_choice(const char *name, const char *choices,
			unsigned int *index)
{
	const char *text = setting(name), *choice = choices;

	for (*index = 0; text; ++*index) {
		size_t length = strcspn(choice, "|");

		if (length == strlen(text) && !memcmp(choice, text, length))
			break;
		if (!choice[length]) {
			sim_log("%s is '%.80s', not one of %s", name, text,
				choices);
			return false;
		}
		choice += length + 1;
	}
	return true;
}

bool sim_read_settings(struct sim_settings *settings)
{
	const char *blocking = setting("CUDA_LAUNCH_BLOCKING");
	unsigned int model, schedule;

	*settings = (struct sim_settings){
		.memory = 8ULL << 30,
		.devices = 1,
		.arch = 90,
		.blocking_launch = blocking && !strcmp(blocking, "1"),
		.stats_file = setting("PTXIO_SIM_STATS"),
	};
	if (!read_number("PTXIO_SIM_MEMORY", 0, 256ULL << 30,
			 &settings->memory) ||
	    !read_number("PTXIO_SIM_DEVICES", 0, SIM_MAX_DEVICES,
			 &settings->devices) ||
	    !read_number("PTXIO_SIM_ARCH", 30, 129, &settings->arch) ||
	    !read_number("PTXIO_SIM_SEED", 0, UINT64_MAX, &settings->seed) ||
	    !read_number("PTXIO_SIM_PATIENCE", 0, UINT32_MAX,
			 &settings->patience) ||
	    !read_choice("PTXIO_SIM_MEMORY_MODEL", "strong|weak", &model) ||
	    !read_choice("PTXIO_SIM_SCHEDULE",
			 "auto|lockstep|independent|adversarial", &schedule))
		return false;
	settings->weak_memory = model;
	settings->schedule = schedule;
	return true;
}
