# Reduces DejaGnu's .sum files to one outcome for each test and option, prints
# the totals, and compares the failures with the list of expected ones.
#
#   tests      a file that names the tests that should have run
#   expected   the list; if empty, only the totals are printed
#   whole      set if no test was left out: the list's counts of passes apply
#   uncounted  a file that names tests which some machines skip, and which
#              those counts therefore leave out

function complain(text) {
	print text
	status = 1
}

function read_expected(line, field, count, i, cause) {
	while ((getline line <expected) > 0) {
		if (line ~ /^(compiler|library|ptxas|nvlink|simulator|test): /)
			cause = line
		else if (line ~ /^passes /) {
			split(line, field)
			pinned[field[2] " " field[3]] = field[4]
		} else if (line == "")
			cause = ""
		else if (line !~ /^#/) {
			count = split(line, field)
			if (!cause)
				complain("no cause is given for " field[2])
			for (i = 3; i <= count; i++)
				listed[field[2] " " field[i]] = field[1]
		}
	}
}

# A build failure outranks all else, and a pass nothing.
function record(run, result) {
	if (!(run in outcome) || outcome[run] == "pass" || result == "build")
		outcome[run] = result
}

BEGIN {
	if (expected)
		read_expected()
	while (uncounted && (getline test <uncounted) > 0)
		optional[test]
}

/^ERROR: / {
	complain($0)
}

/^(PASS|XFAIL|FAIL|XPASS|UNRESOLVED|UNSUPPORTED): / {
	run = $2 " " $3
	ran[$2]
	if ($1 == "PASS:")
		record(run, "pass")
	else if ($1 == "UNSUPPORTED:")
		record(run, "skip")
	else if (/compilation failed to produce executable/)
		record(run, "build")
	else if (/ (execution|output pattern) test/)
		record(run, $1 == "XPASS:" ? "xpass" : $1 == "XFAIL:" ? "xfail" : "run")
	else if ($1 != "XFAIL:")
		record(run, "diagnose")
}

function compare(run, actual, wanted) {
	actual = outcome[run] ~ /^(pass|skip|xfail)$/ ? "" : outcome[run]
	wanted = run in listed ? listed[run] : ""
	sub(/^chance$/, "run", wanted)
	if (actual != wanted && outcome[run] != "skip")
		complain(run ": " outcome[run] ", but expected " \
			 (wanted ? "to fail (" wanted ")" : "to pass"))
}

# A skipped test is no failure, so only these counts show that tests ran.
function compare_counts(group) {
	if (!tried)
		complain("every test was skipped")
	if (!whole)
		return
	for (group in total)
		if (!(group in pinned))
			pinned[group] = "no such suite"
	for (group in pinned)
		if (passes[group] + 0 != pinned[group])
			complain(group ": " passes[group] + 0 " passed, but expected " \
				 pinned[group])
}

END {
	while ((getline test <tests) > 0)
		if (!(test in ran))
			complain(test ": has no result")
	for (run in outcome) {
		if (run in listed && listed[run] == "chance" && outcome[run] == "pass")
			outcome[run] = "run"
		group = run
		sub(/\/[^\/]* /, " ", group)
		# A few Fortran tests ask to run only once, and get plain -O.
		sub(/ -O$/, " -O2", group)
		total[group]++
		tally[group, outcome[run]]++
		tried += outcome[run] != "skip"
		test = run
		sub(/ .*/, "", test)
		passes[group] += outcome[run] ~ /pass$/ && !(test in optional)
		if (expected)
			compare(run)
	}
	if (expected)
		compare_counts()
	format = "%-26s %6s %8s %6s %6s\n"
	printf format, "suite", "tests", "skipped", "built", "passed"
	fflush()
	for (group in total)
		printf format, group, total[group], tally[group, "skip"] + 0,
			total[group] - tally[group, "skip"] - tally[group, "build"],
			tally[group, "pass"] + tally[group, "xpass"] | "sort"
	close("sort")
	if (expected)
		print status ? "The results differ from " expected "." : \
			"All results are as expected."
	exit status
}
