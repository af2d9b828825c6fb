#include <lockstep/experiments/processes/whereabouts.hpp>

namespace lockstep {
namespace {

Whereabouts of_first_process;

}  // namespace

Whereabouts* Whereabouts::here = &of_first_process;

}  // namespace lockstep
