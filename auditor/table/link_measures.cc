#include "auditor/table/link_measures.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace parallax::auditor {
namespace {

// What every page has of its own.
constexpr uint64_t kOwnRank = uint64_t{1} << 24;
constexpr uint64_t kDampingPercent = 85;
// The error shrinks by the damping factor in each round, to below a score's last digit.
constexpr int kRounds = 32;

}  // namespace

LinkMeasures::LinkMeasures(SiteGraph& graph)
    : graph_(graph),
      counts_(graph.scratch),
      levels_(graph.scratch),
      voters_(graph.scratch),
      votes_(graph.scratch),
      ranks_(graph.scratch) {
  for (UrlId url = 1; url <= graph_.numbers.count(); ++url) CountLinksOf(url);
  Walk();
  Rank();
}

std::optional<uint32_t> LinkMeasures::DepthOf(UrlId url) const {
  const uint32_t level = levels_[url];
  return level == 0 ? std::nullopt : std::optional(level - 1);
}

double LinkMeasures::ScoreOf(UrlId url) const {
  if (highest_rank_ == 0) return 0;
  const auto magnitude = [](uint64_t rank) {
    return std::log1p(static_cast<double>(rank) / kOwnRank);
  };
  return std::round(1000 * magnitude(ranks_[url]) / magnitude(highest_rank_)) / 10;
}

void LinkMeasures::CountLinksOf(UrlId source) {
  const auto count_inlink = [&](UrlId target) {
    Counts& counts = counts_.Edit(target);
    if (std::exchange(counts.last_source, source) != source) ++counts.inlinks;
  };
  const Extent links = graph_.urls[source].links;
  uint32_t outlinks = 0;
  const uint64_t earlier_votes = votes_.size();
  for (uint64_t i = links.begin; i < links.end(); ++i) {
    const GraphLink link = graph_.links[i];
    if (link.is_frame) continue;
    ++outlinks;
    count_inlink(link.target);
    const GraphUrl target = graph_.urls[link.target];
    if (target.final_url == 0 || target.final_url == source || target.loops) continue;
    count_inlink(target.final_url);
    if (!link.is_nofollow && target.answer.on_site) votes_.Append(target.final_url);
  }
  if (outlinks > 0) counts_.Edit(source).outlinks = outlinks;
  if (const auto votes = static_cast<uint32_t>(votes_.size() - earlier_votes); votes > 0) {
    voters_.Append({.url = source, .votes = votes});
  }
}

void LinkMeasures::Walk() {
  ScratchArray<UrlId> queue(graph_.scratch);
  for (UrlId url = 1; url <= graph_.numbers.count(); ++url) {
    if (graph_.urls[url].is_seed) Reach(url, 1, queue);
  }
  for (uint64_t next = 0; next < queue.size(); ++next) {
    const UrlId url = queue[next];
    const uint32_t level = levels_[url];
    const Extent links = graph_.urls[url].links;
    for (uint64_t i = links.begin; i < links.end(); ++i) {
      Reach(graph_.links[i].target, level + 1, queue);
    }
  }
}

// Redirects, also in the browser, add no depth.
void LinkMeasures::Reach(UrlId url, uint32_t level, ScratchArray<UrlId>& queue) {
  while (url != 0 && levels_[url] == 0) {
    levels_.Edit(url) = level;
    const GraphUrl reached = graph_.urls[url];
    if (!reached.links.empty()) queue.Append(url);
    url = reached.final_url == url ? reached.client_redirect : reached.final_url;
  }
}

// A page with no link out passes nothing on. Sharing its rank among all pages would only scale
// them.
void LinkMeasures::Rank() {
  ScratchArray<uint64_t> received(graph_.scratch);
  for (int round = 0; round < kRounds; ++round) {
    uint64_t vote = 0;
    for (uint64_t i = 0; i < voters_.size(); ++i) {
      const Voter voter = voters_[i];
      const uint64_t share = (kOwnRank + ranks_[voter.url]) * kDampingPercent / 100 / voter.votes;
      for (const uint64_t end = vote + voter.votes; vote < end; ++vote) {
        const UrlId target = votes_[vote];
        received.Edit(target) += share;
      }
    }
    highest_rank_ = 0;
    for (UrlId url = 1; url <= graph_.numbers.count(); ++url) {
      const uint64_t rank = std::exchange(received.Edit(url), 0);
      ranks_.Edit(url) = rank;
      highest_rank_ = std::max(highest_rank_, rank);
    }
  }
}

}  // namespace parallax::auditor
