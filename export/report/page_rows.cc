#include "export/report/page_rows.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/types/span.h"
#include "base/text/utf8.h"
#include "web/robots/agents.h"

namespace parallax::exports {
namespace {

using Bins = google::protobuf::RepeatedPtrField<internal::ReportBin>;

struct BinBound {
  // The bin takes the values below this that no earlier one takes.
  uint32_t below;
  const char* label;
};

// For each agent. Further rules are counted together.
constexpr size_t kMaxRules = 500;
// For all the extractions of a page.
constexpr size_t kExtractedBytes = 2000;
constexpr uint32_t kDeepest = 10;
constexpr BinBound kResponseTimes[] = {{100, "Under 0.1 s"}, {300, "0.1–0.3 s"},
                                       {600, "0.3–0.6 s"},   {1000, "0.6–1 s"},
                                       {3000, "1–3 s"},      {UINT32_MAX, "3 s or more"}};
constexpr BinBound kScriptShares[] = {{1, "None"},    {10, "Under 10%"}, {40, "10–39%"},
                                      {70, "40–69%"}, {90, "70–89%"},    {101, "90% or more"}};

void Increment(internal::ReportBin& bin) { bin.set_count(bin.count() + 1); }

void CountInBin(uint32_t value, absl::Span<const BinBound> bounds, Bins& bins) {
  int bin = 0;
  while (bin + 1 < bins.size() && value >= bounds[bin].below) ++bin;
  Increment(bins[bin]);
}

std::string FinalStatus(const v1::PageObservation& seen) {
  if (seen.fetch_error_kind() == v1::FETCH_ERROR_KIND_BLOCKED_BY_ROBOTS) return "blocked";
  return seen.status_code() == 0 ? "failed" : absl::StrCat(seen.status_code());
}

std::string FirstStatus(const v1::PageObservation& seen) {
  return seen.redirect_chain().empty() ? FinalStatus(seen)
                                       : absl::StrCat(seen.redirect_chain(0).status_code());
}

bool WasTimed(const v1::PageObservation& seen) {
  return seen.status_code() != 0 && seen.retrieval() != v1::RETRIEVAL_REUSED;
}

std::optional<uint32_t> ScriptShare(const auditor::AuditedPage& page) {
  if (!page.is_rendered()) return std::nullopt;
  const uint64_t words = page.rendered.facts.word_count();
  const uint64_t shared = page.seen.render_facts().shared_word_count();
  if (shared >= words) return 0;
  return std::max<uint64_t>(1, 100 * (words - shared) / words);
}

internal::ReportPass PassFacts(const auditor::AuditedPass& pass) {
  internal::ReportPass facts;
  facts.set_title(Excerpt(pass.title));
  facts.set_description(Excerpt(pass.description));
  facts.set_h1(Excerpt(pass.h1));
  facts.set_canonical(Excerpt(absl::StrJoin(pass.canonicals, ", ")));
  facts.set_robots(Excerpt(pass.robots_text));
  facts.set_words(pass.facts.word_count());
  facts.set_links(pass.facts.link_count());
  return facts;
}

void CountAccess(const auditor::AuditedPage& page, internal::ReportAgent& agent) {
  const v1::PageObservation& seen = page.seen;
  const std::string& token = agent.agent().token();
  const auto access = seen.robots_txt_access_by_agent().find(token);
  if (access == seen.robots_txt_access_by_agent().end()) return;
  if (access->second != v1::ACCESS_BLOCKED) {
    agent.set_allowed(agent.allowed() + 1);
    return;
  }
  agent.set_blocked(agent.blocked() + 1);
  const std::string rule = Excerpt(page.RuleFor(token));
  const bool has_room = agent.rules().size() < kMaxRules || agent.rules().contains(rule);
  ++(*agent.mutable_rules())[has_room ? rule : ""];
}

}  // namespace

std::string Excerpt(absl::string_view text, size_t max_bytes) {
  return absl::StrCat(base::TruncateUtf8(text, max_bytes), text.size() > max_bytes ? "…" : "");
}

internal::ReportPage PageOf(const v1::TableRow& row) {
  internal::ReportPage page;
  v1::PageRow& kept = *page.mutable_row() = row.page();
  if (kept.has_title()) kept.set_title(Excerpt(kept.title()));
  if (kept.has_description()) kept.set_description(Excerpt(kept.description()));
  if (kept.has_h1()) kept.set_h1(Excerpt(kept.h1()));
  if (kept.has_content_type()) kept.set_content_type(Excerpt(kept.content_type()));
  for (const auto& [name, text] : row.extracted()) {
    (*page.mutable_extracted())[name] = Excerpt(text, kExtractedBytes / row.extracted().size());
  }
  page.set_status(absl::StrCat(kept.status_code()));
  return page;
}

v1::PageDifference Abridged(v1::PageDifference difference) {
  for (v1::CellValue* value : {difference.mutable_before(), difference.mutable_after()}) {
    if (value->has_text()) value->set_text(Excerpt(value->text()));
  }
  return difference;
}

void AddRequest(const v1::PageObservation& seen, internal::ReportPage& row) {
  row.set_status(FirstStatus(seen));
  if (WasTimed(seen)) row.set_response_time_ms(seen.response_time_ms());
}

void AddFinalPage(const auditor::AuditedPage& page, internal::ReportPage& row) {
  const v1::PageObservation& seen = page.seen;
  row.set_status(FinalStatus(seen));
  row.set_body_bytes(seen.body_bytes());
  row.set_render_failed(seen.render_status() == v1::RENDER_STATUS_FAILED);
  if (page.is_html()) *row.mutable_raw() = PassFacts(page.raw);
  if (page.is_rendered()) *row.mutable_rendered() = PassFacts(page.rendered);
  if (const std::optional<uint32_t> share = ScriptShare(page)) row.set_script_share(*share);
  for (const auto& [token, access] : seen.robots_txt_access_by_agent()) {
    if (access == v1::ACCESS_BLOCKED)
      (*row.mutable_blocking_rules())[token] = Excerpt(page.RuleFor(token));
  }
}

internal::ReportTotals EmptyTotals(const v1::AuditSettings& settings) {
  internal::ReportTotals totals;
  for (uint32_t depth = 0; depth <= kDeepest; ++depth) {
    totals.add_depths()->set_label(absl::StrCat(depth, depth == kDeepest ? " or more" : ""));
  }
  totals.add_depths()->set_label("Not linked");
  for (const BinBound& bound : kResponseTimes) totals.add_response_times()->set_label(bound.label);
  for (const BinBound& bound : kScriptShares) totals.add_script_shares()->set_label(bound.label);
  for (v1::Agent& agent : web::TrackedAgents(settings.agents())) {
    *totals.add_agents()->mutable_agent() = std::move(agent);
  }
  return totals;
}

void CountRequest(const v1::PageObservation& seen, internal::ReportTotals& totals) {
  ++(*totals.mutable_statuses())[FirstStatus(seen)];
  const uint32_t depth = seen.has_depth() ? std::min(seen.depth(), kDeepest) : kDeepest + 1;
  Increment(*totals.mutable_depths(static_cast<int>(depth)));
  if (WasTimed(seen)) {
    CountInBin(seen.response_time_ms(), kResponseTimes, *totals.mutable_response_times());
  }
}

void CountFinalPage(const auditor::AuditedPage& page, internal::ReportTotals& totals) {
  for (internal::ReportAgent& agent : *totals.mutable_agents()) CountAccess(page, agent);
  if (!page.is_html() || page.seen.status_code() != 200) return;
  totals.set_html_pages(totals.html_pages() + 1);
  if (page.indexable()) totals.set_indexable_pages(totals.indexable_pages() + 1);
  if (const std::optional<uint32_t> share = ScriptShare(page)) {
    CountInBin(*share, kScriptShares, *totals.mutable_script_shares());
  }
}

}  // namespace parallax::exports
