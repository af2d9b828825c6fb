// Grids, planes, turtles, networks and layers, for the models that need them.
#pragma once

#include <lockstep/kernel.hpp>
#include <lockstep/styles/spaces/grid.hpp>
#include <lockstep/styles/spaces/layer.hpp>
#include <lockstep/styles/spaces/network.hpp>
#include <lockstep/styles/spaces/turtles.hpp>
