"""workload.py seconds N | modules N: works through Python's own library, for a time or a number of
modules. Writes to ./worked the seconds that this took, and the time of its end."""
import ast, itertools, json, pathlib, re, sys, time, zlib

limit, amount = sys.argv[1], int(sys.argv[2])
start = time.monotonic()
modules = itertools.cycle(sorted(pathlib.Path(ast.__file__).parent.glob("*.py")))
if limit == "modules":
    modules = itertools.islice(modules, amount)
else:
    modules = itertools.takewhile(lambda _: time.monotonic() < start + amount, modules)
for module in modules:
    syntax = ast.parse(module.read_text(encoding="utf-8"))
    compile(syntax, module, "exec")
    words = sorted(re.findall(r"\w+", ast.dump(syntax)))
    zlib.compress(json.dumps(words).encode())
pathlib.Path("worked").write_text(f"{time.monotonic() - start} {time.time()}\n")
