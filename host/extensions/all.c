#include "host/extensions/all.h"

#include "host/extensions/dump/dump.h"
#include "host/extensions/ffi/host_call.h"
#include "host/extensions/format/format.h"
#include "host/extensions/regions.h"

int ptxio_server_add_extensions(struct ptxio_server *server)
{
	bool added = ptxio_server_extend(server, &ptxio_format_extension) &&
		     ptxio_server_extend(server, &ptxio_dump_extension) &&
		     ptxio_server_extend(server, &ptxio_regions_extension) &&
		     ptxio_server_functions(server);

	return added ? 0 : -ENOMEM;
}
