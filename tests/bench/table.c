/* The table, in Markdown. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/bench/bench.h"

struct spread {
	double least, median, most;
};

void series_add(struct series *series, double ours, double baseline)
{
	series->ours[series->runs] = ours;
	series->baseline[series->runs++] = baseline;
}

static int compare(const void *left, const void *right)
{
	double a = *(const double *)left, b = *(const double *)right;

	return (a > b) - (a < b);
}

static struct spread spread_of(const double *values, int count)
{
	double sorted[MAX_RUNS];

	memcpy(sorted, values, count * sizeof(*values));
	qsort(sorted, count, sizeof(*sorted), compare);
	return (struct spread){ sorted[0], sorted[count / 2],
				sorted[count - 1] };
}

/* Three digits, and never an exponent for a large number. */
static int digits_for(double value)
{
	return value < 999.5 ? 3 : snprintf(NULL, 0, "%.0f", value);
}
#define NUMBER(value) digits_for(value), (value)

void print_header(void)
{
	puts("| What | Where | Figure | Baseline | Ratio (range) | Target | "
	     "Holds |\n"
	     "|---|---|---|---|---|---|---|");
}

static void print_target(const struct row *row, const char *verdict)
{
	static const char *const signs[] = { "≤", "≥", "=" };

	if (row->bound == NO_TARGET)
		puts(" | |");
	else
		printf(" %s %.3g× | %s |\n", signs[row->bound], row->target,
		       verdict);
	(void)fflush(stdout);
}

static void print_verdict(const struct row *row, double ratio)
{
	bool holds = (row->bound == AT_LEAST || ratio <= row->target) &&
		     (row->bound == AT_MOST || ratio >= row->target);

	print_target(row, holds ? "yes" : "**no**");
}

static void print_figures(const char *where, const struct row *row, double ours,
			  double baseline)
{
	printf("| %s | %s | %.*g%s | %s: %.*g%s |", row->what, where,
	       NUMBER(ours), row->unit, row->baseline, NUMBER(baseline),
	       row->unit);
}

void print_row(const char *where, const struct row *row,
	       const struct series *series)
{
	double ratios[MAX_RUNS];
	struct spread ratio;

	if (rehearsing) {
		print_unmeasured(where, row, "rehearsed");
		return;
	}
	for (int i = 0; i < series->runs; i++)
		ratios[i] = series->ours[i] / series->baseline[i];
	ratio = spread_of(ratios, series->runs);
	print_figures(where, row, spread_of(series->ours, series->runs).median,
		      spread_of(series->baseline, series->runs).median);
	printf(" %.*g× (%.*g–%.*g) |", NUMBER(ratio.median),
	       NUMBER(ratio.least), NUMBER(ratio.most));
	print_verdict(row, ratio.median);
}

void print_count(const char *where, const struct row *row, double ours,
		 double baseline)
{
	print_figures(where, row, ours, baseline);
	printf(" %.3g× |", ours / baseline);
	print_verdict(row, ours / baseline);
}

void print_unmeasured(const char *where, const struct row *row, const char *why)
{
	printf("| %s | %s | not measured (%s) | %s | |", row->what, where, why,
	       row->baseline);
	print_target(row, "");
}

void print_if_measured(const struct row *row, const struct series *series,
		       const char *why)
{
	if (series->runs)
		print_row("simulator", row, series);
	else
		print_unmeasured("simulator", row, why);
}

void print_mean(const struct row *row, const struct series *each, int count,
		const char *why)
{
	struct series mean = { .runs = MAX_RUNS };

	for (int i = 0; i < count; i++)
		if (each[i].runs < mean.runs)
			mean.runs = each[i].runs;
	for (int run = 0; run < mean.runs; run++) {
		mean.ours[run] = mean.baseline[run] = 1;
		for (int i = 0; i < count; i++) {
			mean.ours[run] *= pow(each[i].ours[run], 1.0 / count);
			mean.baseline[run] *=
				pow(each[i].baseline[run], 1.0 / count);
		}
	}
	print_if_measured(row, &mean, why);
}
