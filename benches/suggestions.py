#!/usr/bin/env python3
"""How often, and how fast, `prove --fix` restores a step that has lost one needed name.

usage: suggestions.py [--steps 200] [--seed 1] [--bin target/release/tlacert] MODULE.tla...

Libraries are found through TLA_LIBRARY. A name is needed if the step fails without it. The time is
that of the whole process that fails on the step and prints the suggestion.
"""

import argparse
import json
import random
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

NAME = r"(?:<\d+>\w+|\w+(?:!\w+)*)"
LIST = rf"{NAME}(?:\s*,\s*{NAME})*"
# A BY that lists nothing but names, up to the end of a line.
LEAF = re.compile(rf"BY\b(?:\s+(?!DEFS?\b)(?P<facts>{LIST}))?(?:\s+DEFS?\s+(?P<definitions>{LIST}))?(?=[ \t]*\n(?!\s*(?:,|DEF)))")


def prove(module, *flags):
    command = [options.bin, "prove", module, "--no-recheck", "--format", "json", *flags]
    return json.loads(subprocess.run(command, capture_output=True, check=False).stdout)


def is_proved(report, line):
    return [step["status"] for step in report.get("steps", []) if step["line"] == line] == ["proved"]


def mutants(module):
    """Each way to drop one name from a proved step: its line, and how to edit the text."""
    text = module.read_text()
    starts = [0, *(match.end() for match in re.finditer("\n", text))]
    for step in prove(module).get("steps", []):
        leaf = LEAF.match(text, starts[step["line"] - 1] + step["column"] - 1)
        if leaf and step["status"] == "proved":
            lists = [re.findall(NAME, leaf[group] or "") for group in ("facts", "definitions")]
            for kind, names in enumerate(lists):
                for name in names:
                    facts, definitions = (", ".join(n for n in own if (k, n) != (kind, name)) for k, own in enumerate(lists))
                    proof = f"BY {facts}" + (f" DEF {definitions}" if definitions else "") if facts or definitions else "OBVIOUS"
                    yield module, step["line"], name, leaf.span(), proof


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("modules", nargs="+", type=Path)
parser.add_argument("--steps", type=int, default=200)
parser.add_argument("--seed", type=int, default=1)
parser.add_argument("--bin", default="target/release/tlacert")
options = parser.parse_args()

candidates = [mutant for module in options.modules for mutant in mutants(module)]
random.Random(options.seed).shuffle(candidates)
seen, seconds, restored = set(), [], 0
for module, line, name, (start, end), proof in candidates:
    if len(seconds) == options.steps:
        break
    if (module, line) in seen:
        continue
    with tempfile.TemporaryDirectory() as scratch:
        for source in module.parent.glob("*.tla"):
            shutil.copyfile(source, Path(scratch) / source.name)
        copy, text = Path(scratch) / module.name, module.read_text()
        copy.write_text(text[:start] + proof + text[end:])
        began = time.monotonic()
        report = prove(copy, "--line", str(line))
        elapsed = time.monotonic() - began
        if report["verdict"] != "incomplete" or is_proved(report, line):
            continue
        seen.add((module, line))
        seconds.append(elapsed)
        if is_proved(prove(copy, "--line", str(line), "--fix"), line):
            restored += 1
        else:
            print(f"{module}:{line}: not restored without {name}", flush=True)
print(f"suggestions: {restored}/{len(seconds)} restored, median {statistics.median(seconds):.2f} s, slowest {max(seconds):.1f} s")
