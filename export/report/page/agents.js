// Which search and AI agents robots.txt lets fetch how much.

const PURPOSES = [
  { id: "search", name: "Search", meaning: "They build the indexes of search engines." },
  { id: "ai-search", name: "AI search", meaning: "They find the pages that assistants cite." },
  {
    id: "user",
    name: "Fetches for a user",
    meaning: "They open a page when someone asks about it.",
  },
  { id: "training", name: "Training", meaning: "Blocking these is a policy, not a fault." },
  { id: null, name: "Other", meaning: "" },
];

function agentsByPurpose() {
  return PURPOSES.map((purpose) => ({
    ...purpose,
    agents: totals.agents.filter(({ agent }) => agent.purpose === purpose.id),
  })).filter(({ agents }) => agents.length);
}

/** Each rule with the number of URLs that it blocks, the largest first. */
function rulesOf({ rules }) {
  return Object.entries(rules).sort((a, b) => b[1] - a[1] || collator.compare(a[0], b[0]));
}

function ruleList(access) {
  const SHOWN = 5;
  const line = ([rule, count]) =>
    h(
      "div.rule",
      rule
        ? h("a.url", { href: href("pages", { rule: `${access.agent.token}: ${rule}` }) }, rule)
        : "Other rules",
      muted(` (${number(count)})`),
    );
  const rules = rulesOf(access).map(line);
  const rest = rules.slice(SHOWN);
  return [
    rules.slice(0, SHOWN),
    rest.length > 0 && h("details", h("summary", `${rest.length} more`), rest),
  ];
}

function agentRow(access) {
  const { agent, allowed, blocked } = access;
  const known = allowed + blocked;
  const style = !known ? "unknown" : agent.purpose === "training" ? "policy" : "";
  return h(
    `tr.${style}`,
    h("th", { scope: "row" }, agent.token),
    h("td", track(allowed, known, "good")),
    h("td.number", known ? percent(allowed, known) : muted("Unknown")),
    h("td.number", known > 0 && (blocked ? number(blocked) : muted("0"))),
    h("td", ruleList(access)),
  );
}

function agentsView() {
  const head = h(
    "tr",
    h("th", "Agent"),
    h("th", "Share of URLs"),
    h("th.number", "Allowed"),
    h("th.number", "Blocked"),
    h("th", "The rules that block"),
  );
  const group = ({ name, meaning, agents }) =>
    h(
      "tbody",
      h("tr.purpose", h("th", { colspan: 5, scope: "rowgroup" }, h("b", name), meaning)),
      agents.map(agentRow),
    );
  const copied = [
    { title: "Agent", value: ({ agent }) => agent.token },
    { title: "Purpose", value: ({ agent }) => agent.purpose },
    { title: "Allowed", value: ({ allowed }) => allowed },
    { title: "Blocked", value: ({ blocked }) => blocked },
    {
      title: "Rules",
      value: (access) =>
        rulesOf(access)
          .map(([rule, count]) => `${rule} (${count})`)
          .join("\n"),
    },
  ];
  return [
    heading(
      "Search and AI agents",
      "How many of the crawl's URLs robots.txt lets each agent fetch. A firewall may still refuse one.",
    ),
    headlines(),
    h(
      "div.card",
      h("table.matrix.flush", h("thead", head), agentsByPurpose().map(group)),
      h(
        "div.more",
        copyButtons(copied, () => totals.agents, "agent"),
      ),
    ),
  ];
}

function agentsCard() {
  const line = ({ name, agents }) => {
    const allowed = sum(agents, (agent) => agent.allowed);
    const known = allowed + sum(agents, (agent) => agent.blocked);
    return [name, known ? percent(allowed, known) : "Unknown"];
  };
  return card(
    "Who may fetch it",
    "Average share that robots.txt allows",
    facts(agentsByPurpose().map(line), "figures-right"),
    h("p.end", h("a", { href: href("agents") }, `All ${totals.agents.length} agents`)),
  );
}
