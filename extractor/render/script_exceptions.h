#ifndef PARALLAX_EXTRACTOR_RENDER_SCRIPT_EXCEPTIONS_H_
#define PARALLAX_EXTRACTOR_RENDER_SCRIPT_EXCEPTIONS_H_

#include <map>

#include "extractor/render/browser/devtools.h"
#include "parallax/v1/observation.pb.h"

namespace parallax::extractor {

// Collects a page's uncaught exceptions and unhandled rejections: the first few distinct ones.
class ScriptExceptions {
 public:
  // These take the parameters of Runtime.exceptionThrown and Runtime.exceptionRevoked.
  void OnThrown(const Json& thrown);
  void OnRevoked(const Json& revoked);

  // Where Parallax has refused a request, a fetch() that failed is no fault of the page.
  void AddTo(v1::RenderFacts& facts, bool refused_request) const;

 private:
  std::map<int, v1::ScriptException> by_id_;
};

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_RENDER_SCRIPT_EXCEPTIONS_H_
