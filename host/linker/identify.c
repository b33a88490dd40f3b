#include "host/linker/identify.h"

#include <elf.h>
#include <stdbool.h>
#include <string.h>

#define ELF_MACHINE_CUDA 190

#define MAGIC(bytes) bytes, sizeof(bytes) - 1
#define GET_PTX "compile to PTX instead (ptxio-cc, or nvcc -ptx)"
#define SAVE_AS_UTF8 "UTF-16 text: save it as ASCII or UTF-8"

static const struct {
	const char *magic;
	size_t size;
	const char *kind;
} formats[] = {
	{ MAGIC(ELFMAG), "a host executable or object: run it directly or "
			 "under ptxio-sim, or " GET_PTX },
	{ MAGIC("\x50\xed\x55\xba"), "a fatbin: " GET_PTX },
	{ MAGIC("BC\xc0\xde"), "LLVM bitcode: compile it with ptxio-cc" },
	{ MAGIC("!<arch>\n"), "an archive: link it into a program first" },
	{ MAGIC("\x1f\x8b"), "compressed with gzip: unpack it first" },
	{ MAGIC("#!"), "a script: run it directly" },
	{ MAGIC("\xff\xfe"), SAVE_AS_UTF8 },
	{ MAGIC("\xfe\xff"), SAVE_AS_UTF8 },
};

static bool is_cubin(const char *text, size_t size)
{
	Elf64_Ehdr header;

	if (size < sizeof(header))
		return false;
	memcpy(&header, text, sizeof(header));
	return memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 &&
	       header.e_machine == ELF_MACHINE_CUDA;
}

const char *ptxio_identify_file(const char *text, size_t size)
{
	if (is_cubin(text, size))
		return "a cubin: " GET_PTX;
	for (size_t i = 0; i < sizeof(formats) / sizeof(*formats); i++)
		if (size >= formats[i].size &&
		    memcmp(text, formats[i].magic, formats[i].size) == 0)
			return formats[i].kind;
	if (!memmem(text, size, MAGIC(".version")) &&
	    (memmem(text, size, MAGIC("#include")) ||
	     memmem(text, size, MAGIC("main("))))
		return "C source: compile it first, with ptxio-cc clang-19 "
		       "FILE -o PROGRAM";
	return NULL;
}
