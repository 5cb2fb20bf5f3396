// The controllers that every rig has. They use only the public plugin API.
#pragma once

#include <tripod/controller.h>

extern const tripod_controller tripod_orbit, tripod_fps, tripod_focus;
