"""The process that makes the demo's photos, so that its web server can answer meanwhile."""

from penmark.children import exit_with_parent
from penmark.startup import start_django

if __name__ == "__main__":
    exit_with_parent()
    start_django()

    from gradebook.demo.homework import hand_in_the_term

    hand_in_the_term()
