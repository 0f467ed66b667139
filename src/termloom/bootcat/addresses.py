"""Keeping requests for pages off the user's own machine and network."""

import asyncio
import socket
import ssl
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address

import httpx

Network = IPv4Network | IPv6Network
PRIVATE = "a private address"

# Addresses whose last 32 bits are the IPv4 address that they lead to: mapped, and NAT64.
_CARRY_IPV4 = (IPv6Network("::ffff:0:0/96"), IPv6Network("64:ff9b::/96"))
_GLOBAL_UNICAST = IPv6Network("2000::/3")
# Older releases of Python count most of this block as global.
_PROTOCOL_ASSIGNMENTS = IPv4Network("192.0.0.0/24")


class PrivateAddressError(Exception):
    """The name has no address that may be used."""


def is_allowed(host: str, networks: Sequence[Network] = ()) -> bool:
    """Whether an IP address is public, or in one of the networks."""
    address = ip_address(host)
    if isinstance(address, IPv6Address):
        carried = any(address in network for network in _CARRY_IPV4)
        address = IPv4Address(address.packed[-4:]) if carried else address.sixtofour or address
    if any(address in network for network in networks):
        return True
    if isinstance(address, IPv6Address):
        return address.is_global and address in _GLOBAL_UNICAST
    return address.is_global and not address.is_multicast and address not in _PROTOCOL_ASSIGNMENTS


class GuardedTransport(httpx.AsyncHTTPTransport):
    """Resolves the name itself and connects to an address that it has checked, so neither a
    redirect nor a name that resolves differently the second time gets past the check."""

    def __init__(self, networks: Sequence[Network]) -> None:
        # A kept connection could be reused for another name, whose certificate was not checked.
        limits = httpx.Limits(max_keepalive_connections=0)
        super().__init__(ssl.create_default_context(), limits=limits)
        self._networks = networks

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        url, name = request.url, request.url.raw_host.decode()
        found = await asyncio.get_running_loop().getaddrinfo(name, None, type=socket.SOCK_STREAM)
        request.extensions["sni_hostname"] = name
        failure: Exception = PrivateAddressError()
        # IPv4 goes first, as a broken IPv6 route often hangs instead of failing.
        for *_, address in sorted(found, key=lambda entry: entry[0] != socket.AF_INET):
            if is_allowed(host := str(address[0]), self._networks):
                request.url = url.copy_with(host=host)
                try:
                    return await super().handle_async_request(request)
                except httpx.ConnectError as error:
                    failure = error
        raise failure
