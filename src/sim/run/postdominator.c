/*
 * Finds for each instruction the first one that all paths from it reach, by
 * the iterative algorithm of Cooper, Harvey and Kennedy.
 *
 * Paths that never return, such as those into a trap, would hide every join.
 * So the code is cut into pieces: what reaches a return, then what reaches
 * the last instruction left over, and so on. Edges between pieces are ignored.
 */
#include <stdlib.h>

#include "src/sim/run/machine.h"

#define UNSEEN UINT32_MAX

struct node {
	uint32_t first_edge, next_edge; /* of those that lead here */
	uint32_t piece;
	uint32_t number; /* in postorder of the reversed graph */
};

struct graph {
	const struct sim_function *function;
	uint32_t end; /* the node after all returns */
	struct node *nodes;
	uint32_t *sources, *order, *stack, *dominators;
	uint32_t numbered;
};

static uint32_t successor_count(const struct graph *graph, uint32_t at)
{
	const struct sim_insn *insn = &graph->function->code[at];

	switch (insn->op) {
	case SIM_OP_EXIT:
	case SIM_OP_TRAP:
		return 0;
	case SIM_OP_JUMP_IF:
	case SIM_OP_JUMP_UNLESS:
		return 2;
	case SIM_OP_SWITCH:
		return insn->b;
	default:
		return 1;
	}
}

static uint32_t successor(const struct graph *graph, uint32_t at,
			  uint32_t which)
{
	const struct sim_insn *code = graph->function->code, *insn = &code[at];

	if (insn->op == SIM_OP_RETURN)
		return graph->end;
	if (insn->op == SIM_OP_SWITCH)
		return at + 1 + which;
	return insn->op == SIM_OP_JUMP || which ? insn->target - code : at + 1;
}

static void reverse_edges(struct graph *graph)
{
	struct node *nodes = graph->nodes;

	for (uint32_t at = 0; at < graph->end; at++)
		for (uint32_t i = 0; i < successor_count(graph, at); i++)
			nodes[successor(graph, at, i) + 1].first_edge++;
	for (uint32_t at = 0; at <= graph->end; at++) {
		nodes[at + 1].first_edge += nodes[at].first_edge;
		nodes[at].next_edge = nodes[at].first_edge;
		nodes[at].piece = graph->dominators[at] = UNSEEN;
	}
	for (uint32_t at = 0; at < graph->end; at++)
		for (uint32_t i = 0; i < successor_count(graph, at); i++)
			graph->sources[nodes[successor(graph, at, i)]
					       .next_edge++] = at;
}

static void number_piece(struct graph *graph, uint32_t root)
{
	struct node *nodes = graph->nodes;
	uint32_t height = 0;

	nodes[root].piece = graph->dominators[root] = root;
	graph->stack[height++] = root;
	while (height) {
		uint32_t at = graph->stack[height - 1], source;

		if (nodes[at].next_edge == nodes[at].first_edge) {
			nodes[at].number = graph->numbered;
			graph->order[graph->numbered++] = at;
			height--;
			continue;
		}
		source = graph->sources[--nodes[at].next_edge];
		if (nodes[source].piece == UNSEEN) {
			nodes[source].piece = root;
			graph->stack[height++] = source;
		}
	}
}

static uint32_t intersect(const struct graph *graph, uint32_t a, uint32_t b)
{
	while (a != b)
		if (graph->nodes[a].number < graph->nodes[b].number)
			a = graph->dominators[a];
		else
			b = graph->dominators[b];
	return a;
}

static bool refine(struct graph *graph, uint32_t at)
{
	uint32_t piece = graph->nodes[at].piece, found = UNSEEN;

	if (piece == at)
		return false;
	for (uint32_t i = 0; i < successor_count(graph, at); i++) {
		uint32_t next = successor(graph, at, i);

		if (graph->nodes[next].piece == piece &&
		    graph->dominators[next] != UNSEEN)
			found = found == UNSEEN ? next :
						  intersect(graph, found, next);
	}
	if (found == graph->dominators[at])
		return false;
	graph->dominators[at] = found;
	return true;
}

static void solve(struct graph *graph)
{
	bool changed = true;

	reverse_edges(graph);
	for (uint32_t root = graph->end + 1; root--;)
		if (graph->nodes[root].piece == UNSEEN)
			number_piece(graph, root);
	while (changed) {
		changed = false;
		for (uint32_t i = graph->numbered; i--;)
			changed |= refine(graph, graph->order[i]);
	}
	for (uint32_t at = 0; at < graph->end; at++)
		if (graph->nodes[at].piece == at)
			graph->dominators[at] = graph->end;
}

uint32_t *sim_postdominators(const struct sim_function *function)
{
	size_t count = function->length + 1;
	struct graph graph = {
		.function = function,
		.end = function->length,
		.nodes = calloc(count + 1, sizeof(struct node)),
		.sources = calloc(4 * count, sizeof(uint32_t)),
		.dominators = calloc(count, sizeof(uint32_t)),
	};

	if (graph.nodes && graph.sources && graph.dominators) {
		/* There are at most two edges to a node, on average. */
		graph.order = graph.sources + 2 * count;
		graph.stack = graph.order + count;
		solve(&graph);
	} else {
		free(graph.dominators);
		graph.dominators = NULL;
	}
	free(graph.nodes);
	free(graph.sources);
	return graph.dominators;
}
