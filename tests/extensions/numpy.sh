#!/bin/bash
# Dumps from device code, as NumPy reads them.

# shellcheck source=tests/extensions/lib.sh
. "$PTXIO_SOURCE/tests/extensions/lib.sh"

arrays=$built/arrays.ptx

# check ARG... <SCRIPT: the script has np, and the bytes that arrays.c fills in.
check() {
	"$python" -c 'import sys, numpy as np
pattern = bytes((i * 37 + i // 7) % 256 for i in range(1024))
exec(sys.stdin.read())' "$@"
}

test_every_type_and_shape_loads_bit_for_bit() {
	local types=(b1 i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8 c8 c16)
	need_numpy
	launch --chunk-size 100 "$arrays" types "${types[@]}"
	check "${types[@]}" <<-'END'
		shapes = [(), (0,), (5,), (3, 4), (2, 0, 3), (2, 3, 1, 4), (2,) + (1,) * 30 + (3,)]
		for name in sys.argv[1:]:
		    for i, shape in enumerate(shapes):
		        a = np.load(f"{name}-{i}.npy")
		        assert (a.dtype, a.shape) == (np.dtype(name), shape), (name, shape)
		        assert a.tobytes() == pattern[: a.nbytes], (name, shape)
		    rows = np.frombuffer(pattern, name).reshape(8, -1)[:, :4]
		    text = np.loadtxt(f"{name}.csv", name, delimiter=",")
		    np.testing.assert_array_equal(text, rows.view("u1") != 0 if name == "b1" else rows)
	END
}

test_a_dump_survives_the_trap_that_follows() {
	need_numpy
	mkdir work
	expect_status 127 env -C work nvptx-run "$arrays" trap
	expect_equal "$(ls -A work)" x.npy
	check <<-'END'
		wanted = np.array([[1, -0.0, 0, 2.0**-149], [np.inf, 0.1, -2, 3], [4, 5, 6, 7]], "f4")
		wanted.view("u4")[0, 2] = 0x7FC00123
		a = np.load("work/x.npy")
		assert (a.dtype, a.shape, a.tobytes()) == (wanted.dtype, (3, 4), wanted.tobytes())
	END
}

test_a_dump_cut_short_leaves_nothing() {
	expect_status 127 launch --stats "$arrays" fault
	expect_match err '^parcel_put.bytes: 1024$'
	expect_equal "$(echo .[!.]* *)" '.[!.]* err out'
}

test_a_block_shares_one_dump() {
	need_numpy
	launch --grid 2,2 --block 40 --chunk-size 300 --short-io "$arrays" block
	check <<-'END'
		for block in range(4):
		    a = np.load(f"b{block}-000012.npy")
		    assert a.shape == (7, 143) and a.tobytes() == pattern[3:1004]
		assert np.load("empty.npy").shape == (0,)
	END
}

test_every_thread_dumps_at_once() {
	need_numpy
	launch --grid 2 --block 48 --chunk-size 4 "$arrays" thread
	check <<-'END'
		for block in range(2):
		    for thread in range(48):
		        assert np.load(f"{block}.{thread}.npy") == 1000 * block + thread
		assert len(set(np.load("same.npy"))) == 1
	END
}

test_nvidias_tools_accept_the_dumps() {
	assemble_and_link "$arrays" sm_90
}

run_tests "$@"
