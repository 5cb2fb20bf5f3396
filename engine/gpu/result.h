#pragma once

#include "base/error.h"

#include <volk.h>

// Sets the error code and the message for a failed `call`, which may be a whole call expression.
void gpu_set_result_error(VkResult result, const char *call, Error *error);

[[nodiscard]] static inline bool gpu_check_result(VkResult result, const char *call, Error *error) {
    if (result < VK_SUCCESS)
        gpu_set_result_error(result, call, error);
    return result >= VK_SUCCESS;
}

// True unless the Vulkan call returns an error code, which then fills `error`.
#define GPU_CHECK(call, error) gpu_check_result(call, #call, error)
