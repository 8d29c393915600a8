"""Runs pytest in the working directory, and writes the functions that ran: trace-pytest.py OUT.json [pytest arguments]"""
import inspect
import json
import linecache
import os
import re
import sys

import pytest

out, *arguments = sys.argv[1:]
root = os.getcwd() + os.sep
RESUMES = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
seen = {}


def is_own(file):
    return file.startswith(root) and file.endswith(".py") and ".venv" not in file


def record(frame, event, _):
    code = frame.f_code
    if event != "call" or not is_own(code.co_filename) or not code.co_flags & inspect.CO_OPTIMIZED:
        return
    # Equal functions in two files have equal code objects.
    callers, tests = seen.setdefault((code.co_filename, code), (set(), set()))
    tests.add(Tracer.test)
    # A generator is entered from wherever it is resumed, which is no call.
    if frame.f_back and not code.co_flags & RESUMES:
        callers.add((frame.f_back.f_code.co_filename, frame.f_back.f_lineno))


class Tracer:
    test = None

    def pytest_runtest_logstart(self, nodeid):
        Tracer.test = nodeid.split("::")[0]
        sys.setprofile(record)

    def pytest_runtest_logfinish(self):
        sys.setprofile(None)


def describe(code, callers, tests):
    lines = linecache.getlines(code.co_filename)
    # Its first line is that of its decorators.
    after = range(code.co_firstlineno, len(lines) + 1)
    line = next((at for at in after if re.match(r"\s*(async )?def ", lines[at - 1])), code.co_firstlineno)
    spelled = re.compile(rf"\b{code.co_name}\(")
    return {
        "file": code.co_filename[len(root):],
        "line": line,
        "name": code.co_name,
        "callers": [
            {"file": file[len(root):], "from": at, "to": at}
            for file, at in callers
            if is_own(file) and at and spelled.search(linecache.getline(file, at))
        ],
        "tests": sorted(tests),
    }


pytest.main(["-q", "--tb=no", "-p", "no:cacheprovider", *arguments], plugins=[Tracer()])
with open(out, "w") as file:
    json.dump([describe(code, *found) for (_, code), found in seen.items() if code.co_name.isidentifier()], file)
