#include "coordinator/project/option_field.h"

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "base/clock.h"
#include "base/log.h"
#include "base/status_macros.h"
#include "base/text/json_writer.h"
#include "base/text/units.h"
#include "google/protobuf/util/message_differencer.h"
#include "re2/re2.h"

namespace parallax::coordinator {
namespace {

using google::protobuf::FieldDescriptor;
using enum OptionField::Type;

const google::protobuf::Reflection& Reflection() { return *v1::CrawlOptions::GetReflection(); }

[[noreturn]] void BadDeclaration(const FieldDescriptor& field, absl::string_view problem) {
  base::Log(base::LogLevel::kError, problem, {{"field", field.full_name()}});
  std::abort();
}

bool Is64Bit(const FieldDescriptor& field) {
  return field.cpp_type() == FieldDescriptor::CPPTYPE_UINT64;
}

OptionField::Type TypeOf(const FieldDescriptor& field, const v1::Flag& flag) {
  const FieldDescriptor::CppType type = field.cpp_type();
  if (flag.custom_parser() || field.type() == FieldDescriptor::TYPE_STRING) return kText;
  if (field.is_repeated()) BadDeclaration(field, "a repeated flag must be text");
  if (type == FieldDescriptor::CPPTYPE_BOOL && flag.default_value().empty()) return kSwitch;
  if (type == FieldDescriptor::CPPTYPE_ENUM) return kChoice;
  if (field.message_type() == google::protobuf::Duration::descriptor()) return kDuration;
  if ((type == FieldDescriptor::CPPTYPE_UINT32 || Is64Bit(field)) && field.has_presence()) {
    return kCount;
  }
  BadDeclaration(field, "flag.proto does not allow a flag of this type");
}

}  // namespace

const std::vector<OptionField>& OptionField::All() {
  static const std::vector<OptionField> kAll = [] {
    std::vector<OptionField> all;
    const google::protobuf::Descriptor& message = *v1::CrawlOptions::descriptor();
    for (int i = 0; i < message.field_count(); ++i) {
      const FieldDescriptor& field = *message.field(i);
      if (field.options().HasExtension(v1::flag)) all.push_back(OptionField(field));
    }
    return all;
  }();
  return kAll;
}

OptionField::OptionField(const FieldDescriptor& field)
    : field_(&field),
      name_(flag().name().empty() ? absl::StrReplaceAll(field.name(), {{"_", "-"}})
                                  : flag().name()),
      type_(TypeOf(field, flag())) {
  if (flag().group() == v1::FLAG_GROUP_UNSPECIFIED || flag().help().empty()) {
    BadDeclaration(field, "a flag needs a group and help");
  }
  if (type_ != kChoice) return;
  // The first value of an enum is UNSPECIFIED.
  for (int i = 1; i < field.enum_type()->value_count(); ++i) {
    choices_.push_back(base::EnumWord(field.enum_type(), field.enum_type()->value(i)->number()));
  }
}

uint64_t OptionField::max() const {
  if (flag().has_max()) return flag().max();
  return Is64Bit(*field_) ? UINT64_MAX : UINT32_MAX;
}

bool OptionField::Parse(absl::string_view text, v1::CrawlOptions& options) const {
  switch (type_) {
    case kSwitch: {
      bool on = false;
      if (!absl::SimpleAtob(text, &on)) return false;
      Reflection().SetBool(&options, field_, on);
      break;
    }
    case kChoice: {
      const auto choice = std::ranges::find(choices_, text);
      if (choice == choices_.end()) return false;
      const int index = static_cast<int>(choice - choices_.begin()) + 1;
      Reflection().SetEnum(&options, field_, field_->enum_type()->value(index));
      break;
    }
    case kCount:
      if (uint64_t wide = 0; Is64Bit(*field_) && absl::SimpleAtoi(text, &wide)) {
        Reflection().SetUInt64(&options, field_, wide);
      } else if (uint32_t narrow = 0; absl::SimpleAtoi(text, &narrow)) {
        Reflection().SetUInt32(&options, field_, narrow);
      } else {
        return false;
      }
      break;
    case kDuration: {
      const std::optional<absl::Duration> duration = base::ReadDuration(text);
      if (!duration) return false;
      Reflection().MutableMessage(&options, field_)->CopyFrom(base::ToProto(*duration));
      break;
    }
    case kText:
      if (is_repeated()) {
        Reflection().AddString(&options, field_, std::string(text));
      } else {
        Reflection().SetString(&options, field_, std::string(text));
      }
      break;
  }
  return true;
}

void OptionField::FillDefault(v1::CrawlOptions& options) const {
  if (flag().default_value().empty()) return;
  const bool is_set = is_repeated() ? Reflection().FieldSize(options, field_) > 0
                                    : Reflection().HasField(options, field_);
  if (!is_set && !Parse(flag().default_value(), options)) {
    BadDeclaration(*field_, "the default is not of the flag's type");
  }
}

absl::Status OptionField::Validate(const v1::CrawlOptions& options) const {
  if (flag().custom_parser()) return absl::OkStatus();
  if (is_repeated()) {
    for (int i = 0; i < Reflection().FieldSize(options, field_); ++i) {
      RETURN_IF_ERROR(ValidateText(Reflection().GetRepeatedString(options, field_, i)));
    }
    return absl::OkStatus();
  }
  if (!Reflection().HasField(options, field_)) return absl::OkStatus();
  switch (type_) {
    case kSwitch:
      break;
    case kChoice:
      if (const int number = Reflection().GetEnumValue(options, field_);
          field_->enum_type()->FindValueByNumber(number) == nullptr) {
        return Invalid(absl::StrCat(number, " is not a known ", field_->enum_type()->name()));
      }
      break;
    case kCount:
      return ValidateCount(Is64Bit(*field_) ? Reflection().GetUInt64(options, field_)
                                            : Reflection().GetUInt32(options, field_));
    case kDuration:
      return ValidateDuration(
          static_cast<const google::protobuf::Duration&>(Reflection().GetMessage(options, field_)));
    case kText:
      return ValidateText(Reflection().GetString(options, field_));
  }
  return absl::OkStatus();
}

bool OptionField::Differs(const v1::CrawlOptions& a, const v1::CrawlOptions& b) const {
  const std::vector fields = {field_};
  return !google::protobuf::util::MessageDifferencer().CompareWithFields(a, b, fields, fields);
}

absl::Status OptionField::ValidateCount(uint64_t count) const {
  const uint64_t min = flag().min();
  if (count >= min && count <= max()) return absl::OkStatus();
  if (!flag().has_max()) return Invalid(absl::StrCat("must be at least ", min));
  if (min == 0) return Invalid(absl::StrCat("must be at most ", max()));
  return Invalid(absl::StrCat("must be from ", min, " to ", max()));
}

absl::Status OptionField::ValidateDuration(const google::protobuf::Duration& duration) const {
  const absl::Duration value = base::FromProto(duration);
  if (flag().positive() && value <= absl::ZeroDuration()) return Invalid("must be above zero");
  return value < absl::ZeroDuration() ? Invalid("must not be negative") : absl::OkStatus();
}

absl::Status OptionField::ValidateText(const std::string& text) const {
  if (!flag().regex()) return IsOneLine(text) ? absl::OkStatus() : Invalid("must be one line");
  const RE2 compiled(text, RE2::Quiet);
  if (compiled.ok()) return absl::OkStatus();
  return Invalid(absl::StrCat("\"", text, "\" is not a regular expression: ", compiled.error()));
}

absl::Status OptionField::Invalid(absl::string_view problem) const {
  return absl::InvalidArgumentError(absl::StrCat(name_, " ", problem));
}

bool IsOneLine(absl::string_view text) {
  return std::ranges::none_of(text, [](char c) { return c != '\t' && absl::ascii_iscntrl(c); });
}

}  // namespace parallax::coordinator
