#include "auditor/checks/server/site_probes.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "auditor/checks/server/probe_answers.h"
#include "auditor/engine/conditions.h"
#include "auditor/engine/site_audit_context.h"
#include "web/url/meaning/login.h"
#include "web/url/site_host.h"

namespace parallax::auditor {
namespace {

using internal::SiteProbe;

// The outcome of a probe that was made.
struct Judgement {
  std::optional<Fault> fault;
  // Why it is not evaluated; "" if it is.
  absl::string_view unknown;
};

Judgement Unknown(absl::string_view reason) { return {.unknown = reason}; }

Judgement Fails(const SiteProbe& probe, std::string message,
                v1::Severity severity = v1::SEVERITY_UNSPECIFIED) {
  const v1::PageObservation& answer = probe.answer();
  Fault fault = {.message = std::move(message),
                 .severity = severity,
                 .evidence = {{"status", absl::StrCat(answer.status_code())}}};
  if (answer.url() != probe.url()) fault.evidence["finalUrl"] = answer.url();
  return {std::move(fault)};
}

template <SiteProbe::Purpose kPurpose, Judgement (*kJudge)(const SiteProbe&, const SiteReporter&)>
IncrementalTask OnProbe(SiteAuditContext& site, const SiteReporter& report) {
  bool was_planned = false;
  co_yield EachProbe(site.now.servers, kPurpose, [&](const SiteProbe& probe) {
    was_planned = true;
    Judgement judgement =
        probe.has_answer() ? kJudge(probe, report) : Unknown(probe.why_not_made());
    const UrlId url = site.strings.urls.NumberOf(probe.url());
    if (judgement.fault) report.Fail(url, *std::move(judgement.fault));
    if (!judgement.unknown.empty()) report.NotEvaluated(url, judgement.unknown);
  });
  if (!was_planned) report.NotEvaluated(0, "the site was not probed");
}

bool IsHttps(absl::string_view url) { return absl::StartsWith(url, "https:"); }

// Nothing listens at the probe's own address.
bool HasNoServer(const SiteProbe& probe) {
  return probe.answer().redirect_chain().empty() &&
         (probe.no_such_host() ||
          probe.answer().fetch_error_kind() == v1::FETCH_ERROR_KIND_CONNECT);
}

bool LeadsToLogin(const v1::PageObservation& answer) {
  const auto& hops = answer.redirect_chain();
  return !hops.empty() &&
         (web::IsLogin(answer.url()) ||
          std::any_of(hops.begin() + 1, hops.end(),
                      [](const v1::RedirectHop& hop) { return web::IsLogin(hop.url()); }));
}

Judgement UnknownUrl(const SiteProbe& probe, const SiteReporter& /*report*/) {
  const v1::PageObservation& answer = probe.answer();
  if (LeadsToLogin(answer)) return {};
  if (const absl::string_view why = WhyUnanswered(answer); !why.empty()) return Unknown(why);
  const int status = answer.status_code();
  if (status < 500 && (status != 200 || AsPage(answer).noindex())) return {};
  return Fails(probe,
               absl::StrCat("A made-up URL ",
                            answer.redirect_chain().empty()
                                ? ""
                                : absl::StrCat("redirects to ", answer.url(), ", which "),
                            "answers ", status, " instead of 404"),
               status == 200 ? kWarning : kNotice);
}

Judgement Favicon(const SiteProbe& probe, const SiteReporter& /*report*/) {
  const v1::PageObservation& answer = probe.answer();
  if (const absl::string_view why = WhyUnanswered(answer); !why.empty()) return Unknown(why);
  const int status = answer.status_code();
  if (status >= 500) return Unknown(kServerFailed);
  const bool is_page = status == 200 && answer.has_raw_pass();
  if (status != 404 && status != 410 && !is_page) return {};
  return Fails(probe, absl::StrCat("The home page declares no icon, and /favicon.ico ",
                                   is_page ? "is an HTML page" : absl::StrCat("answers ", status)));
}

Judgement HttpHome(const SiteProbe& probe, const SiteReporter& /*report*/) {
  const v1::PageObservation& answer = probe.answer();
  if (HasNoServer(probe)) return {};
  if (IsHttps(answer.url())) {
    for (const v1::RedirectHop& hop : answer.redirect_chain()) {
      if (IsHttps(hop.url())) break;
      if (hop.status_code() == 301 || hop.status_code() == 308) continue;
      return Fails(probe,
                   absl::StrCat("The http home page leads to https by a temporary redirect (",
                                hop.status_code(), ")"),
                   kNotice);
    }
    return {};
  }
  if (const absl::string_view why = WhyUnanswered(answer); !why.empty()) return Unknown(why);
  if (answer.status_code() >= 500) return Unknown(kServerFailed);
  if (IsHttps(answer.client_redirect())) {
    return Fails(probe, "The http home page leads to https only by a refresh", kNotice);
  }
  if (answer.has_fetch_error()) return Fails(probe, "The http home page redirects in a loop");
  return Fails(probe, absl::StrCat("The home page answers ", answer.status_code(),
                                   " over http, and does not lead to https"));
}

// It is left to https-missing, whose finding has the same URL, where the crawl met pages over http.
IncrementalTask HttpNotRedirected(SiteAuditContext& site, const SiteReporter& report) {
  std::string home;
  co_yield EachProbe(site.now.servers, SiteProbe::PURPOSE_HTTP_HOME, [&](const SiteProbe& probe) {
    if (probe.has_answer() && HttpHome(probe, report).fault) home = probe.url();
  });
  const absl::string_view host = home.empty() ? "" : web::HostAndPort(home);
  bool is_reported = false;
  if (!host.empty() && host != "localhost" && !absl::EndsWith(host, ".localhost")) {
    co_yield site.EachPage([&](const IndexedPage& page) {
      is_reported = is_reported || (page.is_ok() && page.is_html &&
                                    absl::StartsWith(site.strings.urls[page.url], home));
    });
  }
  if (is_reported) {
    report.NotEvaluated(site.strings.urls.NumberOf(home), "https-missing reports this origin");
  } else {
    co_yield OnProbe<SiteProbe::PURPOSE_HTTP_HOME, HttpHome>(site, report);
  }
}

absl::string_view CanonicalOrOwnUrl(const AuditedPage& page) {
  return page.canonical().empty() ? page.url() : page.canonical();
}

Judgement WwwTwin(const SiteProbe& probe, const SiteReporter& report) {
  const v1::PageObservation& answer = probe.answer();
  if (HasNoServer(probe) || web::HostAndPort(answer.url()) != web::HostAndPort(probe.url())) {
    return {};
  }
  if (const absl::string_view why = WhyUnanswered(answer); !why.empty()) return Unknown(why);
  if (answer.status_code() >= 500) return Unknown(kServerFailed);
  const AuditedPage twin = AsPage(answer);
  const AuditedPage own = AsPage(probe.crawled());
  if (answer.status_code() != 200 || !twin.is_html() || twin.redirects_in_browser() ||
      own.redirects_in_browser() ||
      SharedText(own.raw.facts, twin.raw.facts) < report.Limit("min_shared_text") ||
      (own.raw.facts.main_word_count() == 0 && own.raw.title != twin.raw.title) ||
      IsSameUrl(CanonicalOrOwnUrl(own), CanonicalOrOwnUrl(twin))) {
    return {};
  }
  if (twin.canonical().empty() && !own.canonical().empty() && own.raw.canonicals.empty() &&
      own.header_canonicals.empty()) {
    return Unknown("a script sets the canonical, and probes are not rendered");
  }
  Judgement judgement =
      Fails(probe, absl::StrCat(web::HostAndPort(probe.url()), " serves the same home page as ",
                                web::HostAndPort(own.url()), ", with no redirect or canonical"));
  judgement.fault->related_urls = {own.url()};
  return judgement;
}

}  // namespace

std::vector<Check> SiteProbeChecks() {
  constexpr Needs kNeeds = kServer | kSiteProbes;
  return {
      {.id = "unknown-url-not-404",
       .severity = kWarning,
       .scope = Scope::kProbe,
       .needs = kNeeds,
       .summary = "A URL that does not exist is not answered with 404",
       .why = "Every mistyped or retired URL then looks like a page, and broken links stay hidden "
              "from crawlers and from this audit. The finding is a notice for a 5xx.",
       .fix = "Answer 404 where no route matches, instead of serving the app or redirecting to "
              "the home page. A host that cannot should send noindex with its fallback page.",
       .site = OnProbe<SiteProbe::PURPOSE_UNKNOWN_URL, UnknownUrl>},

      {.id = "favicon-missing",
       .severity = kNotice,
       .scope = Scope::kProbe,
       .needs = kNeeds,
       .summary = "The site has no icon",
       .why = "Search results, tabs and bookmarks show a blank symbol beside its name.",
       .fix = "Add <link rel=\"icon\"> to the home page, or serve an image at /favicon.ico.",
       .site = OnProbe<SiteProbe::PURPOSE_FAVICON, Favicon>},

      {.id = "http-not-redirected",
       .severity = kWarning,
       .scope = Scope::kProbe,
       .needs = kNeeds,
       .summary = "The http home page of an https site does not lead to https",
       .why = "Old links and typed addresses end on an unprotected copy or an error, and count for "
              "nothing. The finding is a notice for a temporary redirect or a refresh.",
       .fix = "Answer every request on port 80 with a 301 to the same path on https.",
       .site = HttpNotRedirected},

      {.id = "www-twin-not-redirected",
       .severity = kWarning,
       .scope = Scope::kProbe,
       .needs = kNeeds,
       .summary = "The site answers both with and without www.",
       .why = "Each page has two addresses that split its links, and search engines choose which "
              "one to show.",
       .fix = "Choose one host, and redirect every path of the other to it with a 301.",
       .thresholds = {{"min_shared_text", 0.9}},
       .site = OnProbe<SiteProbe::PURPOSE_WWW_TWIN, WwwTwin>},
  };
}

}  // namespace parallax::auditor
