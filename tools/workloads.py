"""Makes the models that tools/benchmark times, from formulas and a seed."""
import io
import json
import struct
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image


class Mesh(NamedTuple):
    points: NDArray[np.float32]
    triangles: NDArray[np.uint32]


def torus_grid(around: int, across: int) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.uint32]]:
    """The two angles of each vertex of a closed grid, and its triangles."""
    row, column = np.divmod(np.arange(around * across), across)
    corner = [(row + down) % around * across + (column + right) % across for down in (0, 1) for right in (0, 1)]
    triangles = np.stack([corner[i] for i in (0, 2, 3, 0, 3, 1)], axis=1).reshape(-1, 3)
    return row * 2 * np.pi / around, column * 2 * np.pi / across, triangles.astype(np.uint32)


def knot(triangle_count: int, noise: float = 0.02, holes: bool = True) -> Mesh:
    """Like a scan: a thick trefoil knot with carving, sensor noise, and holes that show its inside."""
    across = round((triangle_count / 12) ** 0.5)
    t, angle, triangles = torus_grid(6 * across, across)
    spine = np.stack([np.sin(t) + 2 * np.sin(2 * t), np.cos(t) - 2 * np.cos(2 * t), -1.3 * np.sin(3 * t)], axis=1)
    ahead = np.roll(spine, -across, axis=0) - spine
    side = np.cross(ahead, [0, 0, 1])
    side /= np.linalg.norm(side, axis=1, keepdims=True)
    above = np.cross(ahead, side) / np.linalg.norm(ahead, axis=1, keepdims=True)
    radius = 0.72 + 0.06 * np.sin(5 * angle + 18 * t) + 0.008 * np.sin(23 * angle) * np.sin(131 * t)
    radius += np.random.default_rng(1).normal(0, noise * 4.5 / across, len(t))
    points = spine + radius[:, None] * (np.cos(angle)[:, None] * side - np.sin(angle)[:, None] * above)
    if holes:
        triangles = triangles[(np.sin(7 * t) * np.cos(angle + 2 * t))[triangles[:, 0]] < 0.985]
    return Mesh(points.astype(np.float32), triangles)


def gear() -> Mesh:
    """Like a CAD part: 13,824 triangles, with flat sides and sharp edges."""
    t, angle, triangles = torus_grid(216, 32)
    outward, upward = (np.clip(np.sqrt(2) * wave(angle), -1, 1) for wave in (np.cos, np.sin))
    rim = 0.45 + 0.05 * np.clip(2 * np.sin(9 * t), -1, 1)
    radius = 0.15 + (rim - 0.15) * (outward + 1) / 2
    return Mesh(np.stack([radius * np.cos(t), radius * np.sin(t), 0.15 * upward], axis=1).astype(np.float32), triangles)


def leaves(count: int) -> Mesh:
    """Loose triangles, which nothing can simplify."""
    random = np.random.default_rng(2)
    stems = np.repeat(random.standard_normal((count, 3)), 3, axis=0)
    points = stems + random.uniform(-0.023, 0.023, stems.shape)
    return Mesh(points.astype(np.float32), np.arange(3 * count, dtype=np.uint32).reshape(-1, 3))


def as_ply(mesh: Mesh) -> bytes:
    lines = ["ply", "format binary_little_endian 1.0", f"element vertex {len(mesh.points)}",
             *(f"property float {axis}" for axis in "xyz"), f"element face {len(mesh.triangles)}",
             "property list uchar uint vertex_indices", "end_header\n"]
    faces = np.insert(np.ascontiguousarray(mesh.triangles).view(np.uint8), 0, 3, axis=1)
    return "\n".join(lines).encode() + mesh.points.tobytes() + faces.tobytes()


def as_stl(mesh: Mesh) -> bytes:
    corners = mesh.points[mesh.triangles].reshape(-1, 9).view(np.uint8)
    return struct.pack("<80xI", len(corners)) + np.pad(corners, ((0, 0), (12, 2))).tobytes()


def as_obj(mesh: Mesh) -> bytes:
    vertices = "v %.6f %.6f %.6f\n" * len(mesh.points) % tuple(mesh.points.ravel().tolist())
    return (vertices + "f %d %d %d\n" * len(mesh.triangles) % tuple((mesh.triangles + 1).ravel().tolist())).encode()


def smooth_normals(mesh: Mesh) -> NDArray[np.float32]:
    a, b, c = np.moveaxis(mesh.points[mesh.triangles], 1, 0)
    sums = np.full_like(mesh.points, 1e-12)
    np.add.at(sums, mesh.triangles, np.cross(b - a, c - a)[:, None])
    return sums / np.linalg.norm(sums, axis=1, keepdims=True)


def as_glb(mesh: Mesh, nodes: list[dict[str, object]], textured: bool = False) -> bytes:
    arrays = [mesh.triangles.ravel(), mesh.points, smooth_normals(mesh)]
    attributes = {"POSITION": 1, "NORMAL": 2}
    surface: dict[str, object] = {"metallicFactor": 0, "roughnessFactor": 0.6}
    picture = io.BytesIO()
    if textured:
        arrays.append(np.ascontiguousarray(mesh.points[:, :2] / 3))
        attributes["TEXCOORD_0"] = 3
        surface["baseColorTexture"] = {"index": 0}
        Image.effect_mandelbrot((2048, 2048), (-1.5, -1, 0.5, 1), 60).convert("RGB").save(picture, "JPEG")
    chunks = [array.tobytes() for array in arrays] + [picture.getvalue() + bytes(4 - picture.tell() % 4)]
    starts = np.cumsum([0] + [len(chunk) for chunk in chunks]).tolist()
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": list(range(len(nodes)))}],
        "nodes": [{"mesh": 0, **node} for node in nodes],
        "meshes": [{"primitives": [{"indices": 0, "attributes": attributes, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": surface, "doubleSided": True}],
        "accessors": [{"bufferView": i, "count": len(array), "componentType": 5126 if i else 5125,
                       "type": f"VEC{array.shape[1]}" if i else "SCALAR",
                       **({"min": array.min(0).tolist(), "max": array.max(0).tolist()} if i == 1 else {})}
                      for i, array in enumerate(arrays)],
        "bufferViews": [{"buffer": 0, "byteOffset": start, "byteLength": len(chunk)}
                        for start, chunk in zip(starts, chunks)],
        "buffers": [{"byteLength": starts[-1]}],
        **({"textures": [{"source": 0}], "images": [{"bufferView": 4, "mimeType": "image/jpeg"}]} if textured else {}),
    }
    text = json.dumps(document).encode()
    parts = ((b"JSON", text.ljust((len(text) + 3) // 4 * 4)), (b"BIN\0", b"".join(chunks)))
    body = b"".join(struct.pack("<I", len(data)) + kind + data for kind, data in parts)
    return b"glTF" + struct.pack("<II", 2, 12 + len(body)) + body


def gear_stack() -> bytes:
    random = np.random.default_rng(3)
    nodes: list[dict[str, object]] = []
    for place in np.ndindex(20, 5, 20):
        turn = random.standard_normal(4)
        nodes.append({"translation": [1.3 * at for at in place], "rotation": (turn / np.linalg.norm(turn)).tolist()})
    return as_glb(gear(), nodes)


def cloud() -> bytes:
    points = np.random.default_rng(4).permutation(knot(4_000_000).points)
    return as_ply(Mesh(points, np.empty((0, 3), np.uint32)))


def cube() -> bytes:
    points = np.array(list(np.ndindex(2, 2, 2)), np.float32) * 2 - 1
    quads = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]], np.uint32)
    return as_obj(Mesh(points, quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)))


MODELS: dict[str, Callable[[], bytes]] = {
    "cube.obj": cube,
    "knot-70k.obj": lambda: as_obj(knot(70_000)),
    "knot-1m.ply": lambda: as_ply(knot(1_000_000)),
    "knot-1m.stl": lambda: as_stl(knot(1_000_000)),
    "knot-1m.obj": lambda: as_obj(knot(1_000_000)),
    "knot-1m.glb": lambda: as_glb(knot(1_000_000), [{}]),
    "knot-4m.ply": lambda: as_ply(knot(4_000_000)),
    "textured-200k.glb": lambda: as_glb(knot(200_000), [{}], textured=True),
    "gears-28m.glb": gear_stack,
    "leaves-500k.ply": lambda: as_ply(leaves(500_000)),
    "points-2m.ply": cloud,
}


def write_missing(folder: Path) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    for name, make in MODELS.items():
        if not (folder / name).exists():
            unfinished = folder / "unfinished"
            unfinished.write_bytes(make())
            unfinished.rename(folder / name)
    return [folder / name for name in MODELS]
