"""Remote players of a match that is interrupted."""

import queue
import signal
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PROGRAM = """
import signal, sys, ggp
signal.signal(signal.SIGINT, signal.default_int_handler)
ggp.match("nim", [sys.argv[1], "random"], play_clock=600, start_clock=600)
"""


def test_ctrl_c_releases_a_player_that_is_thinking() -> None:
    heard: queue.Queue[str] = queue.Queue()
    over = threading.Event()

    class Thinker(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            command = self.rfile.read(int(self.headers["Content-Length"])).decode().split()[0]
            heard.put(command)
            if command == "(PLAY":
                over.wait(60)
            else:
                self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Length: 5\r\n\r\nready")

    with ThreadingHTTPServer(("127.0.0.1", 0), Thinker) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        referee = subprocess.Popen([sys.executable, "-c", PROGRAM, address], stderr=subprocess.DEVNULL)
        try:
            assert [heard.get(timeout=60), heard.get(timeout=60)] == ["(START", "(PLAY"]
            referee.send_signal(signal.SIGINT)
            assert heard.get(timeout=60) == "(ABORT"
            assert referee.wait(60) != 0
        finally:
            referee.kill()
            over.set()
            server.shutdown()
