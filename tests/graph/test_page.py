"""The caregiver's page in headless Chromium, against the real nodes and a replay."""

import re
import signal
import socket

import pytest

from child_behavior.recordings import write_bag
from child_behavior.simulation.script import scripted_play
from support.browser import chromium, open_page
from support.driving import FORWARD, STILL, Base
from support.graph import PATIENCE_S, wait_for

CHAIN = ("imu_feature_node", "behavior_classifier_node", "robot_response_node")
PHONE = {"width": 390, "height": 844}


@pytest.fixture
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def expect():
    api = pytest.importorskip("playwright.sync_api")
    api.expect.set_options(timeout=1000 * PATIENCE_S)
    return api.expect


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def start_monitor(graph, port):
    """Set up as for the home network, but on loopback."""
    settings = {"page_port": port, "page_on_network": True, "page_network_address": "127.0.0.1"}
    parameters = {f"monitor.{name}": value for name, value in settings.items()}
    monitor = graph.start("child_behavior_monitor", "monitor", parameters)
    return monitor, wait_for(lambda: re.search(r"http://\S+/\s", monitor.output))[0].strip()


def test_a_caregiver_sees_an_event_holds_the_toy_and_outlasts_a_restart(
    graph, browser, expect, tmp_path
):
    port, base = free_port(), Base(graph)
    monitor, link = start_monitor(graph, port)
    graph.run(graph.executable("child_behavior_bringup", "suite"), "--nodes", *CHAIN)
    write_bag(tmp_path / "play", [scripted_play([(3.0, "pickup")], 120)])
    with open_page(browser, link, **PHONE) as page:
        requested = []
        page.on("request", lambda request: requested.append(request.url))
        expect(page.locator("#handling")).to_have_attribute("data-tone", "unknown")
        awaited = ",".join([*CHAIN, "monitor"])
        playing = {"player.recording": tmp_path / "play", "player.wait_for": awaited}
        player = graph.start("child_behavior_drivers", "player", playing)
        expect(page.locator("#acts")).to_contain_text("Picked the toy up")
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]

        base.wait_until(FORWARD)
        page.get_by_role("button", name="Hold").click()
        base.wait_for_mode("hold")
        base.wait_until(STILL)
        expect(page.locator("#robot")).to_contain_text("adult")

        monitor.stop(signal.SIGTERM)
        expect(page.locator("#lost")).to_be_visible()
        expect(page.locator("#robot")).to_contain_text("Not known")
        assert start_monitor(graph, port)[1] == link
        expect(page.locator("#lost")).to_be_hidden()
        expect(page.locator("#robot")).to_contain_text("adult")
        expect(page.locator("[data-act=pickup] strong")).to_have_text("1")
        page.get_by_role("button", name="Resume").click()
        base.wait_until(FORWARD)

        page.get_by_role("button", name="New child").click()
        page.get_by_label("Participant code").fill("<b>P7</b>")
        page.get_by_role("button", name="Start").click()
        expect(page.locator("#who")).to_contain_text("Child <b>P7</b>")
        expect(page.locator("[data-act=pickup] strong")).to_have_text("0")

        player.stop()
        expect(page.locator("#handling")).to_have_attribute("data-tone", "unknown")
        expect(page.locator("#robot")).to_contain_text("Nothing comes from the motion sensor")
        assert all(url.startswith(link) for url in requested)

    with open_page(browser, f"http://127.0.0.1:{port}/") as page:
        expect(page.locator("body")).to_contain_text("This page needs its token")
        pressed = page.request.post(f"http://127.0.0.1:{port}/hold", data={})
        assert pressed.status == 403
