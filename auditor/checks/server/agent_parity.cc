#include "auditor/checks/server/agent_parity.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "auditor/checks/server/agent_differences.h"
#include "auditor/checks/server/probe_answers.h"
#include "auditor/engine/site_audit_context.h"
#include "auditor/index/storage/string_interner.h"
#include "web/robots/agents.h"
#include "web/url/site_host.h"

namespace parallax::auditor {
namespace {

using internal::SiteProbe;

constexpr absl::string_view kUnconfirmed = "a second fetch of our own did not agree with the first";
constexpr absl::string_view kNotCompared = "the page was not compared for that agent this time";

// robots.txt closes the page itself to the agent.
bool WasLeftOut(const SiteProbe& probe) {
  return probe.answer().fetch_error_kind() == v1::FETCH_ERROR_KIND_BLOCKED_BY_ROBOTS &&
         probe.answer().redirect_chain().empty();
}

v1::Agent AgentOf(const std::string& value, const SiteAuditContext& site) {
  return web::ComparedAgentOf(value, site.options().audit().agents()).agent;
}

std::string NameOf(const std::string& value, const SiteAuditContext& site) {
  const std::string token = AgentOf(value, site).token();
  return token.empty() ? absl::StrCat("\"", value, "\"") : token;
}

// Visits the comparisons that were made. `place_of` gives the URL of a comparison's finding; where
// only the earlier crawl has one, the check is not evaluated, so that nothing counts as fixed.
// NOLINTBEGIN(performance-unnecessary-value-param)
IncrementalTask EachComparison(SiteAuditContext& site, const SiteReporter& report,
                               std::string (*place_of)(const SiteProbe&),
                               std::function<void(const SiteProbe&, UrlId place)> visit) {
  StringInterner compared(site.scratch);
  const auto number_of = [&](const SiteProbe& probe) {
    return compared.NumberOf(absl::StrCat(place_of(probe), " ", probe.agent()));
  };
  co_yield EachProbe(site.now.servers, SiteProbe::PURPOSE_AGENT, [&](const SiteProbe& probe) {
    if (WasLeftOut(probe)) return;
    number_of(probe);
    visit(probe, site.strings.urls.NumberOf(place_of(probe)));
  });
  const uint32_t count = compared.count();
  if (count == 0) report.NotEvaluated(0, "no page could be fetched as that agent");
  co_yield EachProbe(site.before.servers, SiteProbe::PURPOSE_AGENT, [&](const SiteProbe& probe) {
    if (count == 0 || WasLeftOut(probe) || number_of(probe) <= count) return;
    report.NotEvaluated(site.strings.urls.NumberOf(place_of(probe)), kNotCompared);
  });
}
// NOLINTEND(performance-unnecessary-value-param)

std::string HomeOf(const SiteProbe& probe) { return web::OriginOf(probe.url()) + "/"; }
std::string PageOf(const SiteProbe& probe) { return probe.url(); }

// How one origin has answered one agent.
struct Reception {
  uint64_t tried = 0;
  UrlSample refused;
  std::set<std::string> refusals;
  absl::string_view unknown;
};

void Receive(const SiteProbe& probe, SiteAuditContext& site, Reception& reception) {
  ++reception.tried;
  const std::string refusal = RefusalOf(probe.answer());
  if (refusal.empty()) {
    reception.unknown = std::max(reception.unknown, WhyUnanswered(probe.answer()));
  } else if (!EndAlike(probe.crawled(), probe.control())) {
    reception.unknown = std::max(reception.unknown, kUnconfirmed);
  } else {
    reception.refused.Add(site.strings.urls.NumberOf(probe.url()), site.strings.urls);
    reception.refusals.insert(refusal);
  }
}

Fault BlockedFault(const std::string& value, const Reception& reception,
                   const SiteAuditContext& site) {
  const v1::Agent agent = AgentOf(value, site);
  const bool is_verified_by_address = absl::EqualsIgnoreCase(agent.token(), "Googlebot") ||
                                      absl::EqualsIgnoreCase(agent.token(), "Bingbot");
  const bool is_mild = is_verified_by_address || agent.purpose() == v1::AGENT_PURPOSE_TRAINING;
  const std::string answers = absl::StrJoin(reception.refusals, " or ");
  return {.message = absl::StrCat(
              "robots.txt lets ", NameOf(value, site), " in, and the server answers it with ",
              answers, " (", reception.refused.count(), " of ", CountOfPages(reception.tried),
              " tried)", is_verified_by_address ? "; it may know the real one by its address" : ""),
          .severity = is_mild ? kNotice : kWarning,
          .variant = value,
          .evidence = {{"agent", value},
                       {"answer", answers},
                       {"pages", absl::StrCat(reception.refused.count())}},
          .related_urls = reception.refused.Texts()};
}

IncrementalTask AgentBlocked(SiteAuditContext& site, const SiteReporter& report) {
  std::map<std::pair<UrlId, std::string>, Reception> receptions;
  co_yield EachComparison(site, report, HomeOf, [&](const SiteProbe& probe, UrlId home) {
    Receive(probe, site, receptions[{home, probe.agent()}]);
  });
  for (const auto& [key, reception] : receptions) {
    if (reception.refused.count() > 0) {
      report.Fail(key.first, BlockedFault(key.second, reception, site));
    } else if (!reception.unknown.empty()) {
      report.NotEvaluated(key.first, reception.unknown);
    }
  }
}

// Takes the verdict on one page for one agent.
class Comparison {
 public:
  Comparison(const SiteProbe& compared, UrlId url, const SiteAuditContext& site,
             const SiteReporter& report)
      : probe(compared), url_(url), site_(site), report_(report) {}

  double Limit(absl::string_view name) const { return report_.Limit(name); }
  void NotEvaluated(absl::string_view reason) const { report_.NotEvaluated(url_, reason); }

  // The message goes on after the agent's name.
  void Fail(Fault fault) const {
    fault.message = absl::StrCat(NameOf(probe.agent(), site_), " ", fault.message);
    fault.variant = probe.agent();
    fault.evidence["agent"] = probe.agent();
    report_.Fail(url_, std::move(fault));
  }

  const SiteProbe& probe;

 private:
  const UrlId url_;
  const SiteAuditContext& site_;
  const SiteReporter& report_;
};

template <void (*kRule)(const Comparison&)>
IncrementalTask OnEachComparison(SiteAuditContext& site, const SiteReporter& report) {
  return EachComparison(site, report, PageOf, [&](const SiteProbe& probe, UrlId url) {
    kRule(Comparison(probe, url, site, report));
  });
}

std::string EndOf(const v1::PageObservation& answer, const std::string& url) {
  if (answer.fetch_error_kind() == v1::FETCH_ERROR_KIND_REDIRECT_LOOP) return "a redirect loop";
  return IsSameUrl(answer.url(), url) ? absl::StrCat(answer.status_code())
                                      : absl::StrCat("a redirect to ", answer.url());
}

void StatusDiffers(const Comparison& comparison) {
  const SiteProbe& probe = comparison.probe;
  const v1::PageObservation& answer = probe.answer();
  if (EndAlike(probe.crawled(), answer)) return;
  if (!RefusalOf(answer).empty()) return comparison.NotEvaluated("the agent was turned away");
  // A redirect to a URL that robots.txt closes is a difference, though it was not followed.
  if (const absl::string_view why = WhyUnanswered(answer);
      !why.empty() && answer.fetch_error_kind() != v1::FETCH_ERROR_KIND_BLOCKED_BY_ROBOTS) {
    return comparison.NotEvaluated(why);
  }
  if (!EndAlike(probe.crawled(), probe.control())) return comparison.NotEvaluated(kUnconfirmed);
  comparison.Fail(
      {.message = absl::StrCat("gets ", EndOf(answer, probe.url()), " where we get 200"),
       .evidence = {{"status", absl::StrCat(answer.status_code())}, {"finalUrl", answer.url()}}});
}

// Both got the page, and it was read to its end.
bool HasTwoPages(const Comparison& comparison) {
  const v1::PageObservation& ours = comparison.probe.crawled();
  const v1::PageObservation& answer = comparison.probe.answer();
  absl::string_view why;
  if (!EndAlike(ours, answer)) {
    why = "the agent did not get the page";
  } else if (!ours.has_raw_pass() || !answer.has_raw_pass()) {
    why = "one of the two answers could not be read as HTML";
  } else if (ours.truncated() || answer.truncated()) {
    why = "the page was too large to record in full";
  }
  if (!why.empty()) comparison.NotEvaluated(why);
  return why.empty();
}

// Whether a difference stands: our second fetch `agrees`, and scripts could not explain it.
bool IsConfirmed(const Comparison& comparison, bool agrees) {
  const SiteProbe& probe = comparison.probe;
  if (!agrees || !EndAlike(probe.crawled(), probe.control())) {
    comparison.NotEvaluated(kUnconfirmed);
    return false;
  }
  // A server may render for crawlers what browsers must render for themselves.
  if (AsPage(probe.crawled()).is_unrendered_shell() &&
      probe.answer().raw_pass().main_word_count() > probe.crawled().raw_pass().main_word_count()) {
    comparison.NotEvaluated("our copy of the page was not rendered");
    return false;
  }
  return true;
}

void ContentDiffers(const Comparison& comparison) {
  if (!HasTwoPages(comparison)) return;
  const AuditedPage ours = AsPage(comparison.probe.crawled());
  const v1::Pass& theirs = comparison.probe.answer().raw_pass();
  const double min_shared = comparison.Limit("min_shared_text");
  const auto is_like = [&](const v1::Pass& own, const v1::Pass& other, double share) {
    return std::max(own.main_word_count(), other.main_word_count()) <
               comparison.Limit("min_words") ||
           SharedText(own, other) >= share;
  };
  for (const AuditedPass* pass : ours.passes()) {
    if (is_like(pass->facts, theirs, min_shared)) return;
  }
  // Our two fetches must be well clear of the limit, or chance would decide.
  if (!IsConfirmed(comparison, is_like(ours.raw.facts, comparison.probe.control().raw_pass(),
                                       (1 + min_shared) / 2))) {
    return;
  }
  const std::string shared = absl::StrFormat("%.0f%%", 100 * SharedText(ours.raw.facts, theirs));
  comparison.Fail({.message = absl::StrCat("gets another main text: ", theirs.main_word_count(),
                                           " words where we get ", ours.raw.facts.main_word_count(),
                                           ", with about ", shared, " in common"),
                   .evidence = {{"words", absl::StrCat(ours.raw.facts.main_word_count())},
                                {"agentWords", absl::StrCat(theirs.main_word_count())},
                                {"shared", shared}}});
}

void HeadDiffers(const Comparison& comparison) {
  if (!HasTwoPages(comparison)) return;
  const AuditedPage ours = AsPage(comparison.probe.crawled());
  std::vector<HeadDifference> differences =
      HeadDifferences(ours, AsPage(comparison.probe.answer()));
  if (differences.empty()) return;
  for (const HeadDifference& varying : HeadDifferences(ours, AsPage(comparison.probe.control()))) {
    std::erase_if(differences,
                  [&](const HeadDifference& each) { return each.signal == varying.signal; });
  }
  if (!IsConfirmed(comparison, !differences.empty())) return;

  Fault fault = {.severity = differences.front().is_decisive ? kError : kWarning};
  std::vector<std::string> signals;
  for (const HeadDifference& each : differences) {
    signals.push_back(each.signal);
    fault.evidence[each.signal] = each.ours;
    fault.evidence[each.signal + "ForAgent"] = each.other;
  }
  fault.message =
      absl::StrCat("gets a page that differs from ours in ", absl::StrJoin(signals, ", "));
  comparison.Fail(std::move(fault));
}

}  // namespace

std::vector<Check> AgentParityChecks() {
  constexpr Needs kNeeds = kServer | kComparedAgents;
  return {
      {.id = "agent-blocked",
       .severity = kWarning,
       .scope = Scope::kOrigin,
       .needs = kNeeds,
       .is_headline = true,
       .summary = "robots.txt lets a crawler in, and the server turns it away",
       .why = "The site is missing from that search engine or assistant, and robots.txt gives no "
              "hint of it. The finding is a notice for training crawlers, and for Googlebot and "
              "Bingbot, which a server may rightly refuse from any address but their own.",
       .fix = "Look in the bot rules of the CDN, the firewall and any security plug-in. Let the "
              "crawler through, or if the block is meant, say so in robots.txt.",
       .site = AgentBlocked},

      {.id = "agent-status-differs",
       .severity = kError,
       .scope = Scope::kSite,
       .needs = kNeeds,
       .summary = "A crawler gets another status, or is sent to another URL",
       .why = "The page works for everyone who looks, while that crawler indexes an error or "
              "something else.",
       .fix = "Find the rule or the prerendering service that goes by User-Agent, and make it "
              "answer as the site does.",
       .site = OnEachComparison<StatusDiffers>},

      {.id = "agent-content-differs",
       .severity = kWarning,
       .scope = Scope::kSite,
       .needs = kNeeds,
       .summary = "A crawler gets another main text",
       .why = "It ranks and quotes text that visitors do not see, which search engines punish as "
              "cloaking. A hacked site often shows itself only in this way.",
       .fix = "Fetch the page with that User-Agent and read it. Refresh a stale prerendered copy; "
              "if the text is not yours, treat the site as broken into.",
       .thresholds = {{"min_words", 50}, {"min_shared_text", 0.5}},
       .site = OnEachComparison<ContentDiffers>},

      {.id = "agent-head-differs",
       .severity = kError,
       .scope = Scope::kSite,
       .needs = kNeeds,
       .summary = "A crawler gets other robots rules, or another canonical, title or hreflang",
       .why = "It acts on signals that nobody sees in a browser. The finding is a warning where "
              "only the title, the description or hreflang differs.",
       .fix = "Write these tags and headers from one source for every User-Agent, and clear any "
              "cache that is kept for bots.",
       .site = OnEachComparison<HeadDiffers>},
  };
}

}  // namespace parallax::auditor
