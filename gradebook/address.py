import ipaddress
from urllib.parse import urlsplit

from django.conf import settings


def shared_address() -> str:
    """Where other devices find Penmark. Empty if it has no address beyond this computer."""
    host = (urlsplit(settings.PENMARK_URL).hostname or "").rstrip(".")
    try:
        number = ipaddress.ip_address(host)
        only_here = number.is_loopback or number.is_unspecified
    except ValueError:
        only_here = host.rpartition(".")[2] in ("", "localhost")
    return "" if only_here else settings.PENMARK_URL
