# Writes the C table of host/linker/units.h from the PTX files given. A file in
# device/ serves any program; one in device/NAME/ serves the C library NAME.

function end_unit() {
	if (open)
		print "\t},"
}

BEGIN {
	print "#include \"host/linker/units.h\"\n"
	print "const struct ptxio_unit ptxio_units[] = {"
}

FNR == 1 {
	end_unit()
	open = 1
	name = FILENAME
	sub(/^.*device\//, "", name)
	libc = split(name, parts, "/") > 1 ? toupper(parts[1]) : "ANY"
	printf "\t{ \"ptxio/%s\", PTXIO_LIBC_%s,\n", name, libc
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
