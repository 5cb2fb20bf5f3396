// The pipeline cache's file. Hooks stand in for the driver's data, since lavapipe has none.
#include "hooks.h"
#include "require_ok.h"

#include "gpu/device.h"

#include <glib/gstdio.h>
#include <sys/stat.h>

static struct {
    const char *data;  // what the driver saves
    char *loaded_data; // what it was last created with; nullptr for nothing
    uint32_t version;
    bool fails_to_create;
} driver;

static char *cache_path;

DEFINE_HOOK(VkResult, vkCreatePipelineCache, VkDevice device, const VkPipelineCacheCreateInfo *info,
            const VkAllocationCallbacks *allocator, VkPipelineCache *cache) {
    g_free(driver.loaded_data);
    driver.loaded_data = g_strndup(info->pInitialData, info->initialDataSize);
    VkPipelineCacheCreateInfo empty = {.sType = info->sType};
    return driver.fails_to_create ? VK_ERROR_OUT_OF_HOST_MEMORY
                                  : real_vkCreatePipelineCache(device, &empty, allocator, cache);
}

DEFINE_HOOK(VkResult, vkGetPipelineCacheData, VkDevice, VkPipelineCache, size_t *size, void *data) {
    *size = strlen(driver.data);
    if (data)
        memcpy(data, driver.data, *size);
    return VK_SUCCESS;
}

DEFINE_HOOK(void, vkGetPhysicalDeviceProperties, VkPhysicalDevice device,
            VkPhysicalDeviceProperties *properties) {
    real_vkGetPhysicalDeviceProperties(device, properties);
    properties->driverVersion = driver.version;
}

// Opens and closes a device whose driver saves `data`. Returns the data that it loaded, or "".
static const char *run_device(const char *data) {
    Gpu gpu = {};
    driver.data = data;
    require_ok(gpu_init(&gpu, &(GpuDesc){}, &error));
    g_free(cache_path);
    cache_path = g_strdup(gpu.pipeline_cache.path);
    gpu_deinit(&gpu);
    return driver.loaded_data ? driver.loaded_data : "";
}

static ino_t get_inode() {
    struct stat status;
    require(stat(cache_path, &status) == 0);
    return status.st_ino;
}

TEST(data_persists_and_is_replaced_only_when_changed) {
    assert_string_equal(run_device("first"), "");
    g_autofree char *directory = g_build_filename(getenv("XDG_CACHE_HOME"), "tripod/", nullptr);
    assert_true(g_str_has_prefix(cache_path, directory));
    ino_t inode = get_inode();
    assert_string_equal(run_device("first"), "first");
    assert_int_equal(get_inode(), inode);
    assert_string_equal(run_device("second"), "first");
    assert_int_not_equal(get_inode(), inode); // renamed over the old file, so no reader sees a partial one
    assert_string_equal(run_device("second"), "second");
}

TEST(data_of_another_driver_version_is_ignored) {
    run_device("old");
    driver.version++;
    assert_string_equal(run_device("new"), "");
    assert_string_equal(run_device("new"), "new");
}

TEST(damaged_file_is_ignored_and_replaced) {
    run_device("pipelines");
    g_autofree char *content = nullptr;
    gsize size;
    require(g_file_get_contents(cache_path, &content, &size, nullptr));
    const gsize offsets[] = {0, 5, PIPELINE_CACHE_DIGEST_SIZE, size - 1};
    for (size_t i = 0; i < G_N_ELEMENTS(offsets); i++) {
        require(g_file_set_contents(cache_path, content, (gssize)offsets[i], nullptr));
        assert_string_equal(run_device("pipelines"), "");
        content[offsets[i]] ^= 1;
        require(g_file_set_contents(cache_path, content, (gssize)size, nullptr));
        content[offsets[i]] ^= 1;
        assert_string_equal(run_device("pipelines"), "");
    }
    assert_string_equal(run_device("pipelines"), "pipelines");
}

TEST(unusable_path_or_driver_failure_is_not_an_error) {
    run_device("pipelines");
    driver.fails_to_create = true;
    run_device("lost");
    driver.fails_to_create = false;
    assert_string_equal(run_device("pipelines"), "pipelines");

    require(g_remove(cache_path) == 0 && mkfifo(cache_path, 0600) == 0); // reading it would block
    assert_string_equal(run_device("pipelines"), "");
    require(g_remove(cache_path) == 0 && g_mkdir(cache_path, 0700) == 0);
    assert_string_equal(run_device("pipelines"), "");
    g_autofree char *directory = g_path_get_dirname(cache_path);
    require(g_remove(cache_path) == 0 && g_remove(directory) == 0 &&
            g_file_set_contents(directory, "", 0, nullptr));
    assert_string_equal(run_device("pipelines"), "");
    require(g_remove(directory) == 0);
}

static void remove_tree(const char *path) {
    g_autoptr(GDir) directory = g_dir_open(path, 0, nullptr);
    for (const char *name; directory && (name = g_dir_read_name(directory));) {
        g_autofree char *child = g_build_filename(path, name, nullptr);
        remove_tree(child);
    }
    g_remove(path);
}

int main() {
    static const Hook HOOKS[] = {HOOK(vkCreatePipelineCache), HOOK(vkGetPipelineCacheData),
                                 HOOK(vkGetPhysicalDeviceProperties)};
    g_autofree char *cache_directory = g_dir_make_tmp("tripod-cache-XXXXXX", nullptr);
    require(cache_directory && g_setenv("XDG_CACHE_HOME", cache_directory, TRUE));
    hooks_install(HOOKS, G_N_ELEMENTS(HOOKS));
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(data_persists_and_is_replaced_only_when_changed),
        cmocka_unit_test(data_of_another_driver_version_is_ignored),
        cmocka_unit_test(damaged_file_is_ignored_and_replaced),
        cmocka_unit_test(unusable_path_or_driver_failure_is_not_an_error),
    };
    int failure_count = cmocka_run_group_tests(tests, nullptr, nullptr);
    remove_tree(cache_directory);
    return failure_count;
}
