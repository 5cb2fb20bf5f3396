"""The render and list commands, and what all commands have in common."""
import json
import shutil

from PIL import Image

from product import TESTS, ProductTest

# A red triangle that points up, with its right angle at the bottom left.
TRIANGLE = "v 0 0 0 1 0 0\nv 1 0 0 1 0 0\nv 0 1 0 1 0 0\nf 1 2 3\n"


class Render(ProductTest):
    def render(self, *arguments: str) -> Image.Image:
        result = self.tripod("render", "--size=120x90", "-o", "out.png", *arguments)
        self.assertEqual((result.stdout, result.stderr), ("", ""))
        with Image.open(self.folder / "out.png") as image:
            return image.copy()

    def refusal(self, *arguments: str, status: int) -> str:
        message = self.tripod("render", *arguments, status=status).stderr
        self.assertEqual(message.count("\n"), 1, message)
        self.assertFalse((self.folder / "out.png").exists())
        return message

    def test_the_cube_is_fitted_and_smooth_unless_asked(self) -> None:
        smooth, jagged = self.render(), self.render("--samples", "1")
        self.assertEqual((smooth.size, smooth.mode), ((120, 90), "RGB"))
        self.assertEqual({smooth.getpixel((x, y)) for x in range(120) for y in (0, 89)}, {(118, 118, 118)})
        red, green, blue = smooth.getpixel((50, 55))
        self.assertTrue(red > green > blue)
        self.assertGreater(len(smooth.getcolors(9999)), len(jagged.getcolors(9999)) + 10)

    def test_a_model_is_seen_from_the_given_view(self) -> None:
        self.write("t.obj", TRIANGLE)
        image = self.render("t.obj", "--eye=0.5,0.5,2", "--target=0.5,0.5,0", "--fov=30", "--background=#102030")
        self.assertGreater(image.getpixel((30, 75))[0], 150)
        self.assertLess(image.getpixel((30, 75))[1], 60)
        self.assertEqual(image.getpixel((90, 15)), (16, 32, 48))

    def test_no_background_is_transparent(self) -> None:
        image = self.render("--background", "none", "--detail", "auto")
        self.assertEqual((image.getpixel((0, 0))[3], image.getpixel((60, 45))[3]), (0, 255))

    def test_shaders_come_from_a_folder(self) -> None:
        shutil.copytree(TESTS.parent / "shaders", self.folder / "glsl")
        lighting = self.folder / "glsl/lighting.glsl"
        source = lighting.read_text()
        lighting.write_text(source.replace("return evaluate_diffuse(surface) +", "return vec3(0, 0, 1) +"))
        self.assertEqual(self.render("--shaders", "glsl").getpixel((50, 55))[2], 255)

        lighting.write_text("oops\n" + source)
        result = self.tripod("render", "--shaders", "glsl", "-o", "broken.png", status=1)
        self.assertRegex(result.stderr, r"lighting\.glsl:\d+: error")

    def test_wrong_usage_names_the_flag(self) -> None:
        self.assertIn("-o OUT.png", self.refusal(status=2))
        self.assertIn(".png", self.refusal("-o", "model.obj", status=2))
        for flag in ("--samples=3", "--background=red", "--detail=low", "--style=x", "--size=0x0", "--eye=1,2"):
            self.assertIn(flag.split("=")[0], self.refusal("-o", "out.png", flag, status=2))
        self.assertIn("orbit", self.refusal("-o", "out.png", "--controller=orbti", status=2))

    def test_failures_name_the_cause(self) -> None:
        self.assertIn("nothing.obj", self.refusal("-o", "out.png", "nothing.obj", status=1))
        self.assertIn("no/out.png: No such file", self.refusal("-o", "no/out.png", "--size=9x9", status=1))
        self.assertIn("tripod list", self.refusal("-o", "out.png", "--device=abacus", status=1))
        self.env["VK_ICD_FILENAMES"] = self.env["VK_DRIVER_FILES"] = str(self.folder / "none.json")
        self.assertIn("mesa-vulkan-drivers", self.refusal("-o", "out.png", status=1))

    def test_list_gives_controllers_and_devices_that_can_be_chosen(self) -> None:
        listing = json.loads(self.tripod("list", "--json").stdout)
        self.assertEqual([each["name"] for each in listing["controllers"][:3]], ["orbit", "fps", "focus"])
        defaults = {each["key"]: each["default"] for each in listing["controllers"][0]["parameters"]}
        self.assertEqual(defaults["zoom_step"], 0.85)
        number, device = next(each for each in enumerate(listing["devices"]) if each[1]["usable"])
        self.assertIn(f"{number}  {device['name']}", self.tripod("list").stdout)
        self.assertEqual(self.render(f"--device={number}").tobytes(),
                         self.render(f"--device={device['name'].upper()}").tobytes())

    def test_every_command_has_help(self) -> None:
        overview = self.tripod("--help").stdout
        for command in ("render", "replay", "info", "bench", "compare", "list", "new", "check"):
            self.assertRegex(overview, rf"\b{command}\b")
            self.assertIn(f"Usage: tripod {command}", self.tripod(command, "--help").stdout)
            self.assertIn("--nonsense", self.tripod(command, "--nonsense", status=2).stderr)
        self.assertRegex(self.tripod("--version").stdout, r"^tripod \d+\.\d+\.\d+\n$")
