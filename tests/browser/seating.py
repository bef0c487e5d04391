"""Opens a match that was made through the API, in the browser of one of its players."""


def holding(token, url):
    """A browser's storage with that token in it, which the page is free to forget."""
    stored = [{"name": "finalcard.token", "value": token}] if token else []
    return {"origins": [{"origin": url, "localStorage": stored}]}


def signed_in(page, player):
    page.add_init_script(f"if (location.host) localStorage['finalcard.token'] = '{player.token}'")
    return page


def seated(sitter, player, match):
    signed_in(sitter.page, player)
    return sitter.open(f"match/{match['id']}")
