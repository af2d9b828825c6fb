// Results of checks, in the XML that CI systems read.
#pragma once

#include <iosfwd>
#include <string>
#include <vector>

namespace lockstep::detail {

struct CheckResult {
  std::string name;
  std::vector<std::string> faults;  ///< None if it passed.
  double seconds = 0;
};

void write_junit(const std::vector<CheckResult>& results, std::ostream& out);

}  // namespace lockstep::detail
