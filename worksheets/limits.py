"""How much a worksheet or a list may hold. Apart from the models, so that a word list can be read with no database."""

MAX_QUESTIONS = 100
MAX_ANSWER_LENGTH = 200
MAX_ACCEPTED_ANSWERS = 20
MAX_POINTS = 100

MAX_FILE_BYTES = 2_000_000
MAX_LINES = 20_000
MAX_UNPACKED_BYTES = 30_000_000
MAX_SHEETS = 100
MAX_COLUMNS = 100  # That are read from a workbook.
