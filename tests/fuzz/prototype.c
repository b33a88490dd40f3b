/* The prototypes of host calls. A refusal must give its reason. */
#include <string.h>

#include "host/extensions/ffi/prototype.h"
#include "tests/fuzz/fuzz.h"

static void check(const struct ptxio_prototype *prototype)
{
	char text[PTXIO_SIGNATURE_TEXT_SIZE];

	REQUIRE(prototype->name[0]);
	REQUIRE(strchr(ptxio_signature_text(text, prototype->signature), ')'));
	for (unsigned int i = 0; i < prototype->count; i++) {
		const struct ptxio_parameter *buffer =
			&prototype->parameters[i];

		for (unsigned int j = 0; j < buffer->factor_count; j++)
			REQUIRE(buffer->factors[j] < prototype->count);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct ptxio_error error;
	struct ptxio_prototype prototype;
	char *text = strndup((const char *)data, size);

	REQUIRE(text);
	error.text[0] = '\0';
	if (ptxio_prototype_parse(&prototype, text, &error) == 0)
		check(&prototype);
	else
		REQUIRE(error.text[0]);
	free(text);
	return 0;
}
