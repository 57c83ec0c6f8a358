"""Compiling and running what `clconform reproduce` wrote."""

import os
import re
import subprocess

import support


def compile_in(folder):
    """With the documented command. Gives what the compiler said, if anything."""
    cache = dict(re.findall(r"^(\w+):\w+=(.*)", (support.BUILD_DIR / "CMakeCache.txt").read_text(), re.MULTILINE))
    # A sanitized layer loads only into a sanitized program.
    sanitized = [cache["CMAKE_C_COMPILER"], "-fsanitize=address,undefined"]
    done = subprocess.run([*(sanitized if cache["CLCONFORM_SANITIZE"] == "ON" else ["cc"]), "repro.c", "-lOpenCL",
                           "-pthread", "-lm"], cwd=folder, capture_output=True, text=True, check=False)
    return done.stderr


def run_in(folder, faults=(), env=None, expects_hang=False):
    """Gives the exit status, or "a hang". The output goes to output.txt there."""
    settings = support.environment(faults, env)
    with open(os.devnull if expects_hang else folder / "output.txt", "ab") as output:
        try:
            return subprocess.run([folder / "a.out"], env=settings, stdout=output, stderr=output, check=False,
                                  timeout=5 if expects_hang else 40).returncode
        except subprocess.TimeoutExpired:
            return "a hang"
