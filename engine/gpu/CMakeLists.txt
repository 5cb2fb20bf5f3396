find_path(VOLK_INCLUDE_DIR volk.h REQUIRED)

tripod_module(gpu
    SOURCES
        buffer.c
        capabilities.c
        debug.c
        deletion_queue.c
        descriptor.c
        device.c
        frame.c
        image.c
        instance.c
        memory.c
        physical_device.c
        pipeline.c
        pipeline_cache.c
        queue.c
        readback_ring.c
        result.c
        staging_ring.c
        swapchain.c
        timer.c
        volk.c
    PUBLIC tripod_base
    PRIVATE ${CMAKE_DL_LIBS})
target_include_directories(tripod_gpu SYSTEM PUBLIC ${VOLK_INCLUDE_DIR})
if(TRIPOD_SANITIZE MATCHES address)
    target_sources(tripod_gpu INTERFACE ${PROJECT_SOURCE_DIR}/tests/support/leak_checking.c)
endif()
