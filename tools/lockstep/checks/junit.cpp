#include <fmt/format.h>

#include <boost/property_tree/xml_parser.hpp>
#include <lockstep/checks/junit.hpp>
#include <lockstep/cli/output.hpp>
#include <nlohmann/json.hpp>

namespace lockstep {
namespace {

// XML can hold neither control characters nor bytes that are not UTF-8.
std::string for_xml(const std::string& text) {
  return Report::parse(to_text(Report(to_text(schema::Value(text))))).get<std::string>();
}

}  // namespace

void write_junit(const std::vector<CheckResult>& results, std::ostream& out) {
  boost::property_tree::ptree document;
  auto& suite = document.add("testsuites.testsuite", "");
  suite.put("<xmlattr>.name", "verify");
  suite.put("<xmlattr>.tests", results.size());
  suite.put("<xmlattr>.failures", std::ranges::count_if(results, [](const CheckResult& result) {
              return !result.faults.empty();
            }));
  for (const CheckResult& result : results) {
    auto& test = suite.add("testcase", "");
    test.put("<xmlattr>.classname", "verify");
    test.put("<xmlattr>.name", for_xml(result.name));
    test.put("<xmlattr>.time", fmt::format("{:.3f}", result.seconds));
    if (result.faults.empty()) continue;
    std::string lines;
    for (const std::string& fault : result.faults) lines += for_xml(fault) + '\n';
    test.add("failure", lines).put("<xmlattr>.message", for_xml(result.faults.front()));
  }
  write_xml(out, document, boost::property_tree::xml_writer_settings<std::string>(' ', 2));
}

}  // namespace lockstep
