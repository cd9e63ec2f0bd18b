#include "cli/print/catalogue_text.h"

#include <algorithm>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "auditor/catalogue.h"
#include "cli/print/severity.h"

namespace parallax::cli {
namespace {

constexpr size_t kLeastTextColumns = 40;

// `text` in lines of up to `width`, each but the first indented, as if that one were too.
std::string Hanging(absl::string_view text, size_t indent, size_t width) {
  std::string lines;
  size_t column = indent;
  for (const absl::string_view word : absl::StrSplit(text, ' ', absl::SkipEmpty())) {
    if (column > indent && column + 1 + word.size() > width) {
      absl::StrAppend(&lines, "\n", std::string(indent, ' '));
      column = indent;
    }
    absl::StrAppend(&lines, column > indent ? " " : "", word);
    column += word.size() + (column > indent ? 1 : 0);
  }
  return lines + "\n";
}

struct CheckCategory {
  absl::string_view name;
  std::vector<const v1::Check*> checks;
};

std::vector<CheckCategory> Categories() {
  std::vector<CheckCategory> categories;
  for (const v1::Check& check : auditor::Catalogue()) {
    auto category = std::ranges::find(categories, check.category(), &CheckCategory::name);
    if (category == categories.end()) category = categories.insert(category, {check.category()});
    category->checks.push_back(&check);
  }
  return categories;
}

// The catalogue is plain text, in which tags and patterns must show as they are.
std::string AsMarkdown(absl::string_view text) {
  std::vector<std::string> spans = absl::StrSplit(text, '`');
  for (size_t outside_code = 0; outside_code < spans.size(); outside_code += 2) {
    absl::StrReplaceAll({{"<", "\\<"}, {"*", "\\*"}, {"|", "\\|"}, {"&", "\\&"}},
                        &spans[outside_code]);
  }
  return absl::StrJoin(spans, "`");
}

std::string CheckMarkdown(const v1::Check& check) {
  std::string text = absl::StrCat("\n### ", check.id(), "\n\n", AsMarkdown(check.summary()),
                                  ".\n\n- **Severity:** ", SeverityWord(check.severity()), "\n");
  absl::StrAppend(&text, "- **Why it matters:** ", AsMarkdown(check.why()), "\n- **Fix:** ",
                  AsMarkdown(check.fix()), "\n");
  std::vector<std::string> thresholds;
  for (const auto& [name, value] : auditor::DefaultThresholds(check.id())) {
    thresholds.push_back(absl::StrFormat("`%s = %.15g`", name, value));
  }
  if (!thresholds.empty()) {
    absl::StrAppend(&text, "- **Thresholds:** ", absl::StrJoin(thresholds, ", "), "\n");
  }
  return text;
}

}  // namespace

std::string CatalogueText(size_t width, Style style) {
  constexpr size_t kIdColumn = 11;
  size_t id_width = 0;
  for (const v1::Check& check : auditor::Catalogue())
    id_width = std::max(id_width, check.id().size() + 2);
  const bool side_by_side = width >= kIdColumn + id_width + kLeastTextColumns;
  const size_t indent = kIdColumn + (side_by_side ? id_width : 0);
  std::string text;
  for (const CheckCategory& category : Categories()) {
    absl::StrAppend(&text, text.empty() ? "" : "\n", style(Colour::kBold, category.name), "\n");
    for (const v1::Check* check : category.checks) {
      const std::string gap = side_by_side ? std::string(id_width - check->id().size(), ' ')
                                           : "\n" + std::string(indent, ' ');
      absl::StrAppend(&text, "  ", SeverityColumn(check->severity(), style),
                      style(Colour::kBold, check->id()), gap,
                      Hanging(check->summary(), indent, width));
    }
  }
  return text;
}

std::string CheckExplanation(const v1::Check& check, size_t width, Style style) {
  std::string text =
      absl::StrCat(style(Colour::kBold, check.id()), " (", check.category(), ", ",
                   style(SeverityColour(check.severity()), SeverityWord(check.severity())), ")\n  ",
                   Hanging(check.summary(), 2, width));
  const auto add = [&](absl::string_view title, const std::string& body) {
    absl::StrAppend(&text, "\n", style(Colour::kBold, title), "\n  ", body);
  };
  add("Why it matters", Hanging(check.why(), 2, width));
  add("How to fix it", Hanging(check.fix(), 2, width));
  add("Its defaults, for the --config file",
      absl::StrCat("[checks.", check.id(), "]\n  enabled = true\n  ",
                   "ignore = []  # URL patterns\n", "  # severity = \"",
                   SeverityWord(check.severity()), "\"\n"));
  for (const auto& [name, value] : auditor::DefaultThresholds(check.id())) {
    absl::StrAppendFormat(&text, "  %s = %.15g\n", name, value);
  }
  return text;
}

std::string CatalogueMarkdown() {
  std::string text = absl::StrCat(
      "# Checks\n\n<!-- Made by: tools/run checks --markdown > docs/checks.md -->\n\n"
      "Parallax has ",
      auditor::Catalogue().size(),
      " checks. `parallax checks` lists them, and `parallax checks ID` explains one.\n"
      "The [config file](ci.md#configuring-checks) changes a check's severity and thresholds, "
      "turns it off,\nor makes it ignore some URLs.\n\n| Category | Checks |\n| --- | --- |\n");
  const std::vector<CheckCategory> categories = Categories();
  for (const CheckCategory& category : categories) {
    const auto link = [](std::string* out, const v1::Check* check) {
      absl::StrAppend(out, "[", check->id(), "](#", check->id(), ")");
    };
    absl::StrAppend(&text, "| ", AsMarkdown(category.name), " | ",
                    absl::StrJoin(category.checks, ", ", link), " |\n");
  }
  for (const CheckCategory& category : categories) {
    absl::StrAppend(&text, "\n## ", AsMarkdown(category.name), "\n");
    for (const v1::Check* check : category.checks) text += CheckMarkdown(*check);
  }
  return text;
}

}  // namespace parallax::cli
