// Everything that a model needs, but for the spaces of spaces.hpp.
#pragma once

#include <lockstep/api/model.hpp>
#include <lockstep/api/named_activator.hpp>
#include <lockstep/api/self.hpp>
#include <lockstep/api/simulation.hpp>
#include <lockstep/styles/procedures/resource.hpp>
#include <lockstep/values/numbers/maths.hpp>
#include <lockstep/world/environment/global.hpp>
