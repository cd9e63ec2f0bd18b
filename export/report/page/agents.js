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

function agentRow({ agent, allowed, blocked, rule }) {
  const known = allowed + blocked;
  const style = !known ? "unknown" : agent.purpose === "training" ? "policy" : "";
  return h(
    `tr.${style}`,
    h("th", { scope: "row" }, agent.token),
    h("td", track(allowed, known, "good")),
    h("td.number", known ? percent(allowed, known) : muted("Unknown")),
    h("td.number", known > 0 && (blocked ? number(blocked) : muted("0"))),
    h("td", h("code", rule)),
  );
}

function agentsView() {
  const head = h(
    "tr",
    h("th", "Agent"),
    h("th", "Share of URLs"),
    h("th.number", "Allowed"),
    h("th.number", "Blocked"),
    h("th", "A rule that blocks"),
  );
  const group = ({ name, meaning, agents }) =>
    h(
      "tbody",
      h("tr.purpose", h("th", { colspan: 5, scope: "rowgroup" }, h("b", name), meaning)),
      agents.map(agentRow),
    );
  return [
    heading(
      "Search and AI agents",
      "How many of the crawl's URLs robots.txt lets each agent fetch. A firewall may still refuse one.",
    ),
    headlines(),
    h("div.card", h("table.matrix.flush", h("thead", head), agentsByPurpose().map(group))),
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
