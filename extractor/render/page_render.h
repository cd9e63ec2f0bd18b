#ifndef PARALLAX_EXTRACTOR_RENDER_PAGE_RENDER_H_
#define PARALLAX_EXTRACTOR_RENDER_PAGE_RENDER_H_

#include "absl/status/statusor.h"
#include "extractor/render/browser/tab.h"
#include "extractor/render/renderer.h"
#include "runtime/rpc/resource_loader.h"

namespace parallax::extractor {

struct RenderedPage {
  RenderResult result;
  // `Tab::Clear` is sure to remove all that the page left behind.
  bool tab_can_be_cleared = false;
  // The render is incomplete, but another attempt could well go better.
  bool worth_retrying = false;
};

// Makes one attempt at a page in a blank tab, and blocks until it has settled or failed. A render
// that is incomplete (incomplete_render.h) is a result with no DOM. After that or an error, the tab
// must not be used again.
absl::StatusOr<RenderedPage> RenderPage(Tab& tab, runtime::ResourceLoader& loader,
                                        const RenderRequest& page);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_RENDER_PAGE_RENDER_H_
