# awk -v part=PART -f generate-calls.awk calls.def
#
# Prints one file that is derived from the table of calls. The table explains
# its own columns, and the END rule below lists the parts.

function fail(message) {
	printf "%s:%d: %s\n", FILENAME, FNR, message >"/dev/stderr"
	failed = 1
	exit 1
}

function join(list, item) {
	return list == "" ? item : item == "" ? list : list ", " item
}

function declare(type, variable) {
	return type (type ~ /\*$/ ? "" : " ") variable
}

function has(call, note) {
	return index(" " notes[call] " ", " " note " ")
}

# Whether there is a function ptxio_NAME.
function is_public(call) {
	return !has(call, "internal") && !has(call, "extension")
}

# Reading the table

BEGIN {
	FS = " *[|] *"
}

/^#/ || /^$/ {
	next
}

/^>/ {
	description = description (description == "" ? "" : "\n") substr($0, 3)
	next
}

/^result / {
	split($1, word, " ")
	result_type[word[2]] = $2
	result_posix_type[word[2]] = $3
	result_shown[word[2]] = $4
	next
}

/^kind / {
	split($1, word, " ")
	c_type[word[2]] = $2
	posix_type[word[2]] = $3 == "" ? $2 : $3
	travels[word[2]] = $4
	shown[word[2]] = $5
	from_newlib[word[2]] = $6
	next
}

{
	gsub(/[(),]/, " ", $1)
	words = split($1, word, " ")
	if (word[1] != ++calls)
		fail("the next call's number is " calls)
	if (!(word[2] in result_type))
		fail("no kind of result is named " word[2])
	result[calls] = word[2]
	name[calls] = word[3]
	header[calls] = $2
	notes[calls] = $3
	about[calls] = description
	description = ""
	for (i = 4; i <= words; i += 2) {
		if (!(word[i] in c_type) || i == words)
			fail("a parameter is a known kind and a name: " word[i])
		kind[calls, ++arity[calls]] = word[i]
		parameter[calls, arity[calls]] = word[i + 1]
	}
}

# The wire

function way(call, i) {
	return travels[kind[call, i]]
}

# The members of a call's structure, narrow ones first so that there is one gap.
function fields(call,    bits, i, text) {
	for (bits = 32; bits <= 64; bits *= 2)
		for (i = 1; i <= arity[call]; i++)
			if (way(call, i) ~ "^[iu]" bits "$")
				text = text " ptxio_" way(call, i) " " parameter[call, i] ";"
	return text
}

function shared_structure(call) {
	if (match(notes[call], /as=[a-z_]+/))
		return substr(notes[call], RSTART + 3, RLENGTH - 3)
	return fields(call) == "" ? "plain" : ""
}

function structure(call,    shared) {
	shared = shared_structure(call)
	return "struct ptxio_" (shared == "" ? name[call] : shared) "_args"
}

function input(call,    i, strings, records) {
	for (i = 1; i <= arity[call]; i++) {
		if (way(call, i) == "format")
			return "FORMAT"
		if (way(call, i) ~ /^(data|segments) in$/)
			return "DATA"
		strings += way(call, i) == "string"
		records += way(call, i) ~ /^[12] in$/
	}
	if (records)
		return strings ? "WORDS" : "RECORDS"
	return strings == 2 ? "STRINGS" : strings ? "STRING" : "NONE"
}

function trace(call,    i, strings, one, all) {
	for (i = 1; i <= arity[call]; i++) {
		one = shown[kind[call, i]]
		sub(/@/, parameter[call, i], one)
		if (way(call, i) == "string")
			sub(/#/, strings++, one)
		all = join(all, one)
	}
	return all == "" ? "NOTHING" : all
}

function print_rows(list, core_only,    call) {
	printf "\n#define %s(X)", list
	for (call = 1; call <= calls; call++)
		if (!core_only)
			printf " \\\n\tX(%d, %s, %s, %s, %s)", call, name[call], input(call),
				result_shown[result[call]], trace(call)
		else if (!has(call, "extension"))
			printf " \\\n\tX(%d, %s)", call, name[call]
	print ""
}

function print_wire(    call) {
	print "#ifndef PTXIO_WIRE_CALLS_H\n#define PTXIO_WIRE_CALLS_H\n"
	print "#include <ptxio/wire/records.h>\n\nenum ptxio_op {"
	for (call = 1; call <= calls; call++)
		printf "\tPTXIO_OP_%s = %d,\n", name[call], call
	print "\tPTXIO_OP_END\n};\n"
	for (call = 1; call <= calls; call++)
		if (shared_structure(call) == "")
			print structure(call) " {" fields(call) " };"
	printf "\n/* The members of a message's union. */\n#define PTXIO_ARGUMENTS"
	for (call = 1; call <= calls; call++)
		printf " \\\n\t%s %s;", structure(call), name[call]
	printf "\n\n/* X(number, name, input, how the result is shown, and each argument) */"
	print_rows("PTXIO_CALLS", 0)
	print "\n#endif"
}

# Device code

function signature(call, returns, prefix, types,    i, list) {
	for (i = 1; i <= arity[call]; i++)
		list = join(list, declare(types[kind[call, i]], parameter[call, i]))
	return returns " " prefix name[call] "(" (list == "" ? "void" : list) ")"
}

function api_signature(call,    never) {
	never = result[call] == "never" ? "__attribute__((noreturn)) " : ""
	return "PTXIO_API " never signature(call, result_type[result[call]], "ptxio_", c_type)
}

function print_declarations(    call, text) {
	print "#ifndef PTXIO_CALLS_H\n#define PTXIO_CALLS_H\n"
	print "#include <ptxio/detail/api.h>\n\nPTXIO_BEGIN_DECLARATIONS\n"
	for (call = 1; call <= calls; call++) {
		text = about[call]
		if (gsub(/\n/, "\n * ", text))
			print "/*\n * " text "\n */"
		else if (text != "")
			print "/* " text " */"
		else if (is_public(call))
			print "/* As " name[call] "(), but a failure returns a negated PTXIO_E* number. */"
		if (is_public(call))
			print api_signature(call) ";"
	}
	print "\n/* An open folder is a descriptor, which ptxio_lseek() to 0 rewinds. */"
	print "PTXIO_API int ptxio_opendir(const char *path);"
	print "PTXIO_API int ptxio_closedir(int fd);"
	print "\nPTXIO_END_DECLARATIONS\n\n#endif"
}

# The parameters of a transfer are those of ptxio_transfer(), or its kin's.
function print_transfer(call,    i, list) {
	for (i = 1; i <= arity[call]; i++)
		list = join(list, parameter[call, i])
	if (way(call, 2) ~ /^segments/)
		printf "\treturn ptxio_transfer_segments(PTXIO_OP_%s, %s);\n", name[call], list
	else
		printf "\treturn ptxio_transfer(PTXIO_OP_%s, %s%s);\n", name[call], list,
			arity[call] == 3 ? ", 0" : ""
}

function size_of_records(call, i) {
	return (way(call, i) ~ /^2/ ? "2 * " : "") "sizeof(*" parameter[call, i] ")"
}

# The initialiser of a struct ptxio_inputs.
function inputs(call,    i, count, string, records) {
	string[1] = string[2] = "NULL"
	records = "NULL, 0"
	for (i = 1; i <= arity[call]; i++)
		if (way(call, i) == "string")
			string[++count] = parameter[call, i]
		else if (way(call, i) ~ /in$/)
			records = parameter[call, i] ", " size_of_records(call, i)
	return "{ " string[1] ", " string[2] ", " records " }"
}

function print_message(call,    i, it, packs) {
	packs = input(call) != "NONE"
	if (packs)
		print "\tstruct ptxio_inputs inputs = " inputs(call) ";"
	print "\tstruct ptxio_request request;\n"
	for (i = 1; i <= arity[call]; i++)
		if (way(call, i) ~ /string|out/)
			printf "\tif (!%s)\n\t\treturn -PTXIO_EFAULT;\n", parameter[call, i]
	printf "\tptxio_begin(&request, PTXIO_OP_%s);\n", name[call]
	for (i = 1; i <= arity[call]; i++) {
		it = parameter[call, i]
		if (way(call, i) ~ /out$/)
			printf "\tptxio_expect_output(&request, %s, %s);\n", it, size_of_records(call, i)
		else if (way(call, i) ~ /^[iu][0-9]/)
			printf "\trequest.wire.message.as.%s.%s = (ptxio_%s)%s;\n", name[call], it, way(call, i), it
	}
	printf "\treturn (%s)%s;\n", result_type[result[call]],
		packs ? "ptxio_call_with(&request, &inputs)" : "ptxio_call(&request)"
}

function print_wrappers(    call) {
	print "#ifndef PTXIO_DETAIL_WRAPPERS_H\n#define PTXIO_DETAIL_WRAPPERS_H"
	for (call = 1; call <= calls; call++) {
		if (!is_public(call) || has(call, "own-wrapper"))
			continue
		print "\n" api_signature(call) "\n{"
		if (has(call, "as=transfer"))
			print_transfer(call)
		else
			print_message(call)
		print "}"
	}
	print "\n#endif"
}

# The C libraries

function has_glue(call) {
	return header[call] != "" && !has(call, "own-glue")
}

function posix_signature(call) {
	return signature(call, result_posix_type[result[call]], "", posix_type)
}

function print_posix_declarations(    call, open) {
	print "/* A header defines PTXIO_DECLARE_* to get its own functions. */"
	for (call = 1; call <= calls; call++) {
		if (!has_glue(call))
			continue
		if (header[call] != open)
			print (open == "" ? "" : "#endif\n") "#ifdef PTXIO_DECLARE_" toupper(header[call])
		open = header[call]
		print posix_signature(call) ";"
	}
	print "#endif"
}

function glue_argument(call, i, newlib,    of) {
	of = kind[call, i]
	if (newlib && from_newlib[of] != "")
		return from_newlib[of] "(" parameter[call, i] ")"
	return (!newlib && posix_type[of] != c_type[of] ? "(" c_type[of] ")" : "") parameter[call, i]
}

# newlib's own types have the widths of the wrappers'.
function print_glue(newlib,    call, i, list, returns, made) {
	for (call = 1; call <= calls; call++) {
		if (!has_glue(call) || (newlib && has(call, "own-newlib")))
			continue
		list = ""
		for (i = 1; i <= arity[call]; i++)
			list = join(list, glue_argument(call, i, newlib))
		made = "ptxio_" name[call] "(" list ")"
		returns = result[call] == "nothing" ? "void" : result_type[result[call]]
		print "\n" (newlib ? signature(call, returns, "", c_type) : posix_signature(call))
		if (returns != "void")
			made = "return " (newlib ? "newlib" : "posix") "_result(" made ")"
		print "{\n\t" made ";\n}"
	}
}

# The cases of a switch over Linux's calls, whose arguments are the longs a to e.
function print_linux_cases(    call, i, list) {
	for (call = 1; call <= calls; call++) {
		if (!is_public(call) || result[call] == "never")
			continue
		list = ""
		for (i = 1; i <= arity[call]; i++)
			list = join(list, "(" c_type[kind[call, i]] ")" substr("abcde", i, 1))
		printf "#ifdef SYS_%s\ncase SYS_%s:\n", name[call], name[call]
		printf "\treturn ptxio_%s(%s);\n#endif\n", name[call], list
	}
}

# The manual

# A cell of the manual's table: what a program calls to make this call.
function libc_cell(call, library,    via) {
	via = match(notes[call], /via=[a-z]+/) ? substr(notes[call], RSTART + 4, RLENGTH - 4) : ""
	if (has(call, "not-" library) || (via == "" && header[call] == ""))
		return " | no"
	return " | `" (via == "" ? name[call] : via) "`"
}

function print_manual_row(call,    text) {
	text = about[call]
	gsub(/\n/, " ", text)
	gsub(/@[a-z]+|-?PTXIO_[A-Z_*]+/, "`&`", text)
	gsub(/@/, "", text)
	print "| " call " | `" signature(call, result_type[result[call]], "ptxio_", c_type) "`" \
		libc_cell(call, "bare") libc_cell(call, "musl") libc_cell(call, "newlib") \
		libc_cell(call, "offload") " | " text " |"
}

function print_manual(    call, rest) {
	print "# The calls, by C library\n"
	print "The first function is in `<ptxio/device.h>`, for any compiler, and returns a negated"
	print "`PTXIO_E*` number on failure. The next four columns say what makes the same call, with"
	print "`errno`, in a program with [no C library](calls.md#what-there-is), with [musl](programs.md),"
	print "with [newlib](gcc.md), and in [an offloaded region](offload.md). [Calls](calls.md) says how"
	print "they differ from POSIX's. Traces and statistics use the names without `ptxio_`.\n"
	print "| Number | Function | No C library | musl | newlib | Offloaded | Notes |\n|---|---|---|---|---|---|---|"
	for (call = 1; call <= calls; call++)
		if (is_public(call))
			print_manual_row(call)
		else
			rest = join(rest, call " `" name[call] "`")
	print "\nThe library sends the other calls itself, for printing, dumps and the like:\n" rest "."
}

END {
	if (failed)
		exit 1
	printf part == "manual" ? "<!-- %s -->\n" : "/* %s */\n", "Generated from include/ptxio/calls.def."
	if (part == "wire")
		print_wire()
	else if (part == "declarations")
		print_declarations()
	else if (part == "wrappers")
		print_wrappers()
	else if (part == "posix-declarations")
		print_posix_declarations()
	else if (part == "bare-glue" || part == "newlib-glue")
		print_glue(part == "newlib-glue")
	else if (part == "linux-cases")
		print_linux_cases()
	else if (part == "handlers")
		print_rows("PTXIO_CORE_CALLS", 1)
	else if (part == "manual")
		print_manual()
	else
		fail("no part is named " part)
}
