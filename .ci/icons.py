"""Draws the home screen's icons from the favicon. Run it after changing that."""

from pathlib import Path

import resvg_py

ROOT = Path(__file__).parent.parent
FAVICON = ROOT / "finalcard/browser/static/shared/favicon.svg"
ICONS = ROOT / "finalcard/table/static/table/icons"

# A phone may crop an icon to a circle, so the cards keep to the middle.
cards = FAVICON.read_text().replace("<svg ", '<svg x="18" y="18" width="64" height="64" ', 1)
icon = f"""<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100">
    <rect width="100" height="100" fill="#120826"/>{cards}
</svg>"""
for size in (192, 512):
    png = resvg_py.svg_to_bytes(svg_string=icon, width=size, height=size)
    (ICONS / f"{size}.png").write_bytes(bytes(png))
