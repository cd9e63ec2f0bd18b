"use strict";

// Elements and wording. Strings become text nodes and are never parsed, so what a crawled page says
// stays text.

/** Makes an element from "tag.class.class", optional attributes, and children. */
function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value != null) element.setAttribute(name, value);
  }
  element.append(...present(rest));
  return element;
}

/** Flattens children, and drops those that a condition left out. */
function present(children) {
  return children
    .flat(Infinity)
    .filter((child) => child != null && child !== false && child !== "");
}

const NUMBERS = new Intl.NumberFormat("en");
const DATES = new Intl.DateTimeFormat("en-GB", {
  dateStyle: "long",
  timeStyle: "short",
  timeZone: "UTC",
});

const number = (value) => NUMBERS.format(value);
const plural = (noun) => `${noun.replace(/y$/, "ie")}s`;
const counted = (count, noun) => `${number(count)} ${count === 1 ? noun : plural(noun)}`;
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const moment = (time) => `${DATES.format(new Date(time))} UTC`;
const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);

/** A map from each key to the items that have it. */
function groupedBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

/** Never rounds a part to none or to all. */
function percent(part, whole) {
  const share = whole ? (100 * part) / whole : 0;
  if (share > 0 && share < 1) return "<1%";
  return share > 99 && share < 100 ? ">99%" : `${Math.round(share)}%`;
}

function bytes(count) {
  if (count < 1000) return `${count} B`;
  const [unit, size] = count < 1e6 ? ["kB", 1e3] : count < 1e9 ? ["MB", 1e6] : ["GB", 1e9];
  return `${(count / size).toFixed(1)} ${unit}`;
}

/** Decodes a URL for reading. What would be invisible, or change its meaning, stays escaped. */
function readable(url) {
  return url.replace(/(%[89a-f][\da-f])+/gi, (escapes) => {
    try {
      return decodeURIComponent(escapes).replace(/[\p{C}\p{Z}]/gu, encodeURIComponent);
    } catch {
      return escapes;
    }
  });
}

const badge = (tone, text = capitalised(tone)) => h(`span.badge.${tone}`, text);
const muted = (...children) => h("span.muted", ...children);
const detail = (text) => text && h("div.muted.small", text);

function heading(title, ...lines) {
  return h(
    "div.heading",
    h("h1", title),
    present(lines).map((line) => h("p", line)),
  );
}

function card(title, subtitle, ...children) {
  return h("section.card", h("header", h("h2", title), subtitle && h("p", subtitle)), children);
}

/** A list of [name, value] pairs; those with no value are left out. */
function facts(pairs, style = "") {
  const given = pairs.filter(([, value]) => present([value]).length);
  return h(
    `dl.facts.${style}`,
    given.map(([name, value]) => [h("dt", name), h("dd", value)]),
  );
}

/** A row of large numbers; those with an `href` are links. */
function figures(items) {
  const figure = ({ value, label, href, tone, format = number }) =>
    h(
      `${href ? "a" : "div"}.${(value && tone) || ""}`,
      { href },
      h("b", format(value)),
      h("span", label),
    );
  return h("div.card", h("div.figures.flush", present(items).map(figure)));
}

/** The only kind of link that leaves the report. */
function webLink(url, text, style = "") {
  if (!/^https?:\/\//i.test(url)) return h("span.url", url);
  return h(
    `a.${style}`,
    { href: url, target: "_blank", rel: "noopener noreferrer" },
    text,
    "\u00a0↗",
  );
}
