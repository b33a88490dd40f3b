/*
 * Instructions on matrices that a warp's registers hold. They have more
 * operands than an instruction has room for, so each fragment is moved to or
 * from consecutive slots, and d, a, b or c names the first.
 */
#include "src/sim/decode/decoder.h"
#include "src/sim/run/matrix.h"

enum part {
	D,
	A,
	B,
	C,
	PART_COUNT
};

struct fragment {
	struct sim_register registers[SIM_MAX_FRAGMENT];
	unsigned int count;
};

static sim_slot slots_of(struct sim_decoder *decoder, enum part part)
{
	if (!decoder->fragments) {
		decoder->fragment_count = PART_COUNT * SIM_MAX_FRAGMENT;
		decoder->fragments =
			sim_new_slots(decoder, decoder->fragment_count);
	}
	return decoder->fragments + part * SIM_MAX_FRAGMENT;
}

/* Even one register needs its braces. */
static struct fragment read_fragment(struct sim_decoder *decoder,
				     unsigned int count, enum ptx_type type,
				     bool written)
{
	struct fragment fragment = { .count = count };

	if (count == 1 && decoder->parser.token.kind != '{')
		ptx_fail_expected(&decoder->parser, "'{'");
	sim_read_exact_vector(decoder, fragment.registers, count, type,
			      written);
	return fragment;
}

static sim_slot gather(struct sim_decoder *decoder, enum part part,
		       unsigned int count, enum ptx_type type)
{
	struct fragment fragment = read_fragment(decoder, count, type, false);
	sim_slot first = slots_of(decoder, part);

	for (unsigned int i = 0; i < count; i++)
		sim_emit_move(decoder, first + i, fragment.registers[i].slot);
	return first;
}

/* Emits the instruction for the whole warp, and hands out its @results. */
static void emit(struct sim_decoder *decoder, sim_slot slots[5],
		 const struct fragment *results)
{
	slots[D] = slots_of(decoder, D);
	slots[4] = sim_constant(decoder, UINT32_MAX);
	sim_emit_form(decoder, slots);
	for (unsigned int i = 0; i < results->count; i++)
		sim_emit_move(decoder, results->registers[i].slot,
			      slots[D] + i);
}

/* The type of the registers that hold such elements. */
static enum ptx_type register_type(unsigned int element)
{
	switch (element) {
	case PTX_F16:
	case PTX_BF16:
		return PTX_F16X2;
	case PTX_F32:
	case PTX_F64:
		return element;
	case SIM_E4M3:
	case SIM_E5M2:
		return PTX_B32;
	default:
		return PTX_S32;
	}
}

static unsigned int register_count(const struct sim_mnemonic *mnemonic,
				   enum part part)
{
	const struct sim_shape *shape = &mnemonic->shape;
	unsigned int bits = sim_element_bits(mnemonic->types[part]);
	unsigned int rows = part == B ? SIM_MATRIX_N : shape->m;
	unsigned int columns = part == A || part == B ? shape->k : SIM_MATRIX_N;

	return sim_product_count(mnemonic) * rows * columns * bits /
	       (SIM_WARP_SIZE * SIM_MAX(bits, 32));
}

/* mma d, a, b, c */
void sim_lower_product(struct sim_decoder *decoder)
{
	const struct sim_mnemonic *mnemonic = decoder->mnemonic;
	struct fragment results =
		read_fragment(decoder, register_count(mnemonic, D),
			      register_type(mnemonic->types[D]), true);
	sim_slot slots[5] = { 0 };

	if (mnemonic->shape.a_by_column && sim_product_count(mnemonic) == 1)
		ptx_fail(&decoder->parser, "the layouts must be .row.col");
	for (enum part part = A; part <= C; part++) {
		ptx_expect(&decoder->parser, ',');
		slots[part] =
			gather(decoder, part, register_count(mnemonic, part),
			       register_type(mnemonic->types[part]));
	}
	emit(decoder, slots, &results);
}

static sim_slot read_row_address(struct sim_decoder *decoder)
{
	if (strstr(decoder->mnemonic->text, "::cluster"))
		ptx_fail(&decoder->parser,
			 "a matrix must be in the block's own shared memory");
	return sim_address_source(decoder, decoder->mnemonic->space);
}

/* ldmatrix d, [a] */
void sim_lower_matrix_load(struct sim_decoder *decoder)
{
	struct fragment results = read_fragment(
		decoder, sim_matrix_count(decoder->mnemonic), PTX_B32, true);
	sim_slot slots[5] = { 0 };

	ptx_expect(&decoder->parser, ',');
	slots[A] = read_row_address(decoder);
	emit(decoder, slots, &results);
}

/* stmatrix [a], b */
void sim_lower_matrix_store(struct sim_decoder *decoder)
{
	sim_slot slots[5] = { [A] = read_row_address(decoder) };

	ptx_expect(&decoder->parser, ',');
	slots[B] = gather(decoder, B, sim_matrix_count(decoder->mnemonic),
			  PTX_B32);
	emit(decoder, slots, &(struct fragment){ 0 });
}

/* movmatrix d, a */
void sim_lower_transpose(struct sim_decoder *decoder)
{
	sim_slot slots[5] = { [4] = sim_constant(decoder, UINT32_MAX) };

	sim_read_operands(decoder, slots);
	sim_emit_form(decoder, slots);
}
