tripod_module(math PUBLIC tripod_headers PkgConfig::cglm m)
