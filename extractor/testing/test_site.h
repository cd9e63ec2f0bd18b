#ifndef PARALLAX_EXTRACTOR_TESTING_TEST_SITE_H_
#define PARALLAX_EXTRACTOR_TESTING_TEST_SITE_H_

#include <functional>
#include <future>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/string_view.h"
#include "absl/synchronization/mutex.h"
#include "extractor/render/renderer.h"
#include "runtime/rpc/resource_loader.h"

namespace parallax::extractor {

inline constexpr char kTestOrigin[] = "http://127.0.0.1:8080";

// A loader that answers from memory, and with 404 for a URL that it was not given. A URL that
// starts with "/" is on `kTestOrigin`.
class TestSite : public runtime::ResourceLoader {
 public:
  using Handler = std::function<void(Callbacks)>;

  void Handle(const std::string& url, Handler handler);
  void Serve(const std::string& url, const internal::ResourceResponse& answer);

  // The requests for `url` so far.
  std::vector<internal::ResourceRequest> Asked(const std::string& url);
  int cancelled();

  Cancel Load(absl::string_view fetcher, internal::ResourceRequest request,
              Callbacks callbacks) override;

 private:
  absl::Mutex mutex_;
  std::map<std::string, Handler> handlers_;
  std::map<std::string, std::vector<internal::ResourceRequest>> asked_;
  int cancelled_ = 0;
};

internal::ResourceResponse Answer(const std::string& body,
                                  const std::string& type = "text/javascript", int status = 200,
                                  const std::map<std::string, std::string>& headers = {});

// A page on `kTestOrigin` with the title "Raw", then `body`, a <div id=app>, and `script`.
RenderRequest PageWith(absl::string_view script, absl::string_view body = "");

std::future<RenderResult> StartRender(Renderer& renderer, RenderRequest page);

// The rendered title, or "failed: " and why.
std::string TitleOf(const RenderResult& result);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_TESTING_TEST_SITE_H_
