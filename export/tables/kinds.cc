#include "export/tables/kinds.h"

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_cat.h"
#include "auditor/catalogue.h"
#include "base/ids.h"
#include "base/status_macros.h"
#include "base/text/units.h"
#include "export/issues.h"
#include "parallax/v1/export.pb.h"

namespace parallax::exports {
namespace {

// Passes on the records whose URL is wanted.
template <typename Item>
client::Receiver<Item> Filtered(const ExportSelection& selection, const RecordSink& sink) {
  return [&](const Item& item) {
    return selection.Wants(item.url()) ? sink({&item}) : absl::OkStatus();
  };
}

absl::Status Observations(client::Client& client, const ExportSelection& selection,
                          const RecordSink& sink) {
  return client.ListObservations(selection.Observations(),
                                 [&](const v1::PageObservation& seen) { return sink({&seen}); });
}

absl::Status Findings(client::Client& client, const ExportSelection& selection,
                      const RecordSink& sink) {
  return client.ListFindings(selection.Findings(),
                             [&](const v1::Finding& finding) { return sink({&finding}); });
}

absl::Status Issues(client::Client& client, const ExportSelection& selection,
                    const RecordSink& sink) {
  // An issue is as severe as its worst finding, so a milder cause must not be filtered out.
  v1::ListFindingsRequest request = selection.Findings();
  request.clear_severities();
  const auto& severities = selection.finding_filter.severities();
  IssueGrouper grouper;
  RETURN_IF_ERROR(client.ListFindings(std::move(request), [&](const v1::Finding& finding) {
    grouper.Add(finding);
    return absl::OkStatus();
  }));
  ASSIGN_OR_RETURN(const v1::Summary summary, client.GetSummary(selection.crawl_id));
  ASSIGN_OR_RETURN(const std::vector<v1::Issue> issues,
                   grouper.Finish(auditor::Catalogue(), summary.observations()));
  for (const v1::Issue& issue : issues) {
    if (!severities.empty() && !absl::c_linear_search(severities, issue.severity())) continue;
    RETURN_IF_ERROR(sink({&issue}));
  }
  return absl::OkStatus();
}

absl::Status Unevaluated(client::Client& client, const ExportSelection& selection,
                         const RecordSink& sink) {
  return client.ListUnevaluated(
      selection.Unevaluated(), [&](const v1::UnevaluatedCheck& record) { return sink({&record}); });
}

absl::Status LinksOf(const v1::PageObservation& seen, const ExportSelection& selection,
                     const RecordSink& sink) {
  const bool wants_all = selection.Wants(seen.url());
  v1::PageLink row;
  row.set_source(seen.url());
  row.set_observation_id(seen.observation_id());
  for (const bool is_internal : {true, false}) {
    row.set_is_internal(is_internal);
    for (const v1::Link& link : is_internal ? seen.internal_links() : seen.external_links()) {
      if (!wants_all && !selection.Wants(link.href())) continue;
      row.set_target(link.href());
      row.set_anchor_text(link.anchor_text());
      *row.mutable_rel() = link.rel();
      row.set_is_js_only(link.is_js_only());
      row.set_is_raw_only(link.is_raw_only());
      row.set_is_noscript_only(link.is_noscript_only());
      RETURN_IF_ERROR(sink({&row}));
    }
  }
  return absl::OkStatus();
}

absl::Status Links(client::Client& client, const ExportSelection& selection,
                   const RecordSink& sink) {
  v1::ListObservationsRequest request = selection.Observations();
  // Any page may link to a wanted URL.
  request.clear_url_pattern();
  return client.ListObservations(std::move(request), [&](const v1::PageObservation& seen) {
    return LinksOf(seen, selection, sink);
  });
}

absl::Status Skipped(client::Client& client, const ExportSelection& selection,
                     const RecordSink& sink) {
  return client.ListSkippedUrls(selection.crawl_id, Filtered<v1::SkippedUrl>(selection, sink));
}

// A stored body that cannot be read is counted in `unreadable`, and costs only its own text.
absl::StatusOr<v1::PageText> TextOf(client::Client& client, const v1::Page& page,
                                    uint64_t& unreadable) {
  v1::PageText result;
  if (!page.has_current_version_id()) return result;
  v1::GetBodyRequest request;
  request.set_page_id(page.page_id());
  request.set_kind(v1::BODY_KIND_TEXT);
  std::string text;
  absl::Status read = client.GetBody(std::move(request), [&](const std::string& piece) {
    text += piece;
    return absl::OkStatus();
  });
  if (read.ok()) {
    result.set_text_hash(base::Sha256Hex(text));
    result.set_text(std::move(text));
  } else if (absl::IsNotFound(read) || absl::IsDataLoss(read) || absl::IsFailedPrecondition(read)) {
    ++unreadable;
  } else {
    return read;
  }
  return result;
}

absl::Status Pages(client::Client& client, const ExportSelection& selection,
                   const RecordSink& sink) {
  v1::ListPagesRequest request;
  request.set_include_tombstones(selection.include_tombstones);
  uint64_t unreadable = 0;
  RETURN_IF_ERROR(client.ListPages(std::move(request), [&](const v1::Page& page) -> absl::Status {
    if (!selection.Wants(page.url())) return absl::OkStatus();
    if (!selection.with_text) return sink({&page});
    ASSIGN_OR_RETURN(const v1::PageText text, TextOf(client, page, unreadable));
    return sink({&page, &text});
  }));
  if (unreadable > 0) {
    selection.warn(absl::StrCat("no text for ", base::Counted(unreadable, "page"),
                                " whose stored body is missing, damaged or beyond parsing"));
  }
  return absl::OkStatus();
}

absl::Status Versions(client::Client& client, const ExportSelection& selection,
                      const RecordSink& sink) {
  return client.ListPageVersions("", Filtered<v1::PageVersion>(selection, sink));
}

absl::Status Changes(client::Client& client, const ExportSelection& selection,
                     const RecordSink& sink) {
  return client.ListPageChanges(selection.crawl_id, Filtered<v1::PageChange>(selection, sink));
}

}  // namespace

RecordTypes ExportKind::Types(const ExportSelection& selection) const {
  if (list == Pages && selection.with_text) return {type, v1::PageText::descriptor()};
  return {type};
}

const std::vector<ExportKind>& ExportKinds() {
  static const std::vector<ExportKind> kKinds = {
      {.name = "observations",
       .summary = "all that was seen of each URL, before and after its scripts ran",
       .type = v1::PageObservation::descriptor(),
       .flags = {"format", "crawl"},
       .list = Observations},
      {.name = "findings",
       .summary = "each fault that a check found, with its evidence",
       .type = v1::Finding::descriptor(),
       .flags = {"format", "crawl", "check", "severity"},
       .list = Findings},
      {.name = "issues",
       .summary = "the findings grouped by check and URL pattern, worst first",
       .type = v1::Issue::descriptor(),
       .flags = {"format", "crawl", "check", "severity"},
       .list = Issues},
      {.name = "unevaluated",
       .summary = "each check that neither passed nor failed on a URL or a site, and why",
       .type = v1::UnevaluatedCheck::descriptor(),
       .flags = {"format", "crawl", "check"},
       .list = Unevaluated},
      {.name = "links",
       .summary = "each link, with its source, target and text; --url matches either end",
       .type = v1::PageLink::descriptor(),
       .flags = {"format", "crawl"},
       .list = Links},
      {.name = "skipped",
       .summary = "the URLs that the crawl met and left out, and why",
       .type = v1::SkippedUrl::descriptor(),
       .flags = {"format", "crawl"},
       .list = Skipped},
      {.name = "pages",
       .summary = "the state of each of the project's URLs, across crawls",
       .type = v1::Page::descriptor(),
       .flags = {"format", "include-tombstones", "with-text"},
       .list = Pages},
      {.name = "versions",
       .summary = "each stored version of the project's pages",
       .type = v1::PageVersion::descriptor(),
       .flags = {"format"},
       .list = Versions},
      {.name = "changes",
       .summary = "the pages that the crawl found added, modified, moved or gone",
       .type = v1::PageChange::descriptor(),
       .flags = {"format", "crawl"},
       .list = Changes}};
  return kKinds;
}

}  // namespace parallax::exports
