/*
 * The threads that make one transfer together. Their leader, the first, speaks
 * to the host, and all of them copy. A team of one needs no synchronisation.
 */
#ifndef PTXIO_DEVICE_TEAM_H
#define PTXIO_DEVICE_TEAM_H

#include <ptxio/device/copy.h>

enum ptxio_team {
	PTXIO_TEAM_THREAD,
	PTXIO_TEAM_WARP,
	PTXIO_TEAM_BLOCK,
};

#if defined(__CUDACC__) || defined(__NVPTX__)
#define PTXIO_HAVE_TEAMS

#ifdef __CUDACC__
#define PTXIO_SHARED __shared__
#define PTXIO_CONVERGENT
#else
#define PTXIO_SHARED __attribute__((address_space(3), loader_uninitialized))
/* Or else clang may give the leader a barrier of its own. */
#define PTXIO_CONVERGENT __attribute__((convergent))
#endif

PTXIO_INLINE ptxio_u32 ptxio_team_rank(enum ptxio_team team)
{
	if (team == PTXIO_TEAM_THREAD)
		return 0;
	return team == PTXIO_TEAM_WARP ?
		       ptxio_thread_in_block() % PTXIO_WARP_SIZE :
		       ptxio_thread_in_block();
}

/* A block's last warp may be short. */
PTXIO_INLINE ptxio_u32 ptxio_team_size(enum ptxio_team team)
{
	ptxio_u32 first = ptxio_thread_in_block() - ptxio_team_rank(team);

	if (team == PTXIO_TEAM_THREAD)
		return 1;
	return team == PTXIO_TEAM_WARP ?
		       ptxio_at_most(ptxio_block_size() - first,
				     PTXIO_WARP_SIZE) :
		       ptxio_block_size();
}

PTXIO_INLINE ptxio_u32 ptxio_from_first_lane(ptxio_u32 value, ptxio_u32 lanes)
{
	__asm__ __volatile__("shfl.sync.idx.b32 %0, %0, 0, 31, %1;"
			     : "+r"(value)
			     : "r"(lanes));
	return value;
}

PTXIO_INLINE ptxio_u64 ptxio_warp_meet(ptxio_u64 value)
{
	ptxio_u32 lanes =
		~0u >> (PTXIO_WARP_SIZE - ptxio_team_size(PTXIO_TEAM_WARP));
	ptxio_u64 high;

	__asm__ __volatile__("bar.warp.sync %0;" : : "r"(lanes) : "memory");
	high = ptxio_from_first_lane((ptxio_u32)(value >> 32), lanes);
	return high << 32 | ptxio_from_first_lane((ptxio_u32)value, lanes);
}

PTXIO_INLINE ptxio_u64 ptxio_block_meet(ptxio_u64 value)
{
	static PTXIO_SHARED ptxio_u64 notice;

	if (ptxio_thread_in_block() == 0)
		notice = value;
	__asm__ __volatile__("barrier.sync 0;" ::: "memory");
	value = notice;
	__asm__ __volatile__("barrier.sync 0;" ::: "memory");
	return value;
}

PTXIO_OUT_OF_LINE PTXIO_CONVERGENT ptxio_u64
ptxio_group_meet(enum ptxio_team team, ptxio_u64 value)
{
	return team == PTXIO_TEAM_WARP ? ptxio_warp_meet(value) :
					 ptxio_block_meet(value);
}

/*
 * Waits for the whole team and returns its leader's @value. The barrier puts
 * the members' accesses under the leader's fences, which PTX makes cumulative.
 */
PTXIO_FLATTENED ptxio_u64 ptxio_meet(enum ptxio_team team, ptxio_u64 value)
{
	return team == PTXIO_TEAM_THREAD ? value :
					   ptxio_group_meet(team, value);
}

/* Such an address means other bytes to each thread. */
PTXIO_INLINE bool ptxio_is_local(const void *address)
{
	ptxio_u32 local;

	__asm__("{ .reg .pred local; isspacep.local local, %1; "
		"selp.u32 %0, 1, 0, local; }"
		: "=r"(local)
		: PTXIO_R64(address));
	return local;
}

#else

PTXIO_INLINE ptxio_u32 ptxio_team_rank(enum ptxio_team team)
{
	(void)team;
	return 0;
}

PTXIO_INLINE ptxio_u32 ptxio_team_size(enum ptxio_team team)
{
	(void)team;
	return 1;
}

PTXIO_INLINE ptxio_u64 ptxio_meet(enum ptxio_team team, ptxio_u64 value)
{
	(void)team;
	return value;
}

#endif

#endif
