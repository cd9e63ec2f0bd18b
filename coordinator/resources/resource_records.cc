#include "coordinator/resources/resource_records.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "base/clock.h"
#include "coordinator/pages/freshness.h"
#include "coordinator/pages/page_ids.h"
#include "runtime/facts/fetch_error.h"
#include "web/http/media_type.h"

namespace parallax::coordinator {
namespace {

std::string KeyOf(absl::string_view url, const Site& site) {
  return keys::Resource(PageIdOf(site.id(), url));
}

bool IsBinaryResource(absl::string_view content_type) {
  const std::string type = web::MediaTypeOf(content_type);
  for (const absl::string_view family : {"image/", "video/", "audio/", "font/"}) {
    if (absl::StartsWith(type, family)) return true;
  }
  return false;
}

}  // namespace

void StoreResource(const internal::Probe& probe, const Site& site, runtime::Step& step) {
  const int status = probe.status_code();
  if (status == 0 || status == 429 || status >= 500 || probe.bot_challenge()) return;
  if (status != 200 || !probe.redirect_chain().empty())
    return step.Delete(KeyOf(probe.url(), site));
  internal::ResourceRecord record;
  *record.mutable_probe() = probe;
  record.set_crawl_id(site.crawl_id());
  record.set_user_agent_id(UserAgentId(site.options().user_agent()));
  step.Write(KeyOf(probe.url(), site), record);
}

void OfferStoredResource(internal::FetchRequest& request, const Site& site, runtime::Step& step) {
  const v1::CrawlOptions& options = site.options();
  const internal::Lease& lease = request.lease();
  internal::ResourceRecord record;
  if (options.force() || !step.Read(KeyOf(lease.url(), site), record) ||
      record.user_agent_id() != UserAgentId(options.user_agent())) {
    return;
  }
  // Only a stylesheet is read for what it names.
  if (lease.probe().kind() == v1::RESOURCE_KIND_STYLESHEET &&
      record.probe().request().kind() != v1::RESOURCE_KIND_STYLESHEET) {
    return;
  }
  const absl::Duration age = step.now() - base::FromProto(record.probe().fetched_at());
  request.set_reuse(options.has_max_age() && age < base::FromProto(options.max_age()));
  *request.mutable_earlier_probe() = std::move(*record.mutable_probe());
  *request.mutable_earlier_probe()->mutable_request() = lease.probe();
}

std::optional<internal::Probe> ConfirmedResource(const internal::Probe& not_modified,
                                                 const Site& site, runtime::Step& step) {
  internal::ResourceRecord record;
  if (!step.Read(KeyOf(not_modified.url(), site), record) ||
      record.user_agent_id() != UserAgentId(site.options().user_agent())) {
    return std::nullopt;
  }
  internal::Probe& probe = *record.mutable_probe();
  for (const internal::Header& fresh : not_modified.headers()) {
    const auto kept =
        std::ranges::find(*probe.mutable_headers(), fresh.name(), &internal::Header::name);
    const bool is_kept = kept != probe.mutable_headers()->end();
    const bool is_validator = fresh.name() == "etag" || fresh.name() == "last-modified";
    if (is_validator && (!is_kept || kept->value() != fresh.value())) return std::nullopt;
    (is_kept ? *kept : *probe.add_headers()) = fresh;
  }
  // All else that a 304 has is its time, and the verdicts of robots.txt.
  internal::Probe news = not_modified;
  news.clear_status_code();
  news.clear_headers();
  probe.clear_fetched_at();
  probe.clear_blocked_for_googlebot();
  probe.clear_blocked_for_googlebot_image();
  probe.MergeFrom(news);
  return std::move(probe);
}

std::optional<internal::Probe> ProbeOfPageRequest(const v1::PageObservation& seen) {
  const int status = seen.status_code();
  const bool is_file = status == 200 && IsBinaryResource(seen.content_type());
  if (!is_file && status < 400 && seen.fetch_error_kind() != v1::FETCH_ERROR_KIND_REDIRECT_LOOP) {
    return std::nullopt;
  }
  internal::Probe probe;
  probe.set_url(seen.requested_url());
  probe.set_status_code(status);
  probe.set_content_type(seen.content_type());
  runtime::CopyFetchError(seen, probe);
  *probe.mutable_redirect_chain() = seen.redirect_chain();
  if (!seen.redirect_chain().empty()) probe.set_final_url(seen.url());
  probe.set_bot_challenge(seen.bot_challenge());
  *probe.mutable_fetched_at() = seen.observed_at();
  probe.mutable_length()->set_bytes(seen.has_sent_bytes() ? seen.sent_bytes()
                                                          : seen.transfer_bytes());
  probe.mutable_length()->set_is_lower_bound(!seen.has_sent_bytes());
  if (!is_file) return probe;
  for (const v1::ResponseHeader& header : seen.response_headers()) {
    internal::Header& kept = *probe.add_headers();
    kept.set_name(header.name());
    kept.set_value(header.value());
  }
  return probe;
}

}  // namespace parallax::coordinator
