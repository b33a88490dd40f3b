! Two statements whose ends an optimiser can merge, each with another within it.
subroutine report(k) bind(c)
  implicit none
  integer, value :: k

  if (mod(k, 2) == 0) then
    print '(i0, 2(1x, a))', k, 'even', trim(bracketed(k))
  else
    print '(i0, 2(1x, a))', k, 'odd', trim(bracketed(k))
  end if
contains
  function bracketed(n)
    integer, value :: n
    character(8) :: bracketed

    write (bracketed, '(a, i0, a)') '<', n, '>'
  end function
end subroutine
