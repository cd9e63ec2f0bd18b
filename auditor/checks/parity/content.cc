#include "auditor/checks/parity/content.h"

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "auditor/engine/audited_page.h"
#include "auditor/engine/conditions.h"
#include "auditor/engine/reporter.h"
#include "auditor/normal_forms/entities.h"
#include "auditor/normal_forms/text.h"
#include "auditor/normal_forms/tracking.h"
#include "re2/re2.h"
#include "web/url/comparison_key.h"

namespace parallax::auditor {
namespace {

void ReportText(absl::string_view what, const std::string& raw, const std::string& rendered,
                Reporter& report) {
  absl::string_view verb = "change";
  if (raw.empty()) verb = "add";
  if (rendered.empty()) verb = "remove";
  report.Differs(raw, rendered, {.message = absl::StrCat("Scripts ", verb, " the ", what)});
}

std::string ComparableTitle(const std::string& title) {
  static const LazyRE2 kUnreadCount = {R"(^(\(\d+\+?\)|\[\d+\+?\]) ?)"};
  std::string folded = FoldCase(title);
  RE2::Replace(&folded, *kUnreadCount, "");
  return folded;
}

// Markup inside a heading can add or take away the spaces between its words.
std::string ComparableHeading(const std::string& heading) {
  return absl::StrReplaceAll(heading, {{" ", ""}});
}

struct Words {
  explicit Words(const AuditedPage& page)
      : raw(page.raw.facts.word_count()),
        rendered(page.rendered.facts.word_count()),
        shared(std::min({page.seen.render_facts().shared_word_count(), raw, rendered})) {}

  uint32_t raw;
  uint32_t rendered;
  uint32_t shared;
};

void ReportWords(const AuditedPage& page, std::string message, Reporter& report) {
  const v1::RenderFacts& facts = page.seen.render_facts();
  const auto describe = [&](const v1::Pass& pass, const std::string& own_text) {
    const std::string& text = facts.has_raw_only_text() ? own_text : pass.text_sample();
    return absl::StrCat(pass.word_count(), pass.word_count() == 1 ? " word" : " words",
                        text.empty() ? "" : ": ", text);
  };
  report.Differs(describe(page.raw.facts, facts.raw_only_text()),
                 describe(page.rendered.facts, facts.rendered_only_text()),
                 {.message = std::move(message)});
}

void ContentJsOnly(const AuditedPage& page, Reporter& report) {
  const Words words(page);
  const uint32_t added = words.rendered - words.shared;
  const bool mostly_added = added >= report.Limit("min_added_words") &&
                            words.shared <= report.Limit("max_raw_share") * words.rendered;
  const bool fills_shell =
      words.raw < report.Limit("shell_words") && words.rendered >= report.Limit("min_filled_words");
  if (added == 0 || (!mostly_added && !fills_shell)) return;
  ReportWords(page, absl::StrCat(added, " of ", words.rendered, " words need scripts"), report);
}

void ContentLost(const AuditedPage& page, Reporter& report) {
  const Words words(page);
  if (words.raw < report.Limit("min_raw_words") ||
      words.shared >= report.Limit("min_kept_share") * words.raw ||
      !TriedNoWebSocket(page, report)) {
    return;
  }
  ReportWords(
      page, absl::StrCat("Scripts remove ", words.raw - words.shared, " of ", words.raw, " words"),
      report);
}

// The distinct internal pages that a page links to, other than itself.
struct LinkTargets {
  explicit LinkTargets(const AuditedPage& page) {
    struct Presence {
      // As first met.
      std::string url;
      bool raw = false;
      bool outside_noscript = false;
      bool rendered = false;
    };
    absl::flat_hash_map<std::string, Presence> targets;
    for (const v1::Link& link : page.seen.internal_links()) {
      std::string url = WithoutTrackingParameters(link.href());
      Presence& presence = targets[web::ComparisonKey(url)];
      if (presence.url.empty()) presence.url = std::move(url);
      presence.raw |= !link.is_js_only();
      presence.outside_noscript |= !link.is_js_only() && !link.is_noscript_only();
      presence.rendered |= !link.is_raw_only();
    }
    targets.erase(web::ComparisonKey(WithoutTrackingParameters(page.url())));
    all = targets.size();
    for (const auto& [key, presence] : targets) {
      raw += presence.outside_noscript ? 1 : 0;
      rendered += presence.rendered ? 1 : 0;
      if (!presence.raw) added.push_back(presence.url);
      if (presence.outside_noscript && !presence.rendered) removed.push_back(presence.url);
    }
  }

  // Reports `changed` if they are enough, and enough of a share of `total`.
  void Report(const std::vector<std::string>& changed, size_t total, absl::string_view how,
              Reporter& report) const {
    const auto count = static_cast<double>(changed.size());
    if (changed.empty() || count < report.Limit("min_targets") ||
        count / static_cast<double>(total) < report.Limit("min_share")) {
      return;
    }
    report.Differs(
        absl::StrCat(raw, " internal link targets"),
        absl::StrCat(rendered, " internal link targets"),
        {.message = absl::StrCat(changed.size(), " of ", total, " internal link targets ", how),
         .related_urls = changed});
  }

  size_t all = 0;
  size_t raw = 0;
  size_t rendered = 0;
  std::vector<std::string> added;
  std::vector<std::string> removed;
};

void LinksJsOnly(const AuditedPage& page, Reporter& report) {
  if (!IsListComplete(page, "internalLinks", report) ||
      std::ranges::none_of(page.seen.internal_links(), &v1::Link::is_js_only)) {
    return;
  }
  const LinkTargets targets(page);
  targets.Report(targets.added, targets.all, "need scripts", report);
}

void LinksRemoved(const AuditedPage& page, Reporter& report) {
  if (!IsListComplete(page, "internalLinks", report) ||
      std::ranges::none_of(page.seen.internal_links(), &v1::Link::is_raw_only) ||
      !TriedNoWebSocket(page, report)) {
    return;
  }
  const LinkTargets targets(page);
  targets.Report(targets.removed, targets.raw, "are gone after rendering", report);
}

std::string Listed(const std::vector<Entity>& entities) {
  return absl::StrJoin(entities, "; ",
                       [](std::string* out, const Entity& entity) { *out += entity.ToString(); });
}

void StructuredDataDiffers(const AuditedPage& page, Reporter& report) {
  if (!IsListComplete(page, "structuredData", report)) return;
  EntityChanges changes = CompareEntities(page.raw.facts, page.rendered.facts);
  if (changes.before.empty() && changes.added.empty()) return;
  const auto is_product = [](const Entity& entity) {
    return entity.types.contains("Product") || entity.types.contains("ProductGroup");
  };
  Fault fault;
  if (!changes.after.empty()) {
    fault.message = "Scripts change a name, price, currency or availability in the structured data";
  } else if (!changes.before.empty()) {
    fault.message = "Scripts remove structured data";
  } else if (std::ranges::any_of(changes.added, is_product)) {
    fault.message = "Only scripts add the Product data";
  } else {
    fault = {.message = "Scripts add structured data", .severity = kNotice};
  }
  fault.is_independent = !changes.before.empty();
  changes.after.insert(changes.after.end(), changes.added.begin(), changes.added.end());
  report.Differs(Listed(changes.before), Listed(changes.after), std::move(fault));
}

}  // namespace

std::vector<Check> ContentParityChecks() {
  return {
      {.id = "parity-title-differs",
       .severity = kWarning,
       .needs = kRendered,
       .follows = Cause::kShell,
       .summary = "Scripts add, remove or change the title",
       .why = "Link previews and most AI crawlers show the title of the HTML, and search results "
              "may show either.",
       .fix = "Write the final title on the server.",
       .page =
           [](const AuditedPage& page, Reporter& report) {
             if (ComparableTitle(page.raw.title) != ComparableTitle(page.rendered.title)) {
               ReportText("title", page.raw.title, page.rendered.title, report);
             }
           }},

      {.id = "parity-description-differs",
       .severity = kNotice,
       .needs = kRendered,
       .follows = Cause::kShell,
       .summary = "Scripts add, remove or change the meta description",
       .why = "The snippet under a result then depends on whether the crawler ran scripts.",
       .fix = "Write the final description on the server.",
       .page =
           [](const AuditedPage& page, Reporter& report) {
             if (page.raw.description != page.rendered.description) {
               ReportText("description", page.raw.description, page.rendered.description, report);
             }
           }},

      {.id = "parity-h1-differs",
       .severity = kNotice,
       .needs = kRendered,
       .follows = Cause::kShell,
       .summary = "Scripts add, remove or change the main heading",
       .why = "The first H1 tells a crawler what the page is about, and one that runs no scripts "
              "reads something else than visitors do.",
       .fix = "Send the heading that visitors see in the HTML.",
       .page =
           [](const AuditedPage& page, Reporter& report) {
             if (ComparableHeading(page.raw.h1) != ComparableHeading(page.rendered.h1) &&
                 (!page.rendered.h1.empty() || TriedNoWebSocket(page, report))) {
               ReportText("H1", page.raw.h1, page.rendered.h1, report);
             }
           }},

      {.id = "parity-content-js-only",
       .severity = kWarning,
       .needs = kRendered,
       .reports = Cause::kShell,
       .summary = "Much of the text exists only after scripts have run",
       .why =
           "Most AI crawlers run no scripts and miss that text, and search engines index it only "
           "when their render succeeds.",
       .fix = "Render the main content on the server, or at build time.",
       .thresholds = {{"min_added_words", 100},
                      {"max_raw_share", 0.6},
                      {"shell_words", 20},
                      {"min_filled_words", 50}},
       .page = ContentJsOnly},

      {.id = "parity-content-lost",
       .severity = kError,
       .needs = kRendered,
       .summary = "Scripts remove most of the text",
       .why = "Google indexes the rendered page, so text that is wiped out there cannot rank.",
       .fix = "Look for failed hydration, or an error, consent or login view that replaces the "
              "content, and keep the server's text in place.",
       .thresholds = {{"min_raw_words", 100}, {"min_kept_share", 0.5}},
       .page = ContentLost},

      {.id = "parity-links-js-only",
       .severity = kNotice,
       .needs = kRendered,
       .follows = Cause::kShell,
       .summary = "Many internal links exist only after scripts have run",
       .why = "The pages behind them are found late by search engines, and perhaps never by "
              "crawlers that run no scripts.",
       .fix = "Send menus and listings as <a href> elements in the HTML.",
       .thresholds = {{"min_targets", 5}, {"min_share", 0.2}},
       .page = LinksJsOnly},

      {.id = "parity-links-removed",
       .severity = kNotice,
       .needs = kRendered,
       .follows = Cause::kShell,
       .summary = "Scripts remove many internal links",
       .why =
           "Links that the rendered page lacks may stop counting for the pages that they led to.",
       .fix = "Keep the links in the DOM, and hide closed menus with CSS.",
       .thresholds = {{"min_targets", 5}, {"min_share", 0.2}},
       .page = LinksRemoved},

      {.id = "parity-structured-data-differs",
       .severity = kWarning,
       .needs = kRendered,
       .follows = Cause::kShell,
       .summary = "Scripts add, remove or change structured data",
       .why = "Rich results and shopping listings can show a stale name, price or stock level, or "
              "none. Adding anything but a Product is only a notice.",
       .fix = "Send complete, current JSON-LD in the HTML.",
       .page = StructuredDataDiffers},
  };
}

}  // namespace parallax::auditor
