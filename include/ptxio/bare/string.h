/* The common str* and mem* functions, for programs with no C library. */
#ifndef PTXIO_BARE_STRING_H
#define PTXIO_BARE_STRING_H

#include <stddef.h>

void *memchr(const void *bytes, int wanted, size_t size);
int memcmp(const void *left, const void *right, size_t size);
void *memcpy(void *to, const void *from, size_t size);
void *memmove(void *to, const void *from, size_t size);
void *memset(void *bytes, int value, size_t size);

char *stpcpy(char *to, const char *from);
char *strcat(char *to, const char *from);
char *strchr(const char *string, int wanted);
int strcmp(const char *left, const char *right);
char *strcpy(char *to, const char *from);
size_t strcspn(const char *string, const char *set);
char *strerror(int error);
size_t strlen(const char *string);
char *strncat(char *to, const char *from, size_t limit);
int strncmp(const char *left, const char *right, size_t limit);
char *strncpy(char *to, const char *from, size_t size);
size_t strnlen(const char *string, size_t limit);
char *strpbrk(const char *string, const char *set);
char *strrchr(const char *string, int wanted);
size_t strspn(const char *string, const char *set);
char *strstr(const char *string, const char *wanted);
char *strtok(char *string, const char *separators);
char *strtok_r(char *string, const char *separators, char **rest);

#endif
