# Doxygen's input filter for a public header. It turns the comments, which are in
# the style of Linux's kernel-doc, into Doxygen's, and puts the header in a group,
# which becomes its manual page.

function convert(line) {
	gsub(/[<>]/, "\\\\&", line)
	if (sub(/^ \* ptxio_[a-z_]+\(\) - /, "", line))
		line = " * " toupper(substr(line, 1, 1)) substr(line, 2) "."
	if (line ~ /^ \* @[a-z_]+: /) {
		sub(/@/, "\\param ", line)
		sub(/:/, "", line)
	}
	sub(/Return: /, "\\return ", line)
	sub(/^ \*\t/, " * \\n ", line)
	gsub(/@/, "\\p ", line)
	return line
}

function function_name(line) {
	return match(line, /ptxio_[a-z0-9_]+\(/) ? substr(line, RSTART, RLENGTH) ")" : ""
}

FNR == 1 {
	group = FILENAME
	gsub(/.*\/|\.h$/, "", group)
	print "/** \\defgroup ptxio-" group " The functions of ptxio/" group ".h"
	in_heading = 1
}

# The first comment describes the header, unless it says what made it.
in_heading {
	if (/^ \*( |$)/)
		print convert($0)
	if (/\*\/$/) {
		print " * @{ */"
		in_heading = 0
	}
	next
}

/^\t*\/\*/ {
	in_comment = 1
	described = ""
	has_comment = 1
	sub(/\/\*\*?/, "/**")
}

in_comment {
	in_comment = !/\*\/$/
	print convert($0)
	next
}

# A comment describes all the functions that follow it with no blank line.
/^[A-Za-z]/ && !/^typedef/ && function_name($0) != "" {
	if (described != "" && group != "calls")
		print "/** See " described ". */"
	else if (has_comment)
		described = function_name($0)
	has_comment = 0
}

/^$/ {
	described = ""
	has_comment = 0
}

{
	sub(/\t*\/\* /, " /**< ")
	print
}

END {
	print "/** @} */"
}
