// Everything that a model needs, but for the spaces of spaces.hpp.
#pragma once

#include <lockstep/agents/describe.hpp>
#include <lockstep/agents/self.hpp>
#include <lockstep/environment/global.hpp>
#include <lockstep/model/model.hpp>
#include <lockstep/numbers/maths.hpp>
#include <lockstep/parallel/parallel_activator.hpp>
#include <lockstep/procedures/resource.hpp>
#include <lockstep/procedures/self_procedures.hpp>
#include <lockstep/scheduling/pass.hpp>
#include <lockstep/simulation.hpp>
#include <lockstep/tasks/workshop.hpp>
#include <lockstep/watching/watcher.hpp>
