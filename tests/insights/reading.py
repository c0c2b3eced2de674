"""Sets up marked tests, and reads pages as a teacher would."""

import html
import re
from datetime import timedelta

from gradebook.models import Work
from tests.classroom import DAY, give, type_in


def sit(school_class, words, weeks_later=0, options=None, **written):
    """Gives a test, and types in what each named student wrote."""
    assignment = give(school_class, "\n".join(words), DAY + timedelta(weeks=weeks_later), **options or {})
    for name, texts in written.items():
        type_in(assignment.works.get(student__name=name), texts)
    return assignment


def works_of(school_class):
    return Work.objects.filter(assignment__school_class=school_class)


def words_on(response):
    assert response.status_code == 200
    return " ".join(html.unescape(re.sub(r"<[^>]+>", "", response.text)).split())


def heatmap_on(response):
    """Each row's cells as text, by the row's heading."""
    rows = re.findall(r'<th scope="row">(.*?)</th>(.*?)</tr>', response.text)
    return {_text(heading): [_text(cell) for cell in re.findall(r"<td.*?</td>", cells)] for heading, cells in rows}


def cell_links(response):
    """Each link to handwriting, with the errors and chances that its cell claims."""
    found = re.findall(r'href="([^"]*/handwriting/[^"]*)" title="[^"]*?(\d+) (?:wrong )?of (\d+)"', response.text)
    return [(html.unescape(link), int(errors), int(chances)) for link, errors, chances in found]


def _text(markup):
    return html.unescape(re.sub(r"<[^>]+>", "", markup))
