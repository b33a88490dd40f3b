# shellcheck shell=bash
# The two places where a region can run.

# GCC's offloaded code is for sm_30, and relies on that target's lockstep warps.
unset PTXIO_SIM_SCHEDULE

# libgomp frees little, and ptxio-cc names ASan after the program's libraries.
export ASAN_OPTIONS=${ASAN_OPTIONS:+$ASAN_OPTIONS:}detect_leaks=0:verify_asan_link_order=0

[ ! -d "${GCC_TOOLCHAIN-}/host-bin" ] || export PATH=$GCC_TOOLCHAIN/host-bin:$PATH

# on_device COMMAND...
on_device() {
	local -x PTXIO_SIM_SCHEDULE=${PTXIO_SIM_SCHEDULE:-auto}
	# GCC's code for OpenMP, libgomp's included, counts on lockstep.
	! grep -qs __nvptx_uni -- "$@" || PTXIO_SIM_SCHEDULE=lockstep
	# It runs constructors in one lane, whose masks the strict schedules refuse.
	! grep -qs __do_global_ctors__entry__mgomp -- "$@" || PTXIO_SIM_SCHEDULE=auto
	case $PTXIO_DEVICE in
	sim) ptxio-sim timeout 100 "$@" ;;
	gpu:*) CUDA_VISIBLE_DEVICES=${PTXIO_DEVICE#gpu:} timeout 100 "$@" ;;
	*) timeout 100 "$@" ;;
	esac
}

# without_device COMMAND...
without_device() {
	CUDA_VISIBLE_DEVICES='' timeout 100 "$@"
}

# need_offloading COMPILER
need_offloading() {
	! is_prebuilt || return 0
	need "$1"
	[[ $("$1" -print-prog-name=accel/nvptx-none/mkoffload) == /* ]] ||
		skip "the offload compiler of $1 is not installed"
}
