#ifndef PARALLAX_AUDITOR_TESTING_OBSERVATION_BUILDER_H_
#define PARALLAX_AUDITOR_TESTING_OBSERVATION_BUILDER_H_

#include <cstdint>
#include <string>

#include "absl/strings/string_view.h"
#include "auditor/engine/reporter.h"
#include "parallax/v1/finding.pb.h"
#include "parallax/v1/observation.pb.h"

namespace parallax::auditor {

// Builds observations for tests. It starts as a rendered 200 HTML page with two empty passes.
// Fields are given in Protobuf's text format, and merged in; a mistake there aborts.
//
//   Observed().Raw("titles { text: 'A' }").Rendered("titles { text: 'B' }")
class Observed {
 public:
  static constexpr absl::string_view kOrigin = "https://shop.example";

  explicit Observed(absl::string_view path = "/page");

  // Fields of the observation, and of its passes.
  Observed& With(const std::string& fields);
  Observed& Raw(const std::string& fields);
  Observed& Rendered(const std::string& fields);
  Observed& Both(const std::string& fields) { return Raw(fields).Rendered(fields); }

  Observed& Words(uint32_t raw, uint32_t rendered, uint32_t shared);
  // Internal links to `count` URLs, numbered at the "#" of `path`, each with these fields.
  Observed& Links(int count, absl::string_view path, const std::string& fields = "");
  // Takes the rendered pass away.
  Observed& NotRendered(v1::RenderStatus status);
  // Takes both passes away.
  Observed& NotHtml();
  Observed& RedirectedFrom(absl::string_view path);

  const v1::PageObservation& observation() const { return seen_; }

 private:
  v1::PageObservation seen_;
};

// Fields of a pass. A path stands for its URL on `kOrigin`.
std::string Title(absl::string_view text);
std::string Description(absl::string_view text);
std::string Robots(absl::string_view content, absl::string_view name = "robots");
std::string Canonical(absl::string_view path, absl::string_view place = "HEAD");
std::string Hreflang(absl::string_view code, absl::string_view path);
std::string JsonLd(absl::string_view json);

// The field of an observation that has all the facts of this version.
std::string WithCurrentFacts();

// What all the page and request rules make of a page, under AuditSettings in text format.
Verdicts VerdictsOn(const Observed& page, const std::string& settings = "");

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_TESTING_OBSERVATION_BUILDER_H_
