/*
 * The slot protocol of <ptxio/detail/client.h> and host/core/, for Spin.
 *
 * Clients 0 and 1 begin with a call that blocks until client 2 has made its
 * own, like readers of a pipe. Client 0 goes on with a write that the host
 * finishes later. Flags count modulo 2, so they wrap as often as they can.
 * Memory is sequentially consistent, which is what the fences are there for.
 */
#define CLIENTS 3
#define SLOTS 2
#define CALLS 2 /* of client 0; the others make one */

#define TAG(client, call) ((client) * CALLS + (call))
#define LONG_WRITE TAG(0, 1)
#define BLOCKS(tag) (((tag) == TAG(0, 0) || (tag) == TAG(1, 0)) && !ran[TAG(2, 0)])

mtype = { CALL, COLLECT, DONE, NOT_YET, BEGUN };

/* Mapped memory. A reply overwrites its request. */
bit request[SLOTS], reply[SLOTS];
mtype kind[SLOTS];
byte value[SLOTS];

/* Device memory. */
bit held[SLOTS], sequence[SLOTS];

/* What the checks observe. */
bool ran[CLIENTS * CALLS];
byte finished;

inline attempt(slot) {
	atomic { won = !held[slot]; held[slot] = 1 };
	if
	:: won ->
		flag = 1 - sequence[slot];
		d_step { kind[slot] = op; value[slot] = TAG(_pid, call) };
		request[slot] = flag;
		reply[slot] == flag;
		d_step { status = kind[slot]; result = value[slot] };
		sequence[slot] = flag;
		held[slot] = 0
	:: else
	fi
}

active [CLIENTS] proctype client()
{
	byte call, index = _pid % SLOTS, usable = SLOTS, result;
	mtype op = CALL, status;
	bit won, flag;

	do
	:: call < (_pid == 0 -> CALLS : 1) ->
		attempt(index % usable);
		d_step {
			if
			:: !won -> index = (index + 1) % SLOTS
			:: won && status == DONE ->
				/* Neither misdelivered nor made up. */
				assert(result == TAG(_pid, call) && ran[result]);
				call++; op = CALL; usable = SLOTS; index = _pid % SLOTS
			:: else ->
				assert(status == NOT_YET || status == BEGUN);
				op = (status == BEGUN -> COLLECT : op);
				usable = (SLOTS + 1) / 2
			fi;
			status = 0; result = 0; won = 0; flag = 0
		}
	:: else -> break
	od;
	finished++
}

inline handle() {
	assert(op == CALL || op == COLLECT);
	if
	:: op == CALL && BLOCKS(tag) -> op = NOT_YET
	:: op == CALL && !BLOCKS(tag) ->
		assert(!ran[tag]); /* not repeated */
		ran[tag] = true;
		op = (tag == LONG_WRITE -> BEGUN : DONE)
	:: else -> op = DONE
	fi
}

active proctype server()
{
	bit seen[SLOTS], flag;
	byte slot, tag;
	mtype op;

	/* A sweep that would find nothing changes nothing, so wait instead. */
end:	do
	:: request[0] != seen[0] || request[1] != seen[1] ->
		flag = request[slot];
		if
		:: flag != seen[slot] ->
			d_step { seen[slot] = flag; op = kind[slot]; tag = value[slot]; handle() };
			d_step { kind[slot] = op; value[slot] = tag; op = 0; tag = 0 };
			reply[slot] = flag
		:: else
		fi;
		d_step { slot = (slot + 1) % SLOTS; flag = 0 }
	od
}

/* No reply is lost, and nobody is stuck or starved. */
ltl all_finish { <> (finished == CLIENTS) }
