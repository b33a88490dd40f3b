/* Lists each folder that it is given, and those below. */
#include <dirent.h>
#include <stdio.h>
#include <string.h>

static int walk(const char *path)
{
	DIR *folder = opendir(path);
	struct dirent *entry;
	char below[512];
	int failures = 0;

	if (!folder) {
		perror(path);
		return 1;
	}
	if (readdir(folder))
		rewinddir(folder);
	while ((entry = readdir(folder))) {
		if (!strcmp(entry->d_name, ".") || !strcmp(entry->d_name, ".."))
			continue;
		snprintf(below, sizeof(below), "%s/%s", path, entry->d_name);
		printf("%s %lu\n", below, entry->d_ino);
		if (entry->d_type == DT_DIR)
			failures += walk(below);
	}
	return failures + (closedir(folder) < 0);
}

int main(int argc, char **argv)
{
	int failures = 0;

	for (int i = 1; i < argc; i++)
		failures += walk(argv[i]);
	return failures;
}
