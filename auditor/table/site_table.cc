#include "auditor/table/site_table.h"

#include <string>
#include <utility>

#include "absl/strings/str_join.h"
#include "auditor/index/sitemap_index.h"
#include "runtime/facts/fetch_error.h"
#include "runtime/facts/page_answer.h"
#include "web/http/media_type.h"

namespace parallax::auditor {
namespace {

v1::IndexabilityReason WhyNotIndexable(const AuditedPage& page) {
  if (page.indexable()) return v1::INDEXABILITY_REASON_UNSPECIFIED;
  const v1::PageObservation& seen = page.seen;
  if (seen.fetch_error_kind() == v1::FETCH_ERROR_KIND_BLOCKED_BY_ROBOTS) {
    return v1::INDEXABILITY_REASON_ROBOTS;
  }
  if (seen.status_code() != 200 || seen.bot_challenge() || page.is_error_page()) {
    return v1::INDEXABILITY_REASON_STATUS;
  }
  if (page.blocked_for_googlebot()) return v1::INDEXABILITY_REASON_ROBOTS;
  return page.noindex() ? v1::INDEXABILITY_REASON_NOINDEX : v1::INDEXABILITY_REASON_CANONICAL;
}

v1::RowBasis BasisOf(const AuditedPage& page) {
  const v1::PageObservation& seen = page.seen;
  if (seen.status_code() == 0 || runtime::IsUnanswered(seen) || runtime::IsUnparsedHtml(seen)) {
    return v1::ROW_BASIS_UNREAD;
  }
  if (page.is_rendered()) return v1::ROW_BASIS_RENDERED;
  const bool needs_render = seen.status_code() == 200 && page.raw.facts.can_run_script();
  return needs_render ? v1::ROW_BASIS_UNRENDERED : v1::ROW_BASIS_UNSPECIFIED;
}

void AddAnswer(const AuditedPage& page, v1::PageRow& row) {
  row.set_status_code(page.seen.status_code());
  row.set_indexable(page.indexable());
  row.set_indexability_reason(WhyNotIndexable(page));
}

void AddContent(const AuditedPage& page, v1::TableRow& entry) {
  const v1::PageObservation& seen = page.seen;
  entry.set_basis(BasisOf(page));
  if (seen.bot_challenge()) return;
  entry.set_redirects_in_browser(page.redirects_in_browser());
  v1::PageRow& row = *entry.mutable_page();
  if (seen.has_content_type()) row.set_content_type(web::MediaTypeOf(seen.content_type()));
  const v1::Pass& pass = seen.has_pdf_pass() ? seen.pdf_pass() : page.shown().facts;
  if (!pass.titles().empty()) row.set_title(pass.titles(0).text());
  if (!pass.descriptions().empty()) row.set_description(pass.descriptions(0).text());
  if (!pass.h1s().empty()) row.set_h1(pass.h1s(0));
  if (page.is_html() || seen.has_pdf_pass()) row.set_word_count(pass.word_count());
  if (!page.shown().canonicals.empty()) {
    row.set_canonical(page.shown().canonicals.front());
  } else if (!page.canonical().empty()) {
    row.set_canonical(std::string(page.canonical()));
  }
  for (const auto& [name, found] : seen.extracted()) {
    if (!(page.is_rendered() ? found.has_rendered() : found.has_raw())) continue;
    (*entry.mutable_extracted())[name] =
        absl::StrJoin((page.is_rendered() ? found.rendered() : found.raw()).values(), " | ");
  }
}

}  // namespace

SiteTable::SiteTable(v1::CrawlOptions options, SiteWideNoindex site_wide_noindex)
    : options_(std::move(options)),
      site_wide_noindex_(site_wide_noindex),
      graph_(SiteGraph::Links::kKept),
      notes_(graph_.scratch),
      has_unread_sitemap_(options_.no_sitemaps() || options_.list()) {}

void SiteTable::Read(const internal::Segment& segment) {
  graph_.Read(segment);
  for (const internal::SitemapChunk& chunk : segment.sitemap_chunks()) {
    has_unread_sitemap_ |= chunk.has_outcome() && MayHideEntries(chunk.outcome());
    for (const internal::SitemapUrl& entry : chunk.pages())
      NotesOn(entry.url()).is_in_sitemap = true;
  }
  for (const internal::SearchTrafficChunk& chunk : segment.search_traffic()) {
    for (const v1::SearchTraffic& traffic : chunk.rows()) {
      Notes& notes = NotesOn(traffic.url());
      notes.clicks = traffic.clicks();
      notes.impressions = traffic.impressions();
      notes.has_traffic = true;
    }
  }
}

void SiteTable::Count(const v1::Finding& finding) {
  Notes& notes = NotesOn(finding.url());
  ++(finding.severity() == v1::SEVERITY_ERROR     ? notes.errors
     : finding.severity() == v1::SEVERITY_WARNING ? notes.warnings
                                                  : notes.notices);
}

std::vector<v1::TableRow> SiteTable::RowsOf(const v1::PageObservation& seen,
                                            bool include_redirect_target) {
  if (!measures_) measures_.emplace(graph_);
  const AuditedPage page(seen, options_.audit(), site_wide_noindex_);
  std::vector<v1::TableRow> rows = {RowAt(seen.requested_url(), seen)};
  const bool stands_for_page = graph_.Describes(seen) && EndsOnSite(seen);
  // A chain can end where it began, as when a cookie is set on the way.
  if (seen.redirect_chain().empty() ||
      (stands_for_page && IsSameUrl(seen.requested_url(), seen.url()))) {
    AddAnswer(page, *rows[0].mutable_page());
    AddContent(page, rows[0]);
    return rows;
  }
  v1::PageRow& redirect = *rows[0].mutable_page();
  redirect.set_status_code(FirstStatusOf(seen));
  redirect.set_redirects_to(seen.url());
  redirect.set_indexability_reason(v1::INDEXABILITY_REASON_REDIRECT);
  if (!stands_for_page) return rows;
  if (include_redirect_target)
    AddAnswer(page, *rows.emplace_back(RowAt(seen.url(), seen)).mutable_page());
  AddContent(page, rows.back());
  return rows;
}

v1::TableRow SiteTable::RowAt(const std::string& url, const v1::PageObservation& seen) {
  const UrlId number = graph_.numbers.NumberOf(url);
  v1::TableRow entry;
  entry.set_observation_id(seen.observation_id());
  v1::PageRow& row = *entry.mutable_page();
  row.set_url(url);
  // The crawl also follows canonicals and hreflang, which are no links.
  if (const std::optional<uint32_t> depth = measures_->DepthOf(number); depth || seen.has_depth()) {
    row.set_depth(depth.value_or(seen.depth()));
  }
  row.set_inlinks(measures_->InlinksOf(number));
  row.set_outlinks(measures_->OutlinksOf(number));
  row.set_link_score(measures_->ScoreOf(number));
  const Notes notes = notes_[number];
  if (notes.is_in_sitemap || !has_unread_sitemap_) row.set_in_sitemap(notes.is_in_sitemap);
  row.set_errors(notes.errors);
  row.set_warnings(notes.warnings);
  row.set_notices(notes.notices);
  if (notes.has_traffic) {
    row.set_clicks(notes.clicks);
    row.set_impressions(notes.impressions);
  }
  if (seen.has_fetch_error()) row.set_fetch_error(runtime::FirstCause(seen));
  return entry;
}

}  // namespace parallax::auditor
