"""The project's own readers, on files as people really have them."""
import csv
import io
import os
import struct
import zlib

from model_test import FILES, ModelTest
from PIL import Image

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
PLY_HEADER = ("ply\nformat {} 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty float z\n"
              "element face 1\nproperty list uchar int vertex_indices\nend_header\n")
PLY_TRIANGLE = PLY_HEADER.format("ascii", 3) + "0 0 0\n1 0 0\n0 1 0\n"


def image_bytes(kind: str, mode: str = "RGB") -> bytes:
    output = io.BytesIO()
    Image.new(mode, (5, 3)).save(output, kind)
    return output.getvalue()


class Samples(ModelTest):
    def test_each_gives_its_expected_answer(self) -> None:
        with (FILES / "expected.tsv").open() as table:
            rows = list(csv.DictReader(table, delimiter="\t"))
        self.assertGreater(len(rows), 10)
        for row in rows:
            with self.subTest(row["file"]):
                info = self.info(FILES / row["file"])
                for key in ("triangles", "points", "textures"):
                    self.assertEqual(info[key], int(row[key]))
                self.assertAlmostEqual(info["area"], float(row["area"]), delta=1e-5 * float(row["area"]))
                self.assert_bounds(info, *([float(x) for x in row[key].split(",")] for key in ("min", "max")))
                self.assertEqual(info["warnings"], [])

    def test_the_way_text_is_saved_changes_nothing(self) -> None:
        for name in ("continued.obj", "three-solids.stl", "everything.off", "everything.ply"):
            text = (FILES / name).read_text()
            expected = self.info(self.write(name, text))
            variants = [text.encode("utf-8-sig"), text.encode("utf-16"),
                        ("\ufeff" + text).encode("utf-16-be"),
                        text.replace("\n", "\r\n"), text.replace("\n", "\r"), text.replace("\n", " \t\n"),
                        text.rstrip(), text + "\x1a"]
            for number, variant in enumerate(variants):
                with self.subTest(name, variant=number):
                    self.assertEqual(self.info(self.write(name, variant)), expected)

    def test_any_obj_statement_may_be_continued(self) -> None:
        for text in ("g one \\\n two\nf\\\n1 2\\ \r\n3\\", "f 1 2 3 \\\n\ns off\n",
                     "# C:\\models\\\nf 1 2 3\n", "g \udc95\\\nf 1 2 3\n"):  # the last is a name in Shift JIS
            with self.subTest(ascii(text)):
                info = self.info(self.write("model.obj", os.fsencode(TRIANGLE + text)))
                self.assertEqual((info["area"], info["warnings"]), (0.5, []))

    def test_a_continuation_may_straddle_the_blocks_of_a_large_file(self) -> None:
        face = "f 1 \\\r\n2 \\\r3\n"
        for shift in range(len(face)):
            info = self.info(self.write("model.obj", TRIANGLE + " " * shift + face * 11000))
            self.assertEqual((info["triangles"], info["warnings"]), (11000, []))

    def test_files_joined_with_their_byte_order_marks(self) -> None:
        for name in ("relative.obj", "UPPER.STL"):
            text = (FILES / name).read_text().lstrip()
            info = self.info(self.write(name, (text + "\n").encode("utf-8-sig") * 2))
            self.assertEqual((info["area"], info["warnings"]), (44, []))

    def test_ply_dialects(self) -> None:
        header = PLY_HEADER.format("binary_little_endian", 3)
        data = struct.pack("<9fB3i", 0, 0, 0, 1, 0, 0, 0, 1, 0, 3, 0, 1, 2)
        for variant in (header.replace("\n", "\r\r\n"), header.replace("\n", " \r"),
                        header.replace("vertex_indices", "corners")):
            info = self.info(self.write("model.ply", variant.encode() + data))
            self.assertEqual((info["area"], info["warnings"]), (0.5, []))

    def test_a_far_scan_may_be_mostly_zeros(self) -> None:
        part = "v 500000.01 4500000.01 9\nv 500000.02 4500000.01 9\nv 500000.01 4500000.03 9\n"
        info = self.info(self.write("scan.obj", "v 0 0 0\n" * 500 + part + "f -3 -2 -1\n"))
        self.assert_bounds(info, [500000.01, 4500000.01, 9], [500000.02, 4500000.03, 9])

    def test_stl_dialects(self) -> None:
        text = (FILES / "UPPER.STL").read_text()
        for variant in (text.replace("\n", " "), text.replace("END", "END "),
                        text.replace("NORMAL 0", "NORMAL -1.#IND"), text.replace("NORMAL 0", "NORMAL ******"),
                        text.replace("SOLID", "SOLID_part\0\0"), text.replace("OUTER ", "OUTER")):
            info = self.info(self.write("box.stl", variant))
            self.assertEqual((info["area"], info["warnings"]), (22, []))
        binary = (FILES / "solid-header.stl").read_bytes()
        for odd in (binary + bytes(16), binary[:80] + bytes(4) + binary[84:],
                    b"solid\nfacet endloop endfacet".ljust(80) + binary[80:] + b"\r\n"):
            self.assertEqual(self.info(self.write("box.stl", odd))["area"], 22)
        signed = self.info(self.write("box.stl", text + "\nWritten by a modeller\n"))
        self.assertEqual((signed["area"], signed["warnings"]), (22, ["text after 'endsolid' is ignored"]))

    def test_the_table_shows_a_small_part_far_away(self) -> None:
        table = self.tripod("info", FILES / "survey.obj").stdout
        self.assertIn("triangles  12\n", table)
        self.assertIn("500000.25, 4500000.125, 100\n", table)
        self.assertIn("500000.27, 4500000.135, 100.03\n", table)

    def test_content_decides_when_the_name_does_not(self) -> None:
        for name in ("solid-header.stl", "UPPER.STL", "crlf-header.ply", "relative.obj"):
            self.assertEqual(self.info(self.write("download", (FILES / name).read_bytes()))["triangles"], 12)

    def test_wrong_usage(self) -> None:
        self.tripod("info", status=2)
        self.tripod("info", "one.obj", "two.obj", status=2)


class Companions(ModelTest):
    def textured(self, image_name: str, library: str = "paint.mtl") -> dict:
        self.write("paint.mtl", b"newmtl paint\nmap_Kd " + os.fsencode(image_name) + b"\n")
        return self.info(self.write("model.obj",
                                    f"mtllib {library}\nusemtl paint\nvt 0 0\n{TRIANGLE}f 1/1 2/1 3/1\n"))

    def test_textures_are_found_by_the_names_that_windows_tools_write(self) -> None:
        self.write("Textures/Café Wall.png", image_bytes("PNG"))
        for name in ("textures\\CAFÉ WALL.PNG", "C:\\Users\\me\\Textures\\Café Wall.png",
                     "Caf%C3%A9%20Wall.png",
                     "./Textures/Caf\udce9 Wall.png", '-bm 1 -clamp off "Café Wall.png"'):
            with self.subTest(ascii(name)):
                info = self.textured(name)
                self.assertEqual((info["textures"], info["warnings"]), (1, []))

    def test_a_name_may_be_quoted_continued_or_followed_by_a_comment(self) -> None:
        self.write("wall #2.png", image_bytes("PNG"))
        self.write("wall # 3.png", image_bytes("PNG"))
        for name in ("wall #2.png # brick", "'wall #2.png'", '"wall # 3.png" # brick',
                     "-s 1 1 \\\n wall #2.png"):
            with self.subTest(name):
                info = self.textured(name, "\\\n paint.mtl # colours")
                self.assertEqual((info["textures"], info["warnings"]), (1, []))

    def test_one_line_may_name_several_material_files(self) -> None:
        self.write("image.png", image_bytes("PNG"))
        self.write("two words.mtl", "newmtl unused\nmap_Kd unused.png\n")
        for line in ("two words.mtl PAINT.MTL", '"two words.mtl" "paint.mtl"'):
            info = self.textured("image.png", line)
            self.assertEqual((info["textures"], info["warnings"]), (1, []))

    def test_image_formats(self) -> None:
        for kind, mode in (("JPEG", "RGB"), ("JPEG", "L"), ("JPEG", "CMYK"), ("BMP", "RGB"), ("TGA", "RGBA"),
                           ("PNG", "I")):
            self.write("image", image_bytes(kind, mode))
            self.assertEqual(self.textured("image")["textures"], 1, (kind, mode))

    def test_what_is_missing_or_damaged_only_warns(self) -> None:
        self.write("cut.png", image_bytes("PNG")[:40])
        header = b"IHDR" + struct.pack(">IIBBBBB", 60000, 60000, 8, 6, 0, 0, 0)
        self.write("vast.png",
                   b"\x89PNG\r\n\x1a\n\0\0\0\x0d" + header + struct.pack(">I", zlib.crc32(header)))
        for arguments, part in ((["absent.png"], "'absent.png' is missing"),
                                (["x", "absent.mtl"], "'absent.mtl' is missing"),
                                (["cut.png"], "corrupt"), (["vast.png"], "maximum is 16384")):
            info = self.textured(*arguments)
            self.assertEqual((info["triangles"], info["textures"], len(info["warnings"])), (1, 0, 1))
            self.assertIn(part, info["warnings"][0])

    def test_names_stay_plain_text(self) -> None:
        warning = self.textured("a\x1b]0;title\x07\udcff\u202e.png")["warnings"][0]
        self.assertTrue(warning.isprintable())
        self.assertIn(warning, self.tripod("info", "model.obj").stderr)


class BadInput(ModelTest):
    def test_messages_give_the_place_and_the_cause(self) -> None:
        stl = (FILES / "solid-header.stl").read_bytes()
        binary_ply = PLY_HEADER.format("binary_little_endian", 3).encode() + bytes(36)
        cases: list[tuple[str, str | bytes, *tuple[str, ...]]] = [
            ("empty.stl", "", "empty"),
            ("range.obj", TRIANGLE + "\r\nf 1 2 4\nf 1 2 3\n", "line 5", "vertex 4 is out of range"),
            ("back.obj", TRIANGLE + "f 1 2 -4\n", "line 4", "out of range"),
            ("wrap.obj", TRIANGLE + "f 1 2 4294967297\n", "line 4", "out of range"),
            ("zero.obj", TRIANGLE + "f 0 1 2\n", "line 4", "start at 1"),
            ("normal.obj", TRIANGLE + "vn 0 0 1\nf 1//1 2//1 3//2\n", "line 5", "normal 2 is out of range"),
            ("word.obj", "v 0 0 0\nv 1 \x7f\x1b[31m 0\n", "line 2", "expected a number"),
            ("cut.obj", TRIANGLE + "f 1 2", "line 4", "truncated"),
            ("corner.obj", TRIANGLE + "vn 0 0 1\nf 1//1 2//1 3/", "line 5", "truncated"),
            ("prose.obj", "Dear reader\n", "line 1", "'Dear'"),
            ("program.obj", b"\x64\x86\x03\0\0\0\0\0", "byte 3", "binary"),
            ("range.ply", PLY_TRIANGLE + "3 0 1 3\n", "line 13", "vertex 3 is out of range"),
            ("extra.ply", PLY_TRIANGLE.replace("1 0 0", "1 0 0 9") + "3 0 1 2\n", "line 11", "declares"),
            ("negative.ply", binary_ply + struct.pack("<B3i", 3, 0, 1, -1), "byte ",
             "vertex -1 is out of range"),
            ("count.ply", PLY_HEADER.format("ascii", 10**8), "100000000", "truncated"),
            ("limit.ply", PLY_HEADER.format("ascii", 10**12), "maximum"),
            ("cut.stl", stl[:-1], "byte 683", "12 triangles"),
            ("cut-text.stl", (FILES / "UPPER.STL").read_bytes()[:200], "line ", "truncated"),
            ("cut.off", "OFF\n3 2 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n", "line 7", "truncated"),
            ("stl.ply", stl, "content is STL", "rename"),
            ("ply.obj", PLY_TRIANGLE, "content is PLY"),
            ("page.stl", "\n<!DOCTYPE html>", "web page"),
            ("pointer.glb", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
            ("part.step", "ISO-10303-21;", "format is unknown"),
            ("nan.obj", "v nan 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "not finite"),
        ]
        for name, content, *parts in cases:
            with self.subTest(name):
                self.assert_refused(self.write(name, content), *parts)

    def test_what_is_not_a_file(self) -> None:
        os.mkfifo(self.folder / "pipe.obj")
        self.assert_refused(self.folder / "pipe.obj", "pipe")
        self.assert_refused(self.folder / "absent.obj", "No such file")
        self.assert_refused(self.folder, "directory")

    def test_too_many_triangles_are_refused_before_they_are_read(self) -> None:
        path = self.write("vast.stl", bytes(80) + struct.pack("<I", 250_000_001))
        os.truncate(path, 84 + 50 * 250_000_001)  # sparse, so it takes no space
        self.assert_refused(path, "maximum is 250000000")

    def test_invalid_points_of_a_scan_are_left_out(self) -> None:
        info = self.info(self.write("scan.obj", TRIANGLE + "v -1.#IND 0 0\nf 1 2 4\nf 1 2 3\n"))
        self.assertEqual((info["triangles"], info["area"], len(info["warnings"])), (1, 0.5, 1))
