"""Pictures of the table. They are drawn from a view alone, so they can hold no secret."""

WIDTH, HEIGHT = 1200, 630  # the shape that chat apps give a link's preview
