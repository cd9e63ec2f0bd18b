#include "auditor/checks/resources/resource_rule.h"

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/types/span.h"
#include "auditor/engine/conditions.h"
#include "auditor/index/target_state.h"
#include "runtime/facts/fetch_error.h"
#include "web/url/meaning/analytics.h"
#include "web/url/site_host.h"

namespace parallax::auditor {
namespace {

struct Standing {
  // The use for which it is at fault. Its URL is 0 if there is none.
  ResourceUse faulty_use;
  bool is_unknown;
};

absl::string_view NounOf(v1::ResourceKind kind) {
  switch (kind) {
    case v1::RESOURCE_KIND_SCRIPT:
      return "script";
    case v1::RESOURCE_KIND_STYLESHEET:
      return "stylesheet";
    case v1::RESOURCE_KIND_FONT:
      return "font";
    case v1::RESOURCE_KIND_MEDIA:
      return "media file";
    case v1::RESOURCE_KIND_ICON:
      return "icon";
    default:
      return "image";
  }
}

// A stylesheet that might have been read, and may name more than is known.
bool HidesResources(const ResourceAnswer& answer) {
  return answer.named_are_cut ||
         (answer.was_made && !runtime::IsBlocked(answer.error) && !WhyUnknown(answer).empty());
}

// One run of a rule over a site.
class RuleRun {
 public:
  RuleRun(SiteAuditContext& site, const SiteReporter& report, const ResourceRule& rule)
      : site_(site),
        report_(report),
        rule_(rule),
        resources_(site.now.resources),
        standings_(site.scratch),
        users_(site.NewGroups()) {}

  void Judge(const ResourceUse& use) {
    if (rule_.reads_stylesheets && use.kind == v1::RESOURCE_KIND_STYLESHEET &&
        HidesResources(resources_.answers[use.url])) {
      report_.NotEvaluated(0, "a stylesheet could not be read in full");
    }
    if (!rule_.concerns(use)) return;
    const ResourceVerdict verdict = rule_.judge(use, resources_.answers[use.url]);
    if (!verdict.unknown.empty()) {
      report_.NotEvaluated(use.url, NeedsFlag(use.url)
                                        ? "resources on other hosts need --check-external"
                                        : verdict.unknown);
      standings_.Edit(use.url).is_unknown = true;
    } else if (!verdict.problem.empty()) {
      const ResourceUse rival = standings_[use.url].faulty_use;
      if (rival.url == 0 || OrderOf(use) < OrderOf(rival))
        standings_.Edit(use.url).faulty_use = use;
      has_fault_ = true;
    }
  }

  void FindUses(const IndexedPage& page) {
    if (page.render_failed) report_.NotEvaluated(page.url, kRenderFailedReason);
    if (resources_.pages[page.url].is_cut) report_.NotEvaluated(page.url, kListWasCut);
    if (!has_fault_ || (rule_.only_indexable_pages && !page.indexable)) return;
    const std::vector<ResourceUse> uses = resources_.UsesOf(page.url);
    for (size_t begin = 0, end = 1; begin < uses.size(); begin = end++) {
      if (rule_.choices != ResourceRule::Choices::kEach) {
        while (end < uses.size() && uses[end].is_alternative) ++end;
      }
      AddUser(page.url, absl::MakeSpan(uses).subspan(begin, end - begin));
    }
  }

  IncrementalTask Report() {
    return EachSample(site_, users_, [this](uint64_t url, const UrlSample& pages) {
      const ResourceUse use = standings_[url].faulty_use;
      ResourceVerdict verdict = rule_.judge(use, resources_.answers[url]);
      verdict.fault.message =
          absl::StrCat(CountOfPages(pages.count()), pages.count() == 1 ? " uses" : " use", " this ",
                       NounOf(use.kind), ", which ", verdict.problem);
      verdict.fault.evidence["pages"] = absl::StrCat(pages.count());
      verdict.fault.related_urls = pages.Texts();
      report_.Fail(use.url, std::move(verdict.fault));
    });
  }

 private:
  // Of several faulty uses, the one that comes first in this order speaks for the resource.
  static std::pair<bool, int> OrderOf(const ResourceUse& use) {
    return {use.named_by == v1::NAMED_BY_CSS, use.kind * v1::NamedBy_ARRAYSIZE + use.named_by};
  }

  bool NeedsFlag(UrlId url) const {
    return !site_.options().check_external() && !resources_.answers[url].was_made &&
           web::SiteHost(site_.strings.urls[url]) != site_.info.started.site_name();
  }

  void AddUser(UrlId page, absl::Span<const ResourceUse> choice) {
    const auto is_faulty = [&](const ResourceUse& use) {
      return standings_[use.url].faulty_use.url != 0;
    };
    const auto may_be_faulty = [&](const ResourceUse& use) {
      return is_faulty(use) || standings_[use.url].is_unknown;
    };
    if (!std::ranges::any_of(choice, is_faulty) || !rule_.concerns(choice.front()) ||
        !std::ranges::all_of(choice, may_be_faulty)) {
      return;
    }
    const bool is_certain = std::ranges::all_of(choice, is_faulty);
    if (rule_.choices == ResourceRule::Choices::kFirstOfAll) choice = choice.first(1);
    for (const ResourceUse& use : choice) {
      if (is_certain) {
        users_.Add(use.url, page);
      } else if (is_faulty(use)) {
        report_.NotEvaluated(use.url, "a file that could take its place was not read");
      }
    }
  }

  SiteAuditContext& site_;
  const SiteReporter& report_;
  const ResourceRule& rule_;
  const ResourceIndex& resources_;
  // By `UrlId`.
  ScratchArray<Standing> standings_;
  KeyGroups users_;
  bool has_fault_ = false;
};

}  // namespace

// A coroutine must own its arguments, as it outlives the call.
// NOLINTNEXTLINE(performance-unnecessary-value-param)
IncrementalTask ApplyRule(SiteAuditContext& site, const SiteReporter& report, ResourceRule rule) {
  RuleRun run(site, report, rule);
  for (uint64_t i = 0; i < site.now.resources.distinct_uses.size(); ++i) {
    run.Judge(site.now.resources.distinct_uses[i]);
    co_yield kYield;
  }
  co_yield site.EachPage([&](const IndexedPage& page) { run.FindUses(page); });
  co_yield run.Report();
}

std::string WhyBroken(const ResourceAnswer& answer) {
  if (answer.no_such_host) return "is on a host that does not exist";
  if (answer.error == v1::FETCH_ERROR_KIND_REDIRECT_LOOP) return "redirects without end";
  const int status = answer.status;
  const bool is_gone = status == 404 || status == 410;
  const bool fails = !answer.is_external && status >= 400 && status != 401 && status != 429;
  return (is_gone || fails) && !answer.challenged ? absl::StrCat("answers ", status) : "";
}

absl::string_view WhyUnknown(const ResourceAnswer& answer) {
  if (answer.is_ok() || !WhyBroken(answer).empty()) return "";
  if (!answer.was_made || runtime::IsBlocked(answer.error)) return "the resource was not requested";
  return answer.status == 0 ? kNoAnswer : "the server refused the request";
}

bool IsNeededScript(const ResourceUse& use, const SiteAuditContext& site) {
  if (use.kind != v1::RESOURCE_KIND_SCRIPT || use.named_by == v1::NAMED_BY_NOMODULE) return false;
  return !web::IsAnalyticsOrAdvert(site.strings.urls[use.url]);
}

}  // namespace parallax::auditor
