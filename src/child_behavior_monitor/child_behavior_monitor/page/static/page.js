// Polls for the whole view, so catching up after a lost connection takes one request.

import { $, ago, duration, element, fill, icon, iconLink, setText } from "./dom.js";
import { drawTimeline } from "./timeline.js";

const POLL_MS = 400;
const LOST_MS = 3000;
const PRESS_MS = 5000;
const OUTCOME_MS = 6000;
const LATEST_ACTS = 6;
const NOT_KNOWN = { state: "silent", tone: "unknown", title: "Not known", detail: "" };

let heardAt = Date.now();
let refused = false;
let outcomeTimer;

async function request(path, milliseconds, options = {}) {
  const abort = new AbortController();
  setTimeout(() => abort.abort(), milliseconds);
  const response = await fetch(path, { ...options, signal: abort.signal });
  refused = response.status === 403 || response.status === 404;
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

async function poll() {
  const view = await request("view", LOST_MS).catch(() => null);
  setTimeout(poll, POLL_MS);
  if (view) show(view);
}

async function press(button, fields = {}) {
  const options = {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(fields),
  };
  const silence = { success: false, message: "The toy did not answer. Check on it yourself." };
  return request(button, PRESS_MS, options).catch(() => silence);
}

function tell({ success, message }) {
  const outcome = $("#outcome");
  outcome.dataset.tone = success ? "calm" : "rough";
  outcome.textContent = success ? message : `That did not work. ${message}`;
  outcome.hidden = !outcome.textContent;
  clearTimeout(outcomeTimer);
  outcomeTimer = setTimeout(() => (outcome.hidden = true), success ? OUTCOME_MS / 2 : OUTCOME_MS);
}

function show(view) {
  const { participant, condition, began } = view.child;
  const who = [participant ? `Child ${participant}` : "No child code", condition, duration(began)];
  setText($("#who"), who.filter(Boolean).join(" · "));
  showLink(view.replay ? "Replay" : "Live", view.replay ? "calm" : "good");
  showNow(view.now);
  showAlerts(view.alerts);
  showTroubles(view.troubles);
  drawTimeline(view);
  showCounts(view.counts);
  showActs(view.acts);
  showShare(view.link);
  document.title = view.alerts.length ? `(${view.alerts.length}) Alert · Playtime` : "Playtime";
  heardAt = Date.now();
}

// By the wall clock, which also runs while a phone sleeps.
function noticeLoss() {
  const quiet = Date.now() - heardAt;
  if (quiet < LOST_MS) return;
  showLink("Not connected", "unknown");
  showNow({ handling: NOT_KNOWN, attention: NOT_KNOWN, robot: NOT_KNOWN });
  showTroubles([]);
  setText($("#lost-detail"), refused
    ? "This link no longer works. Open the one that the toy prints."
    : "What you see below is old, so check on the child yourself. The page keeps trying.");
  document.title = "Connection lost · Playtime";
}

function showLink(words, tone) {
  setText($("#link-state"), words);
  $("#link-state").dataset.tone = tone;
  $("#lost").hidden = tone !== "unknown";
  document.body.classList.toggle("lost", tone === "unknown");
}

function showNow(cards) {
  for (const [name, { state, tone, title, detail }] of Object.entries(cards)) {
    const card = $(`#${name}`);
    card.dataset.tone = tone;
    $("use", card).setAttribute("href", iconLink(tone === "unknown" ? "warning" : state));
    setText($("strong", card), title);
    setText($("p", card), detail);
  }
  const held = cards.robot.state === "hold";
  $("#hold").classList.toggle("primary", !held);
  $("#resume").classList.toggle("primary", held);
}

function showAlerts(alerts) {
  fill($("#alerts"), alerts.map(({ id, text }) => ({ id, text })), ({ id, text }) => {
    const button = element("button", {}, "Acknowledge");
    button.onclick = () => press("acknowledge", { alert: id }).then(tell);
    const when = element("span", { "aria-live": "off" });
    const words = element("p", {}, element("strong", {}, text), when);
    return element("div", { class: "banner", "data-tone": "rough" }, icon("bell"), words, button);
  });
  alerts.forEach((alert, index) => {
    const facts = ["Alert", alert.participant && `child ${alert.participant}`, ago(alert.ago)];
    setText($("span", $("#alerts").children[index]), facts.filter(Boolean).join(" · "));
  });
}

function showTroubles(troubles) {
  fill($("#troubles"), troubles, ({ node, serious, text }) => {
    const title = element("strong", {}, serious ? "Something is not working" : "Worth a check");
    const words = element("p", {}, title, element("span", {}, `${text} (${node})`));
    const attributes = { class: "banner", "data-tone": serious ? "unknown" : "notice" };
    return element("div", attributes, icon("warning"), words);
  });
}

function showCounts({ acts, attention, invitations, answered }) {
  fill($("#act-counts"), acts, ({ state, tone, count }) =>
    element("li", { "data-tone": count ? tone : "calm", "data-act": state },
      icon(state), element("strong", {}, `${count}`), element("span", {}, state)));
  const totals = [
    ["Looking at the toy", duration(attention.engaged)],
    ["Looking away", duration(attention.disengaged)],
    ["Not in view, or not seen", duration(attention.absent + attention.unknown)],
    ["Invitations answered", `${answered} of ${invitations}`],
  ];
  fill($("#totals"), totals, ([name, value]) =>
    element("div", {}, element("dt", {}, name), element("dd", {}, value)));
}

function showActs(acts) {
  const latest = acts.slice(-LATEST_ACTS).reverse().map((act) => ({ ...act, ago: ago(act.ago) }));
  fill($("#acts"), latest, (act) =>
    element("li", { "data-tone": act.tone },
      icon(act.state), act.title, element("time", {}, act.ago)));
}

function showShare(link) {
  $("#share").hidden = !link;
  const anchor = $("#share a");
  if (!link || anchor.textContent === link) return;
  anchor.href = anchor.textContent = link;
  $("#share img").src = `link.svg?${Date.now()}`;
}

const dialog = $("#child-dialog");
$("#hold").onclick = () => press("hold").then(tell);
$("#resume").onclick = () => press("resume").then(tell);
$("#cancel").onclick = () => dialog.close();
$("#new-child").onclick = () => {
  $("form", dialog).reset();
  setText($("#child-error"), "");
  dialog.showModal();
};
$("form", dialog).onsubmit = async (event) => {
  event.preventDefault();
  const start = $(".primary", dialog);
  start.disabled = true;
  const outcome = await press("new_child", Object.fromEntries(new FormData(event.target)));
  start.disabled = false;
  if (!outcome.success) return setText($("#child-error"), outcome.message);
  dialog.close();
  tell(outcome);
};

showNow({ handling: NOT_KNOWN, attention: NOT_KNOWN, robot: NOT_KNOWN });
document.addEventListener("visibilitychange", noticeLoss);
setInterval(noticeLoss, 250);
poll();
