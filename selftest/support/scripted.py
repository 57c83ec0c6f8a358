"""Runs whose findings a test chooses, through selftest/probe/scripted.c."""

import support

FIRST, SECOND = "probe.scripted_first", "probe.scripted_second"
ID = "scripted/CL_THING"


def check(actual, expected="right", name=ID):
    return [*name.split("/", 1), expected, actual]


def run(first, *arguments, second=(), tests=(FIRST, SECOND), env=None, **options):
    """`first` and `second` are the checks of the two tests."""
    scripts = {f"CLCONFORM_{name}_SCRIPT": "\t".join(field for each in checks for field in each)
               for name, checks in (("FIRST", first), ("SECOND", second))}
    return support.run(*tests, *arguments, program=support.PROBE, env={**scripts, **(env or {})}, **options)
