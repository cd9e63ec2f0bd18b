#include "auditor/checks/parity/signals.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <string>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_join.h"
#include "auditor/engine/audited_page.h"
#include "auditor/engine/conditions.h"
#include "auditor/engine/reporter.h"
#include "web/robots/robots_directives.h"

namespace parallax::auditor {
namespace {

// Whether the tag that changes nofollow also changes noindex, which is the finding that matters.
bool NofollowChangesWithNoindex(const AuditedPage& page) {
  if (page.raw.robots.noindex == page.rendered.robots.noindex) return false;
  const auto& raw_tags = page.raw.facts.robots_tags();
  const auto& rendered_tags = page.rendered.facts.robots_tags();
  if (raw_tags.size() == 1 && rendered_tags.size() == 1) return true;
  return std::ranges::none_of(page.raw.robots.nofollow ? raw_tags : rendered_tags,
                              [](const v1::RobotsTag& tag) {
                                web::RobotsDirectives rules;
                                rules.AddMeta(tag.name(), tag.content());
                                return rules.nofollow && !rules.noindex;
                              });
}

// The canonicals that a crawler finds without rendering.
std::vector<std::string> ServedCanonicals(const AuditedPage& page) {
  std::vector<std::string> targets = page.raw.canonicals;
  for (const std::string& target : page.header_canonicals) {
    if (!absl::c_linear_search(targets, target)) targets.push_back(target);
  }
  return targets;
}

bool AllAmong(const std::vector<std::string>& some, const std::vector<std::string>& all) {
  return std::ranges::all_of(some,
                             [&](const auto& one) { return absl::c_linear_search(all, one); });
}

std::string Listed(const std::vector<std::string>& items) { return absl::StrJoin(items, ", "); }

void CanonicalRemoved(const AuditedPage& page, Reporter& report) {
  if (!page.rendered.canonicals.empty() || AllAmong(page.raw.canonicals, page.header_canonicals) ||
      absl::c_linear_search(page.rendered.facts.head_break().displaced(), "canonical")) {
    return;
  }
  if (IsListComplete(page, "canonicals", report)) report.Differs(Listed(page.raw.canonicals), "");
}

void CanonicalJsOnly(const AuditedPage& page, Reporter& report) {
  if (page.rendered.canonicals.empty() || !ServedCanonicals(page).empty()) return;
  const std::string& target = page.rendered.canonicals.front();
  // A tag that scripts only move into the head was in the HTML all along.
  for (const v1::CanonicalTag& tag : page.raw.facts.canonicals()) {
    if (tag.place() == v1::PLACE_BODY && IsSameUrl(tag.url(), target)) return;
  }
  if (!IsListComplete(page, "canonicals", report)) return;
  Fault fault;
  if (target != page.url()) {
    fault = {.message = "Only scripts add the canonical, and it names another URL",
             .severity = kWarning,
             .related_urls = {target},
             .is_independent = true};
  }
  report.Differs("", Listed(page.rendered.canonicals), std::move(fault));
}

std::set<std::string> HreflangPairs(const AuditedPage& page, const AuditedPass& pass) {
  std::set<std::string> pairs;
  for (const v1::HreflangAttribute* each : page.HreflangsOf(pass))
    pairs.insert(HreflangPair(*each));
  return pairs;
}

void HreflangDiffers(const AuditedPage& page, Reporter& report) {
  if (!IsListComplete(page, "hreflangs", report)) return;
  const std::set<std::string> raw = HreflangPairs(page, page.raw);
  const std::set<std::string> rendered = HreflangPairs(page, page.rendered);
  if (raw == rendered) return;
  std::vector<std::string> removed;
  std::vector<std::string> added;
  std::ranges::set_difference(raw, rendered, std::back_inserter(removed));
  std::ranges::set_difference(rendered, raw, std::back_inserter(added));
  Fault fault = {.unless_in_sitemap = removed, .is_independent = !removed.empty()};
  std::ranges::copy(added, std::back_inserter(fault.unless_in_sitemap));
  report.Differs(Listed(removed), Listed(added), std::move(fault));
}

}  // namespace

std::vector<Check> SignalParityChecks() {
  return {
      {.id = "parity-noindex-removed",
       .severity = kError,
       .needs = kRendered,
       .reads_noindex = true,
       .reports = Cause::kUnusableUrl,
       .summary = "The HTML says noindex, and a script takes it back",
       .why = "A search engine that reads noindex may never run the script, so the page stays out "
              "of the index although it looks indexable in a browser.",
       .fix = "Leave noindex out of the HTML of every page that should be found.",
       .page =
           [](const AuditedPage& page, Reporter& report) {
             if (page.raw.robots.noindex && !page.rendered.robots.noindex &&
                 IsListComplete(page, "robotsTags", report)) {
               report.Differs(page.raw.robots_text, page.rendered.robots_text);
             }
           }},

      {.id = "parity-noindex-added",
       .severity = kWarning,
       .needs = kRendered,
       .reads_noindex = true,
       .summary = "A script adds noindex",
       .why = "Google drops the page once it has rendered it, while crawlers that run no scripts "
              "keep it, and nothing in the page's source shows why.",
       .fix = "If the page should be hidden, send noindex in the HTML or a header. If not, remove "
              "the code that adds it.",
       .page =
           [](const AuditedPage& page, Reporter& report) {
             if (!page.raw.robots.noindex && page.rendered.robots.noindex &&
                 !page.looks_not_found() && IsListComplete(page, "robotsTags", report)) {
               report.Differs(page.raw.robots_text, page.rendered.robots_text);
             }
           }},

      {.id = "parity-nofollow-changed",
       .severity = kWarning,
       .needs = kRendered,
       .summary = "A script adds or removes the page's nofollow",
       .why = "Whether the page's links count then depends on which version a crawler reads.",
       .fix = "Decide on the server whether links may be followed, and let no script edit the "
              "robots tag.",
       .page =
           [](const AuditedPage& page, Reporter& report) {
             if (page.raw.robots.nofollow != page.rendered.robots.nofollow &&
                 !NofollowChangesWithNoindex(page) && IsListComplete(page, "robotsTags", report)) {
               report.Differs(page.raw.robots_text, page.rendered.robots_text);
             }
           }},

      {.id = "parity-canonical-changed",
       .severity = kError,
       .needs = kRendered,
       .summary = "A script points the canonical at another URL",
       .why = "Search engines get two answers to which URL should rank, and may take either or "
              "neither.",
       .fix = "Send the right canonical from the server, and have scripts leave it as it is.",
       .page =
           [](const AuditedPage& page, Reporter& report) {
             const std::vector<std::string> served = ServedCanonicals(page);
             if (!served.empty() && !AllAmong(page.rendered.canonicals, served)) {
               report.Differs(Listed(served), Listed(page.rendered.canonicals),
                              {.related_urls = page.rendered.canonicals});
             }
           }},

      {.id = "parity-canonical-removed",
       .severity = kWarning,
       .needs = kRendered,
       .summary = "A script removes the canonical",
       .why =
           "The rendered page is the one that Google indexes, and it no longer says which of its "
           "duplicates should rank.",
       .fix = "Give the client-side code that rewrites the head the same canonical as the server.",
       .page = CanonicalRemoved},

      {.id = "parity-canonical-js-only",
       .severity = kNotice,
       .needs = kRendered,
       .follows = Cause::kShell,
       .summary = "Only scripts add the canonical",
       .why = "Crawlers that run no scripts never see it, and Google sees it late. This is a "
              "warning when it names another URL.",
       .fix = "Put the canonical in the head of the HTML, or in a Link header.",
       .page = CanonicalJsOnly},

      {.id = "parity-hreflang-differs",
       .severity = kWarning,
       .needs = kRendered,
       .follows = Cause::kShell,
       .summary = "Scripts change the hreflang annotations",
       .why = "Language versions must confirm each other, which fails when some are read before "
              "rendering and some after.",
       .fix = "Send the whole set in the HTML, a Link header or the sitemap.",
       .page = HreflangDiffers},
  };
}

}  // namespace parallax::auditor
