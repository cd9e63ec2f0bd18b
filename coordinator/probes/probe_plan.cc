#include "coordinator/probes/probe_plan.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"
#include "web/url/address.h"
#include "web/url/site_host.h"
#include "web/url/url.h"

namespace parallax::coordinator {
namespace {

using internal::SiteProbe;

constexpr absl::string_view kHomeUnread = "the crawl did not read the home page";

// Why the site's other addresses cannot be told; "" if they can.
absl::string_view WhyNoOtherAddress(const web::Url& seed, const v1::CrawlOptions& options) {
  if (!options.map_origins().empty()) return "a preview stood in for the server";
  const bool is_plain_name =
      !web::IpAddress::Parse(seed.host()) && web::HostAndPort(seed.href()) == seed.host();
  return is_plain_name ? "" : "the site is not on a host name and its default port";
}

absl::string_view WhyIconIsUnknown(const v1::PageObservation* home) {
  if (home == nullptr) return kHomeUnread;
  const bool is_cut = home->truncated() || !home->has_raw_pass() ||
                      std::ranges::any_of(home->omitted(), [](const std::string& name) {
                        return absl::EndsWith(name, "linkTags");
                      });
  if (is_cut) return "the page was too large to record in full";
  return home->render_status() == v1::RENDER_STATUS_FAILED ? "the render failed" : "";
}

// An abridged pass has no other <link> tag.
bool DeclaresIcon(const v1::PageObservation* home) {
  return home != nullptr &&
         (!home->raw_pass().link_tags().empty() || !home->rendered_pass().link_tags().empty());
}

std::string TwinOf(const web::Url& url) {
  absl::string_view host = web::HostAndPort(url.href());
  const bool had_www = absl::ConsumePrefix(&host, "www.");
  return absl::StrCat(url.is_https() ? "https://" : "http://", had_www ? "" : "www.", host, "/");
}

}  // namespace

bool MakesSiteProbes(const v1::CrawlOptions& options) {
  return !options.list() && !options.no_resources() && !options.from_folder();
}

std::vector<PlannedProbe> PlanSiteProbes(const ProbedSite& site, const v1::CrawlOptions& options) {
  const absl::StatusOr<web::Url> seed = web::Url::Parse(site.seed_url);
  if (!seed.ok()) return {};
  std::vector<PlannedProbe> plan;
  const auto add = [&](SiteProbe::Purpose purpose, std::string url, bool has_cause,
                       absl::string_view why_not) {
    if (why_not.empty() && !site.is_in_scope(url)) why_not = "the probe's URL is out of scope";
    PlannedProbe& planned = plan.emplace_back();
    planned.is_requested = has_cause && why_not.empty();
    planned.probe.set_purpose(purpose);
    planned.probe.set_url(std::move(url));
    if (has_cause) planned.probe.set_why_not_made(std::string(why_not));
  };

  const absl::string_view path = seed->path();
  const absl::string_view directory =
      options.scope() == v1::SCOPE_PREFIX ? path.substr(0, path.rfind('/') + 1) : "/";
  add(SiteProbe::PURPOSE_UNKNOWN_URL,
      absl::StrCat(seed->origin(), directory, "parallax-probe-not-found"), true, "");
  add(SiteProbe::PURPOSE_FAVICON, seed->origin() + "/favicon.ico", !DeclaresIcon(site.home),
      WhyIconIsUnknown(site.home));

  const absl::string_view no_address = WhyNoOtherAddress(*seed, options);
  add(SiteProbe::PURPOSE_HTTP_HOME, absl::StrCat("http://", seed->host(), "/"), seed->is_https(),
      no_address);
  // An address has no twin.
  add(SiteProbe::PURPOSE_WWW_TWIN, TwinOf(*seed), !web::IpAddress::Parse(seed->host()),
      no_address.empty() && site.home == nullptr ? kHomeUnread : no_address);
  if (plan.back().is_requested) *plan.back().probe.mutable_crawled() = *site.home;
  return plan;
}

}  // namespace parallax::coordinator
