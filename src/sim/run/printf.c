/* The driver's vprintf, with its limits: 32 arguments, and late output. */
#include <stdlib.h>

#include "src/sim/run/machine.h"

#define MAX_ARGUMENTS 32
#define MAX_FIELD (1 << 20)

struct printer {
	struct sim_thread *thread;
	FILE *out;
	const char *format;
	uint64_t arguments;
	int count;
	bool faulted;
};

static uint64_t next_argument(struct printer *printer, unsigned int size)
{
	uint64_t value = 0;

	printer->arguments = sim_align_up(printer->arguments, size);
	if (printer->count < MAX_ARGUMENTS && !printer->faulted) {
		printer->faulted =
			!sim_peek(printer->thread, printer->arguments,
				  PTX_GENERIC, size, &value);
		printer->count++;
	}
	printer->arguments += size;
	return value;
}

/* The caller frees it. NULL after a fault, or without memory. */
static char *copy_string(struct printer *printer, uint64_t address,
			 size_t limit)
{
	char *text = NULL;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	if (!out)
		return NULL;
	printer->faulted |=
		!sim_read_string(printer->thread, address, limit, out);
	if (fclose(out) || printer->faulted) {
		free(text);
		return NULL;
	}
	return text;
}

static int read_field(struct printer *printer)
{
	long value;
	char *end;

	if (*printer->format == '*') {
		printer->format++;
		value = S32(next_argument(printer, 4));
	} else {
		value = strtol(printer->format, &end, 10);
		printer->format = end;
	}
	return SIM_MAX(-MAX_FIELD, SIM_MIN(value, MAX_FIELD));
}

static void print_string(struct printer *printer, const char *spec, int width,
			 int precision)
{
	uint64_t address = next_argument(printer, 8);
	char *text = address ? copy_string(printer, address,
					   precision < 0 ? SIZE_MAX :
							   (size_t)precision) :
			       NULL;

	fprintf(printer->out, spec, width, precision, text ? text : "(null)");
	free(text);
}

static uint64_t integer_argument(struct printer *printer, const char *length,
				 bool is_signed)
{
	enum ptx_type type = is_signed ? PTX_S32 : PTX_U32;

	if (*length == 'h')
		type -= length[1] == 'h' ? 2 : 1;
	else if (strchr("lzjt", *length))
		type++;
	return sim_extend(
		next_argument(printer, SIM_MAX(sim_type_size(type), 4)), type);
}

/* The host's printf gets a rebuilt conversion, never the device's text. */
static void print_conversion(struct printer *printer)
{
	const char *start = printer->format++, *flags = printer->format,
		   *length;
	int flag_count = strspn(flags, "-+ #0"), width, precision = -1;
	char spec[32], conversion;

	printer->format += flag_count;
	width = read_field(printer);
	if (*printer->format == '.') {
		printer->format++;
		precision = read_field(printer);
	}
	length = printer->format;
	printer->format += strspn(length, "hlLzjt");
	conversion = *printer->format;
	printer->format += conversion != '\0';
	snprintf(spec, sizeof(spec), "%%%.*s*.*%s%c", SIM_MIN(flag_count, 16),
		 flags, strchr("diouxX", conversion) ? "ll" : "", conversion);
	if (!conversion || !strchr("%diouxXaAeEfFgGcps", conversion))
		fwrite(start, 1, printer->format - start, printer->out);
	else if (conversion == '%')
		fputc('%', printer->out);
	else if (conversion == 's')
		print_string(printer, spec, width, precision);
	else if (conversion == 'c')
		fprintf(printer->out, spec, width, -1,
			(int)next_argument(printer, 4));
	else if (conversion == 'p')
		fprintf(printer->out, spec, width, -1,
			(void *)next_argument(printer, 8));
	else if (strchr("diouxX", conversion))
		fprintf(printer->out, spec, width, precision,
			integer_argument(printer, length,
					 strchr("di", conversion)));
	else
		fprintf(printer->out, spec, width, precision,
			F64(next_argument(printer, 8)));
}

static bool append(struct sim_output *output, const char *text, size_t size)
{
	bool stored;

	pthread_mutex_lock(&output->lock);
	if (!output->ring)
		output->ring = malloc(output->capacity);
	stored = output->ring;
	for (size_t i = 0; stored && i < size; i++) {
		output->ring[(output->start + output->size) %
			     output->capacity] = text[i];
		if (output->size < output->capacity)
			output->size++;
		else
			output->start = (output->start + 1) % output->capacity;
	}
	pthread_mutex_unlock(&output->lock);
	return stored;
}

void sim_flush_output(struct sim_output *output)
{
	pthread_mutex_lock(&output->lock);
	if (output->size) {
		size_t first =
			SIM_MIN(output->size, output->capacity - output->start);

		fwrite(output->ring + output->start, 1, first, stdout);
		fwrite(output->ring, 1, output->size - first, stdout);
		fflush(stdout);
		output->start = output->size = 0;
	}
	pthread_mutex_unlock(&output->lock);
}

/* Returns the number of arguments, or -2 without memory. */
static int print(struct printer *printer)
{
	char *text = NULL;
	size_t size;
	bool stored;

	printer->out = open_memstream(&text, &size);
	if (!printer->out)
		return -2;
	while (*printer->format && !printer->faulted)
		if (*printer->format == '%')
			print_conversion(printer);
		else
			fputc(*printer->format++, printer->out);
	stored = !fclose(printer->out) && !printer->faulted &&
		 append(&printer->thread->grid->machine->output, text, size);
	free(text);
	return stored ? printer->count : -2;
}

enum sim_stop sim_device_vprintf(struct sim_thread *thread,
				 const struct sim_insn *insn)
{
	struct printer printer = { .thread = thread,
				   .arguments = SLOT(thread, insn->b) };
	uint64_t address = SLOT(thread, insn->a);
	char *format =
		address ? copy_string(&printer, address, SIZE_MAX) : NULL;

	printer.format = format;
	SLOT(thread, insn->d) = format ? print(&printer) : address ? -2 : -1;
	free(format);
	return printer.faulted ? SIM_FAULTED : SIM_GO_ON;
}
