"""Runs one benchmark: its table, then its figures as one line of JSON."""

import importlib
import json
import pkgutil
import sys

import benchmarks

NAMES = {
    module.name.removeprefix("bench_"): module.name
    for module in pkgutil.iter_modules(benchmarks.__path__)
    if module.name.startswith("bench_")
}

if len(sys.argv) < 2 or sys.argv[1] not in NAMES or (sys.argv[2:] and sys.argv[1] != "growth"):
    sys.exit(f"Usage: ./run bench {{{','.join(NAMES)}}}, or ./run bench growth CASE...")
print(json.dumps(importlib.import_module(f"benchmarks.{NAMES[sys.argv[1]]}").run(*sys.argv[2:])))
