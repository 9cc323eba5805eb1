"""Film some steps of /Start in the real app, for the README: `python -m scripts.animate_start`."""

import io

from PIL import Image

from tests import harness

OUTPUT = harness.ROOT / "docs" / "start.gif"
WIDTH = 800  # pixels
COLOURS = 224
PAUSE = 900  # milliseconds at each end of a shot
# A link, the values that its last setting takes, and the milliseconds spent on each.
SHOTS: list[tuple[str, list[float], int]] = [
    ("words&said", [0, 5], 0),
    ("attention&arranged", [0, 5], 0),
    ("shadows&traced", [fifths / 5 for fifths in range(2, 51, 2)], 90),
    ("table&row", list(range(2, 51, 2)), 90),
    ("add&arranged", [0, 5], 0),
    ("turn&first", list(range(9)), 240),
]


def main() -> None:
    frames, durations = [], []
    with harness.serve() as server, harness.chromium() as browser:
        page = browser.new_page(viewport={"width": 1180, "height": 680})
        page.goto(f"{server.url}/Start")
        harness.settle(page)
        for link, values, milliseconds in SHOTS:
            for value in values:
                harness.go(page, f"./Start?scene={link}={value}")
                frame = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
                frame.thumbnail((WIDTH, WIDTH), Image.Resampling.LANCZOS)
                frames.append(frame)
                durations.append(PAUSE if value in (values[0], values[-1]) else milliseconds)

    # With one palette and no dithering, each frame stores only the pixels that changed.
    strip = Image.new("RGB", (WIDTH, frames[0].height * len(frames)))
    for i, frame in enumerate(frames):
        strip.paste(frame, (0, i * frame.height))
    palette = strip.quantize(COLOURS, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(OUTPUT, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)
    print(f"{OUTPUT.name}: {len(frames)} frames, {OUTPUT.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
