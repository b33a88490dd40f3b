/*
 * The state machine of <ptxio/detail/client.h> and the sweep of host/core/, for
 * Spin. attempt() is ptxio_step(), and the client's loop is ptxio_goes_on().
 *
 * All clients but the last begin with a call that blocks until the last has
 * made its own, like readers of a pipe. Client 0 goes on with a write that the
 * host finishes later. With OVERLAP the last client's call is a read or a write
 * of several chunks, any of which may be short, and it overlaps them if it gets
 * a second slot; to keep the states few, there is then one client less.
 *
 * Flags count modulo 2, so they wrap as often as they can. Memory is
 * sequentially consistent, which is what the fences are there for.
 */
#ifdef OVERLAP
#define CLIENTS 2
#define CHUNKS 4
#else
#define CLIENTS 3
#define CHUNKS 1
#endif
#define SLOTS 2
#define NO_SLOT SLOTS
#define CALLS 2 /* of client 0; the others make one */

#define TAG(client, call) ((client) * CALLS + (call))
#define LONG_WRITE TAG(0, 1)
#define TRANSFER TAG(CLIENTS - 1, 0)
#define BLOCKS(tag) ((tag) % CALLS == 0 && (tag) != TRANSFER && !ran[TRANSFER])

mtype = { CALL, COLLECT, DONE, SHORT, NOT_YET, BEGUN };

/* Mapped memory. A reply overwrites its request; a payload is a chunk's number. */
bit request[SLOTS], reply[SLOTS];
mtype kind[SLOTS];
byte value[SLOTS], payload[SLOTS];

/* Device memory. */
bit held[SLOTS], sequence[SLOTS];

/* What the checks observe. */
bool ran[CLIENTS * CALLS], writing;
byte chunks_served, finished;

#define IS_TRANSFER (TAG(_pid, call) == TRANSFER)

inline claim(slot) {
	atomic { won = !held[slot]; held[slot] = 1 }
}

inline fill(slot, chunk) {
	if
	:: IS_TRANSFER && writing && slot != NO_SLOT -> payload[slot] = chunk
	:: else
	fi
}

inline post() {
	d_step { kind[front] = op; value[front] = TAG(_pid, call) };
	request[front] = 1 - sequence[front]
}

inline take_reply() {
	reply[front] != sequence[front];
	d_step {
		status = kind[front]; result = value[front];
		sequence[front] = 1 - sequence[front];
		/* Neither misdelivered nor made up. */
		assert(result == TAG(_pid, call));
		assert(status != CALL && status != COLLECT);
		answered = front;
		done = done + (status == DONE || status == SHORT);
		over = status == SHORT || (status == DONE && (!IS_TRANSFER || done == CHUNKS));
		overlaps = !over && status == DONE && back != NO_SLOT
	}
}

inline attempt() {
	claim(front);
	if
	:: won ->
#ifdef OVERLAP
		if
		:: IS_TRANSFER && done > 0 ->
			claim((front + 1) % SLOTS);
			back = (won -> (front + 1) % SLOTS : NO_SLOT)
		:: else
		fi;
		fill(front, done + 1);
		post();
		do
		:: fill(back, done + 2);
		   take_reply();
		   if :: overlaps -> d_step { front = back; back = answered }; post() :: else fi;
		   assert(!IS_TRANSFER || writing || payload[answered] == done);
		   if :: !overlaps -> break :: else fi
		od;
		if :: back != NO_SLOT -> held[back] = 0 :: else fi;
#else
		post();
		take_reply();
#endif
		held[front] = 0
	:: else
	fi
}

active [CLIENTS] proctype client()
{
	byte call, front = _pid % SLOTS, back = NO_SLOT, usable = SLOTS;
	byte done, answered, result;
	mtype op = CALL, status;
	bit won, over, overlaps;

	if :: CHUNKS > 1 && IS_TRANSFER -> writing = true :: skip fi;
	do
	:: call < (_pid == 0 -> CALLS : 1) ->
		attempt();
		d_step {
			if
			:: over ->
				assert(ran[result] && (!IS_TRANSFER || done == chunks_served));
				call++; done = 0; op = CALL; usable = SLOTS; front = _pid % SLOTS
			:: !over && status == DONE
			:: else ->
				op = (status == BEGUN -> COLLECT : op);
				usable = (status == 0 -> usable : (SLOTS + 1) / 2);
				front = (front + 1) % usable
			fi;
			back = NO_SLOT; status = 0; result = 0; answered = 0; won = 0; over = 0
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
		assert(!ran[tag]); /* not repeated, and nothing after a short chunk */
		if
		:: tag == TRANSFER ->
			chunks_served++;
			assert(!writing || payload[slot] == chunks_served);
			payload[slot] = chunks_served;
			op = (falls_short -> SHORT : DONE);
			ran[tag] = falls_short || chunks_served == CHUNKS
		:: else ->
			ran[tag] = true;
			op = (tag == LONG_WRITE -> BEGUN : DONE)
		fi
	:: else -> op = DONE
	fi
}

active proctype server()
{
	bit seen[SLOTS], flag, falls_short;
	byte slot, tag;
	mtype op;

	/* A sweep that would find nothing changes nothing, so wait instead. */
end:	do
	:: request[0] != seen[0] || request[1] != seen[1] ->
		flag = request[slot];
		if
		:: flag != seen[slot] ->
#ifdef OVERLAP
			if :: value[slot] == TRANSFER -> falls_short = 1 :: skip fi;
#endif
			d_step { seen[slot] = flag; op = kind[slot]; tag = value[slot]; handle() };
			d_step { kind[slot] = op; value[slot] = tag; op = 0; tag = 0; falls_short = 0 };
			reply[slot] = flag
		:: else
		fi;
		d_step { slot = (slot + 1) % SLOTS; flag = 0 }
	od
}

/* No reply is lost, and nobody is stuck or starved. */
ltl all_finish { <> (finished == CLIENTS) }
