#include "export/issues.h"

#include <algorithm>
#include <tuple>

#include "absl/algorithm/container.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/string_view.h"
#include "base/status_macros.h"
#include "web/url/meaning/section.h"

namespace parallax::exports {
namespace {

constexpr size_t kMaxExamples = 5;
// For one check and severity. Beyond the first, sections are not told apart at all; beyond the
// second, only the dominant ones get a line of their own.
constexpr size_t kMaxSections = 500;
constexpr size_t kMaxLines = 4;
constexpr double kDominantShare = 0.25;
constexpr double kNearlyEveryPage = 0.8;

using Segments = std::vector<absl::string_view>;

const std::string* RuleOf(const v1::Finding& finding) {
  const bool is_search = finding.check_id() == "custom-search";
  if (!is_search && finding.check_id() != "ai-search-bot-blocked") return nullptr;
  const auto rule = finding.evidence().find(is_search ? "name" : "rule");
  return rule == finding.evidence().end() ? nullptr : &rule->second;
}

// A summary of some findings. Merging is commutative and associative.
class FindingGroup {
 public:
  FindingGroup() = default;
  FindingGroup(const v1::Finding& finding, const Segments& directories)
      : count_(1),
        directories_(directories.begin(), directories.end()),
        examples_{{finding.url(), finding.message()}} {
    if (const std::string* rule = RuleOf(finding)) rule_ = *rule;
  }

  uint64_t count() const { return count_; }
  bool has_rule() const { return rule_.has_value(); }

  void Merge(const FindingGroup& other) {
    if (count_ == 0) {
      *this = other;
      return;
    }
    count_ += other.count_;
    if (rule_ != other.rule_) rule_.reset();
    directories_.resize(std::min(directories_.size(), other.directories_.size()));
    for (size_t i = 0; i < directories_.size(); ++i) {
      if (directories_[i] != other.directories_[i]) directories_[i] = "*";
    }
    for (const Example& example : other.examples_) AddExample(example);
  }

  void Describe(v1::Issue& issue) const {
    issue.set_url_pattern(Pattern());
    issue.set_count(count_);
    for (const Example& example : examples_) issue.add_example_urls(example.url);
    issue.set_message(examples_[0].message);
    if (rule_) issue.set_rule(*rule_);
  }

 private:
  struct Example {
    std::string url;
    std::string message;
  };

  // Keeps the shortest URLs, which tend to be the pages that matter most.
  void AddExample(const Example& example) {
    const auto place = absl::c_find_if(examples_, [&url = example.url](const Example& kept) {
      return kept.url.size() != url.size() ? kept.url.size() > url.size() : kept.url >= url;
    });
    if (place != examples_.end() && place->url == example.url) {
      if (example.message < place->message) place->message = example.message;
    } else if (place != examples_.end() || examples_.size() < kMaxExamples) {
      examples_.insert(place, example);
      if (examples_.size() > kMaxExamples) examples_.pop_back();
    }
  }

  std::string Pattern() const {
    if (examples_.size() == 1) return examples_[0].url;
    auto end = directories_.end();
    while (end != directories_.begin() && end[-1] == "*") --end;
    return end == directories_.begin() ? "*" : absl::StrJoin(directories_.begin(), end, "/") + "/*";
  }

  uint64_t count_ = 0;
  // Those that all the URLs have, with "*" where they differ.
  std::vector<std::string> directories_;
  std::vector<Example> examples_;
  std::optional<std::string> rule_;
};

// The findings that are folded under a group's, by check.
class Consequences {
 public:
  void Add(const std::string& check_id, v1::Severity severity, uint64_t count) {
    v1::Consequence& consequence = by_check_[check_id];
    consequence.set_check_id(check_id);
    consequence.set_severity(std::max(consequence.severity(), severity));
    consequence.set_count(consequence.count() + count);
  }

  void Merge(const Consequences& other) {
    for (const auto& [id, more] : other.by_check_) Add(id, more.severity(), more.count());
  }

  uint64_t LargestCount() const {
    uint64_t largest = 0;
    for (const auto& [id, consequence] : by_check_)
      largest = std::max(largest, consequence.count());
    return largest;
  }

  void AddTo(v1::Issue& issue) const {
    for (const auto& [id, consequence] : by_check_) {
      *issue.add_consequences() = consequence;
      issue.set_count(issue.count() + consequence.count());
    }
    absl::c_sort(*issue.mutable_consequences(), [](const auto& a, const auto& b) {
      return std::forward_as_tuple(b.severity(), b.count(), a.check_id()) <
             std::forward_as_tuple(a.severity(), a.count(), b.check_id());
    });
  }

 private:
  std::map<std::string, v1::Consequence> by_check_;
};

// An issue before sorting, and where to write its index once that is known.
struct IssueDraft {
  FindingGroup group;
  Consequences consequences;
  std::vector<size_t*> places;
  v1::Issue issue;
};

bool ComesFirst(const IssueDraft& a, const IssueDraft& b) {
  const v1::Issue& x = a.issue;
  const v1::Issue& y = b.issue;
  return std::forward_as_tuple(y.severity(), y.count(), x.check_id(), x.example_urls(0), x.rule()) <
         std::forward_as_tuple(x.severity(), x.count(), y.check_id(), y.example_urls(0), y.rule());
}

}  // namespace

// The findings of one check and severity, by section or rule.
class IssueGrouper::Sections {
 public:
  void Add(const v1::Finding& finding) {
    const Segments directories = web::DirectoriesOf(finding.url());
    sections_[KeyOf(finding, directories)].group.Merge({finding, directories});
    ++count_;
    if (sections_.size() <= kMaxSections) return;
    Section all;
    for (const auto& [key, section] : sections_) all.group.Merge(section.group);
    sections_ = {{"", std::move(all)}};
    overflowed_ = true;
  }

  // All calls of `Add` must have been made, one of them with `cause`.
  void AddConsequence(const v1::Finding& cause, const v1::Finding& finding) {
    sections_[KeyOf(cause, web::DirectoriesOf(cause.url()))].consequences.Add(
        finding.check_id(), finding.severity(), 1);
  }

  std::vector<IssueDraft> Drafts(uint64_t pages) {
    const auto total = static_cast<double>(count_);
    const bool everywhere =
        pages > 0 && static_cast<double>(Reach()) >= kNearlyEveryPage * static_cast<double>(pages);
    const size_t templates =
        absl::c_count_if(sections_, [](const auto& entry) { return IsTemplate(entry); });
    const double least = templates > kMaxLines ? kDominantShare * total : 0;

    std::vector<IssueDraft> drafts;
    IssueDraft rest;
    for (auto& entry : sections_) {
      Section& section = entry.second;
      const bool alone =
          section.group.has_rule() ||
          (!everywhere && IsTemplate(entry) && static_cast<double>(section.group.count()) >= least);
      IssueDraft& draft = alone ? drafts.emplace_back() : rest;
      draft.group.Merge(section.group);
      draft.consequences.Merge(section.consequences);
      draft.places.push_back(&section.place);
    }
    if (!rest.places.empty()) drafts.push_back(std::move(rest));
    return drafts;
  }

  std::optional<size_t> IndexOf(const v1::Finding& finding) const {
    const auto found = sections_.find(KeyOf(finding, web::DirectoriesOf(finding.url())));
    if (found == sections_.end()) return std::nullopt;
    return found->second.place;
  }

 private:
  struct Section {
    FindingGroup group;
    Consequences consequences;
    size_t place = 0;
  };

  // About how many pages the findings, or what follows from them, are on.
  uint64_t Reach() const {
    Consequences all;
    for (const auto& [key, section] : sections_) all.Merge(section.consequences);
    return std::max(count_, all.LargestCount());
  }

  // The pages at the top of a site have no more in common than stray ones do.
  static bool IsTemplate(const std::pair<const std::string, Section>& entry) {
    return entry.second.group.count() > 1 && !absl::EndsWith(entry.first, "/");
  }

  std::string KeyOf(const v1::Finding& finding, const Segments& directories) const {
    if (overflowed_) return "";
    const std::string* rule = RuleOf(finding);
    return rule != nullptr ? *rule : web::SectionOf(directories);
  }

  std::map<std::string, Section> sections_;
  uint64_t count_ = 0;
  bool overflowed_ = false;
};

IssueGrouper::IssueGrouper() = default;
IssueGrouper::~IssueGrouper() = default;

void IssueGrouper::Add(const v1::Finding& finding) { findings_.Add(finding); }

IssueGrouper::Sections& IssueGrouper::SectionsOf(const v1::Finding& head) {
  std::unique_ptr<Sections>& sections = checks_[{head.check_id(), head.severity()}];
  if (sections == nullptr) sections = std::make_unique<Sections>();
  return *sections;
}

absl::StatusOr<std::vector<v1::Issue>> IssueGrouper::Finish(absl::Span<const v1::Check> catalogue,
                                                            uint64_t pages) {
  findings_.ForEach([&](const v1::Finding& finding) {
    const v1::Finding head = findings_.HeadOf(finding);
    if (head.check_id() == finding.check_id()) SectionsOf(head).Add(head);
  });
  findings_.ForEach([&](const v1::Finding& finding) {
    const v1::Finding head = findings_.HeadOf(finding);
    if (head.check_id() != finding.check_id()) SectionsOf(head).AddConsequence(head, finding);
  });
  RETURN_IF_ERROR(findings_.status());

  std::vector<IssueDraft> drafts;
  for (const auto& [key, sections] : checks_) {
    const auto check = std::ranges::find(catalogue, key.first, &v1::Check::id);
    for (IssueDraft& draft : sections->Drafts(pages)) {
      draft.issue.set_check_id(key.first);
      draft.issue.set_severity(key.second);
      if (check != catalogue.end()) {
        draft.issue.set_summary(check->summary());
        draft.issue.set_fix(check->fix());
      }
      draft.group.Describe(draft.issue);
      draft.consequences.AddTo(draft.issue);
      drafts.push_back(std::move(draft));
    }
  }
  std::ranges::sort(drafts, ComesFirst);

  std::vector<v1::Issue> issues;
  issues.reserve(drafts.size());
  for (IssueDraft& draft : drafts) {
    for (size_t* place : draft.places) *place = issues.size();
    issues.push_back(std::move(draft.issue));
  }
  return issues;
}

std::optional<size_t> IssueGrouper::IndexOf(const v1::Finding& finding) {
  const v1::Finding head = findings_.HeadOf(finding);
  const auto found = checks_.find({head.check_id(), head.severity()});
  return found == checks_.end() ? std::nullopt : found->second->IndexOf(head);
}

}  // namespace parallax::exports
