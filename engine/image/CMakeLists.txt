pkg_check_modules(libdeflate REQUIRED IMPORTED_TARGET libdeflate)

tripod_module(image
    SOURCES png.c texture.c
    PUBLIC tripod_base tripod_math
    PRIVATE PkgConfig::libdeflate PkgConfig::stb)
