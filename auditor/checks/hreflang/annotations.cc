#include "auditor/checks/hreflang/annotations.h"

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "auditor/engine/audited_page.h"
#include "auditor/engine/conditions.h"
#include "auditor/engine/reporter.h"
#include "parallax/internal/fetch.pb.h"
#include "unicode/uchar.h"
#include "unicode/uloc.h"
#include "unicode/uscript.h"
#include "web/url/url.h"

namespace parallax::auditor {
namespace {

// The two-letter codes, in lower case, of one of ICU's lists.
const std::set<std::string>& TwoLetterCodes(const char* const* list) {
  auto& codes = *new std::set<std::string>;
  for (; *list != nullptr; ++list) {
    if (absl::string_view(*list).size() == 2) codes.insert(absl::AsciiStrToLower(*list));
  }
  return codes;
}

bool IsScript(const std::string& code) {
  if (code.size() != 4) return false;
  const int script = u_getPropertyValueEnum(UCHAR_SCRIPT, code.c_str());
  return script != UCHAR_INVALID_CODE &&
         absl::EqualsIgnoreCase(code, uscript_getShortName(static_cast<UScriptCode>(script)));
}

// Why a lower-case code is not an ISO 639-1 language, with an optional ISO 15924 script and
// ISO 3166-1 region; "" if it is.
std::string FlawOfCode(const std::string& code) {
  static const std::set<std::string>& languages = TwoLetterCodes(uloc_getISOLanguages());
  static const std::set<std::string>& regions = TwoLetterCodes(uloc_getISOCountries());
  if (code == "x-default") return "";
  if (code.empty()) return "it is empty";
  if (absl::StrContains(code, '_')) return "its parts must be joined with \"-\"";
  const std::vector<std::string> parts = absl::StrSplit(code, '-');
  if (!languages.contains(parts[0])) {
    return absl::StrCat("\"", parts[0], "\" is not a two-letter language code");
  }
  size_t next = 1;
  if (next < parts.size() && IsScript(parts[next])) ++next;
  if (next == parts.size()) return "";
  if (parts[next] == "uk") return "the United Kingdom is \"GB\"";
  if (!regions.contains(parts[next])) {
    return absl::StrCat("\"", parts[next], "\" is neither a script nor a two-letter country code");
  }
  return next + 1 == parts.size() ? "" : "nothing may follow the country";
}

// Reports each void code once, and only so many of them.
class InvalidCodeReporter {
 public:
  explicit InvalidCodeReporter(Reporter& report) : report_(report) {}

  void Judge(const v1::HreflangAttribute& annotation) {
    constexpr size_t kMaxFindings = 20;
    if (reported_.size() == kMaxFindings) return;
    const std::string code = absl::AsciiStrToLower(absl::StripAsciiWhitespace(annotation.lang()));
    const std::string flaw = FlawOfCode(code);
    if (flaw.empty() || !reported_.insert(code).second) return;
    report_.Fail({.message = absl::StrCat("hreflang \"", annotation.lang(), "\" is void: ", flaw),
                  .variant = code,
                  .evidence = {{"code", annotation.lang()}, {"href", annotation.href()}}});
  }

 private:
  Reporter& report_;
  std::set<std::string> reported_;
};

void InvalidCode(const AuditedPage& page, Reporter& report) {
  InvalidCodeReporter codes(report);
  for (const v1::HreflangAttribute* annotation : page.HreflangsOf(page.shown())) {
    codes.Judge(*annotation);
  }
}

void InvalidCodeInSitemap(const internal::SitemapChunk& chunk, Reporter& report) {
  InvalidCodeReporter codes(report);
  for (const internal::SitemapUrl& entry : chunk.pages()) {
    for (const v1::HreflangAttribute& annotation : entry.alternates()) codes.Judge(annotation);
  }
}

void RelativeUrlInSitemap(const internal::SitemapChunk& chunk, Reporter& report) {
  for (const internal::SitemapUrl& entry : chunk.pages()) {
    for (const v1::HreflangAttribute& annotation : entry.alternates()) {
      const std::string& written = annotation.written_href();
      if (web::Url::Parse(written).ok()) continue;
      return report.Fail({.message = "An hreflang URL is not absolute",
                          .variant = "relative",
                          .evidence = {{"first", absl::StrCat(annotation.lang(), " ", written)}},
                          .related_urls = {entry.url()}});
    }
  }
}

void UnusableAnnotation(const AuditedPage& page, Reporter& report) {
  std::set<std::string> relative;
  std::map<std::string, bool> counts_by_pair;
  for (const v1::HreflangAttribute* annotation : page.HreflangsOf(page.shown())) {
    counts_by_pair[HreflangPair(*annotation)] |= annotation->place() != v1::PLACE_BODY;
    if (!web::Url::Parse(annotation->written_href()).ok()) {
      relative.insert(absl::StrCat(annotation->lang(), " ", annotation->written_href()));
    }
  }
  if (!relative.empty()) {
    report.Fail({.message = "An hreflang URL is not absolute",
                 .variant = "relative",
                 .evidence = {{"annotations", absl::StrJoin(relative, ", ")}}});
  }

  // A tag that scripts move out of the head has been read there.
  for (const v1::HreflangAttribute& tag : page.raw.facts.hreflangs()) {
    if (tag.place() == v1::PLACE_HEAD) counts_by_pair[HreflangPair(tag)] = true;
  }
  std::vector<absl::string_view> in_body;
  for (const auto& [pair, counts] : counts_by_pair) {
    if (!counts) in_body.emplace_back(pair);
  }
  const bool head_closed_early = std::ranges::any_of(page.passes(), [](const AuditedPass* pass) {
    return absl::c_linear_search(pass->facts.head_break().displaced(), "hreflang");
  });
  if (in_body.empty() || head_closed_early || !HasNoFailedRender(page, report)) return;
  report.Fail({.message = "An hreflang tag is in the body, where it does not count",
               .variant = "body",
               .evidence = {{"annotations", absl::StrJoin(in_body, ", ")}}});
}

}  // namespace

std::vector<Check> HreflangAnnotationChecks() {
  return {
      {.id = "hreflang-invalid-code",
       .severity = kError,
       .summary = "An hreflang code is not one that search engines accept",
       .why = "The annotation is dropped, so its audience may be shown another language's page.",
       .fix = "Write a two-letter language, then if needed a script and a two-letter country, "
              "with hyphens: de, en-GB, zh-Hant-TW. For everyone else, use x-default.",
       .when = IsLivePage,
       .page = InvalidCode,
       .sitemap_entries = InvalidCodeInSitemap},

      {.id = "hreflang-unusable-annotation",
       .severity = kError,
       .summary = "An hreflang annotation has a relative URL, or is outside the head",
       .why = "Google reads hreflang only with a full URL, from the head, a header or a sitemap.",
       .fix = "Give each URL its scheme and host, and put the <link> tags in the head.",
       .when = IsLivePage,
       .page = UnusableAnnotation,
       .sitemap_entries = RelativeUrlInSitemap},
  };
}

}  // namespace parallax::auditor
