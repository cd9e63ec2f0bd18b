#include "coordinator/probes/agent_sample.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/string_view.h"
#include "base/ids.h"
#include "runtime/facts/abridge.h"
#include "web/robots/agents.h"
#include "web/url/meaning/section.h"
#include "web/url/site_host.h"

namespace parallax::coordinator {
namespace {

constexpr size_t kIdDigits = 16;

// Home pages sort first, and then shallow patterns. Within a pattern, so do short URLs.
std::string PlaceOf(const std::string& url) {
  const std::vector<absl::string_view> directories = web::DirectoriesOf(url);
  const bool is_home = web::PathAndQuery(url) == "/";
  const size_t depth = is_home ? 0 : std::min<size_t>(directories.size(), 99);
  return absl::StrCat(absl::Dec(depth, absl::kZeroPad2),
                      is_home ? "" : base::MakeId({web::SectionOf(directories)}, kIdDigits), "/",
                      absl::Dec(url.size(), absl::kZeroPad5), base::MakeId({url}, kIdDigits));
}

// The fetcher has the last word, for the agents whose access an observation does not record.
bool IsOpenToAnyAgent(const v1::PageObservation& seen, const v1::CrawlOptions& options) {
  return std::ranges::any_of(options.compare_agents(), [&](const std::string& value) {
    const auto access = seen.robots_txt_access_by_agent().find(
        web::ComparedAgentOf(value, options.audit().agents()).agent.token());
    return access == seen.robots_txt_access_by_agent().end() ||
           access->second != v1::ACCESS_BLOCKED;
  });
}

}  // namespace

void OfferToSample(const v1::PageObservation& seen, const Site& site, runtime::Step& step) {
  if (site.options().from_folder() || !IsOpenToAnyAgent(seen, site.options())) return;
  v1::PageObservation page = runtime::Abridge(seen);
  page.clear_redirect_chain();
  step.Write(site.keys.Candidate(PlaceOf(seen.url())), page);
}

std::optional<v1::PageObservation> TakeFromSample(Site& site, runtime::Step& step) {
  internal::SiteProbing& probing = *site.run.mutable_probing();
  if (probing.sampled_count() >= site.options().compare_sample()) return std::nullopt;
  const std::string prefix = site.keys.Candidate();
  std::vector<runtime::Entry> next =
      step.Scan({.prefix = prefix, .after = probing.sample_cursor(), .limit = 1});
  if (next.empty()) next = step.Scan({.prefix = prefix, .limit = 1});
  v1::PageObservation page;
  if (next.empty() || !step.Parse(next[0], page)) return std::nullopt;
  const std::string& key = next[0].key;
  step.Delete(key);
  // "~" sorts after all pages of this pattern.
  probing.set_sample_cursor(key.substr(0, key.rfind('/') + 1) + "~");
  probing.set_sampled_count(probing.sampled_count() + 1);
  return page;
}

}  // namespace parallax::coordinator
