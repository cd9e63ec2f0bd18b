#include "auditor/index/twins.h"

#include <string>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "auditor/index/hreflang_clusters.h"
#include "auditor/index/storage/disjoint_sets.h"
#include "auditor/normal_forms/text.h"
#include "base/text/utf8.h"
#include "web/url/comparison_key.h"
#include "web/url/percent_decode.h"
#include "web/url/site_host.h"

namespace parallax::auditor {
namespace {

std::string WithoutCase(absl::string_view path) {
  // Only letters are unescaped: "%2F" and "/" differ in more than case.
  const std::string decoded = web::PercentDecode(absl::StrReplaceAll(
      path, {{"%2", "%252"}, {"%3", "%253"}, {"%4", "%254"}, {"%5", "%255"}, {"%7", "%257"}}));
  return FoldCase(base::IsValidUtf8(decoded) ? decoded : path);
}

std::string WithoutSpareSlashes(absl::string_view path) {
  std::string kept;
  for (const char c : path) {
    if (c != '/' || !absl::EndsWith(kept, "/")) kept += c;
  }
  return std::string(absl::StripSuffix(kept, "/"));
}

absl::string_view WithoutIndexFile(absl::string_view path) {
  const size_t name = path.rfind('/') + 1;
  const absl::string_view file = path.substr(name);
  return file == "index.html" || file == "index.htm" || file == "index.php" ? path.substr(0, name)
                                                                            : path;
}

// What the URLs of twins of this kind have in common.
std::string SharedPart(absl::string_view url, TwinKind kind) {
  const std::string key = web::ComparisonKey(url);
  const std::string origin = web::OriginOf(key);
  const absl::string_view rest = web::PathAndQuery(key);
  const absl::string_view path = rest.substr(0, rest.find('?'));
  const absl::string_view query = rest.substr(path.size());
  if (kind == TwinKind::kCase) return absl::StrCat(origin, WithoutCase(path), query);
  if (kind == TwinKind::kSlash) return absl::StrCat(origin, WithoutSpareSlashes(path), query);
  if (kind == TwinKind::kIndexFile) return absl::StrCat(origin, WithoutIndexFile(path), query);
  return absl::StrCat(origin, path);
}

std::string ContentOf(const IndexedPage& page, const SiteAuditContext& site) {
  return absl::StrCat(page.facts_version, " ", page.text_hash, page.may_be_shell() ? "? " : " ",
                      site.strings.texts[page.title]);
}

// Pages without any text, such as those of a gallery, differ in what is not compared.
bool CanBeTwin(const IndexedPage& page) {
  return page.is_content() && !page.is_soft_404 && !page.is_partial && !page.render_failed &&
         page.text_hash != 0 && (page.main_words > 0 || page.may_be_shell());
}

}  // namespace

IncrementalTask FindTwins(SiteAuditContext& site) {
  KeyGroups groups = site.NewGroups();
  co_yield site.EachPage([&](const IndexedPage& page) {
    if (CanBeTwin(page)) groups.Add(HashOfText(ContentOf(page, site)), page.url);
  });
  while (groups.NextGroup()) {
    co_yield kYield;
    if (groups.has_one_member()) continue;
    while (const UrlId url = groups.NextMember()) {
      site.copies.Append(url);
      co_yield kYield;
    }
  }
  using enum TwinKind;
  for (const TwinKind kind : {kCase, kSlash, kIndexFile, kQuery}) {
    co_yield EachTwin(site, kind, [&](UrlId url, const UrlSample& group) {
      JoinSets(ClusterOf(url, site), ClusterOf(group.members().front().url, site),
               site.family_parents);
    });
  }
}

UrlId FamilyOf(UrlId url, SiteAuditContext& site) {
  return SetOf(ClusterOf(url, site), site.family_parents);
}

// A coroutine must own its arguments, as it outlives the call.
// NOLINTBEGIN(performance-unnecessary-value-param)
IncrementalTask EachTwin(SiteAuditContext& site, TwinKind kind,
                         std::function<void(UrlId, const UrlSample&)> visit) {
  KeyGroups groups = site.NewGroups();
  for (uint64_t i = 0; i < site.copies.size(); ++i) {
    const IndexedPage page = site.now.PageAt(site.copies[i]);
    groups.Add(HashOfText(absl::StrCat(SharedPart(site.strings.urls[page.url], kind), " ",
                                       ContentOf(page, site))),
               page.url);
    co_yield kYield;
  }
  while (groups.NextGroup()) {
    co_yield kYield;
    if (groups.has_one_member()) continue;
    UrlSample group;
    while (const UrlId url = groups.NextMember()) {
      group.Add(url, site.strings.urls);
      co_yield kYield;
    }
    groups.Rewind();
    while (const UrlId url = groups.NextMember()) {
      visit(url, group);
      co_yield kYield;
    }
  }
}
// NOLINTEND(performance-unnecessary-value-param)

}  // namespace parallax::auditor
