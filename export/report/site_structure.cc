#include "export/report/site_structure.h"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "base/status_macros.h"
#include "web/url/site_host.h"

namespace parallax::exports {
namespace {

using Directory = internal::ReportDirectory;

constexpr size_t kMaxLevels = 8;

// A directory comes before those inside it.
struct Larger {
  bool operator()(const Directory& a, const Directory& b) const {
    return std::forward_as_tuple(b.urls(), a.url()) < std::forward_as_tuple(a.urls(), b.url());
  }
};

void Count(const v1::PageRow& row, Directory& directory) {
  directory.set_urls(directory.urls() + 1);
  directory.set_indexable(directory.indexable() + (row.indexable() ? 1 : 0));
  directory.set_errors(directory.errors() + row.errors());
  directory.set_warnings(directory.warnings() + row.warnings());
  directory.set_notices(directory.notices() + row.notices());
  directory.set_clicks(directory.clicks() + row.clicks());
}

}  // namespace

absl::Status AddDirectories(const PageTable& table, size_t limit, internal::Report& report) {
  std::set<Directory, Larger> largest;
  uint64_t count = 0;
  // Those around the last URL, outermost first. As URLs come in order, none is entered twice.
  std::vector<Directory> open;
  const auto close_innermost = [&] {
    if (open.size() == 1 || open.back().urls() > 1) {
      ++count;
      largest.insert(std::move(open.back()));
      if (largest.size() > limit) largest.erase(std::prev(largest.end()));
    }
    open.pop_back();
  };
  RETURN_IF_ERROR(table.ForEach([&](const v1::TableRow& row) {
    const std::string url = row.page().url().substr(0, row.page().url().find('?'));
    while (!open.empty() && !url.starts_with(open.back().url())) close_innermost();
    size_t end =
        open.empty() ? url.size() - web::PathAndQuery(url).size() : open.back().url().size();
    while (open.size() < kMaxLevels && (end = url.find('/', end)) != std::string::npos) {
      open.emplace_back().set_url(url.substr(0, ++end));
    }
    for (Directory& directory : open) Count(row.page(), directory);
    return absl::OkStatus();
  }));
  while (!open.empty()) close_innermost();

  report.mutable_totals()->set_directories(count);
  auto& listed = *report.mutable_directories();
  listed.Assign(largest.begin(), largest.end());
  std::sort(listed.begin(), listed.end(),
            [](const Directory& a, const Directory& b) { return a.url() < b.url(); });
  return absl::OkStatus();
}

}  // namespace parallax::exports
