#ifndef PARALLAX_BASE_TESTING_TEST_FOLDER_H_
#define PARALLAX_BASE_TESTING_TEST_FOLDER_H_

#include <filesystem>
#include <string>

#include "gtest/gtest.h"

namespace parallax::base {

// An empty folder, named after the running test.
inline std::string FreshTestFolder() {
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  std::string path = testing::TempDir() + test.test_suite_name() + "." + test.name();
  std::filesystem::remove_all(path);
  std::filesystem::create_directories(path);
  return path;
}

}  // namespace parallax::base

#endif  // PARALLAX_BASE_TESTING_TEST_FOLDER_H_
