"""Text files, as editors and spreadsheets save them."""

from charset_normalizer import from_bytes

# A short list of words fits dozens of other encodings too, and a wrong guess would garble it silently.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


class NotText(ValueError):
    pass


def decode(data: bytes) -> str:
    # The high threshold stops a list full of accents from being thrown out as noise.
    match = from_bytes(data, cp_isolation=ENCODINGS, threshold=100).best()
    if match is None or "\0" in str(match):
        raise NotText("This is not a text file that Penmark can read. Save it as UTF-8 text and try again.")
    return str(match)
