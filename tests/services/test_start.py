import socket
from contextlib import ExitStack

from termloom.config.home import Home
from termloom.services import mongodb
from termloom.services.platform import Platform
from termloom.services.processes import claim_port


def test_up_starts_again_if_a_port_is_taken_just_after_it_was_chosen(tmp_path, monkeypatch):
    platform, ports = Platform(Home(tmp_path)), []
    platform.services = (platform.mongodb,)

    def claim_and_lose_the_first(home, name, usual):
        ports.append(claim_port(home, name, 0))
        if len(ports) == 1:
            stack.enter_context(socket.create_server(("127.0.0.1", ports[0])))
        return ports[-1]

    monkeypatch.setattr(mongodb, "claim_port", claim_and_lose_the_first)
    with ExitStack() as stack:
        stack.callback(platform.down)
        platform.up()
        assert platform.mongodb.ready()
        assert platform.mongodb.port == ports[1] != ports[0]
