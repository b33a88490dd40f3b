/* Holds a record lock until stdin ends, after waiting for it if need be. */
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>

int main(void)
{
	struct flock wanted = { .l_type = F_WRLCK, .l_start = 2, .l_len = 5 };
	struct flock held = { .l_type = F_RDLCK };
	int fd = open("shared", O_RDWR | O_CREAT, 0600);

	assert(!fcntl(fd, F_GETLK, &held));
	if (held.l_type != F_UNLCK) {
		assert(fcntl(fd, F_SETLK, &wanted) == -1 && errno == EAGAIN);
		printf("waiting for a %s lock on %ld+%ld\n",
		       held.l_type == F_WRLCK ? "write" : "read", held.l_start,
		       held.l_len);
	}
	assert(!fcntl(fd, F_SETLKW, &wanted));
	puts("locked");
	getchar();
	wanted.l_type = 99;
	assert(fcntl(fd, F_SETLK, &wanted) == -1 && errno == EINVAL);
	return 0;
}
