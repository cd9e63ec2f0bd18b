#ifndef PARALLAX_RUNTIME_RPC_SECRET_H_
#define PARALLAX_RUNTIME_RPC_SECRET_H_

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

namespace parallax::runtime {

// The secret that roles share. It keeps `--header` values out of topics and stores. Immutable.
class Secret {
 public:
  explicit Secret(absl::string_view text);
  // One that ends with the process.
  static Secret Random();
  // The text of a new secret, to be kept.
  static std::string NewText();

  // Proves that its bearer has the secret, and does not give the secret away.
  std::string TokenFor(absl::string_view purpose) const;

  // Authenticated encryption. "" is sealed as "".
  std::string Seal(absl::string_view plain) const;
  absl::StatusOr<std::string> Open(absl::string_view sealed) const;

 private:
  std::string key_;
};

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_RPC_SECRET_H_
