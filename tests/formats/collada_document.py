"""Writes small Collada files. The default geometry is the triangle (0, 0, 0), (1, 0, 0), (0, 0, 2)."""
from collections.abc import Sequence

TRIANGLE = (0, 0, 0, 1, 0, 0, 0, 0, 2)


def format_numbers(values: Sequence[object]) -> str:
    return " ".join(map(str, values))


def make_translation(x: float, y: float, z: float) -> list[float]:
    return [1, 0, 0, x, 0, 1, 0, y, 0, 0, 1, z, 0, 0, 0, 1]


def make_source(name: str, values: Sequence[object], stride: int = 1, parameters: str = "") -> str:
    array = "Name_array" if isinstance(values[0], str) else "float_array"
    fields = "".join(f'<param name="{parameter}" type="float"/>' for parameter in parameters)
    return (f'<source id="{name}"><{array} id="{name}-array" count="{len(values)}">{format_numbers(values)}</{array}>'
            f'<technique_common><accessor source="#{name}-array" count="{len(values) // stride}" stride="{stride}">'
            f'{fields}</accessor></technique_common></source>')


def make_input(semantic: str, source: str, extra: str = "") -> str:
    return f'<input semantic="{semantic}" source="#{source}" {extra}/>'


def make_geometry(name: str = "part", positions: Sequence[float] = TRIANGLE, primitives: str = "",
                  sources: str = "") -> str:
    """In `primitives`, VERTEX_INPUT stands for the input of the vertices."""
    primitives = primitives or '<triangles count="1">VERTEX_INPUT<p>0 1 2</p></triangles>'
    primitives = primitives.replace("VERTEX_INPUT", make_input("VERTEX", f"{name}-vertices", 'offset="0"'))
    return (f'<geometry id="{name}"><mesh>{make_source(f"{name}-positions", positions, 3, "XYZ")}{sources}'
            f'<vertices id="{name}-vertices">{make_input("POSITION", f"{name}-positions")}</vertices>'
            f'{primitives}</mesh></geometry>')


def make_skin(name: str, source: str, joints: dict[str, Sequence[float]], influences: Sequence[dict[int, float]],
              bind_shape: Sequence[float] = tuple(make_translation(0, 0, 0))) -> str:
    """`joints` gives the inverse bind matrices, and `influences` each vertex's weights by joint index."""
    pairs = [pair for vertex in influences for pair in vertex.items()]
    indices = [index for i, (joint, _) in enumerate(pairs) for index in (joint, i)]
    return (f'<controller id="{name}"><skin source="#{source}">'
            f'<bind_shape_matrix>{format_numbers(bind_shape)}</bind_shape_matrix>'
            + make_source(f"{name}-joints", list(joints))
            + make_source(f"{name}-matrices", [value for matrix in joints.values() for value in matrix], 16)
            + make_source(f"{name}-weights", [weight for _, weight in pairs])
            + f'<joints>{make_input("JOINT", f"{name}-joints")}{make_input("INV_BIND_MATRIX", f"{name}-matrices")}'
            + '</joints><vertex_weights>' + make_input("JOINT", f"{name}-joints", 'offset="0"')
            + make_input("WEIGHT", f"{name}-weights", 'offset="1"')
            + f'<vcount>{format_numbers([len(vertex) for vertex in influences])}</vcount>'
            + f'<v>{format_numbers(indices)}</v></vertex_weights></skin></controller>')


def make_morph(name: str, source: str, weights: dict[str, float], method: str = "NORMALIZED") -> str:
    return (f'<controller id="{name}"><morph source="#{source}" method="{method}">'
            + make_source(f"{name}-targets", list(weights)) + make_source(f"{name}-weights", list(weights.values()))
            + f'<targets>{make_input("MORPH_TARGET", f"{name}-targets")}'
            + f'{make_input("MORPH_WEIGHT", f"{name}-weights")}</targets></morph></controller>')


def make_animation(name: str, target: str, times: Sequence[float], values: Sequence[float],
                   interpolation: str = "LINEAR", **tangents: Sequence[float]) -> str:
    arrays: dict[str, Sequence[object]] = {"INPUT": times, "OUTPUT": values,
                                           "INTERPOLATION": [interpolation] * len(times), **tangents}
    sources = "".join(make_source(f"{name}-{key}", array, len(array) // len(times)) for key, array in arrays.items())
    inputs = "".join(make_input(key, f"{name}-{key}") for key in arrays)
    return (f'<animation id="{name}">{sources}<sampler id="{name}-sampler">{inputs}</sampler>'
            f'<channel source="#{name}-sampler" target="{target}"/></animation>')


def make_document(nodes: str, asset: str = "", **libraries: str) -> str:
    libraries.setdefault("geometries", make_geometry())
    body = "".join(f"<library_{name}>{text}</library_{name}>\n" for name, text in libraries.items())
    return ('<?xml version="1.0"?>\n<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">\n'
            f'<asset>{asset}</asset>\n{body}'
            f'<library_visual_scenes><visual_scene id="scene">{nodes}</visual_scene></library_visual_scenes>\n'
            '<scene><instance_visual_scene url="#scene"/></scene></COLLADA>\n')
