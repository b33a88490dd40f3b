! stops HOW: ends in a region, in one of ten ways, and in many threads at once.
program stops
  implicit none
  character(8) :: argument
  integer :: how, k, cells(64)

  call get_command_argument(1, argument)
  read (argument, *) how
  cells = 1
  print '(a)', 'before'
  !$omp target teams distribute parallel do map(tofrom: cells)
  !$acc parallel loop copy(cells)
  do k = 1, 64
    if (how == 1) stop
    if (how == 2) stop 35
    if (how == 3) stop 'in words'
    if (how == 4) error stop 9
    if (how == 5) error stop 'in 100% words'
    if (how == 6) error stop
    if (how == 7) stop 36, quiet = .true.
    if (how == 8 .and. k == 41) cells(k + 100) = 0
    if (how == 9) call exhaust
    if (how == 10) call misshape(k - k + 5)
  end do
  print '(a)', 'after'
contains
  subroutine exhaust
    !$omp declare target
    !$acc routine seq
    real, allocatable, volatile :: vast(:)

    allocate (vast(2_8**50))
  end subroutine

  ! This error is found within libgfortran.
  subroutine misshape(rank)
    !$omp declare target
    !$acc routine seq
    integer, value :: rank
    integer :: table(2, 2)

    table = rank
    table(:, 1) = sum(cshift(table, 1, rank), 1)
    if (table(1, 1) == 0) stop 1
  end subroutine
end
