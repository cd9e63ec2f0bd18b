#include "coordinator/pages/pending_change.h"

#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/ids.h"
#include "coordinator/pages/outage_groups.h"

namespace parallax::coordinator {
namespace {

using internal::PageRecord;
using internal::PendingChange;

bool IsLive(const PageRecord& record) { return record.feed_state() == PageRecord::FEED_STATE_LIVE; }

// False if the new version has the text of the one before.
bool DescribeNewText(const PageRecord& before, const v1::PageVersion& version,
                     const v1::PageObservation& seen, PendingChange& pending) {
  const bool has_text = version.text_hash() != base::Sha256Hex("");
  // A file's bytes stand for its text, unless it was cut: all such files may have one hash.
  const bool is_whole_file = !seen.has_raw_pass() && !seen.truncated();
  if (version.text_hash() == before.text_hash() && !is_whole_file) return false;
  if (!has_text && version.text_hash() != before.text_hash()) {
    pending.set_is_loss(IsIndexed(before));
    pending.set_description("it lost its text");
  } else if (seen.truncated() && version.content_hash().empty()) {
    // Nothing says that two dropped downloads are alike.
    return false;
  } else {
    pending.set_text_group(
        TextGroup(seen, has_text ? version.text_hash() : version.content_hash()));
    pending.set_description("it has the same new text as other pages");
  }
  return true;
}

}  // namespace

std::optional<PendingChange> AsPendingChange(const PageRecord& before, const PageUpdate& update,
                                             const v1::PageObservation& seen,
                                             bool is_redirect_target) {
  PendingChange pending;
  pending.set_was_indexed(IsIndexed(before));
  pending.set_redirects(Redirects(seen, before.page()));
  if (pending.redirects() || IsGone(seen)) {
    if (!IsLive(before) && !(IsIndexed(before) && update.is_change_of_site())) return std::nullopt;
    pending.set_is_loss(IsGone(seen));
    pending.set_description(pending.redirects() ? DescribeRedirect(seen) : DescribeFailure(seen));
  } else {
    if (!HasContent(seen) || !update.is_change_of_site()) return std::nullopt;
    const bool replaces_text = update.version && before.page().version_count() > 0 &&
                               DescribeNewText(before, *update.version, seen, pending);
    if (!replaces_text && !is_redirect_target) return std::nullopt;
    if (is_redirect_target) pending.set_description("other pages redirect to it");
  }
  pending.set_url_group(UrlGroup(seen));
  *pending.mutable_record() = update.record;
  if (update.version) *pending.mutable_version() = *update.version;
  if (update.change) *pending.mutable_change() = *update.change;
  if (update.content) *pending.mutable_content() = *update.content;
  return pending;
}

bool CountsAsVisit(const PageRecord& before, const PageUpdate& update,
                   const v1::PageObservation& seen) {
  if (!IsIndexed(before) || IsBlockedByRobots(seen)) return false;
  return update.is_change_of_site() || (IsLive(before) && seen.retrieval() != v1::RETRIEVAL_REUSED);
}

PageUpdate ApplyPendingChange(const PageRecord& current, PendingChange pending) {
  PageUpdate update = {.record = std::move(*pending.mutable_record())};
  if (pending.has_version()) update.version = std::move(*pending.mutable_version());
  if (pending.has_change()) update.change = std::move(*pending.mutable_change());
  if (pending.has_content()) update.content = std::move(*pending.mutable_content());

  // The crawl may have met the URL again while the change waited.
  update.record.set_admitted_in(current.admitted_in());
  update.record.set_discovery(current.discovery());
  update.record.set_observed(current.observed());
  const v1::Page& met = current.page();
  v1::Page& page = *update.record.mutable_page();
  *page.mutable_last_seen() = met.last_seen();
  met.has_depth() ? page.set_depth(met.depth()) : page.clear_depth();
  met.has_referrer_url() ? page.set_referrer_url(met.referrer_url()) : page.clear_referrer_url();
  return update;
}

PageRecord HoldPendingChange(PageRecord current, const PendingChange& pending) {
  current.set_last_outcome_ok(false);
  v1::Page& page = *current.mutable_page();
  page.set_status_code(pending.record().page().status_code());
  page.set_error_count(page.error_count() + 1);
  page.set_last_error(absl::StrCat("held: ", pending.description()));
  return current;
}

}  // namespace parallax::coordinator
