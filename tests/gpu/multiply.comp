#version 450

layout(local_size_x = 64) in;
layout(constant_id = 0) const uint factor = 1u;
layout(push_constant) uniform Constants { uint addend; };
layout(binding = 0) buffer Values { uint values[]; };

void main() {
    values[gl_GlobalInvocationID.x] = values[gl_GlobalInvocationID.x] * factor + addend;
}
