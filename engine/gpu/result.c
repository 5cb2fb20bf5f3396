#include "gpu/result.h"

#include <string.h>

typedef struct ResultInfo {
    ErrorCode code;
    const char *message;
} ResultInfo;

static ResultInfo get_result_info(VkResult result) {
    switch (result) {
    case VK_ERROR_OUT_OF_HOST_MEMORY: return (ResultInfo){ERROR_OUT_OF_MEMORY, "out of memory"};
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return (ResultInfo){ERROR_OUT_OF_MEMORY, "out of GPU memory; try a smaller --size or --samples 1"};
    case VK_ERROR_TOO_MANY_OBJECTS:
        return (ResultInfo){ERROR_OUT_OF_MEMORY, "the GPU driver's object limit was reached"};
    case VK_ERROR_MEMORY_MAP_FAILED:
        return (ResultInfo){ERROR_OUT_OF_MEMORY, "GPU memory could not be mapped"};
    case VK_ERROR_DEVICE_LOST:
        return (ResultInfo){ERROR_DEVICE_LOST, "the GPU was lost: its driver crashed or was reset"};
    case VK_ERROR_SURFACE_LOST_KHR: return (ResultInfo){ERROR_SURFACE_LOST, "the window's surface was lost"};
    case VK_ERROR_INITIALIZATION_FAILED:
        return (ResultInfo){ERROR_FAILED, "the GPU driver failed to initialise"};
    default: return (ResultInfo){ERROR_FAILED, "the GPU driver reported an error"};
    }
}

void gpu_set_result_error(VkResult result, const char *call, Error *error) {
    ResultInfo info = get_result_info(result);
    error_set_code(error, info.code, "%s (%.*s returned %d)", info.message, (int)strcspn(call, "("), call,
                   result);
}
