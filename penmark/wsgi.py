import gc
from importlib import import_module

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from penmark.startup import start_django

start_django()
application = get_wsgi_application()

# Python's collector would otherwise go through all of the loaded code again and again during a large request.
import_module(settings.ROOT_URLCONF)
gc.freeze()
