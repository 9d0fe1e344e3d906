"""Counts test cases in Meson's testlog.json; Meson's own summary counts programs.

Exits with 1 if a case failed or none passed."""

import json
import re
import sys
from collections import Counter


def count_cases(program):
    """A program prints one TAP line a case."""
    counts = Counter()
    for line in program["stdout"].splitlines():
        if re.match(r"not ok\b", line):
            counts["failed"] += 1
        elif re.match(r"ok\b", line):
            counts["skipped" if "# SKIP" in line else "passed"] += 1
    # A program that crashed, timed out or prints no TAP is one case.
    outcome = {"OK": "passed", "SKIP": "skipped"}.get(program["result"], "failed")
    if not counts or (outcome == "failed" and not counts["failed"]):
        counts[outcome] += 1
    return counts


with open(sys.argv[1], encoding="utf-8") as log:
    total = sum((count_cases(json.loads(line)) for line in log), Counter())
print(f"{total['passed']} passed, {total['failed']} failed, {total['skipped']} skipped")
sys.exit(1 if total["failed"] or not total["passed"] else 0)
