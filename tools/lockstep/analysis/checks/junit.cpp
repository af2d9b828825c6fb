#include <fmt/core.h>

#include <algorithm>
#include <lockstep/analysis/checks/junit.hpp>
#include <lockstep/analysis/exports/xml.hpp>
#include <ostream>

namespace lockstep::detail {

void write_junit(const std::vector<CheckResult>& results, std::ostream& out) {
  const auto failed = [](const CheckResult& result) { return !result.faults.empty(); };
  out << fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="verify" tests="{}" failures="{}">
)",
                     results.size(), std::ranges::count_if(results, failed));
  for (const CheckResult& result : results) {
    out << fmt::format(R"(    <testcase classname="verify" name="{}" time="{:.3f}">)",
                       xml_text(result.name), result.seconds);
    if (failed(result)) {
      out << fmt::format(R"(<failure message="{}">)", xml_text(result.faults.front()));
      for (const std::string& fault : result.faults) out << xml_text(fault) << '\n';
      out << "</failure>";
    }
    out << "</testcase>\n";
  }
  out << "  </testsuite>\n</testsuites>\n";
}

}  // namespace lockstep::detail
