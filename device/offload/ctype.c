/* The tables that glibc's <ctype.h> reads. */
#include <ptxio/posix.h>

/* glibc's tables run from -128 to 255. */
#define ROW4(F, c) F(c), F((c) + 1), F((c) + 2), F((c) + 3)
#define ROW16(F, c) \
	ROW4(F, c), ROW4(F, (c) + 4), ROW4(F, (c) + 8), ROW4(F, (c) + 12)
#define ROW64(F, c) \
	ROW16(F, c), ROW16(F, (c) + 16), ROW16(F, (c) + 32), ROW16(F, (c) + 48)
#define TABLE(F)                                      \
	{ ROW64(F, -128), ROW64(F, -64), ROW64(F, 0), \
	  ROW64(F, 64),	  ROW64(F, 128), ROW64(F, 192) }

#define IN(c, first, last) ((c) >= (first) && (c) <= (last))
#define UPPER(c) IN(c, 'A', 'Z')
#define LOWER(c) IN(c, 'a', 'z')
#define DIGIT(c) IN(c, '0', '9')
#define ALNUM(c) (UPPER(c) | LOWER(c) | DIGIT(c))
#define GRAPH(c) IN(c, '!', '~')
#define BLANK(c) ((c) == ' ' || (c) == '\t')

/* The bits of _ISupper and the rest, on a little-endian host. */
#define CLASSES(c)                                                           \
	(UPPER(c) << 8 | LOWER(c) << 9 | (UPPER(c) | LOWER(c)) << 10 |       \
	 DIGIT(c) << 11 | (DIGIT(c) | IN((c) | 0x20, 'a', 'f')) << 12 |      \
	 (BLANK(c) | IN(c, '\n', '\r')) << 13 | IN(c, ' ', '~') << 14 |      \
	 GRAPH(c) << 15 | BLANK(c) | (IN(c, 0, 0x1f) | ((c) == 0x7f)) << 1 | \
	 (GRAPH(c) & !ALNUM(c)) << 2 | ALNUM(c) << 3)
#define AS_BYTE(c) ((c) < EOF ? (c) + 256 : (c))
#define TO_LOWER(c) (AS_BYTE(c) + 0x20 * UPPER(c))
#define TO_UPPER(c) (AS_BYTE(c) - 0x20 * LOWER(c))

#define TABLE_FUNCTION(type, name, F)                  \
	const type *const *name(void)                  \
	{                                              \
		static const type table[] = TABLE(F);  \
		static const type *zero = &table[128]; \
                                                       \
		return &zero;                          \
	}
TABLE_FUNCTION(unsigned short, __ctype_b_loc, CLASSES)
TABLE_FUNCTION(int, __ctype_tolower_loc, TO_LOWER)
TABLE_FUNCTION(int, __ctype_toupper_loc, TO_UPPER)
