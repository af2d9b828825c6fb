// A model with the faults that users really make, one at a time.
#pragma once

#include <lockstep/kernel.hpp>

lockstep::Model faulty_model();
