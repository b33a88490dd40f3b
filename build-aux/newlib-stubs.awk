# Makes a stub of each public definition in the given PTX units, for ptxio-cc to
# link into GCC's programs. Each paragraph of the output is one module, with the
# comment by which nvptx-none-ld finds it.

function emit(kind, name, definition) {
	if (name in emitted)
		return
	emitted[name]
	# host/linker/newlib.c looks for the first line.
	print "// ptxio-cc stub"
	print ".version 6.0\n.target sm_30\n.address_size 64"
	print "// BEGIN GLOBAL " kind " DEF: " name
	print definition "\n"
}

{
	sub(/[ \t]*\/\/.*/, "")
}

/^\.visible \.const/ {
	sub(/ = .*/, ";")
	match($0, /[A-Za-z_0-9]+\[/)
	emit("VAR", substr($0, RSTART, RLENGTH - 1), $0)
}

/^\.visible \.func/ {
	head = ""
	in_head = 1
	match($0, /[A-Za-z_0-9]+\(\)?$/)
	name = substr($0, RSTART)
	sub(/\(.*/, "", name)
}

in_head && /^;/ {
	in_head = 0
}

in_head && /^\{/ {
	emit("FUNCTION", name, head "{\n\ttrap;\n}")
	in_head = 0
}

in_head && NF {
	head = head $0 "\n"
}
