"""Writes small text FBX files."""
from collections.abc import Sequence

TICKS_PER_SECOND = 46186158000
TRIANGLE = (0, 0, 0, 1, 0, 0, 0, 0, 2)
Properties = dict[str, float | tuple[float, float, float]]


def format_array(name: str, values: Sequence[float]) -> str:
    return f"{name}: *{len(values)} {{\na: {','.join(map(str, values))}\n}}\n"


def format_properties(properties: Properties) -> str:
    lines = []
    for name, value in properties.items():
        if isinstance(value, tuple):
            lines.append(f'P: "{name}", "Vector3D", "", "A",{",".join(map(str, value))}\n')
        else:
            type_name = {float: "double", int: "enum"}[type(value)] if name[:5] != "Local" else "KTime"
            lines.append(f'P: "{name}", "{type_name}", "", "A",{value}\n')
    return f"Properties70: {{\n{''.join(lines)}}}\n"


def make_translation(x: float, y: float, z: float) -> list[float]:
    return [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1]


class FbxDocument:
    """Each add method returns the id of the object that it adds."""

    def __init__(self, settings: Properties | None = None) -> None:
        self.settings = settings or {}
        self.objects: list[str] = []
        self.connections: list[str] = []

    def add_object(self, kind: str, name: str, subtype: str, body: str, parent: int | None, field: str = "") -> int:
        object_id = len(self.objects) + 1
        self.objects.append(f'{kind}: {object_id}, "{name}", "{subtype}" {{\n{body}}}\n')
        if parent is not None:
            self.connect(object_id, parent, field)
        return object_id

    def connect(self, child: int, parent: int, field: str = "") -> None:
        self.connections.append(f'C: "OP",{child},{parent}, "{field}"\n' if field else f'C: "OO",{child},{parent}\n')

    def add_model(self, name: str, parent: int = 0, properties: Properties | None = None) -> int:
        body = "Version: 232\n" + format_properties(properties or {})
        return self.add_object("Model", f"Model::{name}", "Null", body, parent)

    def add_triangle(self, model: int) -> int:
        body = format_array("Vertices", TRIANGLE) + format_array("PolygonVertexIndex", (0, 1, -3))
        return self.add_object("Geometry", "Geometry::triangle", "Mesh", body, model)

    def add_attribute(self, model: int, subtype: str, properties: Properties) -> int:
        return self.add_object("NodeAttribute", "NodeAttribute::", subtype, format_properties(properties), model)

    def add_skin(self, geometry: int) -> int:
        return self.add_object("Deformer", "Deformer::skin", "Skin", "Version: 101\n", geometry)

    def add_cluster(self, skin: int, joint: int, weights: dict[int, float], mesh_to_joint: Sequence[float],
                    joint_to_world: Sequence[float]) -> int:
        body = (format_array("Indexes", list(weights)) + format_array("Weights", list(weights.values()))
                + format_array("Transform", mesh_to_joint) + format_array("TransformLink", joint_to_world))
        cluster = self.add_object("Deformer", f"SubDeformer::cluster{joint}", "Cluster", body, skin)
        self.connect(joint, cluster)
        return cluster

    def add_blend_shape(self, geometry: int) -> int:
        return self.add_object("Deformer", "Deformer::shapes", "BlendShape", "Version: 100\n", geometry)

    def add_shape(self, blend_shape: int, vertex: int, delta: Sequence[float]) -> int:
        """Returns the id of the shape's channel."""
        name = f"shape{len(self.objects)}"
        channel = self.add_object("Deformer", f"SubDeformer::{name}", "BlendShapeChannel",
                                  "DeformPercent: 0\n" + format_array("FullWeights", [100]), blend_shape)
        body = format_array("Indexes", [vertex]) + format_array("Vertices", delta) + format_array("Normals", [0] * 3)
        self.add_object("Geometry", f"Geometry::{name}", "Shape", body, channel)
        return channel

    def add_clip(self, name: str, time_range: tuple[float, float] | None = None) -> int:
        """Returns the id of the clip's layer."""
        times = zip(("LocalStart", "LocalStop"), time_range or ())
        properties: Properties = {key: round(time * TICKS_PER_SECOND) for key, time in times}
        stack = self.add_object("AnimationStack", f"AnimStack::{name}", "", format_properties(properties), None)
        return self.add_object("AnimationLayer", "AnimLayer::base", "", "", stack)

    def add_curves(self, layer: int, target: int, field: str, **curves: dict[float, float]) -> None:
        """`curves` maps a component, such as X, to its keys, from seconds to values."""
        node = self.add_object("AnimationCurveNode", "AnimCurveNode::node", "", format_properties({}), layer)
        self.connect(node, target, field)
        for component, keys in curves.items():
            body = (format_array("KeyTime", [round(time * TICKS_PER_SECOND) for time in keys])
                    + format_array("KeyValueFloat", list(keys.values())))
            self.add_object("AnimationCurve", "AnimCurve::", "", body, node, f"d|{component}")

    def format(self) -> str:
        return ("; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
                f"GlobalSettings: {{\n{format_properties(self.settings)}}}\n"
                f"Objects: {{\n{''.join(self.objects)}}}\nConnections: {{\n{''.join(self.connections)}}}\n")
