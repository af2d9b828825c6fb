// The `console` watcher: prints the maxima of a role's numeric fields.
#include <fmt/core.h>

#include <lockstep/watchers/role_fields.hpp>
#include <ostream>

namespace lockstep::detail {
namespace {

class Console : public Watcher {
 public:
  Console(Watching& watching, const RoleFieldsParams& params)
      : out_(watching.console), fields_(add(RoleFields<NumericProbe>(watching, params))) {}

  void observe() {
    fields_.discover();
    const std::string& role = fields_.role().name();
    std::string line = fmt::format("tick {}: {}.count {}", sim().now(), role, fields_.size());
    for (const NumericProbe& probe : fields_.probes()) {
      line += fmt::format(", {}.{}.max {}", role, probe.field(), probe.max());
    }
    out_ << line << '\n' << std::flush;
  }

 private:
  std::ostream& out_;
  RoleFields<NumericProbe>& fields_;
};

void attach(Watching& watching, const RoleFieldsParams& params) {
  watching.watch(Console(watching, params));
}

}  // namespace

WatcherType console_watcher() {
  return {"console", "Prints a role's count and the maxima of its fields", attach};
}

}  // namespace lockstep::detail
