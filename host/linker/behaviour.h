/* Sums up what a small function does, by following its values. */
#ifndef PTXIO_LINKER_BEHAVIOUR_H
#define PTXIO_LINKER_BEHAVIOUR_H

#include "src/ptx/ptx.h"

enum ptxio_result {
	PTXIO_RESULT_VARIES, /* with arguments or memory; or there is none */
	PTXIO_RESULT_CONSTANT,
	PTXIO_RESULT_COMPUTED, /* from constants alone, to a value not known */
};

struct ptxio_behaviour {
	/*
	 * It calls another module, or reaches memory other than its own frame
	 * and errno. A body that cannot be read counts too.
	 */
	bool works;
	bool uses_errno;
	bool calls_own_module;
	bool decides; /* it has a guarded instruction */
	bool traps;
	enum ptxio_result result;
	int64_t constant;
};

/* @function must have a body. Return: 0 or -ENOMEM. */
int ptxio_behaviour_of(const struct ptx_module *module,
		       const struct ptx_item *function,
		       struct ptxio_behaviour *behaviour);

#endif
