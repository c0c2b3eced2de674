"""How much a worksheet may hold. Apart from the models, so that a word list can be read with no database."""

MAX_QUESTIONS = 100
MAX_ANSWER_LENGTH = 200
MAX_ACCEPTED_ANSWERS = 20
MAX_POINTS = 100
