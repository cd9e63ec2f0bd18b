#include "server/cluster/fetcher_registry.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "base/ids.h"
#include "base/status_macros.h"

namespace parallax::server {
namespace {

constexpr size_t kMaxFetchers = 1000;
constexpr absl::Duration kMaxSilence = absl::Minutes(5);

}  // namespace

FetcherRegistry::FetcherRegistry(runtime::BodyStore& bodies, absl::string_view topic_prefix)
    : bodies_(bodies),
      folder_(absl::StrCat("_cluster/fetchers-", base::MakeId({topic_prefix}, 8), "/")) {}

absl::Status FetcherRegistry::Heartbeat(absl::string_view address, absl::Time now) const {
  RETURN_IF_ERROR(bodies_.Put(KeyOf(address), absl::StrCat(absl::ToUnixSeconds(now))));
  ASSIGN_OR_RETURN(const std::vector<std::string> keys, bodies_.List(folder_, "", kMaxFetchers));
  for (const std::string& key : keys) {
    int64_t last_heartbeat = 0;
    if (absl::SimpleAtoi(bodies_.Get(key).value_or(""), &last_heartbeat) &&
        now - absl::FromUnixSeconds(last_heartbeat) > kMaxSilence) {
      RETURN_IF_ERROR(bodies_.Delete(key));
    }
  }
  return absl::OkStatus();
}

absl::Status FetcherRegistry::Deregister(absl::string_view address) const {
  return bodies_.Delete(KeyOf(address));
}

absl::StatusOr<std::vector<std::string>> FetcherRegistry::ReplacementsFor(
    absl::string_view address) const {
  ASSIGN_OR_RETURN(const std::vector<std::string> keys, bodies_.List(folder_, "", kMaxFetchers));
  std::vector<std::string> others;
  for (const absl::string_view key : keys) {
    std::string other;
    if (absl::WebSafeBase64Unescape(key.substr(folder_.size()), &other) && other != address) {
      others.push_back(std::move(other));
    }
  }
  std::ranges::sort(others, {},
                    [&](const std::string& other) { return base::MakeId({address, other}); });
  return others;
}

std::string FetcherRegistry::KeyOf(absl::string_view address) const {
  return folder_ + absl::WebSafeBase64Escape(address);
}

}  // namespace parallax::server
