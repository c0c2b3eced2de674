"""This computer's address on the local network. It is read from the interfaces, so nothing is sent."""

import re
import socket
from collections.abc import Iterable
from ipaddress import IPv4Address

import psutil

# Containers, virtual machines and VPNs have addresses that no phone in the room can reach.
VIRTUAL = re.compile(
    r"^(docker|br-|bridge|veth|virbr|lx[cd]|cni|podman|u?tun|tap|wg|ppp|zt)|tailscale|v(irtual)?box|vm"
)


def lan_address() -> str | None:
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    return likeliest(
        (name, each.address)
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in up and each.family == socket.AF_INET
    )


def likeliest(interfaces: Iterable[tuple[str, str]]) -> str | None:
    """Given each interface's name and address."""
    usable = [
        (name, ip) for name, text in interfaces if not ((ip := IPv4Address(text)).is_loopback or ip.is_link_local)
    ]
    usable.sort(key=lambda each: (bool(VIRTUAL.search(each[0].lower())), not each[1].is_private))
    return str(usable[0][1]) if usable else None
