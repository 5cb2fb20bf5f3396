"""The default background contrasts with the model."""
from PIL import Image

from product import ProductTest

WALL = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0.5 0.5\nf 1/1 2/1 3/1 4/1\n"


class BackgroundTest(ProductTest):
    def render_image(self, *arguments):
        self.tripod("render", *arguments, "-o", "out.png", "--size=96x96", "--samples=1")
        with Image.open(self.folder / "out.png") as image:
            return image.copy()

    def assert_contrast(self, *arguments, min_difference=25):
        image = self.render_image(*arguments).convert("L")
        coverage = self.render_image(*arguments, "--background=none").getchannel("A")
        background = image.getpixel((0, 0))
        differences = [abs(luma - background) for luma, alpha in zip(image.getdata(), coverage.getdata()) if alpha]
        self.assertGreater(min(differences), min_difference, arguments)

    def test_walls_of_any_grey_contrast_from_any_side(self):
        self.write("wall.obj", "mtllib wall.mtl\nusemtl paint\n" + WALL)
        for albedo in (0, 0.2, 0.4, 0.6, 1):
            self.write("wall.mtl", f"newmtl paint\nKd {albedo} {albedo} {albedo}\nKs 0 0 0\n")
            for eye in ("0,0,5", "-4,0,2", "3,-3,2"):
                self.assert_contrast("wall.obj", f"--eye={eye}")

    def test_a_black_texture_contrasts(self):
        Image.new("RGB", (4, 4), (10, 10, 10)).save(self.folder / "paint.png")
        self.write("wall.mtl", "newmtl paint\nKd 1 1 1\nKs 0 0 0\nmap_Kd paint.png\n")
        self.assert_contrast(self.write("wall.obj", "mtllib wall.mtl\nusemtl paint\n" + WALL))

    def test_uncoloured_points_contrast_at_every_depth(self):
        points = "".join(f"v {x} {y} {z}\n" for x in range(4) for y in range(4) for z in range(4))
        self.assert_contrast(self.write("cloud.obj", points))

    def test_uncoloured_points_contrast_behind_an_outlier(self):
        points = "".join(f"v {x} {y} {z}\n" for x in range(5) for y in range(5) for z in range(5))
        self.assert_contrast(self.write("cloud.obj", points + "v 500 400 900\n"), min_difference=60)

    def test_the_cube_and_the_flag_keep_their_colours(self):
        self.assertEqual(self.render_image().getpixel((0, 0)), (0x76, 0x76, 0x76))
        wall = self.write("wall.obj", WALL)
        self.assertEqual(self.render_image(wall, "--background=000000").getpixel((0, 0)), (0, 0, 0))
