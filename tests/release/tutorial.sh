#!/bin/bash
# Runs the commands in the console blocks of the pages for newcomers, and compares
# what they print.

# shellcheck source=tests/toolchain.sh
. "$PTXIO_SOURCE/tests/toolchain.sh"

# split_page PAGE: writes N.command and N.wanted for each "$ " line of a console
# block. A block whose first line is a comment with a file's name becomes that file.
split_page() {
	mkdir steps
	awk '/^```/ { inside = $0 == "```console"; first = FNR + 1; file = ""; next }
		FNR == first && match($0, /^\/[*\/] [a-z]+\.cu?/) { file = substr($0, 4, RLENGTH - 3) }
		file != "" { print >file }
		inside && /^\$ / {
			name = sprintf("steps/%02d", ++count)
			print substr($0, 3) >(name ".command")
			printf "" >(name ".wanted")
			next
		}
		inside { print >(name ".wanted") }' "$PTXIO_SOURCE/$1"
}

# In what is wanted, "..." stands for any text.
expect_like() {
	local pattern
	pattern=$(sed 's/[][*?\\()]/\\&/g; s/\.\.\./*/g' "$2")
	# shellcheck disable=SC2053 # It is meant as a pattern.
	[[ $(<"$1") == $pattern ]] || fail "$(diff -u "$2" "$1")"
}

python3() {
	command "$python" "$@"
}

# shown_as PICTURE: prints which of the tutorial's pictures has its pixels.
shown_as() {
	python3 -c 'import sys; from matplotlib.image import imread
for path in sys.argv[2:]:
    if (imread(path) == imread(sys.argv[1])).all(): print(path.split("/")[-1])' \
		"$1" "$PTXIO_SOURCE"/docs/images/{wrong,right}.png
}

# follow PAGE [AFTER_EACH_STEP]
follow() {
	local step
	split_page "$1"
	for step in steps/*.command; do
		cat "$step"
		eval "$(<"$step")" >printed 2>&1 ||
			grep -Eq 'differ first|1 finding' "${step%.*}.wanted" ||
			fail "$(cat printed)"
		expect_like printed "${step%.*}.wanted"
		"${2:-:}"
	done
}

need_cuda_and_numpy() {
	need_simulator
	need nvcc
	need_numpy
	[ -z "$SANITIZERS" ] || skip "a sanitized library needs a sanitized program"
}

keep_first_picture() {
	[ -e first.png ] || [ ! -e blurred.png ] || cp blurred.png first.png
}

test_the_tutorial_finds_its_bug() {
	need_cuda_and_numpy
	python3 -c 'import matplotlib' || skip "Python has no Matplotlib"
	export PYTHONPATH=$PTXIO_SOURCE/python PYTHONDONTWRITEBYTECODE=1
	ln -s "$PTXIO_SOURCE/examples" .
	follow docs/tutorial.md keep_first_picture
	expect_equal "$(shown_as first.png) $(shown_as blurred.png)" 'wrong.png right.png'
	[ -s difference.png ]
}

test_the_readmes_commands_print_what_it_says() {
	need_cuda_and_numpy
	need clang-19
	ln -s "$PTXIO_SOURCE/examples" .
	ln -s "$PTXIO_BUILD" build
	follow README.md
}

test_the_first_program_runs() {
	need_simulator
	need clang-19
	need_musl
	follow docs/start-programs.md
}

test_the_first_kernel_shows_its_bug() {
	need_cuda_and_numpy
	follow docs/start-kernels.md
}

test_the_first_of_gccs_tests_pass() {
	need_simulator
	need runtest x86_64-linux-gnu-accel-nvptx-none-gcc-12
	[ -z "$SANITIZERS" ] || skip "a sanitized library needs a sanitized program"
	[ -d /usr/src/gcc-12 ] || skip "gcc-12-source is not installed"
	follow docs/start-gcc.md
}

run_tests "$@"
