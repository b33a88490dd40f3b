/* read and write by a whole warp or block. */
#ifndef PTXIO_DEVICE_GROUP_H
#define PTXIO_DEVICE_GROUP_H

#include <ptxio/device/transfer.h>

#ifdef PTXIO_HAVE_TEAMS

/* Meeting first also keeps the leader from holding a slot for latecomers. */
PTXIO_OUT_OF_LINE PTXIO_CONVERGENT long
ptxio_group_transfer(bool whole_block, ptxio_u16 op, int fd, const void *buffer,
		     size_t count, long offset)
{
	enum ptxio_team team = whole_block ? PTXIO_TEAM_BLOCK : PTXIO_TEAM_WARP;
	struct ptxio_job job;

	ptxio_job_begin(&job, op, fd, buffer, count, offset);
	job.fd = (int)ptxio_meet(team, (ptxio_u32)job.fd);
	job.buffer = (ptxio_u8 *)(size_t)ptxio_meet(team, (size_t)job.buffer);
	job.count = ptxio_meet(team, job.count);
	job.offset = (long)ptxio_meet(team, (ptxio_u64)job.offset);
	if (ptxio_is_local(job.buffer))
		return -PTXIO_EFAULT;
	return ptxio_job_run(&job, team);
}

PTXIO_API long ptxio_warp_read(int fd, void *buffer, size_t count)
{
	return ptxio_group_transfer(false, PTXIO_OP_read, fd, buffer, count, 0);
}

PTXIO_API long ptxio_warp_write(int fd, const void *buffer, size_t count)
{
	return ptxio_group_transfer(false, PTXIO_OP_write, fd, buffer, count,
				    0);
}

PTXIO_API long ptxio_warp_pread(int fd, void *buffer, size_t count, long offset)
{
	return ptxio_group_transfer(false, PTXIO_OP_pread, fd, buffer, count,
				    offset);
}

PTXIO_API long ptxio_warp_pwrite(int fd, const void *buffer, size_t count,
				 long offset)
{
	return ptxio_group_transfer(false, PTXIO_OP_pwrite, fd, buffer, count,
				    offset);
}

PTXIO_API long ptxio_block_read(int fd, void *buffer, size_t count)
{
	return ptxio_group_transfer(true, PTXIO_OP_read, fd, buffer, count, 0);
}

PTXIO_API long ptxio_block_write(int fd, const void *buffer, size_t count)
{
	return ptxio_group_transfer(true, PTXIO_OP_write, fd, buffer, count, 0);
}

PTXIO_API long ptxio_block_pread(int fd, void *buffer, size_t count,
				 long offset)
{
	return ptxio_group_transfer(true, PTXIO_OP_pread, fd, buffer, count,
				    offset);
}

PTXIO_API long ptxio_block_pwrite(int fd, const void *buffer, size_t count,
				  long offset)
{
	return ptxio_group_transfer(true, PTXIO_OP_pwrite, fd, buffer, count,
				    offset);
}

#endif

#endif
