#include "auditor/index/target_state.h"

#include "absl/strings/str_cat.h"

namespace parallax::auditor {

absl::string_view WhyInconclusive(const IndexedUrl& target) {
  if (target.final_url == 0 || target.answer.was_blocked) return kTargetNotFetched;
  return WhyFailed({.answer = target.answer});
}

absl::string_view WhyFailed(const IndexedPage& page) {
  if (page.render_failed) return kRenderFailedReason;
  if (page.answer.challenged) return "a bot challenge stood in for the page";
  if (page.answer.status == 429) return "the server answered 429";
  return page.answer.status == 0 ? kNoAnswer : kServerFailed;
}

std::string WhyBroken(const FinalAnswer& answer, bool loops) {
  if (loops) return "redirects without end";
  if (answer.no_such_host) return "is on a host that does not exist";
  const int status = answer.status;
  const bool is_broken =
      status == 404 || status == 410 || (answer.on_site && status >= 400 && status != 401);
  return is_broken && !answer.is_inconclusive() ? absl::StrCat("answers ", status) : "";
}

bool HasMoved(UrlId url, const IndexedUrl& target) {
  return target.moved_permanently && target.final_url != url && !target.loops &&
         target.answer.on_site && target.answer.status < 400;
}

Fault TargetState::ToFault(absl::string_view subject, const SiteAuditContext& site) const {
  Fault fault = {.message = absl::StrCat(subject, " ", problem)};
  if (kind != kUnusable) fault.severity = kWarning;
  if (leads_to != 0) fault.evidence["leadsTo"] = site.strings.urls[leads_to];
  if (unusable_url != 0) fault.cause_urls = {site.strings.urls[unusable_url]};
  fault.is_independent = unusable_url == 0;
  return fault;
}

TargetState StateOf(UrlId url, const SiteAuditContext& site) {
  const IndexedUrl target = site.now.urls[url];
  const FinalAnswer& answer = target.answer;
  const UrlId moved_to = target.final_url == url ? 0 : target.final_url;
  const auto unusable = [&](absl::string_view problem) -> TargetState {
    return {TargetState::kUnusable,
            absl::StrCat(moved_to == 0 ? "" : "redirects to a URL that ", problem), moved_to,
            target.final_url};
  };
  if (target.loops) return {TargetState::kUnusable, "redirects without end", 0, url};
  if (answer.disallowed && moved_to == 0) {
    return {TargetState::kUnusable, "is disallowed for Googlebot"};
  }
  if (!answer.is_inconclusive()) {
    if (answer.status >= 400) return unusable(absl::StrCat("answers ", answer.status));
    if (answer.noindex) return unusable("is noindex");
  }
  if (moved_to != 0) return {TargetState::kRedirected, "redirects", moved_to};
  if (answer.is_inconclusive())
    return {TargetState::kUnknown, std::string(WhyInconclusive(target))};

  const IndexedPage page = site.now.pages[target.page];
  if (page.is_canonicalised()) {
    return {TargetState::kCanonicalised, "names another URL as its canonical", page.canonical};
  }
  if (page.client_redirect != 0) {
    return {TargetState::kRedirected, "redirects in the browser", page.client_redirect};
  }
  if (page.render_failed) return {TargetState::kUnknown, std::string(kRenderFailedReason)};
  if (page.is_partial) return {TargetState::kUnknown, std::string(kListWasCut)};
  return {};
}

}  // namespace parallax::auditor
