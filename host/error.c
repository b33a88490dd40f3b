#include "host/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

int ptxio_fail(struct ptxio_error *error, int status, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	(void)vsnprintf(error->text, sizeof(error->text), format, arguments);
	va_end(arguments);
	return status;
}

int ptxio_fail_memory(struct ptxio_error *error)
{
	return ptxio_fail(error, -ENOMEM, "out of memory");
}

void ptxio_error_add(struct ptxio_error *error, const char *format, ...)
{
	size_t used = strlen(error->text);
	va_list arguments;

	if (used + 2 >= sizeof(error->text))
		return;
	if (used && error->text[used - 1] != '\n')
		error->text[used++] = '\n';
	va_start(arguments, format);
	(void)vsnprintf(error->text + used, sizeof(error->text) - used, format,
			arguments);
	va_end(arguments);
	used = strlen(error->text);
	while (used && error->text[used - 1] == '\n')
		error->text[--used] = '\0';
}

/* UTF-8's U+0080 to U+009F are controls to a terminal too. */
static size_t control_length(const unsigned char *text)
{
	if (text[0] == 0xc2 && text[1] >= 0x80 && text[1] < 0xa0)
		return 2;
	return text[0] < ' ' || text[0] == 0x7f;
}

char *ptxio_escape(char *buffer, size_t size, const char *text)
{
	const unsigned char *at = (const unsigned char *)text;
	size_t used = 0, escaping = 0;

	for (; *at && used + sizeof("\\000") < size; at++) {
		if (!escaping)
			escaping = control_length(at);
		if (!escaping) {
			buffer[used++] = (char)*at;
			continue;
		}
		escaping--;
		used += snprintf(buffer + used, size - used,
				 *at == '\n' ? "\\n" : "\\%03o", *at);
	}
	buffer[used] = '\0';
	return buffer;
}
