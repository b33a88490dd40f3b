/* A path of release 0.1.0, with its names. Include <ptxio/device.h> instead. */
#ifndef PTXIO_DEVICE_TEAM_H
#define PTXIO_DEVICE_TEAM_H

#include <ptxio/device/copy.h>

enum ptxio_team {
	PTXIO_TEAM_THREAD,
	PTXIO_TEAM_WARP,
	PTXIO_TEAM_BLOCK,
};

#ifdef PTXIO_HAVE_GROUPS
#define PTXIO_HAVE_TEAMS
#define PTXIO_BY_TEAM(team, alone, together) \
	((team) == PTXIO_TEAM_THREAD ? (alone) : (together))
#define ptxio_group_meet ptxio_meet
#else
#define PTXIO_BY_TEAM(team, alone, together) ((void)(team), (alone))
#endif

PTXIO_INLINE ptxio_u32 ptxio_team_rank(enum ptxio_team team)
{
	return PTXIO_BY_TEAM(team, 0,
			     ptxio_group_rank(team == PTXIO_TEAM_BLOCK));
}

PTXIO_INLINE ptxio_u32 ptxio_team_size(enum ptxio_team team)
{
	return PTXIO_BY_TEAM(team, 1,
			     ptxio_group_size(team == PTXIO_TEAM_BLOCK));
}

PTXIO_FLATTENED ptxio_u64 ptxio_meet(enum ptxio_team team, ptxio_u64 value)
{
	return PTXIO_BY_TEAM(team, value,
			     ptxio_share(team == PTXIO_TEAM_BLOCK, value));
}

#endif
