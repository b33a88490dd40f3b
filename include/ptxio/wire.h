/* The wire format, which the device library and the server share. */
#ifndef PTXIO_WIRE_H
#define PTXIO_WIRE_H

#include <ptxio/wire/calls.h>
#include <ptxio/wire/errors.h>
#include <ptxio/wire/flags.h>
#include <ptxio/wire/format.h>
#include <ptxio/wire/host_call.h>
#include <ptxio/wire/message.h>
#include <ptxio/wire/slot.h>

#endif
