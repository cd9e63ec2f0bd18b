// The input is a URL, an encoding and a reference to resolve, each on a line.

#include "web/url/url.h"

#include <algorithm>
#include <optional>

#include "absl/status/statusor.h"
#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "base/text/utf8.h"
#include "tests/fuzz/fuzz_target.h"
#include "web/url/site_host.h"

namespace parallax {
namespace {

void CheckUrl(const web::Url& url) {
  REQUIRE(IsNormalHref(url.href()));
  REQUIRE(std::ranges::all_of(url.href(), absl::ascii_isgraph));
  REQUIRE(!absl::StrContains(url.href(), '#'));
  REQUIRE(url.Resolve("") == url);
  REQUIRE(absl::StartsWith(url.path(), "/"));
  REQUIRE(url.path_and_query() ==
          absl::StrCat(url.path(), url.query() ? "?" : "", url.query().value_or("")));
  REQUIRE(!web::RegistrableDomain(url.href()).empty());

  const absl::StatusOr<web::Url> root = web::Url::Parse(
      absl::StrCat(url.is_https() ? "https://" : "http://", url.host(), ":", url.port()));
  REQUIRE(root.ok() && root->href() == url.origin() + "/");
}

}  // namespace

void Fuzz(absl::string_view input) {
  const absl::StatusOr<web::Url> base = web::Url::Parse(TakeFirstLine(input));
  if (!base.ok()) {
    REQUIRE(base::Printable(base.status().message()) == base.status().message());
    return;
  }
  CheckUrl(*base);
  const absl::string_view encoding = TakeFirstLine(input);
  if (const std::optional<web::Url> url = base->Resolve(base::RepairUtf8(input), encoding))
    CheckUrl(*url);
}

}  // namespace parallax
