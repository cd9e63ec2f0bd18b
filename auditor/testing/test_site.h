#ifndef PARALLAX_AUDITOR_TESTING_TEST_SITE_H_
#define PARALLAX_AUDITOR_TESTING_TEST_SITE_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "auditor/engine/reporter.h"
#include "auditor/engine/site_audit_context.h"
#include "auditor/testing/observation_builder.h"
#include "parallax/internal/auditor_store.pb.h"

namespace parallax::auditor {

// Builds a site's crawl for tests. A path stands for its URL on `Observed::kOrigin`, and fields are
// given in Protobuf's text format, where "@/" starts a URL there; a mistake there aborts.
//
//   TestSite().Page("/", "/a js:/b").Both(Title("Home")).Status("/a", 404)
class TestSite {
 public:
  // An indexable page without scripts, and the paths that it links to. "js:" marks those that only
  // scripts add, and makes it a rendered page. "/" is the seed.
  TestSite& Page(absl::string_view path, absl::string_view links = "");
  TestSite& Status(absl::string_view path, int status);

  // These change the page that was added last.
  TestSite& With(const std::string& fields);
  TestSite& Both(const std::string& fields);
  TestSite& Rendered(const std::string& fields = "");
  TestSite& Unrendered(v1::RenderStatus status = v1::RENDER_STATUS_DISABLED);
  TestSite& From(absl::string_view path, int status = 301);
  TestSite& Noindex() { return Both(Robots("noindex")); }
  TestSite& Blocked(absl::string_view agent = "Googlebot");
  TestSite& Allowed(absl::string_view agent = "Googlebot");
  // A main text that stands for `seed`, with this many values of its sketch made `variant`'s.
  TestSite& Text(int words, int seed = 0, int changed_values = 0, int variant = 0);

  TestSite& Sitemap(absl::string_view paths);
  // Fields of a segment, and of the crawl's options.
  TestSite& Records(const std::string& fields);
  TestSite& Options(const std::string& fields);
  // Fields of a SiteStarted.
  TestSite& Started(const std::string& fields);
  TestSite& Incomplete();
  // Gives the pages so far the newest facts version.
  TestSite& OfThisVersion();
  TestSite& After(const TestSite& earlier);
  // In place of `AllChecks`. It must outlive the site.
  TestSite& Checks(const CheckTable& table);

  struct Audit {
    absl::Status status;
    Verdicts verdicts;
    int pieces = 0;
  };
  // Each record comes in a segment of its own, in an order that `shuffle` stands for.
  Audit Run(const std::string& folder, SiteMemory memory = {}, uint32_t shuffle = 0) const;

 private:
  v1::PageObservation& last() { return *records_.mutable_observations()->rbegin(); }

  internal::Segment records_;
  internal::SiteStarted started_;
  bool saw_all_urls_ = true;
  std::shared_ptr<const TestSite> earlier_;
  const CheckTable* table_ = nullptr;
};

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_TESTING_TEST_SITE_H_
