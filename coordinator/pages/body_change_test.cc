#include "coordinator/pages/body_change.h"

#include <cstdint>
#include <optional>
#include <string>

#include "gtest/gtest.h"

namespace parallax::coordinator {
namespace {

internal::StoredResponse File(const std::string& etag, std::optional<uint64_t> bytes,
                              bool is_lower_bound = false) {
  internal::StoredResponse file;
  internal::Header& header = *file.add_headers();
  header.set_name("etag");
  header.set_value(etag);
  if (bytes) {
    file.mutable_length()->set_bytes(*bytes);
    file.mutable_length()->set_is_lower_bound(is_lower_bound);
  }
  return file;
}

TEST(DroppedBody, DiffersInAValidatorOrTheLength) {
  EXPECT_FALSE(DroppedBodyDiffers(File("1", 9), File("W/1", 9)));
  EXPECT_TRUE(DroppedBodyDiffers(File("1", 9), File("2", 9)));
  EXPECT_TRUE(DroppedBodyDiffers(File("1", 9), File("1", 8)));
  EXPECT_TRUE(DroppedBodyDiffers(File("", 9), File("", 10, /*is_lower_bound=*/true)));
}

TEST(DroppedBody, WhatOnlyOneResponseTellsIsNoChange) {
  EXPECT_FALSE(DroppedBodyDiffers(File("1", std::nullopt), File("1", 9)));
  EXPECT_FALSE(DroppedBodyDiffers(File("", 9), File("1", 9)));
  EXPECT_FALSE(DroppedBodyDiffers(File("", 9), File("", 5, /*is_lower_bound=*/true)));
  EXPECT_FALSE(DroppedBodyDiffers(File("", 7, true), File("", 5, true)));
}

}  // namespace
}  // namespace parallax::coordinator
