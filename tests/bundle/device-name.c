/* Describes the device that PTXIO_DEVICE selects, in one line. */
#include <err.h>
#include <stdlib.h>

#include "host/cuda/session/device.h"

int main(void)
{
	struct ptxio_session *session;
	char name[256] = "";
	int version = 0;

	if (ptxio_session_new(&session) < 0)
		errx(EXIT_FAILURE, "cannot create a session");
	if (ptxio_session_choose_device(session, NULL) < 0) {
		warnx("%s", ptxio_session_error(session));
		ptxio_session_free(session);
		return EXIT_FAILURE;
	}
	session->driver->cuDeviceGetName(name, sizeof(name), session->device);
	session->driver->cuDriverGetVersion(&version);
	printf("%s, sm_%d%d, CUDA %d.%d driver\n", name,
	       ptxio_session_attribute(
		       session, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR),
	       ptxio_session_attribute(
		       session, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR),
	       version / 1000, version % 1000 / 10);
	ptxio_session_free(session);
	return EXIT_SUCCESS;
}
