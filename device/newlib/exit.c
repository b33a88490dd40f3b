/* exit and its handlers, for a newlib before 4.3, whose exit only stops. */
#include "glue.h"

/* ISO C promises this many handlers, whatever the state of the heap. */
#define HANDLERS_PER_BLOCK 32

enum handler_kind {
	ATEXIT,
	ON_EXIT,
	CXA_ATEXIT,
};

struct handler {
	enum handler_kind kind;
	void (*function)(void);
	void *argument;
};

struct handler_block {
	struct handler_block *older;
	int count;
	struct handler handlers[HANDLERS_PER_BLOCK];
};

static struct handler_block first_block;
static struct handler_block *newest_block = &first_block;

/* atexit, on_exit and __cxa_atexit all come here. */
int __register_exitproc(enum handler_kind kind, void (*function)(void),
			void *argument, void *shared_object)
{
	struct handler_block *block = newest_block;

	(void)shared_object;
	if (block->count == HANDLERS_PER_BLOCK) {
		block = malloc(sizeof(*block));
		if (!block)
			return -1;
		block->older = newest_block;
		block->count = 0;
		newest_block = block;
	}
	block->handlers[block->count++] =
		(struct handler){ kind, function, argument };
	return 0;
}

static void call(struct handler handler, int status)
{
	if (handler.kind == ATEXIT)
		handler.function();
	else if (handler.kind == ON_EXIT)
		((void (*)(int, void *))handler.function)(status,
							  handler.argument);
	else
		((void (*)(void *))handler.function)(handler.argument);
}

/* A handler may add others, or call exit itself. */
static void run_handlers(int status)
{
	for (;;) {
		struct handler_block *block = newest_block;

		if (block->count)
			call(block->handlers[--block->count], status);
		else if (block->older)
			newest_block = block->older;
		else
			return;
	}
}

void exit(int status)
{
	run_handlers(status);
	if (_impure_ptr && _impure_ptr->close_streams)
		_impure_ptr->close_streams(_impure_ptr);
	ptxio_exit(status);
}
