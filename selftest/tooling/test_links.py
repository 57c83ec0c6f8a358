"""The README and the docs lead only to files and headings that exist."""

import re
import unittest
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt

from support import SOURCE_DIR

PAGES = [SOURCE_DIR / "README.md", *sorted(SOURCE_DIR.glob("docs/**/*.md"))]
PROJECT_PATH = re.compile(r"(?<![\w/.$-])(?:harness|selftest|scripts|docs|cmake|examples|test_[a-z_]+)/[\w./*-]*")
# The reader makes these by following writing-tests.md.
PLACEHOLDER = re.compile(r"[A-Z]{4}|buffers/example")


def tokens_of(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def anchors_of(page):
    """As GitHub makes them."""
    tokens = tokens_of(page)
    titles = [title.content for opening, title in zip(tokens, tokens[1:]) if opening.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


class Links(unittest.TestCase):
    def test_each_link_has_its_target(self):
        broken, count = [], 0
        for page in PAGES:
            inline = [child for token in tokens_of(page) for child in token.children or []]
            for link in (urlsplit(child.attrGet("href") or child.attrGet("src") or "") for child in inline):
                if link.scheme or not link.geturl():
                    continue
                count += 1
                target = page.parent / unquote(link.path) if link.path else page
                if not target.exists() or (link.fragment and link.fragment not in anchors_of(target)):
                    broken.append(f"{page.relative_to(SOURCE_DIR)}: {link.geturl()}")
        self.assertFalse(broken, "\n".join(broken))
        self.assertGreater(count, len(PAGES))

    def test_each_path_that_is_named_exists(self):
        missing = [f"{page.relative_to(SOURCE_DIR)}: {path}" for page in PAGES
                   for path in PROJECT_PATH.findall(re.sub(r"\]\([^)]*\)", "", page.read_text(encoding="utf-8")))
                   if not PLACEHOLDER.search(path) and not any(SOURCE_DIR.glob(path.rstrip("./")))]
        self.assertFalse(missing, "\n".join(missing))

    def test_the_paths_of_the_first_release_stay(self):
        python = ("benchmark", "benchmark_reports", "benchmark_scale", "check_citations", "generate_core_functions",
                  "generate_driver_docs", "generate_manual", "generate_rule_docs", "generate_tables")
        shell = ("cross-prefix", "drivers", "fuzz", "install-conda", "install-packages", "lint", "ports", "run",
                 "selftest", "stress-semaphores")
        paths = [*(f"scripts/{name}.py" for name in python), *(f"scripts/{name}.sh" for name in shell),
                 *(f"selftest/{name}.py" for name in ("constructed", "real_drivers", "test_faults", "test_reference"))]
        self.assertEqual([path for path in paths if not (SOURCE_DIR / path).is_file()], [])
