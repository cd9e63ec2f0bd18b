#include "auditor/checks/security/origin_headers.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "auditor/engine/site_audit_context.h"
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
  // Completes "3 pages ...".
  absl::string_view lack;
  bool (*is_missing)(const IndexedPage&, const OriginKind&);
  // A server sends it only over https.
  bool is_https_only = false;
  // The finding says how many of the pages have a report-only policy.
  bool counts_report_only = false;
};

// Reports each origin that has pages without the protection, on its home page.
IncrementalTask ReportOrigins(SiteAuditContext& site, const SiteReporter& report,
                              Protection protection) {
  KeyGroups by_home = site.NewGroups();
  co_yield site.EachPage([&](const IndexedPage& page) {
    if (!page.is_ok()) return;
    by_home.Add(site.strings.urls.NumberOf(web::OriginOf(site.strings.urls[page.url]) + "/"),
                page.url);
  });
  while (by_home.NextGroup()) {
    const auto home = static_cast<UrlId>(by_home.key());
    const OriginKind origin = KindOf(web::OriginOf(site.strings.urls[home]), site.options());
    UrlSample pages;
    uint64_t report_only = 0;
    while (const UrlId url = by_home.NextMember()) {
      if (const IndexedPage page = site.now.PageAt(url); protection.is_missing(page, origin)) {
        pages.Add(url, site.strings.urls);
        report_only += page.has_report_only_csp ? 1 : 0;
      }
      co_yield kYield;
    }
    if (pages.count() == 0) continue;
    if (protection.is_https_only && origin.has_http_preview) {
      report.NotEvaluated(home, "a preview over http stood in for the server");
      continue;
    }
    Fault fault = {.message = absl::StrCat("This origin has ", CountOfPages(pages.count()), " ",
                                           protection.lack),
                   .evidence = {{"pages", absl::StrCat(pages.count())}},
                   .related_urls = pages.Texts()};
    if (protection.counts_report_only && report_only > 0) {
      absl::StrAppend(&fault.message, "; the policy is report-only on ", report_only);
      fault.evidence["reportOnlyPages"] = absl::StrCat(report_only);
    }
    report.Fail(home, std::move(fault));
  }
}

IncrementalTask HttpsMissing(SiteAuditContext& site, const SiteReporter& report) {
  return ReportOrigins(
      site, report,
      {.lack = "served over plain http",
       .is_missing = [](const IndexedPage& page, const OriginKind& origin) -> bool {
         return page.is_html && !origin.is_https && !origin.is_loopback;
       }});
}

IncrementalTask HstsMissing(SiteAuditContext& site, const SiteReporter& report) {
  return ReportOrigins(
      site, report,
      {.lack = "without a Strict-Transport-Security header that is in force",
       .is_missing = [](const IndexedPage& page, const OriginKind& origin) -> bool {
         return page.is_html && origin.is_https && !origin.is_address && page.lacks_hsts;
       },
       .is_https_only = true});
}

IncrementalTask CspMissing(SiteAuditContext& site, const SiteReporter& report) {
  return ReportOrigins(site, report,
                       {.lack = "without an enforced Content-Security-Policy",
                        .is_missing = [](const IndexedPage& page, const OriginKind&) -> bool {
                          return page.is_html && page.lacks_csp;
                        },
                        .counts_report_only = true});
}

IncrementalTask NosniffMissing(SiteAuditContext& site, const SiteReporter& report) {
  return ReportOrigins(site, report,
                       {.lack = "without X-Content-Type-Options: nosniff",
                        .is_missing = [](const IndexedPage& page, const OriginKind&) -> bool {
                          return page.lacks_nosniff;
                        }});
}

IncrementalTask FrameProtectionMissing(SiteAuditContext& site, const SiteReporter& report) {
  return ReportOrigins(site, report,
                       {.lack = "that any site may put in a frame",
                        .is_missing = [](const IndexedPage& page, const OriginKind&) -> bool {
                          return page.is_html && page.lacks_frame_protection;
                        }});
}

}  // namespace

std::vector<Check> OriginSecurityChecks() {
  return {
      {.id = "https-missing",
       .severity = kWarning,
       .scope = Scope::kOrigin,
       .summary = "Pages are served over plain http",
       .why = "Anyone on the way can read and alter them, browsers call them not secure, and "
              "search engines prefer https.",
       .fix = "Serve the site over https, and redirect every http URL there with a 301.",
       .site = HttpsMissing},

      {.id = "hsts-missing",
       .severity = kNotice,
       .scope = Scope::kOrigin,
       .needs = kServerHeaders,
       .summary = "https pages do not tell browsers to stay on https",
       .why = "A visitor who types the bare name asks over http first, where the request can be "
              "intercepted.",
       .fix = "Send Strict-Transport-Security: max-age=31536000 with every https response.",
       .site = HstsMissing},

      {.id = "csp-missing",
       .severity = kNotice,
       .scope = Scope::kOrigin,
       .needs = kServerHeaders,
       .summary = "Pages have no enforced Content-Security-Policy",
       .why = "Without one, markup that an attacker slips into a page can load and run anything.",
       .fix = "Try a policy as Content-Security-Policy-Report-Only, and then enforce it.",
       .site = CspMissing},

      {.id = "nosniff-missing",
       .severity = kNotice,
       .scope = Scope::kOrigin,
       .needs = kServerHeaders,
       .summary = "Responses let browsers guess their type",
       .why = "An upload or a data file can then be run as a script or shown as a page.",
       .fix = "Send X-Content-Type-Options: nosniff with every response.",
       .site = NosniffMissing},

      {.id = "frame-protection-missing",
       .severity = kNotice,
       .scope = Scope::kOrigin,
       .needs = kServerHeaders,
       .summary = "Any site may show these pages in a frame",
       .why = "A hidden frame can trick visitors into clicking the site's buttons.",
       .fix = "Send frame-ancestors 'self' in the Content-Security-Policy header, or "
              "X-Frame-Options: SAMEORIGIN.",
       .site = FrameProtectionMissing},
  };
}

}  // namespace parallax::auditor
