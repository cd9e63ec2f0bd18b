#include "server/stored_secret.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <random>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "base/file.h"
#include "base/status_macros.h"

namespace parallax::server {
namespace {

// No project's name starts with an underscore.
constexpr absl::string_view kSecretKey = "_cluster/secret/value";
constexpr absl::string_view kClaimsFolder = "_cluster/claims/";
// An older claim was left by a process that died.
constexpr absl::Duration kClaimLifetime = absl::Seconds(20);

std::string ClaimsFrom(absl::Time time) {
  return absl::StrCat(kClaimsFolder, absl::Dec(absl::ToUnixSeconds(time), absl::kZeroPad12));
}

// The store cannot put a key only if it is absent. But of two processes that each put a claim and
// then list the claims, at least one sees the other's, and that one withdraws its own.
absl::Status MakeSecretIfAlone(runtime::BodyStore& bodies, const std::string& claim) {
  RETURN_IF_ERROR(bodies.Put(claim, "claim"));
  ASSIGN_OR_RETURN(const std::vector<std::string> claims,
                   bodies.List(kClaimsFolder, ClaimsFrom(absl::Now() - kClaimLifetime), 2));
  if (claims != std::vector{claim}) return absl::OkStatus();
  const absl::Status found = bodies.Get(kSecretKey).status();
  return absl::IsNotFound(found) ? bodies.PutDurably(kSecretKey, runtime::Secret::NewText())
                                 : found;
}

}  // namespace

absl::StatusOr<runtime::Secret> SecretInFile(const std::string& path) {
  const absl::StatusOr<std::string> kept = base::ReadWholeFile(path);
  if (kept.ok()) return runtime::Secret(absl::StripAsciiWhitespace(*kept));
  if (!absl::IsNotFound(kept.status())) return kept.status();

  const std::string text = runtime::Secret::NewText();
  ASSIGN_OR_RETURN(base::File draft, base::File::Open(path + ".new", O_WRONLY | O_CREAT | O_TRUNC,
                                                      S_IRUSR | S_IWUSR));
  RETURN_IF_ERROR(draft.Write(text + "\n"));
  RETURN_IF_ERROR(draft.Sync());
  if (std::rename(draft.path().c_str(), path.c_str()) != 0)
    return base::FileError("write", path, errno);
  return runtime::Secret(text);
}

absl::StatusOr<runtime::Secret> SecretInBodyStore(runtime::BodyStore& bodies) {
  std::random_device random;
  for (uint32_t longest_pause_ms = 20;; longest_pause_ms = std::min(longest_pause_ms * 2, 2000U)) {
    const absl::StatusOr<std::string> kept = bodies.Get(kSecretKey);
    if (kept.ok()) return runtime::Secret(*kept);
    if (!absl::IsNotFound(kept.status())) return kept.status();

    const std::string claim = absl::StrCat(ClaimsFrom(absl::Now()), "-", random(), random());
    absl::Status tried = MakeSecretIfAlone(bodies, claim);
    tried.Update(bodies.Delete(claim));
    RETURN_IF_ERROR(tried);
    absl::SleepFor(absl::Milliseconds(random() % longest_pause_ms));
  }
}

}  // namespace parallax::server
