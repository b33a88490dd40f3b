# Sums up gcov's report by top folder, and fails if one is under 90%.

/^File '/ {
	split(substr($2, 2), path, "/")
	folder = path[1]
}

/^Lines executed:/ && folder ~ /^(host|nvptx-run|src)$/ {
	lines[folder] += $NF
	covered[folder] += substr($2, 10) * $NF / 100
	folder = ""
}

END {
	for (folder in lines) {
		share = 100 * covered[folder] / lines[folder]
		printf "%-10s %5.1f%% of %d lines\n", folder, share, lines[folder]
		enough += share >= 90
	}
	exit enough != 3
}
