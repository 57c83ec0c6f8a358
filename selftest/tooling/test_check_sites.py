"""Finding the check sites in a source, and telling those that failed from the rest."""

import tempfile
import unittest
from pathlib import Path

import check_sites
import support
from support import sites

HEADER = """#define check_rule(rule, passed) judge(rule, passed, __FILE__, __LINE__)
#define check_that(rule, passed) \\
    check_rule(&rule, passed)
#define succeeded(code) prerequisite(code, __FILE__, __LINE__)
#define test_error(code) if (!succeeded(code)) return 1
"""
SOURCE = """#define OWN_CHECK(passed) check_that(own, passed)
int test(void)
{
    test_error(call("check_that(in, a string)")); /* check_that(in, a comment) */
    check_that(a, ')' == f(1,
                           OWN_CHECK(2)));
    /* No fault: the loader
       answers first. */
    if (g((int[]){ 1 }) &&
        check_that(b, 1))
        judge(c, 1, __FILE__, __LINE__);
    check_that(d, 1); /* No fault: only on Windows. */
    check_that(d, 1);
    /* No fault: */
    check_that(e, 1);
}
"""


class Sites(unittest.TestCase):
    def tree(self, source):
        folder = tempfile.TemporaryDirectory(prefix="clconform-")
        self.addCleanup(folder.cleanup)
        for name, text in (("harness/include/checks.h", HEADER), ("test_a/a.c", source)):
            Path(folder.name, name).parent.mkdir(parents=True)
            Path(folder.name, name).write_text(text)
        return Path(folder.name)

    def test_each_use_is_a_site_with_its_own_reason(self):
        found = sites.sites_of("test_a/a.c", self.tree(SOURCE))
        self.assertEqual([(site.lines[0], site.reason) for site in found],
                         [(5, ""), (6, ""), (10, "the loader answers first."), (11, ""), (12, "only on Windows."),
                          (13, ""), (15, "")])
        self.assertEqual(len({site.key for site in found}), len(found))

    def test_a_line_names_the_innermost_site(self):
        root = self.tree(SOURCE)
        self.assertEqual(sites.site_at("test_a/a.c:6", root).text, "OWN_CHECK(2)")
        self.assertEqual(sites.site_at("test_a/a.c:5", root).lines, range(5, 7))
        self.assertIsNone(sites.site_at("test_a/a.c:4", root))
        self.assertIsNone(sites.site_at("elsewhere.c:5", root))

    def test_the_record_outlives_edits_elsewhere_in_the_file(self):
        before, after = (sites.sites_of("test_a/a.c", self.tree(text)) for text in (SOURCE, "\n\n" + SOURCE))
        self.assertEqual([site.key for site in before], [site.key for site in after])

    def test_a_site_needs_a_failure_or_a_reason(self):
        found = sites.sites_of("test_a/a.c", self.tree(SOURCE))
        without_reason = [site.key for site in found if not site.reason]
        self.assertTrue(check_sites.report(found, set(without_reason)))
        self.assertFalse(check_sites.report(found, set(without_reason[1:])))

    def test_a_run_records_its_failed_checks(self):
        [finding] = support.run("device_info.limits", faults="fixed,parameter_size_one_short").findings
        self.assertIn(sites.site_at(finding["source"]).key, support.FAILED_SITES.read_text().split())
