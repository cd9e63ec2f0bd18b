#include "coordinator/frontier/stored_copy.h"

#include <optional>
#include <utility>

#include "base/clock.h"
#include "base/ids.h"
#include "coordinator/pages/freshness.h"
#include "coordinator/pages/page_ids.h"
#include "coordinator/pages/signature.h"
#include "coordinator/pages/stored_content.h"
#include "runtime/facts/reading.h"

namespace parallax::coordinator {
namespace {

std::string AnswerKey(const std::string& url, const Site& site) {
  return site.keys.Answer(base::MakeId({url}));
}

bool HoldsAnswer(const internal::PageRecord& record, const std::string& url, const Site& site) {
  return record.page().url() == url && record.stored().visit().crawl_id() == site.crawl_id();
}

std::optional<absl::Time> SitemapDate(const v1::Page& page, const Site& site, runtime::Step& step) {
  internal::SitemapEntry listed;
  if (site.options().has_max_age() &&
      step.Read(site.keys.SitemapEntry(PageIdOf(site.id(), page.url())), listed) &&
      listed.has_lastmod()) {
    return base::FromProto(listed.lastmod());
  }
  return std::nullopt;
}

void RequestBaseline(const internal::PageRecord& record, const internal::ContentSource& source,
                     internal::FetchRequest& request) {
  internal::Baseline& baseline = *request.add_baselines();
  baseline.set_url(record.page().url());
  *baseline.mutable_response() = record.stored();
  // A crawl without rendering has kept the rendered signature, but stored no DOM.
  if (record.has_rendered() && record.stored().dom_hash().empty() && source.is_dom()) {
    baseline.mutable_response()->set_dom_hash(source.hash());
  }
}

// Has the extractor read anew what the Page has from another way of reading. If there is nothing of
// the kind, returns the hash of its content's source.
std::string RequestReading(const internal::PageRecord& record, internal::FetchRequest& request,
                           runtime::Step& step) {
  const v1::Page& page = record.page();
  if (!page.has_current_version_id()) return "";
  const internal::Reading reading = runtime::ReadingOf(request.policy().options());
  const bool has_other_signatures =
      HasSignatureOfOtherReading(record, reading.facts_version(), runtime::SelectorsId(reading));
  std::optional<internal::ContentRecord> content = ReadCurrentContent(page, step);
  if (content && !has_other_signatures && runtime::IsSameReading(content->reading(), reading)) {
    return content->source().hash();
  }
  if (!content) {
    v1::PageVersion version;
    if (!step.Read(keys::Version(page.current_version_id()), version)) return "";
    content = UnreadContent(version, record);
  }
  if (has_other_signatures && record.has_stored())
    RequestBaseline(record, content->source(), request);
  content->clear_digests();
  internal::RereadRequest& reread = *request.add_rereads();
  reread.set_version_id(page.current_version_id());
  *reread.mutable_content() = *std::move(content);
  return "";
}

// For the Page of the lease's URL, and for the one that the response may belong to instead.
void RequestReadings(const internal::PageRecord& own, const internal::PageRecord* target,
                     internal::FetchRequest& request, const Site& site, runtime::Step& step) {
  const auto is_due = [&](const auto& record) { return record.updated_in() != site.crawl_id(); };
  if (target != nullptr && target->page().page_id() != own.page().page_id() && is_due(*target)) {
    RequestReading(*target, request, step);
  }
  if (is_due(own)) request.set_known_source_hash(RequestReading(own, request, step));
}

}  // namespace

bool OfferStoredCopy(internal::FetchRequest& request, const Site& site, runtime::Step& step) {
  internal::PageRecord own = ReadPage(request.lease().url(), site, step);
  std::optional<internal::PageRecord> target;
  if (request.has_handover()) {
    target = ReadPage(request.handover().next_url(), site, step);
  } else if (own.page().has_redirects_to()) {
    target = ReadPage(own.page().redirects_to(), site, step);
  }
  RequestReadings(own, target ? &*target : nullptr, request, site, step);

  const bool is_at_target = request.has_handover() && target;
  internal::PageRecord& record = is_at_target ? *target : own;
  const std::string& url = is_at_target ? request.handover().next_url() : request.lease().url();
  request.set_stored_hop(request.handover().redirect_chain_size());
  internal::StoredResponse answer;
  if (HoldsAnswer(record, url, site)) answer = record.stored();
  if (answer.has_visit() || step.Read(AnswerKey(url, site), answer)) {
    *request.mutable_stored() = std::move(answer);
    request.set_reuse(true);
    return true;
  }
  // The copy that a chain with cookies has just brought must not show in this observation.
  if (record.updated_in() == site.crawl_id()) return false;
  const FetchMode mode =
      ChooseFetchMode(record, site.options(), SitemapDate(record.page(), site, step), step.now());
  if (mode == FetchMode::kDownload) return false;
  *request.mutable_stored() = std::move(*record.mutable_stored());
  request.mutable_stored()->clear_visit();
  request.set_reuse(mode == FetchMode::kReuse);
  return false;
}

void KeepAnswer(const internal::ExtractedPage& page, const Site& site, runtime::Step& step) {
  const v1::PageObservation& seen = page.observation();
  if (page.is_repeat() || !page.stored().has_visit() || !HasContent(seen) ||
      HoldsAnswer(ReadPage(seen.url(), site, step), seen.url(), site)) {
    return;
  }
  step.Write(AnswerKey(seen.url(), site), page.stored());
}

void ForgetStoredCopy(const std::string& url, const Site& site, runtime::Step& step) {
  step.Delete(AnswerKey(url, site));
  internal::PageRecord record = ReadPage(url, site, step);
  if (!record.has_stored()) return;
  record.clear_stored();
  step.Write(keys::Page(record.page().page_id()), record);
}

}  // namespace parallax::coordinator
