// Uses report.html as a reader would, and writes down what the page then shows.
(async () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const lines = [];
  const note = (what, text) => lines.push(`${what}: ${text}`);
  const noteRows = (what, selector) => {
    const visible = all(selector).filter((row) => row.offsetHeight > 0);
    const operator = (row) => row.parentNode.dataset.words.match(/neg (\w+) t$/)[1];
    note(what, visible.map(operator).join(" "));
  };
  const enter = (id, value) => {
    document.getElementById(id).value = value;
    document.getElementById(id).dispatchEvent(new Event("input"));
  };

  noteRows("at first", ".row");
  noteRows("open", ".detail");
  const seen = all("thead button").find((button) => button.textContent === "Seen");
  seen.click();
  noteRows("by count", ".row");
  seen.click();
  noteRows("reversed", ".row");
  enter("words", "COS");
  noteRows("filtered", ".row");
  note("shown", document.getElementById("shown").value);
  enter("words", "");
  enter("status", "known");
  noteRows("known", ".row");
  enter("status", "");
  all(".title")[2].click();
  noteRows("after a click", ".detail");
  note("marked", all(".failing text")[0].textContent);
  lines.push(...all(".tag").map((tag) => tag.textContent));

  let copied = "";
  navigator.clipboard.writeText = async (text) => (copied = text);
  all(".copy")[0].click();
  note("copied whole", copied === "\nexp('<b>&amp;')\n\tpass\n");
  note("foreign elements", all("img, a").length);
  document.body.textContent = `${lines.join("\n")}\n`;
})();
