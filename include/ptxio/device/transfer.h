/*
 * read and write, one chunk per message, by a team of any size. With a second
 * slot, the team copies one chunk while the host works on another.
 */
#ifndef PTXIO_DEVICE_TRANSFER_H
#define PTXIO_DEVICE_TRANSFER_H

#include <ptxio/device/client.h>
#include <ptxio/device/team.h>

#define PTXIO_NO_SLOT 0xffffffffu

/* Each member has a copy, and keeps all but the request's message in step. */
struct ptxio_job {
	struct ptxio_request request;
	ptxio_u8 *buffer;
	size_t count, done;
	long offset;
	int fd;
	int error;
	ptxio_u32 size;	       /* of the chunk that the host has */
	ptxio_u32 front, back; /* that chunk's slot, and one for the next */
	ptxio_u16 op;
	bool writing;
	bool steady; /* the file has said that it makes no caller wait */
	bool over;
};

PTXIO_INLINE void ptxio_job_begin(struct ptxio_job *job, ptxio_u16 op, int fd,
				  const void *buffer, size_t count, long offset)
{
	job->buffer = (ptxio_u8 *)buffer;
	job->count = count;
	job->done = 0;
	job->offset = offset;
	job->fd = fd;
	job->error = 0;
	job->op = op;
	job->writing = op == PTXIO_OP_write || op == PTXIO_OP_pwrite ||
		       op == PTXIO_OP_parcel_put;
	job->steady = job->over = false;
	job->request.reply.words[0] = job->request.reply.words[1] = 0;
}

/* Asks for the next chunk. The four calls' arguments have one type. */
PTXIO_INLINE struct ptxio_message *ptxio_job_describe(struct ptxio_job *job)
{
	struct ptxio_message *message =
		ptxio_begin(&job->request, PTXIO_OP_read);

	message->op = job->op;
	message->as.read.fd = job->fd;
	message->as.read.count = job->size;
	message->as.read.offset = (long)((size_t)job->offset + job->done);
	return message;
}

/* Gives every member the leader's reply. */
PTXIO_FLATTENED void ptxio_job_share(struct ptxio_job *job,
				     enum ptxio_team team)
{
	struct ptxio_request *request = &job->request;

	request->reply.words[0] = ptxio_meet(team, request->reply.words[0]);
	request->reply.words[1] = ptxio_meet(team, request->reply.words[1]);
}

/* Takes in the final reply to a chunk. */
PTXIO_INLINE void ptxio_job_advance(struct ptxio_job *job)
{
	const struct ptxio_reply *reply = &job->request.reply.fields;

	if (reply->result < 0)
		job->error = (int)reply->result;
	else
		job->done += (size_t)reply->result;
	job->steady = reply->flags & PTXIO_REPLY_MORE;
	job->over = reply->result != job->size || job->done == job->count ||
		    !(job->writing || job->steady);
}

PTXIO_INLINE ptxio_u32 ptxio_job_chunk(const struct ptxio_job *job,
				       size_t start)
{
	return ptxio_at_most(job->count - start,
			     ptxio_attached_port()->chunk_size);
}

PTXIO_OUT_OF_LINE void ptxio_job_copy(const struct ptxio_job *job,
				      enum ptxio_team team, ptxio_u32 slot,
				      size_t start, ptxio_u32 size)
{
	ptxio_copy(job->writing ? PTXIO_TO_PAYLOAD : PTXIO_FROM_PAYLOAD,
		   ptxio_payload_at(slot), job->buffer + start, size,
		   ptxio_team_rank(team), ptxio_team_size(team));
}

/* Sends the job's next chunk, which for a write is in the front slot. */
PTXIO_OUT_OF_LINE void ptxio_job_post(struct ptxio_job *job)
{
	struct ptxio_message *message = ptxio_job_describe(job);

	message->size = job->writing ? job->size : 0;
	message->skew = (ptxio_u16)ptxio_skew_of(job->buffer + job->done);
	ptxio_identify(&message->caller);
	ptxio_post(&job->request, job->front);
}

PTXIO_INLINE ptxio_u32 ptxio_claimed(ptxio_u32 index)
{
	return ptxio_claim(index) ? index : PTXIO_NO_SLOT;
}

/* A second slot is taken only if it is free now, so no holder ever waits. */
PTXIO_FLATTENED bool ptxio_job_claim(struct ptxio_job *job,
				     enum ptxio_team team, ptxio_u32 index)
{
	ptxio_u32 front = PTXIO_NO_SLOT, back = PTXIO_NO_SLOT;
	ptxio_u64 both;

	if (ptxio_team_rank(team) == 0)
		front = ptxio_claimed(index);
	if (front != PTXIO_NO_SLOT && job->steady)
		back = ptxio_claimed((front + 1) %
				     ptxio_attached_port()->slot_count);
	both = ptxio_meet(team, (ptxio_u64)back << 32 | front);
	job->front = (ptxio_u32)both;
	job->back = (ptxio_u32)(both >> 32);
	return job->front != PTXIO_NO_SLOT;
}

PTXIO_FLATTENED void ptxio_job_release(const struct ptxio_job *job,
				       enum ptxio_team team)
{
	ptxio_meet(team, 0);
	if (ptxio_team_rank(team) != 0)
		return;
	ptxio_release(job->front);
	if (job->back != PTXIO_NO_SLOT)
		ptxio_release(job->back);
}

PTXIO_FLATTENED void ptxio_job_send(struct ptxio_job *job, enum ptxio_team team)
{
	job->size = ptxio_job_chunk(job, job->done);
	ptxio_meet(team, 0);
	if (ptxio_team_rank(team) == 0)
		ptxio_job_post(job);
}

/*
 * Sees the posted chunk through, and returns whether it posted another. That
 * follows the reply, so the host never goes on after a short transfer.
 */
PTXIO_FLATTENED bool ptxio_job_overlap(struct ptxio_job *job,
				       enum ptxio_team team)
{
	const struct ptxio_reply *reply = &job->request.reply.fields;
	ptxio_u32 answered = job->front, size;
	size_t start = job->done + job->size;
	bool goes_on;

	if (job->writing && job->back != PTXIO_NO_SLOT)
		ptxio_job_copy(job, team, job->back, start,
			       ptxio_job_chunk(job, start));
	if (ptxio_team_rank(team) == 0)
		ptxio_await_reply(&job->request, job->front);
	ptxio_job_share(job, team);
	if (reply->status != PTXIO_STATUS_DONE)
		return false;
	start = job->done;
	size = ptxio_at_most(reply->size, job->size);
	ptxio_job_advance(job);
	goes_on = !job->over && job->back != PTXIO_NO_SLOT;
	if (goes_on) {
		job->front = job->back;
		job->back = answered;
		ptxio_job_send(job, team);
	}
	if (!job->writing)
		ptxio_job_copy(job, team, answered, start, size);
	return goes_on;
}

/* ptxio_attempt() for a job: moves one chunk, or with two slots all it can. */
PTXIO_FLATTENED ptxio_u32 ptxio_job_attempt(struct ptxio_job *job,
					    enum ptxio_team team,
					    ptxio_u32 index)
{
	if (!ptxio_job_claim(job, team, index))
		return PTXIO_STATUS_SLOT_BUSY;
	if (job->writing)
		ptxio_job_copy(job, team, job->front, job->done,
			       ptxio_job_chunk(job, job->done));
	ptxio_job_send(job, team);
	while (ptxio_job_overlap(job, team))
		continue;
	ptxio_job_release(job, team);
	return job->request.reply.fields.status;
}

PTXIO_OUT_OF_LINE ptxio_u32 ptxio_thread_attempt(struct ptxio_job *job,
						 ptxio_u32 index)
{
	return ptxio_job_attempt(job, PTXIO_TEAM_THREAD, index);
}

/* The leader makes a call that has no payload, and all learn how it went. */
PTXIO_FLATTENED void ptxio_job_call(struct ptxio_job *job, enum ptxio_team team)
{
	ptxio_meet(team, 0);
	if (ptxio_team_rank(team) == 0)
		ptxio_exchange(&job->request);
	ptxio_job_share(job, team);
	if (job->request.reply.fields.status == PTXIO_STATUS_CANCELLED)
		ptxio_end_thread();
}

PTXIO_INLINE bool ptxio_job_is_in_region(const struct ptxio_job *job)
{
	const struct ptxio_port *port = ptxio_attached_port();

	PTXIO_ROLLED
	for (ptxio_u32 i = 0; i < port->region_count; i++)
		if (job->count >= port->regions[i].least &&
		    ptxio_region_holds(&port->regions[i], (size_t)job->buffer,
				       job->count))
			return true;
	return false;
}

/* Lets the host move the bytes, until it declines to. */
PTXIO_FLATTENED void ptxio_job_run_by_address(struct ptxio_job *job,
					      enum ptxio_team team)
{
	while (!job->over) {
		job->size = ptxio_at_most(job->count - job->done,
					  PTXIO_REGION_CHUNK);
		ptxio_job_describe(job)->as.read.address =
			(size_t)job->buffer + job->done;
		ptxio_job_call(job, team);
		if (job->request.reply.fields.flags & PTXIO_REPLY_DECLINED)
			return;
		ptxio_job_advance(job);
	}
}

/* Like ptxio_exchange(), this holds no slot between attempts. */
PTXIO_FLATTENED void ptxio_job_run_by_payload(struct ptxio_job *job,
					      enum ptxio_team team)
{
	struct ptxio_request *request = &job->request;

	ptxio_first_try(request, ptxio_thread_hash() / ptxio_team_size(team));
	while (!job->over) {
		ptxio_u32 index = ptxio_slot_to_try(request);
		ptxio_u32 status = team == PTXIO_TEAM_THREAD ?
					   ptxio_thread_attempt(job, index) :
					   ptxio_job_attempt(job, team, index);

		if (status == PTXIO_STATUS_CANCELLED)
			ptxio_end_thread();
		if (status == PTXIO_STATUS_BEGUN) {
			ptxio_ask_for_result(request);
			ptxio_job_call(job, team);
			ptxio_job_advance(job);
		}
		if (status == PTXIO_STATUS_DONE || status == PTXIO_STATUS_BEGUN)
			ptxio_first_try(request, index);
		else
			ptxio_await_next_try(request, status);
	}
}

/* Even an empty transfer is sent, for the host to check the descriptor. */
PTXIO_FLATTENED long ptxio_job_run(struct ptxio_job *job, enum ptxio_team team)
{
	const struct ptxio_port *port = ptxio_attached_port();

	if (!port)
		return -PTXIO_ENOSYS;
	if ((long)job->count < 0)
		return -PTXIO_EINVAL;
	if (!job->buffer && job->count)
		return -PTXIO_EFAULT;
	if (port->flags & PTXIO_PORT_SHORT_IO)
		job->count = ptxio_job_chunk(job, 0);
	if (ptxio_meet(team, ptxio_job_is_in_region(job)))
		ptxio_job_run_by_address(job, team);
	ptxio_job_run_by_payload(job, team);
	return job->done ? (long)job->done : job->error;
}

PTXIO_OUT_OF_LINE long ptxio_transfer(ptxio_u16 op, int fd, const void *buffer,
				      size_t count, long offset)
{
	struct ptxio_job job;

	ptxio_job_begin(&job, op, fd, buffer, count, offset);
	return ptxio_job_run(&job, PTXIO_TEAM_THREAD);
}

PTXIO_API long ptxio_read(int fd, void *buffer, size_t count)
{
	return ptxio_transfer(PTXIO_OP_read, fd, buffer, count, 0);
}

PTXIO_API long ptxio_write(int fd, const void *buffer, size_t count)
{
	return ptxio_transfer(PTXIO_OP_write, fd, buffer, count, 0);
}

PTXIO_API long ptxio_pread(int fd, void *buffer, size_t count, long offset)
{
	return ptxio_transfer(PTXIO_OP_pread, fd, buffer, count, offset);
}

PTXIO_API long ptxio_pwrite(int fd, const void *buffer, size_t count,
			    long offset)
{
	return ptxio_transfer(PTXIO_OP_pwrite, fd, buffer, count, offset);
}

#endif
