"""The check sites of the suites and the test library, and the record of those that a run has made fail.

A site is a use of __LINE__, or of a macro that leads to it, so a new kind of check needs no entry here."""

import functools
import hashlib
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CHECKED_FOLDERS = ("test_*", "harness/testlib")
MACRO_FOLDERS = (*CHECKED_FOLDERS, "harness/include")
# All prerequisites share one implementation, and so do the rows of queries. A test's declaration only notes its line.
NOT_SITES = frozenset({"succeeded", "test_error", "check_info", "REGISTER_TEST_"})

_COMMENT_OR_LITERAL = re.compile(r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'""", re.DOTALL)
_DEFINITION = re.compile(r"^[ \t]*#[ \t]*define[ \t]+(\w+)((?:\\\n|[^\n])*)", re.MULTILINE)
_REASON = re.compile(r"/\* No fault: +([^\s*].*?)\*/", re.DOTALL)
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Site:
    file: str
    lines: range  # compilers differ on which line of a call is its __LINE__
    text: str
    key: str  # stays the same while the rest of the file changes
    reason: str  # why no fault can make it fail, or ""


def _blanked(match):
    return re.sub(r"[^\n]", " ", match[0])


def _code_of(source):
    """With spaces for comments and literals, so that positions stay."""
    return _COMMENT_OR_LITERAL.sub(_blanked, source)


def _files(folders, root):
    return sorted(path for folder in folders for path in root.glob(f"{folder}/**/*.[ch]")
                  if "generated" not in path.relative_to(root).parts)


@functools.lru_cache(maxsize=None)
def _shared_definitions(root):
    headers = [path for path in _files(MACRO_FOLDERS, root) if path.suffix == ".h"]
    return [found for path in headers for found in _DEFINITION.findall(_code_of(path.read_text(encoding="utf-8")))]


def _site_macros(definitions):
    bodies = [(name, set(_WORD.findall(body))) for name, body in definitions if name not in NOT_SITES]
    macros = {"__LINE__"}
    while more := {name for name, words in bodies if words & macros} - macros:
        macros |= more
    return macros


def _end_of_use(code, word):
    """Past the arguments, if it has any."""
    if not code[word.end():word.end() + 200].lstrip().startswith("("):
        return word.end()
    depth = 0
    for bracket in re.compile(r"[()]").finditer(code, word.end()):
        depth += 1 if bracket[0] == "(" else -1
        if depth == 0:
            return bracket.end()
    return len(code)


def _reason_beside(source, code, after, start, end):
    """In the lines of the site, or between it and the statement or site before."""
    line_after_previous = code.find("\n", after, start)
    last = code.find("\n", end)
    found = _REASON.search(source, after if line_after_previous < 0 else line_after_previous,
                           len(code) if last < 0 else last)
    return " ".join(found[1].split()) if found else ""


def _statement_start(code, at):
    """Braces inside the statement's own brackets, as of a compound literal, do not end another."""
    depth = 0
    for at in range(at - 1, -1, -1):
        depth = max(0, depth + (code[at] == ")") - (code[at] == "("))
        if depth == 0 and code[at] in ";{}" and not code[at + 1:at + 40].lstrip().startswith((",", ")")):
            return at + 1
    return 0


@functools.lru_cache(maxsize=None)
def sites_of(file, root=ROOT):
    source = (root / file).read_text(encoding="utf-8")
    code = _code_of(source)
    macros = _site_macros(_shared_definitions(root) + _DEFINITION.findall(code))
    code = _DEFINITION.sub(_blanked, code)
    sites, seen, previous_end = [], Counter(), 0
    for word in _WORD.finditer(code):
        if word[0] not in macros:
            continue
        start, end = word.start(), _end_of_use(code, word)
        statement = _statement_start(code, start)
        shown_from = start if end > word.end() else end - len(code[statement:end].lstrip())
        text = " ".join(source[shown_from:end].split())
        seen[text] += 1
        key = hashlib.sha256(f"{file} {seen[text]} {text}".encode()).hexdigest()[:16]
        lines = range(code.count("\n", 0, start) + 1, code.count("\n", 0, end) + 2)
        after = previous_end if statement < previous_end <= start else statement
        sites.append(Site(file, lines, text, key, _reason_beside(source, code, after, start, end)))
        previous_end = end
    return sites


@functools.lru_cache(maxsize=None)
def checked_files(root=ROOT):
    return [path.relative_to(root).as_posix() for path in _files(CHECKED_FOLDERS, root)]


def site_at(source, root=ROOT):
    """The innermost site at "FILE:LINE", or None."""
    file, _, line = source.rpartition(":")
    there = [site for site in sites_of(file, root) if int(line) in site.lines] if file in checked_files(root) else []
    return min(there, key=lambda site: len(site.lines), default=None)


def record_failures(sources, record):
    """One short append, so that runs side by side can share the record."""
    keys = {site.key for site in map(site_at, set(sources)) if site}
    if keys:
        with open(record, "a", encoding="utf-8") as file:
            file.write("".join(f"{key}\n" for key in keys))
