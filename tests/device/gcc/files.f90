! Each kind of Fortran file. A failed check stops with its own number.
program files
  implicit none
  character(16) :: word
  integer :: count, length, status, values(3)
  real :: ratio
  logical :: exists
  namelist /settings/ count, ratio

  open (10, file='formatted', status='new')
  write (10, '(i3, f6.2)') 12, 2.5
  write (10, *) 'cut off'
  backspace (10)
  endfile (10)
  rewind (10)
  read (10, *) count, ratio
  read (10, *, iostat=status) word
  if (count /= 12 .or. ratio /= 2.5 .or. status >= 0) stop 10

  open (11, file='unformatted', form='unformatted')
  write (11) [1, 2, 3]
  rewind (11)
  read (11) values
  if (any(values /= [1, 2, 3])) stop 11

  open (12, file='stream', access='stream')
  write (12) 'abcdef'
  read (12, pos=3) word(1:2)
  close (12)
  inquire (file='stream', exist=exists, size=length)
  if (word(1:2) /= 'cd' .or. .not. exists .or. length /= 6) stop 12

  open (13, file='direct', access='direct', recl=4)
  write (13, rec=3) 33
  write (13, rec=1) 11
  read (13, rec=3) count
  close (13, status='delete')
  inquire (file='direct', exist=exists)
  if (count /= 33 .or. exists) stop 13

  open (14, status='scratch')
  write (14, nml=settings)
  count = 0
  rewind (14)
  read (14, nml=settings)
  if (count /= 33) stop 14

  inquire (file='./formatted', number=count)
  inquire (file='./unformatted', number=length)
  if (count /= 10 .or. length /= 11) stop 15

  read *, count
  call get_command_argument(1, word)
  print '(a, i3)', trim(word), count
  write (11) 4
  stop 7
end program
