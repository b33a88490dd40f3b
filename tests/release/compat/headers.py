"""headers.py CLANG RELEASE TODAY EXCEPTIONS [HEADER...]

Compares the headers of two installs, and prints each thing that today's have
lost or changed. What a header of the release declares becomes a list of probes:
constant expressions that must compile, and to the same value, with either install.
"""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from pathlib import Path

CLANG, RELEASE, TODAY, EXCEPTIONS, *ONLY = sys.argv[1:]
OWN_CLIENT = ["-DPTXIO_IMPLEMENTATION", "-include", "ptxio/device.h"]


def host_compiler(install):
    return [CLANG, "-D_GNU_SOURCE", f"-I{install}/include"]


def device_compiler(install):
    return [f"{install}/bin/ptxio-cc", CLANG]


def ways_to_compile(header):
    options = OWN_CLIENT if is_client(header) else []
    return [(host_compiler, options), (device_compiler, options)]


def is_client(path):
    """The client is compiled into each module, so its layouts are no interface."""
    return "ptxio/device/" in path


def run(command, text):
    return subprocess.run(command, input=text, capture_output=True, text=True)


def counts_for(header, path):
    """A top-level header answers for all that it brings in, but the client."""
    if header.count("/") == 1 and not is_client(path):
        return os.path.realpath(path).startswith(os.path.realpath(RELEASE) + "/")
    return path.endswith("/" + header)


def macro_probes(preprocessed, header):
    probes, path = {}, ""
    for line in preprocessed.splitlines():
        if marker := re.match(r'# \d+ "(.*)"', line):
            path = marker[1]
        elif removed := re.match(r"#undef (\w+)", line):
            probes.pop(removed[1], None)
        elif macro := re.match(r"#define (\w+)(\(?)(.*)", line):
            name, has_parameters, body = macro[1], macro[2], macro[3].strip()
            is_guard = name.endswith("_H") and not body
            if is_guard or not counts_for(header, path):
                continue
            probes[name] = [f"DEFINED {name}"]
            if body and not has_parameters and not is_client(path):
                probes[name].append(name)
    return [(name, probe) for name, found in probes.items() for probe in found]


def last_file(node, path):
    """clang's syntax tree names a file only where it differs from the last."""
    if isinstance(node, dict):
        path = node.get("file", path)
        node = [value for key, value in node.items() if key != "includedFrom"]
    if isinstance(node, list):
        for item in node:
            path = last_file(item, path)
    return path


def field_probes(record, tag):
    for field in record.get("inner", []):
        # Padding is there to be given a use.
        if field.get("name") == "unused":
            continue
        if field["kind"] == "FieldDecl" and "name" in field:
            name = field["name"]
            yield f"{tag}.{name}", f"__builtin_offsetof({tag}, {name})"
            yield f"{tag}.{name}", f"sizeof((({tag} *)0)->{name})"
        elif field["kind"] == "RecordDecl" and "name" not in field:
            yield from field_probes(field, tag)


def declaration_probes(node, is_interface):
    """Not all of these compile, and those that fail in the release are dropped."""
    kind, name = node["kind"], node.get("name")

    def value(expression):
        return expression if is_interface else f"0 * ({expression})"

    if kind == "EnumDecl":
        if name:
            yield f"enum {name}", value(f"sizeof(enum {name})")
        for constant in node.get("inner", []):
            if "name" in constant:
                yield constant["name"], value(constant["name"])
    elif kind == "RecordDecl" and name:
        tag = f"{node['tagUsed']} {name}"
        yield tag, value(f"sizeof({tag})")
        if is_interface:
            yield from field_probes(node, tag)
    elif kind in ("FunctionDecl", "VarDecl", "TypedefDecl"):
        yield name, f"sizeof(__typeof__({name}) *)"
        if is_interface:
            written = node["type"]["qualType"]
            yield name, f"__builtin_types_compatible_p(__typeof__({name}), {written})"


def find_probes(command, header):
    """Returns (name, expression) pairs, or None if the header does not compile."""
    text = f"#include <{header}>\n"
    tree = run([*command, "-fsyntax-only", "-Xclang", "-ast-dump=json"], text)
    if tree.returncode:
        return None
    probes = macro_probes(run([*command, "-E", "-dD"], text).stdout, header)
    path = ""
    for node in json.loads(tree.stdout)["inner"]:
        path = last_file(node["loc"], path)
        if path and not node.get("isImplicit") and counts_for(header, path):
            probes += declaration_probes(node, not is_client(path))
        path = last_file(node, path)
    return probes


def probe_source(number, expression):
    start = f'#line {number + 1} "probe"\nconst unsigned long long probe_{number} ='
    if expression.startswith("DEFINED "):
        return f"#ifdef {expression.split()[1]}\n{start} 1;\n#endif\n"
    return f"{start} ({expression});\n"


def evaluate(command, header, probes):
    """Returns the values of the probes that compile, or None if the header fails."""
    left = dict(enumerate(probes))
    options = ["-S", "-emit-llvm", "-o", "-", "-w", "-ferror-limit=0"]
    while True:
        text = "".join(probe_source(i, probe[1]) for i, probe in left.items())
        result = run([*command, *options], f"#include <{header}>\n{text}")
        if not result.returncode:
            values = re.findall(r"@probe_(\d+) = .*? i64 (-?\d+)", result.stdout)
            return {left[int(i)]: int(value) for i, value in values}
        lines = re.findall(r"^probe:(\d+):\d+: error", result.stderr, re.MULTILINE)
        failed = {int(line) - 1 for line in lines} & left.keys()
        if not failed:
            return None
        left = {i: probe for i, probe in left.items() if i not in failed}


def compare(header, compiler, options):
    """Returns the names that the release has, and what is wrong with them today."""
    old, new = ([*compiler(at), *options, "-x", "c", "-"] for at in (RELEASE, TODAY))
    probes = find_probes(old, header)
    if probes is None:
        return set(), set()
    wanted = evaluate(old, header, probes)
    if wanted is None:
        sys.exit(f"the probes of {header} do not compile with the release")
    found = evaluate(new, header, list(wanted))
    if found is None:
        return {header}, {(header, "cannot be included")}
    faults = set()
    for probe, value in wanted.items():
        name, expression = probe
        if probe not in found:
            faults.add((name, f"is gone from <{header}>"))
        elif found[probe] != value:
            faults.add((name, f"{expression} was {value}, and is {found[probe]}"))
    return {header} | {name for name, _ in wanted}, faults


def cuda_words(install, headers):
    """The library's identifiers that nvcc sees; clang cannot read CUDA C++ so."""
    Path("all.cu").write_text("".join(f"#include <{h}>\n" for h in headers))
    command = ["nvcc", f"-I{install}/include", "all.cu"]
    if run([*command, "-ptx"], "").returncode:
        return None
    text = run([*command, "-E"], "").stdout
    macros = run([*command, "-E", "-Xcompiler", "-dM"], "").stdout
    text += " ".join(re.findall(r"#define (\w+)(?<!_H)\b", macros))
    return set(re.findall(r"\b(?:ptxio|PTXIO)_\w+", text))


def compare_cuda(headers):
    """Covers what only CUDA C++ has, by name."""
    tops = ["ptxio/device.h", "ptxio/host.h"]
    client = [h for h in headers if is_client(h) and not h.endswith("/native.h")]
    wanted = cuda_words(RELEASE, tops + client)
    if not wanted:
        sys.exit("nvcc does not compile the release's headers")
    found = cuda_words(TODAY, tops + client)
    if found is None:
        return set(client), {("nvcc", "cannot include the headers")}
    return set(client), {(name, "is gone under nvcc") for name in wanted - found}


def read_exceptions():
    lines = Path(EXCEPTIONS).read_text().splitlines()
    entries = [line.partition(": ") for line in lines if line and line[0] != "#"]
    for name, _, reason in entries:
        if not reason.strip():
            sys.exit(f"the exception for {name} gives no reason")
    return {name for name, _, _ in entries}


def main():
    root = Path(RELEASE, "include")
    installed = sorted(str(path.relative_to(root)) for path in root.rglob("*.h"))
    headers = [f"ptxio/{name}" for name in ONLY] or installed
    excused = read_exceptions()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = [pool.submit(compare_cuda, installed)]
        for header in headers:
            jobs += [pool.submit(compare, header, *w) for w in ways_to_compile(header)]
    names = set().union(*(job.result()[0] for job in jobs))
    faults = set().union(*(job.result()[1] for job in jobs))
    faults |= {(h, "was not compiled in any way") for h in set(headers) - names}
    faults = {
        name: fault
        for name, fault in sorted(faults, reverse=True)
        if not any(fnmatchcase(name, pattern) for pattern in excused)
    }
    for name, fault in sorted(faults.items()):
        print(f"{name}: {fault}")
    print(f"{len(names)} names, {len(faults)} faults")
    return bool(faults)


sys.exit(main())
