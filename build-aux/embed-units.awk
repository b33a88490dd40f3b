# Writes the C table of host/linker/units.h from the PTX files given. A file in
# device/ serves any program; one in device/NAME/ serves the C library NAME.
# The variable `marks` has a word FILE:MARK for each mark of a file.

function end_unit() {
	if (open)
		print "\t},"
}

BEGIN {
	for (i = split(marks, words); i > 0; i--) {
		split(words[i], pair, ":")
		marks_of[pair[1]] = marks_of[pair[1]] " | PTXIO_UNIT_" pair[2]
	}
	print "#include \"host/linker/units.h\"\n"
	print "const struct ptxio_unit ptxio_units[] = {"
}

FNR == 1 {
	end_unit()
	open = 1
	name = FILENAME
	sub(/^.*device\//, "", name)
	libc = split(name, parts, "/") > 1 ? toupper(parts[1]) : "ANY"
	printf "\t{ \"ptxio/%s\", PTXIO_LIBC_%s, 0%s,\n", name, libc,
		marks_of["device/" name]
}

{
	sub(/[ \t]*\/\/.*$/, "")
	gsub(/[\\"]/, "\\\\&")
	printf "\t\"%s\\n\"\n", $0
}

END {
	end_unit()
	print "\t{ 0 }\n};"
}
