// Sorts, filters and opens the table's findings, and copies their files. It writes no markup.
"use strict";

const table = document.getElementById("findings");
const findings = table ? [...table.tBodies] : [];
const field = (id) => document.getElementById(id);
const cellOf = (finding, column) => finding.rows[0].cells[column];

function setOpen(finding, open) {
  finding.classList.toggle("open", open);
  finding.querySelector(".title").setAttribute("aria-expanded", open);
}

function filter() {
  const words = field("words").value.toLowerCase().split(/\s+/);
  const fits = (finding, name) => ["", finding.dataset[name]].includes(field(name).value);
  for (const finding of findings) {
    const text = `${finding.rows[0].textContent} ${finding.dataset.words}`.toLowerCase();
    const has = (word) => text.includes(word);
    finding.hidden = !(fits(finding, "status") && fits(finding, "severity") && words.every(has));
  }
  const shown = findings.filter((finding) => !finding.hidden).length;
  field("shown").value = `${shown} of ${findings.length}`;
}

function sortBy(header) {
  const ascending = header.getAttribute("aria-sort") !== "ascending";
  for (const other of header.parentNode.cells) other.removeAttribute("aria-sort");
  header.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  const compare = (...pair) => {
    const [a, b] = pair.map((finding) => cellOf(finding, header.cellIndex));
    return "order" in a.dataset
      ? a.dataset.order - b.dataset.order
      : a.textContent.localeCompare(b.textContent);
  };
  const sorted = [...findings].sort((a, b) => (ascending ? compare(a, b) : compare(b, a)));
  for (const finding of sorted) table.append(finding);
}

// A page that is served without TLS has no clipboard object.
async function copy(button) {
  const listing = button.nextElementSibling;
  let copied = true;
  try {
    await navigator.clipboard.writeText(listing.textContent);
  } catch {
    getSelection().selectAllChildren(listing);
    copied = document.execCommand("copy");
  }
  button.textContent = copied ? "Copied" : "Press Ctrl-C";
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

// report.html#ID shows that finding.
function follow() {
  const finding = findings.find((candidate) => `#${candidate.id}` === location.hash);
  if (finding) setOpen(finding, true);
}

if (table) {
  table.addEventListener("click", ({ target }) => {
    const finding = target.closest(".finding");
    if (target.closest(".copy")) {
      copy(target);
    } else if (!finding) {
      const header = target.closest("th");
      if (header) sortBy(header);
    } else if (target.closest(".row") && !target.closest("a")) {
      setOpen(finding, !finding.classList.contains("open"));
    }
  });
  for (const id of ["words", "status", "severity"]) field(id).addEventListener("input", filter);
  addEventListener("hashchange", follow);
  filter();
  follow();
}
