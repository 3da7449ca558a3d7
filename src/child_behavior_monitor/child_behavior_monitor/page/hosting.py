"""Opens the page as the settings ask. Whatever goes wrong is a finding, and stops nothing."""

from pathlib import Path

from child_behavior.health import Finding, Level
from child_behavior_monitor.page.access import Access, new_token, saved_token
from child_behavior_monitor.page.server import PageServer, Toy, terminal_code
from child_behavior_monitor.settings import MonitorSettings


class Hosting:
    def __init__(self, toy: Toy, settings: MonitorSettings, token_file: Path) -> None:
        self.findings: list[Finding] = []
        self._on_network = settings.page_on_network
        access = Access()
        if self._on_network:
            access = Access(settings.page_network_address, self._token(token_file))
        self._server = self._listen(toy, access, settings.page_port)

    def announcement(self) -> list[str]:
        links = self._server.links if self._server else []
        lines = [f"The caregiver's page: {link}" for link in links]
        return [*lines, terminal_code(links[0])] if links and self._on_network else lines

    def close(self) -> None:
        if self._server:
            self._server.close()

    def _token(self, path: Path) -> str:
        try:
            return saved_token(path)
        except OSError as error:
            message = f"Cannot keep {path}: {error.strerror}. The page's link lasts for this run."
            self.findings.append(Finding(Level.WARN, "page token", message))
            return new_token()

    def _listen(self, toy: Toy, access: Access, port: int) -> PageServer | None:
        try:
            return PageServer(toy, access, port)
        except OSError as error:
            cause = str(error.strerror).partition(" (")[0]
        try:
            server = PageServer(toy, access, 0)
        except OSError:
            message = (
                f"There is no page: cannot listen on {access.address} ({cause}). "
                "Check monitor.page_network_address."
            )
            self.findings.append(Finding(Level.ERROR, "page", message))
            return None
        message = (
            f"The page is on port {server.port}, not {port} ({cause}). "
            "For a lasting address, choose a free monitor.page_port."
        )
        self.findings.append(Finding(Level.WARN, "page", message))
        return server
