// Upper bounds on what a file may declare. docs/formats.md lists them.
#pragma once

#include <stdint.h>

constexpr uint32_t MAX_VERTEX_COUNT = 250'000'000;
constexpr uint32_t MAX_PRIMITIVE_COUNT = 250'000'000; // per topology, before instancing
constexpr uint32_t MAX_CORNER_COUNT = 3 * MAX_PRIMITIVE_COUNT;
constexpr uint32_t MAX_INSTANCED_PRIMITIVE_COUNT = 4'000'000'000; // per topology
constexpr uint32_t MAX_POLYGON_CORNER_COUNT = 1'000'000;

constexpr uint32_t MAX_INSTANCE_COUNT = 2'000'000;
constexpr uint32_t MAX_NODE_COUNT = 2'000'000;
constexpr int MAX_NODE_DEPTH = 1000;            // the number of a node's ancestors
constexpr uint32_t MAX_NODE_NAME_LENGTH = 1024; // in bytes; a longer name is truncated

constexpr uint32_t MAX_PART_COUNT = 100'000; // OBJ's groups and objects, or STL's solids, that get nodes
constexpr uint32_t MAX_JOINT_SET_COUNT = 64; // JOINTS_n attributes, of four joints each, in a glTF primitive
constexpr uint32_t MAX_MORPH_TARGET_COUNT = 10'000; // in a mesh

constexpr uint32_t MAX_MATERIAL_COUNT = 100'000;
constexpr uint32_t MAX_TEXTURE_COUNT = 4096;
constexpr uint32_t MAX_TEXTURE_DIMENSION = 16'384;
constexpr uint32_t MAX_TOTAL_TEXEL_COUNT = 1 << 30;

constexpr uint32_t MAX_DEPENDENCY_COUNT = 1'000'000;
constexpr uint32_t MAX_LINE_LENGTH = 64 << 20; // in bytes
