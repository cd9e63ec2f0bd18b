#ifndef PARALLAX_AUDITOR_ENGINE_WHOLE_SITE_H_
#define PARALLAX_AUDITOR_ENGINE_WHOLE_SITE_H_

#include <memory>

#include "auditor/engine/site_analysis.h"
#include "auditor/engine/site_audit_context.h"

namespace parallax::auditor {

// The analysis that runs all checks of this folder. `facts` must outlive it.
std::unique_ptr<SiteAnalysis> AnalyseWholeSite(const SiteFacts& facts, SiteMemory memory = {});

}  // namespace parallax::auditor

#endif  // PARALLAX_AUDITOR_ENGINE_WHOLE_SITE_H_
