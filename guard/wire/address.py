"""HOST:PORT, as the server and the client read it."""

from ipaddress import ip_address


def split_address(address: str) -> tuple[str, str]:
    """The host and the port, which is empty if there is none. An IPv6 host keeps its brackets."""
    if ":" not in address or address.endswith("]"):
        return address, ""
    host, _, port = address.rpartition(":")
    return host, port


def is_loopback(host: str) -> bool:
    """Whether the host is this machine. It asks no DNS, whose answer could change tomorrow."""
    try:
        return ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"
