! OpenMP Fortran: heat spreads over a plate, and the device saves snapshots for
! NumPy and a log without the field ever being copied back.
!
!   ptxio-cc gfortran -O2 -fopenmp heat.f90 -o heat && ./heat
program heat
  use omp_lib
  use ptxio
  implicit none
  integer, parameter :: nx = 24, ny = 16, steps = 6
  real(8) :: u(nx, ny), old(nx, ny)
  character(32) :: name
  integer :: step, i, j, log, status

  u = 0
  u(1, :) = 100

  !$omp target data map(to: u) map(alloc: old)
  !$omp target map(from: log)
  log = ptxio_open('heat.log', PTXIO_O_WRONLY + PTXIO_O_CREAT + PTXIO_O_TRUNC)
  if (log < 0) call ptxio_exit(1)
  status = ptxio_print(PTXIO_STDOUT, 'On the device:', &
                       .not. omp_is_initial_device())
  !$omp end target

  do step = 1, steps
    !$omp target
    old = u
    !$omp parallel do collapse(2)
    do j = 2, ny - 1
      do i = 2, nx - 1
        u(i, j) = (old(i-1, j) + old(i+1, j) + old(i, j-1) + old(i, j+1)) / 4
      end do
    end do
    !$omp end target

    !$omp target private(name, status)
    status = ptxio_print(log, 'step', step, 'total', sum(u))
    if (mod(step, 3) == 0) then
      status = ptxio_join(name, 'heat-', step, '.npy')
      if (ptxio_dump_npy(name, u) < 0) call ptxio_exit(1)
    end if
    if (step == steps) status = ptxio_close(log)
    !$omp end target
  end do
  !$omp end target data
end program
