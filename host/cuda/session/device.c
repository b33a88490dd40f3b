#include "host/cuda/session/device.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* -ENOENT means that there is no GPU at all, as opposed to a broken one. */
static int start_driver(struct ptxio_session *session, int ordinal)
{
	const struct ptxio_driver *driver = session->driver;
	CUresult result = driver->cuInit(0);
	int count = 0;

	if (!result)
		result = driver->cuDeviceGetCount(&count);
	if (!result && !count)
		result = CUDA_ERROR_NO_DEVICE;
	if (!result && ordinal >= count)
		return ptxio_fail(&session->error, -ENODEV,
				  "there is no GPU %d: the last is gpu:%d",
				  ordinal, count - 1);
	if (!result)
		result = driver->cuDeviceGet(&session->device, ordinal);
	if (!result)
		return 0;
	ptxio_driver_fail(driver, &session->error, result, "cannot start CUDA");
	if (result == CUDA_ERROR_NO_DEVICE || result == CUDA_ERROR_STUB_LIBRARY)
		return -ENOENT;
	ptxio_driver_add_log(driver, &session->error);
	return -ENODEV;
}

static int use_gpu(struct ptxio_session *session, int ordinal)
{
	int status;

	ptxio_driver_unload(session->driver);
	status = ptxio_driver_load(session->driver, PTXIO_DRIVER_LIBRARY,
				   &session->error);
	return status < 0 ? status : start_driver(session, ordinal);
}

static int use_simulator(struct ptxio_session *session)
{
	int status;

	ptxio_driver_unload(session->driver);
	status = ptxio_driver_load_simulator(session->driver, &session->error);
	return status < 0 ? status : start_driver(session, 0);
}

static int use_either(struct ptxio_session *session)
{
	int status = use_gpu(session, 0);

	if (status != -ENOENT)
		return status;
	(void)snprintf(session->fallback, sizeof(session->fallback), "%.*s",
		       (int)sizeof(session->fallback) - 1, session->error.text);
	return use_simulator(session);
}

/* The N of "gpu:N", 0 for "gpu", or -1. */
static int gpu_ordinal(const char *specification)
{
	unsigned long ordinal;
	char *end;

	if (strcmp(specification, "gpu") == 0)
		return 0;
	if (strncmp(specification, "gpu:", 4) != 0 ||
	    !isdigit((unsigned char)specification[4]))
		return -1;
	ordinal = strtoul(specification + 4, &end, 10);
	return *end || ordinal > INT_MAX ? -1 : (int)ordinal;
}

int ptxio_session_choose_device(struct ptxio_session *session,
				const char *specification)
{
	const char *source = specification ? "the device" : "PTXIO_DEVICE";
	int status;

	if (!specification) {
		specification = getenv("PTXIO_DEVICE");
		if (!specification || !*specification)
			specification = "auto";
	}
	if (strcmp(specification, "auto") == 0)
		status = use_either(session);
	else if (strcmp(specification, "sim") == 0)
		status = use_simulator(session);
	else if (gpu_ordinal(specification) >= 0)
		status = use_gpu(session, gpu_ordinal(specification));
	else
		return ptxio_fail(
			&session->error, -EINVAL,
			"%s must be auto, sim, gpu or gpu:N, not '%s'", source,
			PTXIO_ESCAPED(specification));
	return status == -ENOENT ? -ENODEV : status;
}

int ptxio_session_attribute(const struct ptxio_session *session,
			    CUdevice_attribute attribute)
{
	int value = 0;

	session->driver->cuDeviceGetAttribute(&value, attribute,
					      session->device);
	return value;
}

int ptxio_session_architecture(const struct ptxio_session *session)
{
	if (!session->context)
		return 0;
	return 10 * ptxio_session_attribute(
			    session,
			    CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
	       ptxio_session_attribute(
		       session, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
}
