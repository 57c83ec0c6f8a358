// The page is whole without this. It adds the search and the filters, and unfolds the blocks for printing.
"use strict";

function setUpFilters(filters) {
    const search = document.getElementById("search");
    const target = document.getElementById("target");
    const shown = document.getElementById("shown");
    const rules = Array.from(document.querySelectorAll(".rule"), (card) => ({
        card,
        rows: Array.from(card.querySelectorAll(".finding"), (row) => ({
            row,
            places: Array.from(row.querySelectorAll("dl"), (list) => ({
                list,
                text: [card.querySelector(".heading"), row.querySelector("summary code"), ...list.querySelectorAll("dd")]
                    .map((part) => part.textContent).join("\n").toLowerCase(),
            })),
        })),
    }));

    function apply() {
        const words = search.value.toLowerCase().split(/\s+/);
        const kinds = Array.from(filters.querySelectorAll("input:checked"), (box) => box.value);
        let matches = 0;
        let total = 0;
        for (const { card, rows } of rules) {
            for (const { row, places } of rows) {
                for (const { list, text } of places) {
                    list.hidden = !kinds.includes(card.dataset.kind) ||
                        (target.value !== "" && target.value !== list.dataset.target) ||
                        !words.every((word) => text.includes(word));
                    matches += list.hidden ? 0 : 1;
                    total += 1;
                }
                row.hidden = places.every(({ list }) => list.hidden);
            }
            card.hidden = rows.every(({ row }) => row.hidden);
        }
        shown.textContent = matches === total ? "" : `Showing ${matches} of ${total} findings.`;
    }

    filters.addEventListener("input", apply);
    filters.hidden = false;
    apply();
}

function unfoldForPrinting() {
    const folded = document.querySelectorAll(".block:not(.appendix):not([open])");
    folded.forEach((block) => { block.open = true; });
    addEventListener("afterprint", () => folded.forEach((block) => { block.open = false; }), { once: true });
}

if (document.getElementById("filters"))
    setUpFilters(document.getElementById("filters"));
addEventListener("beforeprint", unfoldForPrinting);
