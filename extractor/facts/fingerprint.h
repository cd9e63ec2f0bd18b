#ifndef PARALLAX_EXTRACTOR_FACTS_FINGERPRINT_H_
#define PARALLAX_EXTRACTOR_FACTS_FINGERPRINT_H_

#include <initializer_list>
#include <string>

#include "absl/strings/string_view.h"
#include "extractor/facts/resolved_link.h"
#include "parallax/v1/observation.pb.h"

namespace parallax::extractor {

// Works out `Pass.fingerprint`. Fingerprints are stored, so a change needs a new facts version.
class Fingerprint {
 public:
  // `pass` has its head signals and text. `body` is the text of the whole body.
  Fingerprint(const v1::Pass& pass, absl::string_view body);

  void AddLink(const ResolvedLink& link);
  std::string Finish() const;

 private:
  void Add(std::initializer_list<absl::string_view> parts);

  std::string seen_;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_FACTS_FINGERPRINT_H_
