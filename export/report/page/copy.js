// Takes a list out of the report, for a spreadsheet.

/** The header, and then a list of values for each row. */
function valuesOf(columns, rows) {
  const copied = present(columns).filter(({ value, key }) => value ?? key);
  const line = (row) => copied.map(({ value, key }) => (value ?? key)(row) ?? "");
  return [copied.map(({ title }) => title), ...rows.map(line)];
}

/** An apostrophe goes wherever a spreadsheet could see a formula start. */
function cellText(value) {
  if (typeof value !== "string") return String(value);
  return value.replace(/[^\P{Cc}\t\r\n]/gu, "\ufffd").replace(/(^|[;\t])(?=\s*[=+\-@])/g, "$1'");
}

function delimited(lines, separator) {
  const quoted = (text) =>
    /[";\r\n\t]/.test(text) || text.includes(separator) ? `"${text.replaceAll('"', '""')}"` : text;
  return lines.map((line) => `${line.map(cellText).map(quoted).join(separator)}\r\n`).join("");
}

/** Unlike navigator.clipboard, this also works where the report is served over plain http. */
function copyText(text) {
  const fill = (event) => {
    event.clipboardData.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return isCopied;
}

function download(name, text) {
  const url = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  h("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** Both take all of `rows()`, whether they are shown yet or not. */
function copyButtons(columns, rows, noun) {
  const copy = ({ currentTarget: button }) => {
    const isCopied = copyText(delimited(valuesOf(columns, rows()), "\t"));
    button.textContent = isCopied ? "Copied" : "Not allowed";
    setTimeout(() => (button.textContent = "Copy"), 1500);
  };
  const save = () =>
    download(`${plural(noun).replaceAll(" ", "-")}.csv`, delimited(valuesOf(columns, rows()), ","));
  return h(
    "span.copy",
    h("button", { type: "button", click: copy, title: "Copy the list, for a spreadsheet" }, "Copy"),
    h("button", { type: "button", click: save, title: "Download the list" }, "CSV"),
  );
}
