"""Generates a small animated glTF file."""
import base64
import json
import struct

# Each clip moves the model from the origin to `offset` in `duration` seconds.
CLIPS = {"slide": (2, (4, 0, 0)), "come closer": (4, (0, 0, 4))}


def create_animated_model(clips: dict[str, tuple[float, tuple[float, float, float]]] = CLIPS) -> str:
    """A red square from -1 to 1 that faces +Z, with the material variants "green" and "deep blue"."""
    data, views, accessors = bytearray(), [], []

    def add_accessor(elements: list[tuple[float, ...]]) -> int:
        packed = b"".join(struct.pack(f"<{len(element)}f", *element) for element in elements)
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": len(packed)})
        data.extend(packed)
        accessors.append({"bufferView": len(views) - 1, "componentType": 5126, "count": len(elements),
                          "type": "VEC3" if len(elements[0]) == 3 else "SCALAR",
                          "min": [min(axis) for axis in zip(*elements)], "max": [max(axis) for axis in zip(*elements)]})
        return len(accessors) - 1

    positions = add_accessor([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, -1, 0), (1, 1, 0), (-1, 1, 0)])
    animations = [{"name": name, "channels": [{"sampler": 0, "target": {"node": 0, "path": "translation"}}],
                   "samplers": [{"input": add_accessor([(0,), (duration,)]),
                                 "output": add_accessor([(0, 0, 0), offset])}]}
                  for name, (duration, offset) in clips.items()]
    mappings = [{"material": 1, "variants": [0]}, {"material": 2, "variants": [1]}]
    return json.dumps({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"name": "square", "mesh": 0}, {"camera": 0}],
        "cameras": [{"name": "front", "type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": positions}, "material": 0,
                                    "extensions": {"KHR_materials_variants": {"mappings": mappings}}}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorFactor": color, "metallicFactor": 0}}
                      for color in ([1, 0, 0, 1], [0, 1, 0, 1], [0, 0, 1, 1])],
        "extensionsUsed": ["KHR_materials_variants"],
        "extensions": {"KHR_materials_variants": {"variants": [{"name": "green"}, {"name": "deep blue"}]}},
        "animations": animations, "accessors": accessors, "bufferViews": views,
        "buffers": [{"byteLength": len(data),
                     "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()}]})
