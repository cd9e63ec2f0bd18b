#ifndef PARALLAX_EXTRACTOR_TESTING_RENDERING_H_
#define PARALLAX_EXTRACTOR_TESTING_RENDERING_H_

#include <memory>
#include <string>
#include <utility>

#include "absl/strings/string_view.h"
#include "extractor/render/renderer.h"
#include "extractor/testing/test_site.h"
#include "gtest/gtest.h"

namespace parallax::extractor {

// The tests share one browser and one tab, so each also runs after whatever the last one left.
class Rendering : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    site = std::make_unique<TestSite>();
    site->Serve("/api", Answer("Data", "text/plain"));
    renderer = Renderer::Start({.tabs = 1}, *site);
  }
  static void TearDownTestSuite() { renderer.reset(); }

  static RenderResult Render(RenderRequest page) {
    return StartRender(*renderer, std::move(page)).get();
  }
  static std::string Title(absl::string_view script, absl::string_view body = "") {
    return TitleOf(Render(PageWith(script, body)));
  }
  static RenderRequest Within(int seconds, RenderRequest page) {
    page.policy.mutable_options()->mutable_render_timeout()->set_seconds(seconds);
    return page;
  }

  static inline std::unique_ptr<TestSite> site;
  static inline std::unique_ptr<Renderer> renderer;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_TESTING_RENDERING_H_
