#include "auditor/checks/redirects/redirects.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "auditor/checks/redirects/chain_fault.h"
#include "auditor/checks/redirects/redirect_map.h"
#include "auditor/engine/audited_page.h"
#include "auditor/engine/conditions.h"
#include "auditor/engine/reporter.h"
#include "auditor/engine/site_audit_context.h"
#include "auditor/index/link_graph.h"
#include "auditor/index/target_state.h"
#include "re2/re2.h"
#include "web/url/meaning/login.h"
#include "web/url/meaning/sign_out.h"
#include "web/url/site_host.h"

namespace parallax::auditor {
namespace {

using web::IsLogin;

bool Loops(const v1::PageObservation& seen) {
  return seen.fetch_error_kind() == v1::FETCH_ERROR_KIND_REDIRECT_LOOP;
}

void Loop(const AuditedPage& page, Reporter& report) {
  if (Loops(page.seen)) report.Fail(ChainFault(page.seen, ""));
}

void Chain(const AuditedPage& page, Reporter& report) {
  const int hops = page.seen.redirect_chain_size();
  if (hops == 0 || hops < report.Limit("min_hops") || Loops(page.seen)) return;
  Fault fault = ChainFault(page.seen, absl::StrCat(hops, " redirects lead to ", page.url()));
  if (hops >= report.Limit("warning_hops")) fault.severity = kWarning;
  report.Fail(std::move(fault));
}

void Broken(const AuditedPage& page, Reporter& report) {
  if (FailsRedirectMap(page)) return;
  const v1::PageObservation& seen = page.seen;
  const int status = seen.status_code();
  if ((status >= 301 && status <= 303) || status == 307 || status == 308) {
    if (!IsNotRefused(page, report)) return;
    Fault fault =
        ChainFault(seen, absl::StrCat("A ", status, " has no Location with a valid http(s) URL"));
    fault.is_independent = true;
    return report.Fail(std::move(fault));
  }
  if (seen.redirect_chain().empty() || Loops(seen) || !IsNotRefused(page, report)) return;
  if (seen.has_fetch_error()) return report.NotEvaluated("the target was not fetched");
  if (status < 400 || status >= 600 || status == 401) return;
  if (status == 403 && !EndsOnSite(seen)) {
    return report.NotEvaluated("another site refused the request");
  }
  Fault fault = ChainFault(seen, absl::StrCat("The redirect ends in ", status, " at ", page.url()));
  fault.cause_urls = {page.url()};
  report.Fail(std::move(fault));
}

void Downgrade(const AuditedPage& page, Reporter& report) {
  const auto& hops = page.seen.redirect_chain();
  const auto is_own = [&](const std::string& url) {
    return web::RegistrableDomain(url) == web::RegistrableDomain(page.seen.requested_url());
  };
  for (int i = 0; i < hops.size(); ++i) {
    const std::string& from = hops[i].url();
    const std::string& to = i + 1 < hops.size() ? hops[i + 1].url() : page.url();
    if (absl::StartsWith(from, "https:") && absl::StartsWith(to, "http:") &&
        (is_own(from) || is_own(to))) {
      return report.Fail(ChainFault(page.seen, absl::StrCat(from, " redirects to ", to)));
    }
  }
}

void ClientSide(const AuditedPage& page, Reporter& report) {
  // A script may be leading to a real 404, which only `ScriptRedirect` can tell.
  const bool is_by_script =
      page.seen.render_facts().navigated_away() && !page.raw.facts.has_refresh_url();
  if (!page.redirects_in_browser() || is_by_script) return;
  const std::string& target = page.seen.client_redirect();
  report.Fail({.message = absl::StrCat("The page sends the browser on to ", target),
               .evidence = {{"target", target}},
               .related_urls = {target}});
}

// An app that cannot set a status does right to send the browser to a URL that answers 404.
void ScriptRedirect(const IndexedPage& page, const SiteReporter& report,
                    const SiteAuditContext& site) {
  if (!page.is_ok() || !page.redirects_by_script || page.client_redirect == 0) return;
  const uint16_t status = site.now.urls[page.client_redirect].answer.status;
  if (status == 404 || status == 410) return;
  const std::string target = site.strings.urls[page.client_redirect];
  report.Fail(page.url, {.message = absl::StrCat("A script sends the browser on to ", target),
                         .evidence = {{"target", target}},
                         .related_urls = {target}});
}

// A path without its query, its last slash and a language such as "/de" or "/pt-br" at its start.
std::string PlaceOf(absl::string_view url) {
  static const LazyRE2 kIncidental = {
      R"((?i)^/[a-z]{2}([_-][a-z0-9]{2,4}){0,2}(/|$|\?.*)|^/|/?(\?.*)?$)"};
  std::string path(web::PathAndQuery(url));
  RE2::GlobalReplace(&path, *kIncidental, "");
  return path;
}

// Where such a redirect leads depends on the visitor, so it is right to be temporary.
bool DependsOnVisitor(absl::string_view from, absl::string_view to) {
  static const LazyRE2 kSwitch = {
      R"((?i)[/?&](set|switch|change)?[_-]?(lang|language|locale)($|[/=?]))"};
  const std::string place = PlaceOf(from);
  if (place.empty() || web::PathAndQuery(to) == "/" || IsLogin(from) || IsLogin(to) ||
      web::IsSignOut(from) || RE2::PartialMatch(std::string(web::PathAndQuery(from)), *kSwitch)) {
    return true;
  }
  // Adding or dropping the last slash is a move like any other.
  return place == PlaceOf(to) && absl::StripSuffix(web::PathAndQuery(from), "/") !=
                                     absl::StripSuffix(web::PathAndQuery(to), "/");
}

IncrementalTask LinkToTemporaryRedirect(SiteAuditContext& site, const SiteReporter& report) {
  const auto is_faulty = [&](UrlId url, const IndexedUrl& target) {
    if (target.answer.is_inconclusive() && !target.loops && !target.moved_permanently) {
      report.NotEvaluated(url, WhyInconclusive(target));
    }
    return target.moved_temporarily && target.final_url != url && !target.loops &&
           site.link_status[url].is_linked && site.now.PageAt(target.final_url).indexable &&
           !DependsOnVisitor(site.strings.urls[url], site.strings.urls[target.final_url]);
  };
  return EachFaultyLinkTarget(site, is_faulty, [&](UrlId url, const UrlSample& sources) {
    const std::string end = site.strings.urls[site.now.urls[url].final_url];
    Fault fault = LinkFault(absl::StrCat("redirects temporarily to ", end), sources);
    fault.evidence["leadsTo"] = end;
    report.Fail(url, std::move(fault));
  });
}

IncrementalTask LinkToRedirect(SiteAuditContext& site, const SiteReporter& report) {
  const auto has_moved = [&](UrlId url, const IndexedUrl& target) {
    if (target.answer.is_inconclusive() && !target.loops &&
        (target.final_url == 0 || target.final_url == url)) {
      report.NotEvaluated(url, WhyInconclusive(target));
    }
    return HasMoved(url, target) &&
           (!IsLogin(site.strings.urls[target.final_url]) || IsLogin(site.strings.urls[url]));
  };
  return EachFaultyLinkTarget(site, has_moved, [&](UrlId url, const UrlSample& sources) {
    const std::string end = site.strings.urls[site.now.urls[url].final_url];
    Fault fault = LinkFault(absl::StrCat("has moved to ", end), sources);
    fault.evidence["leadsTo"] = end;
    report.Fail(url, std::move(fault));
  });
}

}  // namespace

std::vector<Check> RedirectChecks() {
  return {
      {.id = "redirect-loop",
       .severity = kError,
       .reports = Cause::kUnusableUrl,
       .summary = "The redirects run in a circle, or go on beyond 10 hops",
       .why = "Neither visitors nor crawlers ever reach a page.",
       .fix = "Look for two rules that undo each other, such as one in the CDN and one in the "
              "application, about https, www or a trailing slash.",
       .request = Loop},

      {.id = "redirect-chain",
       .severity = kNotice,
       .summary = "Several redirects follow each other",
       .why = "Each hop costs a round trip, and some crawlers give up after a few. The finding is "
              "a warning for a long chain.",
       .fix = "Redirect the first URL straight to the last.",
       .thresholds = {{"min_hops", 2}, {"warning_hops", 4}},
       .request = Chain},

      {.id = "redirect-broken",
       .severity = kError,
       .follows = Cause::kUnusableUrl,
       .summary = "A redirect ends in an error, or names no target",
       .why = "Visitors get an error, and what the old URL had earned in search is lost.",
       .fix = "Point the redirect at a page that exists, or answer 410 if there is none.",
       .request = Broken},

      {.id = "redirect-https-downgrade",
       .severity = kError,
       .summary = "A redirect leads from https to http",
       .why = "The next request travels in the clear, where it can be read or diverted, even if "
              "a later hop returns to https.",
       .fix = "Redirect to the https URL. Behind a proxy, make the application honour "
              "X-Forwarded-Proto.",
       .request = Downgrade},

      {.id = "redirect-client-side",
       .severity = kWarning,
       .summary = "A refresh or a script redirects the page",
       .why = "The server answers 200, so a crawler that runs no scripts or ignores refreshes "
              "takes this for the page.",
       .fix = "Answer with a 301 or 308, or a 302 or 307 if the move is temporary.",
       .when = IsLivePage,
       .page = ClientSide,
       .site = OnEachPage<ScriptRedirect>},
      {.id = "link-to-redirect",
       .severity = kNotice,
       .scope = Scope::kLinkTarget,
       .summary = "Internal links lead to a URL that has moved for good",
       .why = "Each visit costs a further round trip, and the links vouch for a URL that should "
              "leave the index.",
       .fix = "Point the links on the related pages at the final URL.",
       .site = LinkToRedirect},
      {.id = "link-to-temporary-redirect",
       .severity = kNotice,
       .scope = Scope::kLinkTarget,
       .summary = "Internal links lead to a temporary redirect",
       .why = "A 302, 303 or 307 asks search engines to keep the old URL, so the page may rank "
              "under the wrong address. Many frameworks send one by default.",
       .fix = "If the move is for good, answer with 301 or 308, and point the links at the "
              "final URL.",
       .site = LinkToTemporaryRedirect},
  };
}

}  // namespace parallax::auditor
