#include "runtime/stage/policy_upgrade.h"

namespace parallax::runtime {

void UpgradePolicy(internal::Policy& policy) {
  if (policy.has_options()) return;
  v1::CrawlOptions& options = *policy.mutable_options();
  options.set_concurrency(policy.old_concurrency());
  *options.mutable_delay() = policy.old_delay();
  *options.mutable_timeout() = policy.old_timeout();
  options.set_ignore_robots(policy.old_ignore_robots());
  *options.mutable_map_origins() = policy.old_map_origins();
  options.set_render(policy.old_render());
  *options.mutable_render_timeout() = policy.old_render_timeout();
}

}  // namespace parallax::runtime
