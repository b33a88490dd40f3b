#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

int main(void) /* runs in a GPU thread */
{
	int fd = open("hello.txt", O_WRONLY | O_CREAT | O_TRUNC, 0644);

	printf("wrote %zd bytes\n", write(fd, "Hello, host\n", 12));
	return close(fd);
}
