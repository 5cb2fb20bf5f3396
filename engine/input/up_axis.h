#pragma once

#include <stdint.h>

typedef enum UpAxis : uint8_t { UP_FROM_FILE, UP_Y, UP_Z } UpAxis;
