#include "auditor/checks/server/certificates.h"

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/time/time.h"
#include "auditor/engine/site_audit_context.h"
#include "base/clock.h"
#include "web/url/site_host.h"

namespace parallax::auditor {
namespace {

constexpr absl::string_view kHowToTrust = "CURL_CA_BUNDLE can name a file of certificates to trust";

std::string DayOf(const google::protobuf::Timestamp& time) {
  return absl::FormatTime("%Y-%m-%d", base::FromProto(time), absl::UTCTimeZone());
}

// Each of these gives the message of its finding, or "".

std::string Invalid(const v1::Certificate& certificate, const SiteReporter& /*report*/) {
  const int64_t now = certificate.seen_at().seconds();
  switch (certificate.fault()) {
    case v1::CERTIFICATE_FAULT_EXPIRED:
      if (certificate.not_after().seconds() > now) return "An intermediate certificate has expired";
      return absl::StrCat("The certificate expired on ", DayOf(certificate.not_after()));
    case v1::CERTIFICATE_FAULT_NOT_YET_VALID:
      if (certificate.not_before().seconds() < now) {
        return "An intermediate certificate is not valid yet";
      }
      return absl::StrCat("The certificate is not valid until ", DayOf(certificate.not_before()));
    case v1::CERTIFICATE_FAULT_SELF_SIGNED:
      return absl::StrCat("The certificate is self-signed; ", kHowToTrust);
    case v1::CERTIFICATE_FAULT_WRONG_NAME:
      return absl::StrCat(
          "The certificate is for ",
          certificate.names().empty() ? "another host" : absl::StrJoin(certificate.names(), ", "),
          ", not ", web::HostAndPort(certificate.origin() + "/"));
    default:
      return "";
  }
}

std::string ChainIncomplete(const v1::Certificate& certificate, const SiteReporter& /*report*/) {
  if (certificate.fault() != v1::CERTIFICATE_FAULT_CHAIN_INCOMPLETE) return "";
  // Every public authority says where its certificate is.
  return absl::StrCat(
      "The server does not send the certificate of its issuer, \"", certificate.issuer(), "\"",
      certificate.issuer_url().empty() ? absl::StrCat("; if that is a private root, ", kHowToTrust)
                                       : absl::StrCat(", which is at ", certificate.issuer_url()));
}

std::string Expiring(const v1::Certificate& certificate, const SiteReporter& report) {
  const absl::Time end = base::FromProto(certificate.not_after());
  const absl::Duration left = end - base::FromProto(certificate.seen_at());
  const absl::Duration lifetime = end - base::FromProto(certificate.not_before());
  if (left <= absl::ZeroDuration() || left >= absl::Hours(24) * report.Limit("min_days") ||
      left >= lifetime * report.Limit("min_share")) {
    return "";
  }
  return absl::StrCat("The certificate expires on ", DayOf(certificate.not_after()));
}

Fault FaultOf(std::string message, const v1::Certificate& certificate, const UrlSample& pages) {
  return {.message = std::move(message),
          .evidence = {{"names", absl::StrJoin(certificate.names(), ", ")},
                       {"issuer", certificate.issuer()},
                       {"notBefore", DayOf(certificate.not_before())},
                       {"notAfter", DayOf(certificate.not_after())},
                       {"pages", absl::StrCat(pages.count())}},
          .related_urls = pages.Texts()};
}

template <std::string (*kRule)(const v1::Certificate&, const SiteReporter&)>
IncrementalTask OnEachCertificate(SiteAuditContext& site, const SiteReporter& report) {
  // It makes a group of an origin that has no page, and sorts after any page.
  constexpr uint32_t kAtFault = UINT32_MAX;
  const ServerIndex& servers = site.now.servers;
  KeyGroups by_home = site.NewGroups();
  bool has_fault = false;
  for (uint64_t number = 0; number < servers.origin_count(); ++number) {
    const UrlId home = servers.HomeAt(number);
    if (const std::optional<v1::Certificate> certificate = servers.CertificateOf(home);
        !certificate) {
      report.NotEvaluated(home, "no certificate was recorded");
    } else if (!kRule(*certificate, report).empty()) {
      by_home.Add(home, kAtFault);
      has_fault = true;
    }
    co_yield kYield;
  }
  if (!has_fault) co_return;
  co_yield site.EachPage([&](const IndexedPage& page) {
    by_home.Add(site.strings.urls.NumberOf(web::OriginOf(site.strings.urls[page.url]) + "/"),
                page.url);
  });
  while (by_home.NextGroup()) {
    const auto home = static_cast<UrlId>(by_home.key());
    UrlSample pages;
    while (const UrlId url = by_home.NextMember()) {
      if (url != kAtFault) {
        pages.Add(url, site.strings.urls);
      } else if (const std::optional<v1::Certificate> certificate = servers.CertificateOf(home)) {
        report.Fail(home, FaultOf(kRule(*certificate, report), *certificate, pages));
      }
      co_yield kYield;
    }
  }
}

}  // namespace

std::vector<Check> CertificateChecks() {
  return {
      {.id = "certificate-invalid",
       .severity = kError,
       .scope = Scope::kProbe,
       .needs = kServer,
       .summary = "The certificate is expired, not yet valid, self-signed or for another name",
       .why = "Browsers put a full-page warning before the site, and crawlers fetch none of it.",
       .fix = "Install a current certificate from a public authority that names this host, and "
              "renew it automatically.",
       .site = OnEachCertificate<Invalid>},

      {.id = "certificate-chain-incomplete",
       .severity = kError,
       .scope = Scope::kProbe,
       .needs = kServer,
       .summary = "The server leaves out an intermediate certificate",
       .why = "Desktop browsers find the missing link themselves, so the site looks well. Most "
              "crawlers, apps and link previews do not, and refuse to connect.",
       .fix = "Configure the full chain, often a file named fullchain.pem, in place of the "
              "site's certificate alone.",
       .site = OnEachCertificate<ChainIncomplete>},

      {.id = "certificate-expiring",
       .severity = kWarning,
       .scope = Scope::kProbe,
       .needs = kServer,
       .summary = "The certificate is about to expire",
       .why = "Automatic renewal comes earlier than this, so it has probably stopped. On that day "
              "the site closes to visitors and crawlers alike.",
       .fix = "Renew it, reload the server, and find out why that did not happen by itself.",
       .thresholds = {{"min_days", 14}, {"min_share", 0.2}},
       .site = OnEachCertificate<Expiring>},
  };
}

}  // namespace parallax::auditor
