"""Names in pictures, in the real fonts; and the cards' likeness to those of the pages."""

import io
import re
import tarfile
from hashlib import sha256
from pathlib import Path
from random import Random

import pytest
from django.contrib.staticfiles import finders

from finalcard.stack import fonts
from finalcard.stack.errors import StackError
from finalcard.words import captions
from replays.pictures import cards, plates, shaping
from replays.pictures.lettering import BOLD, Names, words


@pytest.fixture(scope="module")
def names():
    fonts.fetch()
    return Names()


def glyphs(names, name, room=10_000):
    return names.fitted(name, "Seat 3", 20, room).line.glyphs


def spelt(names, name, room=10_000):
    return [glyph.font.glyph_to_string(glyph.number) for glyph in glyphs(names, name, room)]


# A name or a word in each script that Unicode recommends for identifiers or lists as in
# limited use, and a few more.
NAMES = """
    Łukasz Nguyễn Ọlábísí Дмитрий Әлия Ελένη Արամ ნინო محمد می‌خواهم ښکلا שָׁלוֹם ޢާއިޝާ ሰላም
    प्रिया বাংলা தமிழ் తెలుగు ಕಾವ್ಯ ലക്ഷ്മി ଓଡ଼ିଆ ગુજરાતી ਪੰਜਾਬੀ සිංහල བསྟན་འཛིན
    น้ำผึ้ง ສົມພອນ ខ្មែរ အောင်ဆန်းစုကြည် ၸၢႆးလူင် 王小明 陳美麗 山田さくら ケン 김민준 ㄇㄟˇ
    ᠪᠠᠲᠤ ܡܪܝܡ ⵜⵉⵣⵉⵔⵉ ߞߊ߲ߕߍ 𞤀𞤤𞤭 ꕉꕜꕮ ꚠꚡꚢ ᏣᎳᎩ ᐃᓄᒃ 𐓏𐓘𐓻𐓘𐓻𐓟 ꆈꌠ ꓡꓲꓢꓴ ࡌࡀࡍࡃࡀ
    ꦱꦸꦠꦺꦴ ᬩᬮᬶ ᮞᮥᮔ᮪ᮓ ᯅᯖᯂ᯲ ᜋᜎᜌ ꨌꩌ ꤊꤢꤛꤢ ᨲᩫ᩠ᩅ ᥖᥭᥰ ᦑᦺᦟᦹᧉ ꪼꪕ 𖼷𖽡 𖬖𖬰𖬝 𞄀𞄩𞄰
    𑄌𑄋𑄴𑄟 𐴌𐴟𐴇𐴥𐴝 ꠍꠤꠟꠐꠤ ᱥᱟᱱᱛᱟᱲᱤ ꯃꯤꯇꯩ ᰛᰩᰵ ᤕᤠᤰᤌᤢᤱ 𑐣𑐾𑐰𑐵 ꢱꣃꢬꢵ 𞋒𞋀𞋉𞋃𞋕 𝓐𝓭𝓪★ 🦊
""".split()  # noqa: SIM905


def test_a_name_in_any_living_script_is_drawn_whole_with_its_initial(names):
    typeface = shaping.typeface(BOLD, shaping.installed())
    for name in NAMES:
        assert "".join(typeface.writable(name)) == name
        text = names.fitted(name, "Seat 3", 20, 10_000)
        assert all(glyph.number for glyph in text.line.glyphs), name
        assert names.initial(name, "3", 24).line != words("3", 24).line, name


@pytest.mark.parametrize("emoji", ["🇯🇵", "👩‍👩‍👧", "👍🏽", "❤️", "1️⃣", "⚡"])
def test_an_emoji_is_one_glyph_in_colour(names, emoji):
    assert names.fitted(emoji, "", 20, 100).starting(0, 0, "#fff").count("<image") == 1


def test_right_to_left_names_are_joined_and_turned(names):
    alef, bet = spelt(names, "א") + spelt(names, "ב")
    assert spelt(names, "אב 12") == ["one", "two", "space", bet, alef]
    assert spelt(names, "Al אב") == ["A", "l", "space", bet, alef]
    assert spelt(names, "אב (2)")[:3] == ["parenleft", "two", "parenright"]
    assert spelt(names, "אב" * 20, room=100)[0] == "ellipsis"
    final, medial, initial = spelt(names, "ععع")
    assert len({final, medial, initial, *spelt(names, "ع")}) == 4


def test_a_devanagari_vowel_goes_before_its_consonant_even_after_latin(names):
    [ka] = spelt(names, "क")
    assert spelt(names, "कि")[-1] == spelt(names, "Rajकि")[-1] == ka


def test_what_no_font_has_is_left_out_and_never_a_box(names):
    assert glyphs(names, "\ue000\ue001 \ue002") == words("Seat 3", 20).line.glyphs
    assert glyphs(names, "Bo \ue000\ue001") == words("Bo …", 20).line.glyphs


def test_any_name_fits_its_room(names):
    chance = Random(1)
    ranges = [(0x20, 0x900), (0x900, 0x3400), (0xFB00, 0x10000), (0x1F000, 0x1FB00)]
    for _ in range(30):
        name = "".join(chr(chance.randrange(*chance.choice(ranges))) for _ in range(40))
        text = names.fitted(name, "Seat 3", 22, 140)
        assert text.width <= 140.01 and all(glyph.number for glyph in text.line.glyphs), name
        assert names.initial(name, "3", 24).width <= 30.01


@pytest.fixture
def channel(tmp_path, monkeypatch):
    """A channel on disk with one package, and no fonts fetched yet."""
    (tmp_path / "noarch").mkdir()
    with tarfile.open(tmp_path / "noarch/few.tar.bz2", "w:bz2") as archive:
        for name in ("fonts/Unwanted.ttf", "fonts/Wanted.ttf"):
            member = tarfile.TarInfo(name)
            member.size = 4
            archive.addfile(member, io.BytesIO(b"font"))
    package = fonts.Package("few", r"Wanted\.ttf", 1, sha256(b"font").hexdigest())
    monkeypatch.setattr(fonts, "PACKAGES", (package,))
    monkeypatch.setenv("FINALCARD_CONDA_CHANNEL", tmp_path.as_uri())
    monkeypatch.setenv("FINALCARD_FONTS_DIR", str(tmp_path / "fonts"))
    return tmp_path / "noarch/few.tar.bz2"


def test_fonts_are_fetched_once(channel):
    fonts.fetch()
    channel.unlink()
    fonts.fetch()
    assert [file.name for file in fonts.files()] == ["Wanted.ttf"]


def test_other_fonts_than_the_pinned_ones_are_refused(channel, monkeypatch):
    monkeypatch.setattr(fonts, "PACKAGES", (fonts.PACKAGES[0]._replace(digest="0"),))
    with pytest.raises(StackError, match="does not hold the fonts"):
        fonts.fetch()
    assert [path.name for path in fonts.folder().iterdir()] == ["lock"]


def test_a_failed_download_leaves_names_as_seat_numbers(channel, capsys):
    channel.write_bytes(channel.read_bytes()[:40])
    fonts.fetch_if_possible()

    assert "Could not fetch the fonts" in capsys.readouterr().err
    assert glyphs(Names(), "王小明") == words("Seat 3", 20).line.glyphs
    assert glyphs(Names(), "Zoë") == words("Zoë", 20).line.glyphs


def test_the_artwork_and_the_words_are_those_of_the_pages():
    def source(name):
        text = Path(finders.find(f"shared/render/{name}")).read_text()
        return re.sub(r'"\s*\+\s*"', "", text)

    for colour, shades in cards.SHADES.items():
        rule = source("tokens.css").split(f'[data-colour="{colour}"] {{')[1].split("}")[0]
        assert tuple(re.findall(r"#\w+", rule)) == shades
    assert all(f'"{path}"' in source("cards.js") for path in cards.SHAPES.values())
    assert all(f'"{path}"' in source("icons.js") for path in (plates.ROBOT, cards.ICONS["reverse"]))
    assert all(
        f'{key}: "{name}"' in source("sentences.js") for key, name in captions.LEVELS.items()
    )
