#ifndef PARALLAX_RUNTIME_FACTS_PAGE_RESOURCES_H_
#define PARALLAX_RUNTIME_FACTS_PAGE_RESOURCES_H_

#include "absl/functional/function_ref.h"
#include "parallax/v1/observation.pb.h"

namespace parallax::runtime {

// The kind under which the target of rel=next or rel=prev is requested like a resource.
inline constexpr v1::ResourceKind kPaginationTarget = v1::RESOURCE_KIND_UNSPECIFIED;

// Whether a render's request is one for the checks of resources: a script or stylesheet of the
// page's own domain that answered with an error. An imported module is in no markup.
bool IsFailedCode(const v1::Resource& loaded, const v1::PageObservation& seen);

// Visits what a 200 HTML page names in either pass, its render's failed code, and its pagination
// targets. A resource may come more than once. Other responses have none.
void ForEachResource(const v1::PageObservation& seen,
                     absl::FunctionRef<void(const v1::NamedResource&)> visit);

}  // namespace parallax::runtime

#endif  // PARALLAX_RUNTIME_FACTS_PAGE_RESOURCES_H_
