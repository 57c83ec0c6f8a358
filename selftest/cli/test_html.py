"""The HTML reports, in headless Chromium."""

import re

from support.browser import Browser
from support.results import (HOSTILE_SHOWN, LIST_TESTS, SPEC, ResultTest, case, device, finding, hostile_result,
                             one_device, platform, result)

TWO_DEVICES = result(platform(
    device(case("alpha.one", "fail", [finding("size/CL_A", actual="Four Bytes"), finding("size/CL_B")]),
           case("alpha.two", "skip"), case("beta.one", findings=[finding("advice/CL_C", "warning")]), name="First"),
    device(case("alpha.one", "fail", [finding("size/CL_A")]),
           case("beta.one", "known", [finding("old/CL_D", known=True, known_reason="ticket 12")]), name="Second")))
ALL_IDS = ["size/CL_A", "size/CL_B", "advice/CL_C", "old/CL_D"]

# The lowest WCAG contrast of any text with the page or with a card.
CONTRAST = r"""(() => {
    const light = (colour) => colour.match(/[\d.]+/g).slice(0, 3).map((part) => ((part / 255 + .055) / 1.055) ** 2.4)
        .reduce((sum, part, at) => sum + part * [.2126, .7152, .0722][at], .05);
    const grounds = ["body", ".card"]
        .map((each) => light(getComputedStyle(document.querySelector(each)).backgroundColor));
    const inks = [...document.querySelectorAll("body *")].map((each) => light(getComputedStyle(each).color));
    return Math.min(...inks.flatMap((ink) => grounds.map((ground) => Math.max(ink / ground, ground / ink))));
})()"""


class Page(ResultTest):
    @classmethod
    def setUpClass(cls):
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    def show(self, **view):
        """Opens page.html, which must ask for nothing else and raise no error."""
        path = self.folder / "page.html"
        self.browser.open(path, **view)
        requests = [event["request"]["url"] for event in self.browser.seen("Network.requestWillBeSent")]
        self.assertEqual(requests, [path.as_uri()])
        self.assertEqual(self.browser.seen("Runtime.exceptionThrown") + self.browser.seen("Log.entryAdded"), [])
        return self.browser

    def page_of(self, *results, **view):
        self.report(*results, options=["--html", "page.html"])
        return self.show(**view)

    def shown_ids(self):
        return self.browser.visible(".finding summary code")

    def test_the_verdict_comes_first(self):
        for content, verdict in ((one_device(), "Pass"), (TWO_DEVICES, "Fail"),
                                 (one_device(case(status="skip")), "Skip"),
                                 ({**one_device(), "shard": {"index": 1, "count": 2}}, "Incomplete")):
            page = self.page_of(content)
            self.assertEqual(page.value("document.body.innerText").split("\n")[2].capitalize(), verdict)
        self.assertEqual(page.visible(".notice"), ["Incomplete: shard 2/2 is missing"])

    def test_a_replay_says_so(self):
        page = self.page_of({**one_device(), "replay": "made.json", "constructed": True})
        self.assertRegex(page.visible(".notice")[0], "constructed capture.*made.json")

    def test_the_matrix(self):
        page = self.page_of(TWO_DEVICES)
        self.assertEqual(page.visible(".matrix thead th")[2:], ["alpha", "beta"])
        self.assertEqual(page.visible(".device .counts"), ["1 fail 1 skip", "1 pass", "1 fail", "1 known"])

    def test_causes_past_the_twelfth_are_folded(self):
        page = self.page_of(one_device(case(status="fail", findings=[finding(f"rule_{i}/CL_A") for i in range(15)])))
        self.assertEqual((len(page.visible(".causes code")), page.visible("#causes .block > summary")),
                         (12, ["3 more"]))
        page.click("#causes .block > summary")
        self.assertEqual(len(page.visible(".causes code")), 15)

    def test_each_finding_has_its_own_link(self):
        findings = [finding(f"program_errors/{name}", spec=SPEC + name) for name in ("clBuildProgram", "clLinkProgram")]
        page = self.page_of(one_device(case(status="fail", findings=findings)))
        self.assertEqual(page.value("[...document.querySelectorAll('.rule a')].map((link) => link.hash)"),
                         ["#_program_objects", "#anchorclBuildProgram", "#anchorclLinkProgram"])

    def test_search_and_filters(self):
        page = self.page_of(TWO_DEVICES)
        self.assertEqual((self.shown_ids(), page.visible(".places")), (ALL_IDS, ["0:0 0:1", "0:0", "0:0", "0:1"]))
        for words, ids in (("bytes FOUR", ["size/CL_A"]), ("ticket", ["old/CL_D"]), ("size/cl_b", ["size/CL_B"]),
                           ("nowhere", []), (" ", ALL_IDS)):
            page.type("#search", words)
            self.assertEqual(self.shown_ids(), ids)
        page.click("input[value=error]")
        self.assertEqual(self.shown_ids(), ["advice/CL_C", "old/CL_D"])
        page.click("input[value=error]")
        page.value("document.querySelector('#target').focus()")
        page.call("Input.dispatchKeyEvent", type="keyDown", key="End", windowsVirtualKeyCode=35)
        self.assertEqual(self.shown_ids(), ["size/CL_A", "old/CL_D"])
        self.assertEqual(page.visible("#shown"), ["Showing 2 of 5 findings."])

        page.click(".finding summary")
        self.assertEqual(page.visible(".command"), ["clconform --device 0:1 alpha.one"])
        self.assertEqual(page.value("document.querySelector('.rule a').href"), SPEC)

    def test_a_real_device(self):
        self.live("result", *LIST_TESTS, "--html", "page.html", faults="fixed,type_lists,parameter_size_one_short")
        page = self.show()
        self.assertIn("cl_khr_semaphore", page.visible("[data-coverage=queried] li"))
        self.assertEqual(page.visible("#handles li").count("CL_SEMAPHORE_TYPE_BINARY_KHR"), 2)
        self.assertEqual([row.split() for row in page.visible(".limits .fail")],
                         [["CL_DEVICE_MAX_PARAMETER_SIZE", "below", "1023", "1024"]])
        for width in (360, 800):
            self.show(width=width)
            self.assertLessEqual(page.value("document.documentElement.scrollWidth"), width)

    def test_limits_are_drawn_against_the_mark_of_their_minimum(self):
        limits = {"HALF": 4, "EQUAL": 8, "DOUBLE": 16, "HUGE": str(2**64 - 1)}
        page = self.page_of(one_device(info=limits, minimums=dict.fromkeys(limits, 8)))
        lengths = page.value("[...document.querySelectorAll('.gauge')].map((gauge) => "
                             "gauge.firstChild.offsetWidth / parseFloat(getComputedStyle(gauge, '::after').left))")
        self.assertEqual([round(length * 4) / 4 for length in lengths], [0.5, 1, 1.25, 5])

    def test_light_dark_and_print(self):
        self.page_of(TWO_DEVICES)
        for view, is_dark in (({}, False), ({"scheme": "dark"}, True), ({"scheme": "dark", "media": "print"}, False)):
            page = self.show(**view)
            red = int(re.search(r"\d+", page.value("getComputedStyle(document.body).backgroundColor"))[0])
            self.assertEqual(red < 128, is_dark)
            self.assertGreaterEqual(page.value(CONTRAST), 4.5)
        self.assertEqual((page.visible("nav, #filters"), self.shown_ids()), ([], ALL_IDS))

    def test_folded_blocks_are_printed(self):
        many = result(platform(*[device(info={"LIMIT": 2}, minimums={"LIMIT": 1})] * 4))
        self.assertEqual(self.page_of(many).visible(".limits code"), [])
        self.assertEqual(self.show(media="print").visible(".limits code"), ["LIMIT"] * 4)

    def test_it_reads_without_scripts(self):
        page = self.page_of(TWO_DEVICES, scripts=False)
        self.assertEqual((page.visible("#filters"), self.shown_ids()), ([], ALL_IDS))

    def test_a_diff(self):
        old = one_device(info={"CL_DEVICE_EXTENSIONS": "cl_a cl_b", "SIZE": 1})
        self.diff(old, one_device(info={"CL_DEVICE_EXTENSIONS": "cl_b", "SIZE": 2}), "--html", "page.html")
        page = self.show()
        self.assertEqual(page.value("document.title"), "OpenCL driver comparison: regression")
        self.assertEqual(page.visible(".fail .chips li"), ["cl_a"])
        self.assertEqual([row.split() for row in page.visible("tbody tr")], [["SIZE", "1", "2"]])

    def test_hostile_text_stays_text(self):
        for write in (lambda: self.report(hostile_result(), hostile_result(), options=["--html", "page.html"]),
                      lambda: self.diff(hostile_result("x"), hostile_result(), "--html", "page.html")):
            write()
            page = self.show()
            self.assertIn(HOSTILE_SHOWN, page.value("document.querySelector('main').textContent"))
            self.assertEqual(page.value("document.querySelectorAll('script, style, img, [onfocus]').length"), 2)
            self.assertEqual(page.value("[...document.links].filter((link) => link.protocol != 'file:').length"), 0)
            self.assertNotRegex(self.read("page.html"), "<img|<script>alert|[\x1b\u202e]")
