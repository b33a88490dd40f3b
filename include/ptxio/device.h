/*
 * Host I/O for device code: fixed arity, safe in any thread.
 *
 * Each function acts like its POSIX namesake, but returns a negated PTXIO_E*
 * number on failure and never touches errno. Flags are the PTXIO_* constants
 * of <ptxio/wire/flags.h>. With no server attached, calls give -PTXIO_ENOSYS.
 *
 * Under nvcc and NVRTC this header holds the whole library. In C it declares
 * functions that nvptx-run or a session links in when it loads the program.
 */
#ifndef PTXIO_DEVICE_H
#define PTXIO_DEVICE_H

#include <ptxio/wire.h>

#if defined(__CUDACC__)
#define PTXIO_API PTXIO_INLINE
#elif !defined(PTXIO_API)
#define PTXIO_API
#endif

#if defined(__cplusplus) && !defined(__CUDACC__)
extern "C" {
#endif

PTXIO_API int ptxio_open(const char *path, int flags, int mode);
PTXIO_API int ptxio_close(int fd);
PTXIO_API int ptxio_dup(int fd);
PTXIO_API int ptxio_dup2(int fd, int new_fd);
PTXIO_API int ptxio_fcntl(int fd, int command, int argument);
/* fcntl's F_GETLK, F_SETLK and F_SETLKW. The host process holds the locks. */
PTXIO_API int ptxio_lock_range(int fd, int command,
			       struct ptxio_range_lock *lock);

/* These return the count so far, and an error only if nothing moved. */
PTXIO_API long ptxio_read(int fd, void *buffer, size_t count);
PTXIO_API long ptxio_write(int fd, const void *buffer, size_t count);
PTXIO_API long ptxio_pread(int fd, void *buffer, size_t count, long offset);
PTXIO_API long ptxio_pwrite(int fd, const void *buffer, size_t count,
			    long offset);

#if defined(__CUDACC__) || defined(__NVPTX__) || defined(__nvptx__)
/*
 * The same for a whole warp or block, which shares the copying. Every one of
 * its threads must call, as for __syncwarp() or __syncthreads(). The arguments
 * of the first count, and all get the result. A buffer in local memory gives
 * -PTXIO_EFAULT.
 */
PTXIO_API long ptxio_warp_read(int fd, void *buffer, size_t count);
PTXIO_API long ptxio_warp_write(int fd, const void *buffer, size_t count);
PTXIO_API long ptxio_warp_pread(int fd, void *buffer, size_t count,
				long offset);
PTXIO_API long ptxio_warp_pwrite(int fd, const void *buffer, size_t count,
				 long offset);
PTXIO_API long ptxio_block_read(int fd, void *buffer, size_t count);
PTXIO_API long ptxio_block_write(int fd, const void *buffer, size_t count);
PTXIO_API long ptxio_block_pread(int fd, void *buffer, size_t count,
				 long offset);
PTXIO_API long ptxio_block_pwrite(int fd, const void *buffer, size_t count,
				  long offset);
#endif

PTXIO_API long ptxio_lseek(int fd, long offset, int whence);
PTXIO_API int ptxio_fstat(int fd, struct ptxio_stat *status);
PTXIO_API int ptxio_ftruncate(int fd, long length);
PTXIO_API int ptxio_fsync(int fd);
/* Returns 1 for a terminal, or else an error: usually -PTXIO_ENOTTY. */
PTXIO_API int ptxio_isatty(int fd);

PTXIO_API int ptxio_stat(const char *path, struct ptxio_stat *status);
PTXIO_API int ptxio_lstat(const char *path, struct ptxio_stat *status);
PTXIO_API int ptxio_access(const char *path, int mode);
PTXIO_API int ptxio_chmod(const char *path, int mode);
PTXIO_API int ptxio_unlink(const char *path);
PTXIO_API int ptxio_rename(const char *from, const char *to);
PTXIO_API int ptxio_link(const char *from, const char *to);
PTXIO_API int ptxio_symlink(const char *target, const char *path);
PTXIO_API long ptxio_readlink(const char *path, char *buffer, size_t size);
PTXIO_API int ptxio_mkdir(const char *path, int mode);
PTXIO_API int ptxio_rmdir(const char *path);

/* An open folder is a descriptor, which ptxio_lseek() to 0 rewinds. */
PTXIO_API int ptxio_opendir(const char *path);
/* Returns 1 with an entry, or 0 at the end. Threads each get different ones. */
PTXIO_API int ptxio_readdir(int fd, struct ptxio_dirent *entry);
PTXIO_API int ptxio_closedir(int fd);

/* Returns the length of the name, or -PTXIO_ERANGE if it does not fit. */
PTXIO_API long ptxio_getcwd(char *buffer, size_t size);
/*
 * Stores the value as snprintf would and returns its whole length, or
 * -PTXIO_ENOENT if the variable is not set.
 */
PTXIO_API long ptxio_getenv(const char *name, char *buffer, size_t size);
/* Returns the host process's id of the kind @which, a PTXIO_ID_*. */
PTXIO_API long ptxio_getid(int which);
PTXIO_API int ptxio_clock_gettime(int clock, struct ptxio_timespec *time);

/*
 * C99 formatting. @arguments points to the promoted values, each at its
 * natural alignment: what CUDA's vprintf takes, and what a va_list is on nvptx.
 */
PTXIO_API int ptxio_vdprintf(int fd, const char *format, const void *arguments);
PTXIO_API int ptxio_vsnprintf(char *buffer, size_t size, const char *format,
			      const void *arguments);

/*
 * Dumps write an array in C order to a file, which appears whole or not at all.
 * @type is NumPy's: "b1", "i1" to "i8", "u1" to "u8", "f2", "f4", "f8", "c8" or
 * "c16". @pitch is the bytes from one row to the next, or 0 for no gaps.
 */
PTXIO_API int ptxio_dump_npy(const char *path, const void *data,
			     const char *type, int ndim, const size_t *shape);
/* The same for an array whose first index varies fastest. */
PTXIO_API int ptxio_dump_npy_fortran(const char *path, const void *data,
				     const char *type, int ndim,
				     const size_t *shape);
PTXIO_API int ptxio_dump_npy_2d(const char *path, const void *data,
				const char *type, size_t rows, size_t columns,
				size_t pitch);
PTXIO_API int ptxio_dump_csv(const char *path, const void *data,
			     const char *type, size_t rows, size_t columns,
			     size_t pitch);
/*
 * Pictures, in grey or in colour: @low is black and @high is white. If the two
 * are equal, the least and the greatest finite element take their place.
 */
PTXIO_API int ptxio_dump_pgm(const char *path, const void *data,
			     const char *type, size_t rows, size_t columns,
			     size_t pitch, double low, double high);
PTXIO_API int ptxio_dump_ppm(const char *path, const void *data,
			     const char *type, size_t rows, size_t columns,
			     size_t pitch, double low, double high);

#if defined(__CUDACC__) || defined(__NVPTX__) || defined(__nvptx__)
/* ptxio_dump_npy() by a whole block, on the terms of ptxio_block_write(). */
PTXIO_API int ptxio_block_dump_npy(const char *path, const void *data,
				   const char *type, int ndim,
				   const size_t *shape);
#endif
/*
 * Copies @pattern with numbers for {step}, {block} and {thread}. Returns
 * @buffer, or NULL and an empty name if it does not fit; a dump refuses either.
 */
PTXIO_API const char *ptxio_dump_name(char *buffer, size_t size,
				      const char *pattern, size_t step);

/*
 * What a call of a listed host function comes to: see <ptxio/wire/host_call.h>.
 * Arguments and the result are their bits. A failure aborts.
 */
PTXIO_API ptxio_u64 ptxio_call_host(const char *name, ptxio_u64 signature,
				    const ptxio_u64 *arguments);

/* Ends the run: this thread now, and each other thread at its next call. */
PTXIO_API __attribute__((noreturn)) void ptxio_exit(int status);
/* Tells the host the cause, then traps. */
PTXIO_API __attribute__((noreturn)) void ptxio_abort(const char *cause);
PTXIO_API __attribute__((noreturn)) void
ptxio_assert_fail(const char *condition, const char *file, int line,
		  const char *function);

#if defined(__cplusplus) && !defined(__CUDACC__)
}
#endif

/* C code that must carry the library itself defines PTXIO_IMPLEMENTATION. */
#if defined(__CUDACC__) || defined(PTXIO_IMPLEMENTATION)
#include <ptxio/device/calls.h>
#include <ptxio/device/dump.h>
#include <ptxio/device/group.h>
#include <ptxio/device/host_call.h>
#include <ptxio/device/print.h>
#include <ptxio/device/transfer.h>
#endif

#ifdef __CUDACC__
#include <ptxio/device/cuda.h>
#endif

#endif
