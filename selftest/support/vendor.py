"""Building a vendor's project against an installed clconform."""

import subprocess


def cmake(*arguments):
    return subprocess.run(["cmake", *arguments], stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                          check=False)


def configure(source, folder, prefix, *options):
    return cmake("-S", source, "-B", folder, f"-DCMAKE_PREFIX_PATH={prefix}", *options)


def build(source, folder, prefix, *options):
    done = configure(source, folder, prefix, *options)
    assert done.returncode == 0, done.stdout
    done = cmake("--build", folder)
    assert done.returncode == 0, done.stdout
