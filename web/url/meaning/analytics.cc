#include "web/url/meaning/analytics.h"

#include <string>

#include "re2/re2.h"
#include "web/url/site_host.h"

namespace parallax::web {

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
  const absl::string_view target = PathAndQuery(href);
  return RE2::PartialMatch(std::string(HostAndPort(href)), *kHost) ||
         RE2::PartialMatch(std::string(target.substr(0, target.find('?'))), *kPath);
}

}  // namespace parallax::web
