#include "auditor/checks/security/origin_headers.h"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "web/url/address.h"
#include "web/url/site_host.h"
#include "web/url/url.h"

namespace parallax::auditor {
namespace {

struct OriginKind {
  bool is_https = false;
  bool is_address = false;
  bool is_loopback = false;
  // A preview answered for it over http, where there is no cause to send HSTS.
  bool has_http_preview = false;
};

OriginKind KindOf(const std::string& origin, const v1::CrawlOptions& options) {
  const absl::StatusOr<web::Url> url = web::Url::Parse(origin);
  if (!url.ok()) return {};
  const absl::string_view host = url->host();
  const std::optional<web::IpAddress> address = web::IpAddress::Parse(host);
  const auto maps_it = [&](const v1::OriginMapping& mapping) {
    const absl::StatusOr<web::Url> production = web::Url::Parse(mapping.production());
    return production.ok() && production->origin() == origin &&
           !absl::StartsWithIgnoreCase(mapping.preview(), "https:");
  };
  return {.is_https = url->is_https(),
          .is_address = address.has_value(),
          .is_loopback = address ? address->IsLoopback()
                                 : host == "localhost" || absl::EndsWith(host, ".localhost"),
          .has_http_preview = std::ranges::any_of(options.map_origins(), maps_it)};
}

struct Protection {
  absl::string_view check_id;
  // Completes "3 pages ...".
  absl::string_view lack;
  bool (*is_missing)(const IndexedPage&, const OriginKind&);
};

constexpr std::array<Protection, 5> kProtections = {{
    {"https-missing", "served over plain http",
     [](const IndexedPage& page, const OriginKind& origin) {
       return page.is_html && !origin.is_https && !origin.is_loopback;
     }},
    {"hsts-missing", "without a Strict-Transport-Security header that is in force",
     [](const IndexedPage& page, const OriginKind& origin) {
       return page.is_html && origin.is_https && !origin.is_address && page.lacks_hsts;
     }},
    {"csp-missing", "without an enforced Content-Security-Policy",
     [](const IndexedPage& page, const OriginKind&) { return page.is_html && page.lacks_csp; }},
    {"nosniff-missing", "without X-Content-Type-Options: nosniff",
     [](const IndexedPage& page, const OriginKind&) -> bool { return page.lacks_nosniff; }},
    {"frame-protection-missing", "that any site may put in a frame",
     [](const IndexedPage& page, const OriginKind&) {
       return page.is_html && page.lacks_frame_protection;
     }},
}};

// What the pages of one origin come to.
struct OriginTally {
  void Add(const IndexedPage& page, const OriginKind& kind, const TextNumbers& urls) {
    for (size_t i = 0; i < kProtections.size(); ++i) {
      if (kProtections[i].is_missing(page, kind)) lacking[i].Add(page.url, urls);
    }
    report_only += page.is_html && page.lacks_csp && page.has_report_only_csp ? 1 : 0;
  }

  std::array<UrlSample, kProtections.size()> lacking;
  uint64_t report_only = 0;
};

void Report(UrlId home, const OriginKind& kind, const OriginTally& tally, SiteAuditContext& site) {
  for (size_t i = 0; i < kProtections.size(); ++i) {
    const UrlSample& pages = tally.lacking[i];
    if (pages.count() == 0) continue;
    const SiteRule rule(site, kProtections[i].check_id);
    if (kind.has_http_preview && kProtections[i].check_id == "hsts-missing") {
      rule.NotEvaluated(home, "a preview over http stood in for the server");
      continue;
    }
    Fault fault = {.message = absl::StrCat("This origin has ", CountOfPages(pages.count()), " ",
                                           kProtections[i].lack),
                   .evidence = {{"pages", absl::StrCat(pages.count())}},
                   .related_urls = pages.Texts()};
    if (kProtections[i].check_id == "csp-missing" && tally.report_only > 0) {
      absl::StrAppend(&fault.message, "; the policy is report-only on ", tally.report_only);
      fault.evidence["reportOnlyPages"] = absl::StrCat(tally.report_only);
    }
    rule.Fail(home, std::move(fault));
  }
}

}  // namespace

std::vector<Check> OriginSecurityChecks() {
  return {
      {.id = "https-missing",
       .severity = kWarning,
       .summary = "Pages are served over plain http",
       .why = "Anyone on the way can read and alter them, browsers call them not secure, and "
              "search engines prefer https.",
       .fix = "Serve the site over https, and redirect every http URL there with a 301."},

      {.id = "hsts-missing",
       .severity = kNotice,
       .summary = "https pages do not tell browsers to stay on https",
       .why = "A visitor who types the bare name asks over http first, where the request can be "
              "intercepted.",
       .fix = "Send Strict-Transport-Security: max-age=31536000 with every https response."},

      {.id = "csp-missing",
       .severity = kNotice,
       .summary = "Pages have no enforced Content-Security-Policy",
       .why = "Without one, markup that an attacker slips into a page can load and run anything.",
       .fix = "Try a policy as Content-Security-Policy-Report-Only, and then enforce it."},

      {.id = "nosniff-missing",
       .severity = kNotice,
       .summary = "Responses let browsers guess their type",
       .why = "An upload or a data file can then be run as a script or shown as a page.",
       .fix = "Send X-Content-Type-Options: nosniff with every response."},

      {.id = "frame-protection-missing",
       .severity = kNotice,
       .summary = "Any site may show these pages in a frame",
       .why = "A hidden frame can trick visitors into clicking the site's buttons.",
       .fix = "Send frame-ancestors 'self' in the Content-Security-Policy header, or "
              "X-Frame-Options: SAMEORIGIN."},
  };
}

IncrementalTask JudgeOrigins(SiteAuditContext& site) {
  KeyGroups by_home = site.NewGroups();
  co_yield site.EachPage([&](const IndexedPage& page) {
    if (!page.is_ok()) return;
    by_home.Add(site.names.urls.NumberOf(web::OriginOf(site.names.urls[page.url]) + "/"), page.url);
  });
  while (by_home.NextGroup()) {
    const auto home = static_cast<UrlId>(by_home.key());
    const OriginKind kind = KindOf(web::OriginOf(site.names.urls[home]), site.options());
    OriginTally tally;
    while (const UrlId url = by_home.NextMember()) {
      tally.Add(site.now.PageAt(url), kind, site.names.urls);
      co_yield kYield;
    }
    Report(home, kind, tally, site);
  }
}

}  // namespace parallax::auditor
