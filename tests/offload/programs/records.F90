! Each of many threads prints, writes and reads a shared file, and has its own.
#ifdef _OPENACC
#define LOOP !$acc parallel loop gang worker vector num_gangs(2) num_workers(2)
#elif defined(SIMD)
#define LOOP !$omp target teams distribute parallel do simd num_teams(2)
#else
#define LOOP !$omp target teams distribute parallel do num_teams(3)
#endif
program records
  implicit none
  integer, parameter :: count = 150
  integer :: k

  !$omp target
  !$acc parallel num_gangs(1)
  open (20, file='shared', status='replace')
  open (21, file='direct', status='replace', access='direct', recl=64)
  !$acc end parallel
  !$omp end target
  LOOP
  do k = 1, count
    call write_all(k)
  end do
  LOOP
  do k = 1, count
    call read_back(count + 1 - k)
  end do
contains
  function label(k)
    !$omp declare target
    !$acc routine seq
    integer, value :: k
    character(6) :: label

    write (label, '(a, i3.3)') 'own', k
  end function

  subroutine write_all(k)
    !$omp declare target
    !$acc routine seq
    integer, value :: k
    integer :: i

    if (mod(k, 2) == 0) then
      print '(a, *(1x, i0))', label(k), k, (i, i = 1, mod(k, 4))
    else
      print '(a, *(1x, i0))', label(k), k, (i, i = 1, mod(k, 4))
    end if
    write (20, '(i0, 1x, f0.1)') k, k + 0.5
    write (21, rec=k) mod(k, 5), (k * i, i = 1, mod(k, 5))
    open (100 + k, file=label(k), status='replace')
    write (100 + k, *) k
    close (100 + k)
  end subroutine

  subroutine read_back(k)
    !$omp declare target
    !$acc routine seq
    integer, value :: k
    integer :: i, n, own, multiples(4)

    read (21, rec=k) n, (multiples(i), i = 1, n)
    if (n /= mod(k, 5)) error stop 'wrong count'
    do i = 1, n
      if (multiples(i) /= k * i) error stop 'wrong multiple'
    end do
    open (100 + k, file=label(k), status='old')
    read (100 + k, *) own
    if (own /= k) error stop 'wrong file'
    close (100 + k, status='delete')
  end subroutine
end
