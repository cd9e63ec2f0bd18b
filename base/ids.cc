#include "base/ids.h"

#include <openssl/evp.h>

#include <array>
#include <cstddef>
#include <cstdlib>
#include <memory>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

namespace parallax::base {
namespace {

using Digest = std::array<unsigned char, 32>;

// Only one may be in use on a thread at a time. Looking up the algorithm, or making a context,
// costs more than hashing a URL, so both are kept.
class Sha256 {
 public:
  Sha256() {
    static const EVP_MD* const algorithm = EVP_MD_fetch(nullptr, "SHA256", nullptr);
    thread_local const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(
        EVP_MD_CTX_new(), EVP_MD_CTX_free);
    context_ = context.get();
    if (context_ == nullptr || EVP_DigestInit_ex2(context_, algorithm, nullptr) != 1) std::abort();
  }

  void Add(absl::string_view bytes) { EVP_DigestUpdate(context_, bytes.data(), bytes.size()); }

  Digest Finish() {
    Digest digest{};
    if (EVP_DigestFinal_ex(context_, digest.data(), nullptr) != 1) std::abort();
    return digest;
  }

 private:
  EVP_MD_CTX* context_;
};

Digest DigestOf(absl::string_view bytes) {
  Sha256 hash;
  hash.Add(bytes);
  return hash.Finish();
}

Digest DigestOf(std::initializer_list<absl::string_view> parts) {
  Sha256 hash;
  // Each part is hashed as "LENGTH:BYTES", which keeps {"ab", "c"} apart from {"a", "bc"}.
  for (const absl::string_view part : parts) {
    hash.Add(absl::StrCat(part.size(), ":"));
    hash.Add(part);
  }
  return hash.Finish();
}

uint64_t LeadingNumber(const Digest& digest) {
  uint64_t number = 0;
  for (size_t i = 0; i < sizeof(number); ++i) number = number << 8 | digest[i];
  return number;
}

std::string Hex(const Digest& digest) {
  return absl::BytesToHexString({reinterpret_cast<const char*>(digest.data()), digest.size()});
}

}  // namespace

std::string Sha256Hex(absl::string_view bytes) { return Hex(DigestOf(bytes)); }

std::string MakeId(std::initializer_list<absl::string_view> parts, int digits) {
  std::string id = Hex(DigestOf(parts));
  if (static_cast<size_t>(digits) < id.size()) id.resize(digits);
  return id;
}

uint64_t MakeNumericId(std::initializer_list<absl::string_view> parts) {
  return LeadingNumber(DigestOf(parts));
}

std::string SiteId(absl::string_view project, absl::string_view site_name) {
  return MakeId({project, site_name}, kSiteIdDigits);
}

std::string PageId(absl::string_view site_id, absl::string_view url) {
  return absl::StrCat(site_id, MakeId({site_id, url}, kPageIdDigits - kSiteIdDigits));
}

uint64_t RouteOf(absl::string_view name) { return LeadingNumber(DigestOf(name)); }

}  // namespace parallax::base
