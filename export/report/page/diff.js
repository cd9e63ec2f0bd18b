// Marks what differs between the raw and the rendered side.

const tokens = (text) => text.match(/[\p{L}\p{M}\p{N}]+|[^]/gu) ?? [];

/** For each of two lists, which items are part of their longest common subsequence. */
function commonTokens(a, b) {
  const lengths = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      lengths[i][j] =
        a[i] === b[j] ? lengths[i + 1][j + 1] + 1 : Math.max(lengths[i + 1][j], lengths[i][j + 1]);
    }
  }
  const common = [a.map(() => false), b.map(() => false)];
  for (let i = 0, j = 0; i < a.length && j < b.length;) {
    if (a[i] === b[j]) common[0][i++] = common[1][j++] = true;
    else if (lengths[i + 1][j] >= lengths[i][j + 1]) i++;
    else j++;
  }
  return common;
}

function marked(words, isCommon, tag) {
  const runs = [];
  words.forEach((word, i) => {
    // A space between two changes belongs to them.
    const bridges = word === " " && isCommon[i - 1] === false && isCommon[i + 1] === false;
    const changed = !isCommon[i] || bridges;
    if (runs.at(-1)?.changed === changed) runs.at(-1).text += word;
    else runs.push({ changed, text: word });
  });
  if (!runs.length) return muted("(none)");
  return runs.map(({ changed, text }) => (changed ? h(tag, text) : text));
}

/** Both sides as nodes, each with what the other lacks marked. */
function difference(raw, rendered) {
  const [before, after] = [tokens(raw), tokens(rendered)];
  const common = commonTokens(before, after);
  return [marked(before, common[0], "del"), marked(after, common[1], "ins")];
}

/** The pairs of evidence that are shown side by side. */
const PAIRS = [
  [
    { key: "raw", name: "Raw HTML", meaning: "as the server sends it" },
    { key: "rendered", name: "Rendered", meaning: "after scripts have run" },
  ],
  [
    { key: "before", name: "Before", meaning: "in the last crawl" },
    { key: "now", name: "Now", meaning: "in this crawl" },
  ],
];

const pairIn = (evidence) => PAIRS.find((pair) => pair.every(({ key }) => key in evidence));

function sideBySide(pair, evidence) {
  const sides = difference(...pair.map(({ key }) => evidence[key]));
  const side = ({ name, meaning }, i) =>
    h("figure", h("figcaption", h("b", name), meaning), h("p", sides[i]));
  return h("div.sides", pair.map(side));
}

/** Both sides on one line, if they are short enough for that. */
function glimpse(evidence) {
  const pair = pairIn(evidence);
  const texts = pair?.map(({ key }) => evidence[key]);
  if (!texts?.[0] || texts.join("").length > 80) return null;
  const side = (content, i) => h("span", muted(pair[i].name), h("code", content));
  return h("p.glimpse", difference(...texts).map(side));
}
