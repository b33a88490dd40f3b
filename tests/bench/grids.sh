#!/usr/bin/env bash
# Builds programs/grids.c as ./grids, for CUDA. If that works and OpenCL's headers
# and library are there, it also builds ./grids-opencl, and links ./pocl.icd and
# ./oclgrind to those that are installed.
set -eu -o pipefail
PATH=$PATH${CUDA_HOME:+:$CUDA_HOME/bin}
programs=$PTXIO_SOURCE/tests/bench/programs

# A sanitized simulator could not be loaded into ./grids.
[ -z "${SANITIZERS:-}" ] && [ ! -e grids ] && type nvcc || exit 0
nvcc -O2 -cudart shared -arch=sm_90 -lineinfo "$programs"/grids.{c,cu} -o grids
cc -O2 "$programs"/grids{,-opencl}.c -lOpenCL -o grids-opencl || exit 0
cp "$programs/grids.cl" .
[ ! -e /etc/OpenCL/vendors/pocl.icd ] || ln -s /etc/OpenCL/vendors/pocl.icd .
! type oclgrind || ln -s "$(type -P oclgrind)" .
