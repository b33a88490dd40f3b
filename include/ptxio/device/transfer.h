/* A path of release 0.1.0, with its names. Include <ptxio/device.h> instead. */
#ifndef PTXIO_DEVICE_TRANSFER_H
#define PTXIO_DEVICE_TRANSFER_H

#include <ptxio/detail/cooperative.h>
#include <ptxio/device/client.h>
#include <ptxio/device/team.h>

struct ptxio_job {
	const void *buffer;
	size_t count;
	long offset;
	int fd;
	ptxio_u16 op;
};

PTXIO_INLINE void ptxio_job_begin(struct ptxio_job *job, ptxio_u16 op, int fd,
				  const void *buffer, size_t count, long offset)
{
	struct ptxio_job begun = { buffer, count, offset, fd, op };

	*job = begun;
}

PTXIO_FLATTENED long ptxio_job_run(struct ptxio_job *job, enum ptxio_team team)
{
	return PTXIO_BY_TEAM(team,
			     ptxio_transfer(job->op, job->fd, job->buffer,
					    job->count, job->offset),
			     ptxio_group_transfer(team == PTXIO_TEAM_BLOCK,
						  job->op, job->fd, job->buffer,
						  job->count, job->offset));
}

PTXIO_INLINE ptxio_u32 ptxio_claimed(ptxio_u32 index)
{
	return ptxio_claim(index) ? index : PTXIO_NO_SLOT;
}

#endif
