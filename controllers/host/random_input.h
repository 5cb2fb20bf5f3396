// Seeded random input for a RigHarness.
#pragma once

#include "rig_harness.h"

// Sends one event or sets one parameter, then advances by a random time. Some of the values are extreme.
// `seed` is the generator's state.
void rig_harness_send_random_event(RigHarness *harness, uint64_t *seed);
