/* cooperative thread|warp|block MODE: transfers. A failure is an abort. */
#include <ptxio/device.h>
#include <ptxio/posix.h>

#define MAX_TEAMS 8
#define ROOM 9216
#define GUARD 0xee
#define COUNT(array) (sizeof(array) / sizeof(*(array)))

struct team {
	char kind;
	unsigned int rank, size, number;
};

/* Around a block, a row, a tile and a chunk. The last is the largest. */
static const unsigned int sizes[] = { 0, 1, 17, 64, 530, 2048, 4111, 9000 };
static const unsigned int skews[] = { 0, 1, 15, 8, 7 };

static _Alignas(16) unsigned char rooms[MAX_TEAMS][ROOM];
static _Alignas(16)
	__attribute__((address_space(3),
		       loader_uninitialized)) unsigned char shared_room[ROOM];

static struct team team_of(char kind)
{
	unsigned int threads =
		__nvvm_read_ptx_sreg_ntid_x() * __nvvm_read_ptx_sreg_ntid_y();
	unsigned int thread =
		__nvvm_read_ptx_sreg_tid_x() +
		__nvvm_read_ptx_sreg_tid_y() * __nvvm_read_ptx_sreg_ntid_x();
	unsigned int most = kind == 't' ? 1 : kind == 'w' ? 32 : threads;
	unsigned int left = threads - thread / most * most;

	return (struct team){ kind, thread % most, left < most ? left : most,
			      __nvvm_read_ptx_sreg_ctaid_x() *
					      ((threads + most - 1) / most) +
				      thread / most };
}

/* Only the first thread's arguments count, so the others pass nonsense. */
#define LEADERS(value) (team->rank ? 0 : (value))
#define TEAM_CALL(call, ...)                                  \
	(team->kind == 't' ? ptxio_##call(__VA_ARGS__) :      \
	 team->kind == 'w' ? ptxio_warp_##call(__VA_ARGS__) : \
			     ptxio_block_##call(__VA_ARGS__))

/* What `yes abcdefghijklmnopqrstuv` prints. */
static unsigned char byte_at(long offset)
{
	return offset % 23 == 22 ? '\n' : 'a' + offset % 23;
}

/* Each thread always has the same bytes, which are not those that it copies. */
static void visit(const struct team *team, unsigned char *room,
		  unsigned int skew, unsigned int size, long offset,
		  char action)
{
	for (unsigned int i = team->rank; i < size + 48; i += team->size) {
		unsigned char wanted = i - skew < size && action != 'g' ?
					       byte_at(offset + i - skew) :
					       GUARD;

		if (action == '=')
			assert(room[i] == wanted);
		else
			room[i] = wanted;
	}
}

/* Every team writes its part of standard output, and reads it back. */
static void round_trips(const struct team *team, unsigned char *room)
{
	long offset = 0;

	for (size_t i = 0; i < COUNT(sizes); i++)
		offset += (long)sizes[i] * team->number;
	for (size_t i = 0; i < COUNT(sizes); offset += sizes[i++]) {
		unsigned int size = sizes[i];
		unsigned int skew = skews[(i + team->number) % COUNT(skews)];

		visit(team, room, skew, size, offset, 'f');
		assert(TEAM_CALL(pwrite, LEADERS(1), LEADERS(room + skew),
				 LEADERS(size), LEADERS(offset)) == size);
		skew = 15 - skew;
		visit(team, room, skew, size, offset, 'g');
		assert(TEAM_CALL(pread, LEADERS(1), LEADERS(room + skew),
				 LEADERS(size), LEADERS(offset)) == size);
		visit(team, room, skew, size, offset, '=');
	}
}

static void copy_input(const struct team *team)
{
	static unsigned char buffer[100001];
	long size;

	while ((size = TEAM_CALL(read, 0, buffer + 1, sizeof(buffer) - 1)) > 0)
		assert(TEAM_CALL(write, 1, buffer + 1, size) == size);
	assert(size == 0);
}

static void errors(const struct team *team)
{
	char local[16] = "";

	assert(TEAM_CALL(write, 1, local, sizeof(local)) == -PTXIO_EFAULT);
	assert(TEAM_CALL(read, 9, rooms, 1) == -PTXIO_EBADF);
	assert(TEAM_CALL(write, 9, rooms, 0) == -PTXIO_EBADF);
	assert(TEAM_CALL(read, 0, NULL, 1) == -PTXIO_EFAULT);
	assert(TEAM_CALL(pread, 0, rooms, 1, -1) == -PTXIO_EINVAL);
	assert(TEAM_CALL(write, 1, rooms, ROOM) == -PTXIO_ENOSPC);
}

int main(int argc, char **argv)
{
	struct team team = team_of(argv[1][0]);

	assert(argc == 3 && team.number < MAX_TEAMS);
	if (strcmp(argv[2], "global") == 0)
		round_trips(&team, rooms[team.number]);
	else if (strcmp(argv[2], "shared") == 0)
		round_trips(&team, (unsigned char *)shared_room);
	else if (strcmp(argv[2], "cat") == 0)
		copy_input(&team);
	else
		errors(&team);
	return 0;
}
