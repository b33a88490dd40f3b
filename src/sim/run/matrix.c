/*
 * ldmatrix, stmatrix and movmatrix, on 8 x 8 matrices of 16-bit elements. Four
 * lanes share a row, or with .trans a column, and each has two neighbours of it
 * in one register.
 */
#include "src/sim/run/matrix.h"

#include "src/sim/check/check.h"

#define SIDE 8
#define ROW_BYTES (SIDE * sizeof(uint16_t))

/* Where the low or the high half of a lane's register belongs. */
static uint8_t *element_at(const struct sim_mnemonic *mnemonic,
			   uint8_t *const rows[SIDE], unsigned int lane,
			   unsigned int half)
{
	unsigned int line = lane / 4, along = lane % 4 * 2 + half;

	return HAS(mnemonic, trans) ? rows[along] + line * sizeof(uint16_t) :
				      rows[line] + along * sizeof(uint16_t);
}

static void read_matrix(struct sim_warp *warp, uint8_t *const rows[SIDE],
			sim_slot slot)
{
	const struct sim_mnemonic *mnemonic = sim_pc(warp->lanes)->mnemonic;

	for (unsigned int lane = 0; lane < SIM_WARP_SIZE; lane++) {
		uint16_t low, high;

		memcpy(&low, element_at(mnemonic, rows, lane, 0), sizeof(low));
		memcpy(&high, element_at(mnemonic, rows, lane, 1),
		       sizeof(high));
		SLOT(&warp->lanes[lane], slot) = U32(high) << 16 | low;
	}
}

static void write_matrix(struct sim_warp *warp, uint8_t *const rows[SIDE],
			 sim_slot slot)
{
	const struct sim_mnemonic *mnemonic = sim_pc(warp->lanes)->mnemonic;

	for (unsigned int lane = 0; lane < SIM_WARP_SIZE; lane++) {
		for (unsigned int half = 0; half < 2; half++) {
			uint16_t value =
				SLOT(&warp->lanes[lane], slot) >> 16 * half;

			memcpy(element_at(mnemonic, rows, lane, half), &value,
			       sizeof(value));
		}
	}
}

/* Lane i names row i. A GPU before sm_80 needs one even from the other lanes.
 */
static bool find_rows(struct sim_warp *warp, uint8_t *rows[SIM_WARP_SIZE],
		      bool written)
{
	const struct sim_insn *insn = sim_pc(warp->lanes);
	unsigned int count = warp->block->grid->machine->settings->arch < 80 ?
				     SIM_WARP_SIZE :
				     SIDE * sim_matrix_count(insn->mnemonic);

	for (unsigned int lane = 0; lane < count; lane++) {
		struct sim_thread *thread = &warp->lanes[lane];

		rows[lane] = sim_shared_bytes(thread, SLOT(thread, insn->a),
					      insn->mnemonic->space, ROW_BYTES,
					      written);
		if (!rows[lane])
			return false;
		if (thread->checks &&
		    lane < SIDE * sim_matrix_count(insn->mnemonic))
			sim_check_row(thread, ROW_BYTES, written);
	}
	return true;
}

enum sim_stop sim_load_matrices(struct sim_warp *warp, uint32_t lanes)
{
	const struct sim_insn *insn = sim_pc(warp->lanes);
	uint8_t *rows[SIM_WARP_SIZE];

	if (!sim_is_whole_warp(warp, lanes) || !find_rows(warp, rows, false))
		return SIM_FAULTED;
	for (unsigned int i = 0; i < sim_matrix_count(insn->mnemonic); i++)
		read_matrix(warp, rows + i * SIDE, insn->d + i);
	return sim_end_exchange(warp, lanes);
}

enum sim_stop sim_store_matrices(struct sim_warp *warp, uint32_t lanes)
{
	const struct sim_insn *insn = sim_pc(warp->lanes);
	uint8_t *rows[SIM_WARP_SIZE];

	if (!sim_is_whole_warp(warp, lanes) || !find_rows(warp, rows, true))
		return SIM_FAULTED;
	for (unsigned int i = 0; i < sim_matrix_count(insn->mnemonic); i++)
		write_matrix(warp, rows + i * SIDE, insn->b + i);
	return sim_end_exchange(warp, lanes);
}

enum sim_stop sim_transpose_matrix(struct sim_warp *warp, uint32_t lanes)
{
	const struct sim_insn *insn = sim_pc(warp->lanes);
	uint32_t words[SIM_WARP_SIZE];
	uint8_t *rows[SIDE];

	if (!sim_is_whole_warp(warp, lanes))
		return SIM_FAULTED;
	for (unsigned int lane = 0; lane < SIM_WARP_SIZE; lane++)
		words[lane] = SLOT(&warp->lanes[lane], insn->a);
	for (unsigned int row = 0; row < SIDE; row++)
		rows[row] = (uint8_t *)words + row * ROW_BYTES;
	read_matrix(warp, rows, insn->d);
	return sim_end_exchange(warp, lanes);
}
