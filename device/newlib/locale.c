/*
 * The C locale's tables. newlib leaves them out at its default ELIX level,
 * though scanf, strtod and strftime need them.
 */

/* GCC expects constant objects in PTX's constant space. */
#define CONSTANT const __attribute__((address_space(4)))

#define MONTHS                                                          \
	"January", "February", "March", "April", "May", "June", "July", \
		"August", "September", "October", "November", "December"

CONSTANT struct {
	const char *decimal_point, *thousands_separator, *grouping;
} _C_numeric_locale = { ".", "", "" };

CONSTANT struct {
	const char *short_months[12], *months[12], *short_days[7], *days[7];
	const char *time, *date, *date_and_time, *am_pm[2], *long_date;
	const char *other_months[12], *month_day_order, *time_am_pm;
	const char *era[4], *other_digits;
} _C_time_locale = {
	.short_months = { "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul",
			  "Aug", "Sep", "Oct", "Nov", "Dec" },
	.months = { MONTHS },
	.short_days = { "Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat" },
	.days = { "Sunday", "Monday", "Tuesday", "Wednesday", "Thursday",
		  "Friday", "Saturday" },
	.time = "%H:%M:%S",
	.date = "%m/%d/%y",
	.date_and_time = "%a %b %e %H:%M:%S %Y",
	.am_pm = { "AM", "PM" },
	.long_date = "%a %b %e %H:%M:%S %Z %Y",
	.other_months = { MONTHS },
	.month_day_order = "md",
	.time_am_pm = "%I:%M:%S %p",
	.era = { "", "", "", "" },
	.other_digits = "",
};
