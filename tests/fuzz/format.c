/*
 * Formats: any bytes as a packed format, and any text as a format that the
 * device packs, which the host must then take as well formed.
 */
#include <errno.h>

#include <ptxio/detail/format.h>

#include "host/extensions/format/render.h"
#include "tests/fuzz/fuzz.h"

#define LONGEST 512

static struct ptxio_renderer renderer;

static void render_packed_by_device(const char *format, const void *arguments)
{
	static _Alignas(PTXIO_VECTOR_SIZE)
		ptxio_u8 payload[256 + PTXIO_VECTOR_SIZE];
	struct ptxio_cursor cursor = { format, arguments, 0, 0 };
	struct ptxio_packer packer;

	/* A message stays empty at the format's end and at a %n. */
	do {
		packer = (struct ptxio_packer){ .payload = payload,
						.capacity = 256 };
		ptxio_pack_format(&packer, &cursor);
		ptxio_pack_end(&packer);
		REQUIRE(packer.size <= packer.capacity);
		REQUIRE(ptxio_render_format(&renderer, (const char *)payload,
					    packer.size) != -EINVAL);
	} while (packer.size);
}

/* Every argument is the address of a string, which suits any conversion. */
static void render_as_format(const uint8_t *data, size_t size)
{
	static const int string[400] = { [0 ... 398] = 'w' };
	static const void *const arguments[LONGEST] = { [0 ... LONGEST - 1] =
								string };
	char format[LONGEST + 1] = "";

	memcpy(format, data, size < LONGEST ? size : LONGEST);
	render_packed_by_device(format, arguments);
}

/* A window is a slice of the whole text. */
static void render_in_a_window(const char *packed, size_t size)
{
	static char whole[MOST_TEXT];
	int64_t length = ptxio_render_format(&renderer, packed, size);
	size_t offset = renderer.size / 3, count = renderer.size / 2;

	REQUIRE(length <= MOST_TEXT);
	memcpy(whole, renderer.text, renderer.size);
	REQUIRE(ptxio_render_window(&renderer, packed, size, offset, count) ==
		length);
	REQUIRE(renderer.size == count);
	REQUIRE(memcmp(renderer.text, whole + offset, count) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (!renderer.text)
		REQUIRE(ptxio_renderer_init(&renderer) == 0);
	renderer.limit = MOST_TEXT;
	render_in_a_window((const char *)data, size);
	render_as_format(data, size);
	return 0;
}
