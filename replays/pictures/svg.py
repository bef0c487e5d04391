"""The few SVG elements that a picture is made of. No value given here comes from a user."""

Value = str | float | None


def tag(name: str, *children: str, **attributes: Value) -> str:
    """`stroke_width=2` becomes `stroke-width="2"`. None leaves an attribute out."""
    written = "".join(
        f' {key.replace("_", "-")}="{round(value, 3) if isinstance(value, float) else value}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{''.join(children)}</{name}>"


def at(x: float, y: float, *children: str, scale: float = 1, turn: float = 0) -> str:
    transform = f"translate({x:.2f} {y:.2f}) rotate({turn:.2f}) scale({scale:.4f})"
    return tag("g", *children, transform=transform)


def box(width: float, height: float, radius: float, **style: Value) -> str:
    """Centred on the origin."""
    return tag("rect", x=-width / 2, y=-height / 2, width=width, height=height, rx=radius, **style)


def stroke(path: str, colour: str, width: float) -> str:
    ends = {"stroke_linecap": "round", "stroke_linejoin": "round"}
    return tag("path", d=path, fill="none", stroke=colour, stroke_width=width, **ends)


def gradient(kind: str, name: str, stops: dict[float, str], **geometry: Value) -> str:
    steps = (tag("stop", offset=offset, stop_color=colour) for offset, colour in stops.items())
    return tag(f"{kind}Gradient", *steps, id=name, **geometry)
