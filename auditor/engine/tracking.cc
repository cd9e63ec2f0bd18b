#include "auditor/engine/tracking.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "re2/re2.h"
#include "web/url/site_host.h"

namespace parallax::auditor {
namespace {

bool Matches(absl::string_view text, const LazyRE2& pattern) {
  return RE2::PartialMatch({text.data(), text.size()}, *pattern);
}

}  // namespace

std::string WithoutTrackingParameters(absl::string_view href) {
  static const LazyRE2 kTracking = {
      "(?i)^((utm|mtm|pk|hsa)_[a-z_]+|gclid|gclsrc|gad_source|[gw]braid|dclid|fbclid|msclkid|"
      "[ty]clid|t[tw]clid|igshid|srsltid|li_fat_id|mc_[ce]id|mkt_tok|_g[al]|_hs(enc|mi)|"
      "__hs(tc|sc|fp)|ref|ref_src)(=|$)"};
  const size_t mark = href.find('?');
  std::string kept(href.substr(0, mark));
  if (mark == absl::string_view::npos) return kept;
  for (const absl::string_view pair :
       absl::StrSplit(href.substr(mark + 1), '&', absl::SkipEmpty())) {
    if (!Matches(pair, kTracking)) absl::StrAppend(&kept, kept.size() == mark ? "?" : "&", pair);
  }
  return kept;
}

bool IsAnalyticsOrAdvert(absl::string_view href) {
  static const LazyRE2 kHost = {
      R"(^(ads?|adserver|adservice|analytics|stats|metrics|pixel|telemetry|sgtm|gtm)\.[^.]+\.|)"
      R"((^|\.)(google-analytics|googletagmanager|googletagservices|googlesyndication|)"
      R"(googleadservices|doubleclick|amazon-adsystem|adnxs|adsrvr|adroll|criteo|taboola|outbrain|)"
      R"(pubmatic|rubiconproject|scorecardresearch|quantserve|chartbeat|hotjar|fullstory|mixpanel|)"
      R"(amplitude|segment|heapanalytics|posthog|plausible|usefathom|matomo|cloudflareinsights|)"
      R"(nr-data|newrelic|sentry|sentry-cdn|hs-analytics|hs-scripts|ads-twitter|adobedtm|omtrdc|)"
      R"(demdex|clarity)\.[a-z]+$|)"
      R"(^(connect\.facebook\.net|bat\.bing\.com|snap\.licdn\.com|px\.ads\.linkedin\.com|)"
      R"(mc\.yandex\.[a-z]+|ct\.pinterest\.com)$)"};
  static const LazyRE2 kPath = {
      R"((?i)^/(cdn-cgi/|_vercel/(speed-)?insights/|wpm@|web-pixels)|)"
      R"(/(analytics|gtag|gtm|ga|matomo|piwik|fbevents|adsbygoogle|ads|adverts?|pagead|prebid|)"
      R"(pixel|beacon|telemetry|[gj]/collect)(/|(\.min)?\.(js|php)$|$))"};
  const absl::string_view target = web::PathAndQuery(href);
  return Matches(web::HostAndPort(href), kHost) ||
         Matches(target.substr(0, target.find('?')), kPath);
}

}  // namespace parallax::auditor
