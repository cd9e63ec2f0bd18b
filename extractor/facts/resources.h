#ifndef PARALLAX_EXTRACTOR_FACTS_RESOURCES_H_
#define PARALLAX_EXTRACTOR_FACTS_RESOURCES_H_

#include "extractor/facts/element_context.h"
#include "extractor/html/element.h"
#include "parallax/v1/observation.pb.h"
#include "web/url/origin_mapping.h"

namespace parallax::extractor {

enum class ScriptType { kExecutable, kJsonLd, kData };

ScriptType TypeOfScript(const Element& script);

// Notes in `pass` what an element loads, runs or embeds: `insecure_resources`, `can_run_script`,
// `has_media_or_form` and `streams_metadata`.
void NoteResources(const Element& element, const ElementContext& context, v1::Pass& pass);

// Takes out the insecure resources that a preview loads from itself, since production does not.
void ForgetPreviewResources(const web::OriginMappings& previews, v1::Pass& pass);

}  // namespace parallax::extractor

#endif  // PARALLAX_EXTRACTOR_FACTS_RESOURCES_H_
