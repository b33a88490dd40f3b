/* nvrtc OPTION... <SOURCE >PTX: compiles with NVRTC. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include <nvrtc.h>

int main(int argc, char **argv)
{
	nvrtcProgram program;
	char *source = NULL, *text;
	size_t size = 0;
	nvrtcResult result;

	if (getdelim(&source, &size, '\0', stdin) < 0 ||
	    nvrtcCreateProgram(&program, source, "stdin.cu", 0, NULL, NULL))
		errx(EXIT_FAILURE, "cannot read the source");
	free(source);
	result =
		nvrtcCompileProgram(program, argc - 1, (const char **)argv + 1);
	if (!nvrtcGetProgramLogSize(program, &size) && (text = malloc(size))) {
		nvrtcGetProgramLog(program, text);
		(void)fputs(text, stderr);
		free(text);
	}
	if (result || nvrtcGetPTXSize(program, &size) || !(text = malloc(size)))
		errx(EXIT_FAILURE, "%s", nvrtcGetErrorString(result));
	nvrtcGetPTX(program, text);
	(void)fputs(text, stdout);
	free(text);
	nvrtcDestroyProgram(&program);
	return EXIT_SUCCESS;
}
