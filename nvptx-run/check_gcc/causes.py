"""Reduces a failure's log to one line that failures of its kind share."""

import re

from results import REFUSED, Result

# For each outcome, what to look for in the log. The first match counts.
SIGNS = {
    "build": (
        r"internal compiler error: .*",
        r"sorry, unimplemented: .*",
        r"unresolved symbol .*",
        r"(?:nvptx-as|nvptx-ld|ptxio-link|ptxio-cc): .*",
        r"\b[Ee]rror: .*",
    ),
    "invalid": (REFUSED.pattern,),
    "run": (
        r"program timed out",
        r"^(?:Fortran runtime error|libgomp): .*",
        r"Assertion .* failed|abort\(\) was called",
        r"^(?:invalid \d+-byte|stack overflow|deadlock)[^:]*",
        r", line \d+: error: ([^(\n]*)",
        r"^nvptx-run: .*",
        r"^(?:ERROR )?STOP\b",
        r" output pattern test",
    ),
    "diagnose": (r" (scan-[\w-]+)", r"\b[Ww]arning: .*", r"\((test for [a-z ]+)"),
}

# In the launcher's backtrace.
THROWS = re.compile(r"#\d+ (_Unwind_|__cxa_(re)?throw|std::__throw_)")

# What differs between the tests of one kind.
DETAILS = (
    (r"^(ptxas|nvlink) +(?:\S+, line \d+; )?(?:error|fatal) +: ", r"\1: "),
    (r" in '\S+\.cubin'.*|, at \S+:\d+", ""),
    (r"'_gfortran_\w+'", "a function of libgfortran"),
    (r"(?<!instruction )'[^' ]*'", "'...'"),
    (r"\b_ZTI\w+", "for the type_info of a class"),
    (r"Assertion .* failed", "an assertion failed"),
    (r"\b(0x[0-9a-f]+|\d+)\b", "N"),
)


def cause_of(result: Result) -> str:
    text = re.sub(r"^X?PASS: .*", "", result.log, flags=re.M)
    if result.outcome == "run" and THROWS.search(text):
        return "it throws an exception"
    for sign in SIGNS[result.outcome]:
        if found := re.search(sign, text, re.M):
            return without_details(found[found.lastindex or 0].strip())
    return "the exit status was not 0" if result.outcome == "run" else "see the log"


def without_details(message: str) -> str:
    for pattern, replacement in DETAILS:
        message = re.sub(pattern, replacement, message)
    return message
