// Assertions that many tests share.
#pragma once

#include <gmock/gmock.h>

#include <string>

namespace support {

/// The message of the Error that the work throws. It fails the test if there is none.
template <class Error = std::exception>
std::string error_of(auto work) {
  try {
    work();
  } catch (const Error& error) {
    return error.what();
  }
  ADD_FAILURE() << "nothing was thrown";
  return {};
}

}  // namespace support

using support::error_of;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
