#include "auditor/parity.h"

#include <memory>
#include <utility>

#include "auditor/checks/parity/content.h"
#include "auditor/checks/parity/signals.h"
#include "auditor/engine/configured_checks.h"

namespace parallax::auditor {
namespace {

const CheckTable& ParityChecks() {
  static const CheckTable* const kTable = [] {
    auto* table = new CheckTable(SignalParityChecks());
    for (Check& check : ContentParityChecks()) table->push_back(std::move(check));
    return table;
  }();
  return *kTable;
}

}  // namespace

std::function<bool(const v1::PageObservation&)> MakeParityTest(const v1::CrawlOptions& options) {
  v1::AuditSettings settings = options.audit();
  for (auto& [id, check] : *settings.mutable_checks()) {
    check.clear_off();
    check.clear_ignore();
  }
  return [checks = std::make_shared<const ConfiguredChecks>(ParityChecks(), std::move(settings))](
             const v1::PageObservation& seen) {
    Verdicts verdicts;
    checks->Judge(seen, /*as_page=*/true, verdicts);
    return verdicts.size() > 0 || seen.render_facts().navigated_away();
  };
}

}  // namespace parallax::auditor
