// A model: a name, a function that sets a simulation up, and the defaults for running it.
#pragma once

#include <functional>
#include <lockstep/values/input/params.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace lockstep {

class Simulation;

namespace detail {

/// A function `void(Context&, const Params&)`, with the type of its parameters hidden.
template <class Context>
class Configurable {
 public:
  struct Configured {
    ParamTexts params;  ///< Defaults included.
    std::function<void(Context&)> apply;
  };

  template <HasParams P>
  Configurable(void (*function)(Context&, const P&))
      : params_(describe_params<P>), configure_([function](const Input& input) {
          // Shared, so that agents may keep a reference to it while the Configured exists.
          const auto kept = std::make_shared<const P>(read_params<P>(input, "parameter"));
          return Configured{texts_of(*kept),
                            [function, kept](Context& context) { function(context, *kept); }};
        }) {}

  Configurable(void (*function)(Context&))
      : params_(describe_params<NoParams>), configure_([function](const Input& input) {
          read_params<NoParams>(input, "parameter");
          return Configured{{}, function};
        }) {}

  template <class Result, class... Others>
  Configurable(Result (* /*function*/)(Others...)) {
    static_assert(
        sizeof(Result*) == 0,
        "a set-up is void f(Simulation&), or void f(Simulation&, const Params&) where Params "
        "declares `params`; a watcher type's takes Watching& in place of Simulation&");
  }

  [[nodiscard]] std::vector<ParamInfo> params() const { return params_(); }

  /// Checks a JSON object of parameter values, and binds them to the function.
  [[nodiscard]] Configured configure(const Input& values) const { return configure_(values); }

 private:
  std::vector<ParamInfo> (*params_)();
  std::function<Configured(const Input&)> configure_;
};

}  // namespace detail

struct Model {
  std::string name;
  std::string summary{};
  detail::Configurable<Simulation> set_up;
  Tick ticks = never;                   ///< The default limit.
  std::vector<std::string> watchers{};  ///< The default watchers, spelled as for --watch.

  /// The fewest ticks between stored digests, or 0 for none. Left out, it follows the population.
  std::optional<Tick> fingerprint_every{};
};

}  // namespace lockstep
