#include "fetcher/network/resolver.h"

#include <netdb.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <thread>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

namespace parallax::fetcher {
namespace {

constexpr size_t kCacheBytes = size_t{4} << 20;
constexpr absl::Duration kAnswerLifetime = absl::Minutes(1);
// Long enough for those who waited to share a failure, and too short for a retry to meet it.
constexpr absl::Duration kFailureLifetime = absl::Milliseconds(200);
constexpr size_t kMaxSeedLookUps = 32;

runtime::FetchError DnsError(absl::string_view host, absl::string_view cause) {
  return {v1::FETCH_ERROR_KIND_DNS, absl::StrCat(host, ": ", cause)};
}

Resolution SystemLookUp(const std::string& host) {
  // RFC 6761 gives all of these names to the loopback interface.
  const char* name = absl::EndsWith(host, ".localhost") ? "localhost" : host.c_str();
  const addrinfo hints = {.ai_socktype = SOCK_STREAM};
  addrinfo* list = nullptr;
  if (const int failure = getaddrinfo(name, nullptr, &hints, &list); failure != 0) {
    return {.error = DnsError(host, gai_strerror(failure)), .no_such_host = failure == EAI_NONAME};
  }
  Resolution resolution;
  for (const addrinfo* entry = list; entry != nullptr; entry = entry->ai_next) {
    std::array<char, NI_MAXHOST> text = {};
    getnameinfo(entry->ai_addr, entry->ai_addrlen, text.data(), text.size(), nullptr, 0,
                NI_NUMERICHOST);
    if (const auto address = web::IpAddress::Parse(text.data()))
      resolution.addresses.push_back(*address);
  }
  freeaddrinfo(list);
  if (resolution.addresses.empty()) resolution.error = DnsError(host, "no address");
  return resolution;
}

// getaddrinfo cannot be interrupted, so nothing may have to wait for its thread.
void OnOwnThread(std::function<void()> work) { std::thread(std::move(work)).detach(); }

}  // namespace

Resolver::Resolver(EventLoop& loop, AddressGuard& guard)
    : loop_(loop), guard_(guard), answers_(loop, kCacheBytes, kAnswerLifetime) {}

Async<Resolution> Resolver::Resolve(absl::string_view host, absl::Time deadline) {
  Resolution resolution = co_await LookUp(host, deadline);
  if (resolution.addresses.empty()) co_return resolution;

  const auto refused = [this](const web::IpAddress& address) { return !guard_.Allows(address); };
  if (!seeds_looked_up_ && std::ranges::all_of(resolution.addresses, refused)) {
    co_await LookUpSeeds(deadline);
  }
  const web::IpAddress first = resolution.addresses.front();
  std::erase_if(resolution.addresses, refused);
  if (resolution.addresses.empty()) resolution.error = BlockedAddressError(first);
  co_return resolution;
}

Async<Resolution> Resolver::LookUp(absl::string_view host, absl::Time deadline) {
  if (const auto literal = web::IpAddress::Parse(host))
    co_return Resolution{.addresses = {*literal}};

  while (true) {
    const std::shared_ptr<const Answer> known = answers_.Find(host);
    if (known != nullptr && known->expires_at > absl::Now()) co_return known->resolution;
    Signal* load = answers_.LoadOf(host);
    if (load == nullptr) break;
    co_await load->Wait();
  }

  const SharedCache<Answer>::Loading loading(answers_, std::string(host));
  std::optional<Resolution> answer = co_await RunOffLoop<Resolution>(
      loop_, OnOwnThread, [name = std::string(host)] { return SystemLookUp(name); }, deadline);
  Resolution resolution =
      std::move(answer).value_or(Resolution{.error = DnsError(host, "timed out")});
  guard_.NoteDnsAnswer(host, resolution.addresses);
  const absl::Duration lifetime = resolution.addresses.empty() ? kFailureLifetime : kAnswerLifetime;
  answers_.Put(
      host, std::make_shared<Answer>(Answer{resolution, absl::Now() + lifetime}),
      resolution.addresses.size() * sizeof(web::IpAddress) + resolution.error.message.size());
  co_return resolution;
}

Async<> Resolver::LookUpSeeds(absl::Time deadline) {
  if (guard_.unresolved_seeds().size() > kMaxSeedLookUps) co_return;
  const std::vector<std::string> names(guard_.unresolved_seeds().begin(),
                                       guard_.unresolved_seeds().end());
  for (const std::string& name : names) co_await LookUp(name, deadline);
  seeds_looked_up_ = true;
}

}  // namespace parallax::fetcher
