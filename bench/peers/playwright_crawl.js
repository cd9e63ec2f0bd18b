// Crawls a site in Chromium, 8 pages at once, and writes each page's DOM to doms.jsonl.
// Usage: node playwright_crawl.js CHROMIUM WAIT TABS URL
// WAIT is "networkidle", or the milliseconds to wait after the load event.
// TABS is "reused", its cheapest way: they share one cache, and nothing is cleared between pages.
// Or it is "fresh": each page gets a context of its own, and so, as in Parallax, no other's state.

const fs = require("node:fs");
const { chromium } = require("playwright-core");

const PAGES_AT_ONCE = 8;
const [executablePath, wait, tabs, start] = process.argv.slice(2);

async function visit(page, url) {
  if (wait === "networkidle") {
    await page.goto(url, { waitUntil: "networkidle" });
  } else {
    await page.goto(url);
    await page.waitForTimeout(Number(wait));
  }
  return page.evaluate(() => ({
    dom: new XMLSerializer().serializeToString(document.doctype) +
        document.documentElement.outerHTML,
    links: Array.from(document.links, (link) => link.href),
  }));
}

async function main() {
  const browser = await chromium.launch({ executablePath });
  const context = await browser.newContext();
  const output = fs.createWriteStream("doms.jsonl");
  const seen = new Set([start]);
  const queue = [start];
  let open = 0;

  async function work() {
    const reused = tabs === "reused" ? await context.newPage() : null;
    while (queue.length > 0 || open > 0) {
      const url = queue.shift();
      if (!url) {
        await new Promise((resolve) => setTimeout(resolve, 10));
        continue;
      }
      open++;
      const page = reused ?? await browser.newPage();
      const { dom, links } = await visit(page, url);
      if (!reused) await page.close();
      output.write(JSON.stringify({ url, dom }) + "\n");
      for (const link of links) {
        if (seen.has(link) || new URL(link).origin !== new URL(start).origin) continue;
        seen.add(link);
        queue.push(link);
      }
      open--;
    }
  }

  await Promise.all(Array.from({ length: PAGES_AT_ONCE }, work));
  output.end();
  await browser.close();
}

main();
