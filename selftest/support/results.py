"""Small results with only the required fields, and a folder in which to run `report` and `diff` on them."""

import json
import re
import tempfile
import unittest
from pathlib import Path

import support

NO_DRIVER = {"OCL_ICD_VENDORS": "/nonexistent"}
# For the profile type_lists, which lists semaphores and has none that work.
LIST_TESTS = ["--quick", "device_info", "extensions", "*semaphore_types", "*_handle_types"]
SPEC = "https://registry.khronos.org/OpenCL/specs/3.0-unified/html/OpenCL_API.html#anchor"

HOSTILE = ("</script></style></textarea></title></pre>--><img src=x onerror=alert(1)><script>alert(2)</script>"
           "\" onfocus=\"alert(3)\" ' ]]> &amp; `` | [a](javascript:b) **c** @all \x1b[2J\x07\u202e\ufffe café\n"
           "Result: pass")
# As a reader sees its first line: what a terminal would act on is spelled out.
HOSTILE_SHOWN = HOSTILE.partition("\x1b")[0] + r"\x1b[2J\x07\xe2\x80\xae\xef\xbf\xbe café"


def finding(name="rule/subject", level="error", known=False, **fields):
    return {"id": name, "level": level, "known": known, "message": "a message", "expected": "this", "actual": "that",
            "spec": SPEC, "source": "file.c:10", **fields}


def case(name="suite.test", status="pass", findings=(), **fields):
    return {"name": name, "status": status, "reason": "", "checks": 0 if status == "skip" else 12, "seconds": 0.01,
            "findings": list(findings), **fields}


def device(*tests, name="Device", info=None, **fields):
    return {"name": name, "type": "gpu", "driver_version": "1.0", "info": {"CL_DEVICE_NAME": name, **(info or {})},
            "tests": list(tests or [case()]), **fields}


def platform(*devices, name="Platform", tests=(), info=None):
    return {"name": name, "info": {"CL_PLATFORM_VERSION": "OpenCL 3.0 ", **(info or {})}, "tests": list(tests),
            "devices": list(devices)}


def result(*platforms, **fields):
    return {"schema": 1, "summary": {}, "platforms": list(platforms), **fields}


def one_device(*tests, **fields):
    return result(platform(device(*tests, **fields)))


def hostile_result(text=HOSTILE):
    """The text stands in every field that a driver, a baseline or a result's author can fill."""
    texts = dict.fromkeys(["message", "expected", "actual", "source", "spec"], text)
    tests = [
        case(f"{text}.{text}", "fail", [finding(f"{text}/{text}", also=[text], **texts)], reason=text, log=text,
             driver_output=text),
        case("suite.known", "known", [finding(known=True, known_reason=text, spec="javascript:alert(4)")], reason=text),
        case("suite.warns", findings=[finding("other/subject", "warning", message=text, spec=f"https://{text}")]),
        case("suite.skips", "skip", reason=text),
        case("suite.bare", "fail", reason=text),
    ]
    info = {"CL_DEVICE_EXTENSIONS": text, "CL_DEVICE_SEMAPHORE_TYPES_KHR": [text], text: text}
    owner = device(*tests, name=text, info=info, type=text, driver_version=text, minimums={text: 5},
                   unanswered={"CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR": text})
    return result(platform(owner, name=text, info={"CL_PLATFORM_VERSION": text}), clconform=text, command=text,
                  layers=text, replay=text, driver_output=text, summary={"gaps": [text]},
                  baseline=[{"state": "fixed", "file": text, "line": 1, "entry": text, "message": text}])


def changes(run):
    """The first line of each change that `diff` printed, by heading."""
    found = {}
    for line in run.stdout.splitlines():
        if heading := re.fullmatch(r"  (\S.*) \(\d+\)", line):
            items = found.setdefault(heading[1], [])
        elif re.match(r"    \S", line):
            items.append(line.strip())
    return found


class ResultTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="clconform-")
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def save(self, name, content):
        """Takes a result, text or bytes, and gives the name."""
        text = content if isinstance(content, (str, bytes)) else json.dumps(content)
        (self.folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
        return name

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def offline(self, *arguments, result=False):
        return support.run(*arguments, result=result, env=NO_DRIVER, cwd=self.folder)

    def live(self, name, *arguments, **options):
        """Runs on PoCL, and keeps the result under that name."""
        run = support.run(*arguments, "--json", name, result=False, cwd=self.folder, **options)
        run.result = json.loads(self.read(name))
        return run

    def saved(self, results):
        return [self.save(f"{number}.json", each) for number, each in enumerate(results, 1)]

    def report(self, *results, options=()):
        return self.offline("report", *self.saved(results), *options, result=True)

    def diff(self, old, new, *options):
        return self.offline("diff", self.save("old.json", old), self.save("new.json", new), *options)

    def assert_refused(self, run, *parts):
        self.assertEqual(run.status, 2, run.output)
        self.assertNotIn("Result: pass", run.output)
        for part in parts:
            self.assertIn(part, run.stderr)
