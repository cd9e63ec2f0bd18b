#include "coordinator/frontier/link_order.h"

#include <optional>
#include <string>
#include <vector>

#include "coordinator/frontier/admission.h"
#include "coordinator/frontier/prefetch.h"
#include "web/url/meaning/date_pattern.h"

namespace parallax::coordinator {
namespace {

using Target = internal::Outlinks::Target;

constexpr uint32_t kMaxCalendarPages = 50;
// For one step, counting each page as a link too.
constexpr int kBatchLinks = 4096;

bool IsDue(uint64_t turn, const Site& site) {
  return site.run.phase() > internal::SiteRun::PHASE_SEEDS && turn == site.run.turns_taken() + 1;
}

void AdmitTargets(const internal::Outlinks& links, Site& site, runtime::Step& step) {
  const auto discovered = [&](const Target& target) {
    return DiscoveredUrl{.href = target.href(),
                         .depth = links.has_depth() ? std::optional(links.depth()) : std::nullopt,
                         .referrer = links.url(),
                         .nofollow = target.nofollow()};
  };
  const std::optional<std::string> pattern =
      links.has_calendar() ? web::DatePattern(links.url()) : std::nullopt;
  std::vector<const Target*> other_dates;
  bool leads_elsewhere = false;
  for (const Target& target : links.targets()) {
    if (pattern && web::DatePattern(target.href()) == pattern) {
      other_dates.push_back(&target);
    } else {
      leads_elsewhere |= AdmitOrSkip(discovered(target), site, step);
    }
  }
  for (const Target* target : other_dates) {
    DiscoveredUrl found = discovered(*target);
    found.is_trap = !leads_elsewhere && links.calendar().length() >= kMaxCalendarPages;
    AdmitOrSkip(found, site, step, leads_elsewhere ? nullptr : &links.calendar());
  }
}

void TakeTurn(const internal::Outlinks& links, Site& site, runtime::Step& step) {
  AdmitTargets(links, site, step);
  site.run.set_turns_taken(site.run.turns_taken() + 1);
  site.turn_began_at = step.now();
}

}  // namespace

void AdmitInTurn(uint64_t turn, const internal::Outlinks& links, Site& site, runtime::Step& step) {
  if (turn == 0) return AdmitTargets(links, site, step);
  if (IsDue(turn, site)) return TakeTurn(links, site, step);
  step.Write(site.keys.Outlinks(turn), links);
  if (turn < site.run.prefetched_turn()) PrefetchLinks(links, site, step);
}

bool AdmitWaitingLinks(Site& site, runtime::Step& step) {
  internal::Outlinks links;
  for (int count = 0; count < kBatchLinks; count += 1 + links.targets_size()) {
    const uint64_t turn = site.run.turns_taken() + 1;
    const std::string key = site.keys.Outlinks(turn);
    if (turn > site.run.turns_given() || !IsDue(turn, site) || !step.Read(key, links)) return false;
    step.Delete(key);
    TakeTurn(links, site, step);
  }
  return true;
}

}  // namespace parallax::coordinator
