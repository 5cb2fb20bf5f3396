#pragma once

#include <glib.h>

// Returns the paths of the .so files in the plugin directories, in order of precedence. The array owns them.
GPtrArray *discovery_list_libraries();
