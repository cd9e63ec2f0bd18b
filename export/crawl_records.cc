#include "export/crawl_records.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status_macros.h"
#include "runtime/facts/baseline.h"

namespace parallax::exports {
namespace {

// A later audit may have judged the crawl by other settings. Agents are recorded while crawling.
void AdoptLastAudit(const v1::Summary& summary, v1::Crawl& crawl) {
  if (!summary.has_settings()) return;
  v1::AuditSettings settings = summary.settings();
  *settings.mutable_agents() = crawl.options().audit().agents();
  *crawl.mutable_options()->mutable_audit() = std::move(settings);
}

// NOT_FOUND once the pruning of any of the finished crawl's sites has begun.
absl::StatusOr<v1::Summary> SummaryIfUnpruned(client::Client& client, const v1::Crawl& crawl) {
  ASSIGN_OR_RETURN(v1::Summary summary, client.GetSummary(crawl.crawl_id()));
  if (summary.observations() >= crawl.counts().done()) return summary;
  return absl::NotFoundError(absl::StrCat("crawl ", crawl.crawl_id(), " was pruned"));
}

absl::StatusOr<std::vector<internal::ReportCrawl>> TrendUpTo(client::Client& client,
                                                             const v1::Crawl& last) {
  constexpr size_t kMaxCrawls = 30;
  std::vector<v1::Crawl> newest_first = {last};
  RETURN_IF_ERROR(client.ListCrawls([&](const v1::Crawl& crawl) {
    if (crawl.seeds_id() == last.seeds_id() && crawl.crawl_id() < last.crawl_id() &&
        newest_first.size() < kMaxCrawls) {
      newest_first.push_back(crawl);
    }
    return absl::OkStatus();
  }));
  std::vector<internal::ReportCrawl> trend;
  for (const v1::Crawl& crawl : newest_first) {
    const absl::StatusOr<v1::Summary> summary =
        trend.empty() ? client.GetSummary(crawl.crawl_id()) : SummaryIfUnpruned(client, crawl);
    if (absl::IsNotFound(summary.status())) continue;
    RETURN_IF_ERROR(summary.status());
    internal::ReportCrawl& point = *trend.emplace(trend.begin());
    point.set_crawl_id(crawl.crawl_id());
    *point.mutable_created_at() = crawl.created_at();
    if (!crawl.whole())
      point.set_why_not_whole(crawl.has_why_not_whole() ? crawl.why_not_whole()
                                                        : "it has not ended");
    point.set_urls(summary->observations());
    point.set_errors(summary->errors());
    point.set_warnings(summary->warnings());
    point.set_notices(summary->notices());
  }
  return trend;
}

template <typename Request>
Request RequestFor(const std::string& crawl_id) {
  Request request;
  request.set_crawl_id(crawl_id);
  return request;
}

}  // namespace

absl::StatusOr<std::optional<v1::Crawl>> FindEarlierCrawl(client::Client& client,
                                                          const v1::Crawl& crawl) {
  std::optional<v1::Crawl> earlier;
  runtime::BaselineFit best = runtime::BaselineFit::kNone;
  RETURN_IF_ERROR(client.ListCrawls([&](const v1::Crawl& other) {
    if (const runtime::BaselineFit fit = runtime::FitAsBaseline(other, crawl); fit > best) {
      best = fit;
      earlier = other;
    }
    return absl::OkStatus();
  }));
  if (!earlier) return earlier;
  const absl::StatusOr<v1::Summary> summary = SummaryIfUnpruned(client, *earlier);
  if (absl::IsNotFound(summary.status())) return std::nullopt;
  RETURN_IF_ERROR(summary.status());
  AdoptLastAudit(*summary, *earlier);
  return earlier;
}

absl::StatusOr<CrawlRecords> OpenCrawlRecords(client::Client& client, v1::Crawl crawl,
                                              std::function<void(const absl::Status&)> on_loss) {
  CrawlRecords records = {.crawl = std::move(crawl)};
  ASSIGN_OR_RETURN(records.summary, client.GetSummary(records.crawl.crawl_id()));
  AdoptLastAudit(records.summary, records.crawl);
  ASSIGN_OR_RETURN(records.earlier, FindEarlierCrawl(client, records.crawl));

  const auto confirm_unpruned = [&client, earlier = records.earlier](const std::string& crawl_id) {
    if (!earlier || earlier->crawl_id() != crawl_id) return absl::OkStatus();
    return SummaryIfUnpruned(client, *earlier).status();
  };
  records.findings = [&client, confirm_unpruned](
                         const std::string& crawl_id,
                         const client::Receiver<v1::Finding>& receive) -> absl::Status {
    RETURN_IF_ERROR(client.ListFindings(RequestFor<v1::ListFindingsRequest>(crawl_id), receive));
    return confirm_unpruned(crawl_id);
  };
  records.unevaluated = [&client](const std::string& crawl_id,
                                  const client::Receiver<v1::UnevaluatedCheck>& receive) {
    return client.ListUnevaluated(RequestFor<v1::ListUnevaluatedRequest>(crawl_id), receive);
  };
  const auto despite_loss = [on_loss = std::move(on_loss)](const absl::Status& listed) {
    if (!absl::IsDataLoss(listed)) return listed;
    on_loss(listed);
    return absl::OkStatus();
  };
  records.observations = [&client, confirm_unpruned, despite_loss](
                             const std::string& crawl_id, const auto& receive) -> absl::Status {
    RETURN_IF_ERROR(despite_loss(
        client.ListObservations(RequestFor<v1::ListObservationsRequest>(crawl_id), receive)));
    return confirm_unpruned(crawl_id);
  };
  records.rows = [&client, confirm_unpruned, despite_loss](const std::string& crawl_id,
                                                           const auto& receive) -> absl::Status {
    auto request = RequestFor<v1::ListTableRowsRequest>(crawl_id);
    request.set_include_redirect_targets(true);
    RETURN_IF_ERROR(despite_loss(client.ListTableRows(std::move(request), receive)));
    return confirm_unpruned(crawl_id);
  };
  records.resources = [&client, despite_loss](const std::string& crawl_id, const auto& receive) {
    return despite_loss(
        client.ListResources(RequestFor<v1::ListResourcesRequest>(crawl_id), receive));
  };
  const std::string& id = records.crawl.crawl_id();
  records.links = [&client, despite_loss, id](v1::ListLinksRequest request, const auto& receive) {
    request.set_crawl_id(id);
    request.set_only_from_pages(true);
    return despite_loss(client.ListLinks(std::move(request), receive));
  };
  records.resource_uses = [&client, despite_loss, id](v1::ListResourceUsesRequest request,
                                                      const auto& receive) {
    request.set_crawl_id(id);
    return despite_loss(client.ListResourceUses(std::move(request), receive));
  };
  records.trend = [&client, last = records.crawl] { return TrendUpTo(client, last); };
  return records;
}

}  // namespace parallax::exports
