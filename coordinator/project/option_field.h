#ifndef PARALLAX_COORDINATOR_PROJECT_OPTION_FIELD_H_
#define PARALLAX_COORDINATOR_PROJECT_OPTION_FIELD_H_

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "parallax/v1/crawl.pb.h"
#include "parallax/v1/flag.pb.h"

namespace parallax::coordinator {

// A field of `v1::CrawlOptions` with the flag that it declares. Immutable.
class OptionField {
 public:
  enum class Type : uint8_t { kSwitch, kChoice, kCount, kDuration, kText };

  // In the order of crawl.proto. Crashes on a declaration that flag.proto does not allow.
  static const std::vector<OptionField>& All();

  // "max-pages".
  const std::string& name() const { return name_; }
  const v1::Flag& flag() const { return field_->options().GetExtension(v1::flag); }
  Type type() const { return type_; }
  bool is_repeated() const { return field_->is_repeated(); }
  // The words that a choice takes.
  const std::vector<std::string>& choices() const { return choices_; }
  // The highest value of a count.
  uint64_t max() const;

  // Sets the field from `text` as written on the command line, or appends to a repeated one. False
  // if the text is not of the field's type. Not for a flag with a custom parser.
  bool Parse(absl::string_view text, v1::CrawlOptions& options) const;

  // Leaves a field that is set as it is.
  void FillDefault(v1::CrawlOptions& options) const;

  // INVALID_ARGUMENT, with a message that starts with `name()`, if the declaration rules out the
  // field's value. A flag with a custom parser always passes.
  absl::Status Validate(const v1::CrawlOptions& options) const;

  bool Differs(const v1::CrawlOptions& a, const v1::CrawlOptions& b) const;

 private:
  explicit OptionField(const google::protobuf::FieldDescriptor& field);

  absl::Status ValidateCount(uint64_t count) const;
  absl::Status ValidateDuration(const google::protobuf::Duration& duration) const;
  absl::Status ValidateText(const std::string& text) const;
  absl::Status Invalid(absl::string_view problem) const;

  const google::protobuf::FieldDescriptor* field_;
  std::string name_;
  Type type_;
  std::vector<std::string> choices_;
};

// Whether `text` has no control character but tabs, as an HTTP header's value must.
bool IsOneLine(absl::string_view text);

}  // namespace parallax::coordinator

#endif  // PARALLAX_COORDINATOR_PROJECT_OPTION_FIELD_H_
