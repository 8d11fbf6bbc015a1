// Shows one ballot after another. The server holds the judge's place; this page only remembers how far a clip got.
import { Player } from "./player.js";
import { Tells } from "./tells.js";

const $ = (id) => document.getElementById(id);
const form = $("ballot");
const callsHuman = JSON.parse($("calls-human").textContent);
const player = new Player($("video"), $("stacked"), $("play"), $("watched"));
const tells = $("tells") && new Tells($("tells"), player);
const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

const { sideBySide } = JSON.parse($("state").textContent);

let ballot = null; // the one on screen, with what has happened to it

async function post(path, fields = new FormData(), onRetry = () => {}) {
  fields.set("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
  for (let delay = 0.5; ; delay = Math.min(2 * delay, 5)) {
    try {
      const response = await fetch(path, {
        method: "POST",
        body: new URLSearchParams(fields),
        headers: { Accept: "application/json" },
        signal: AbortSignal.timeout?.(30000),
      });
      if (response.status === 403) location.reload(); // the form's token has expired
      if (response.status < 500) return await response.json();
    } catch {
      // Offline, or the answer was lost. Every call can safely be made twice.
    }
    onRetry();
    await pause(delay);
  }
}

const buttons = () => [...form.querySelectorAll(`.verdicts[data-players="${ballot.players}"] button`)];

function say(key) {
  $("status").textContent = $("status").dataset[key];
}

function refresh() {
  const { watched, failed, clockDone, sending } = ballot;
  for (const button of buttons()) {
    button.disabled = sending || !clockDone || !(watched || (failed && button.value === "broken"));
    if (tells) button.setAttribute("aria-pressed", button.value === ballot.verdict);
  }
  $("again").disabled = sending || !(watched || failed);
  if (sending) say("saving");
  else if (watched && clockDone) say(ballot.players === 2 ? "choose" : "chooseOne");
  else say(failed ? "broken" : "watch");
}

async function startClock(mine) {
  if (mine.started) return;
  mine.started = true;
  // It has a wait already if the last vote started its clock.
  const answer = mine.wait === undefined ? await post(`${mine.code}/start`) : mine;
  if (mine !== ballot) return;
  if (answer.wait === undefined) return show(answer.go ? answer : await post("deal"), true);
  await pause(answer.wait);
  mine.clockDone = true;
  if (mine === ballot) refresh();
}

async function show(state, afresh = false) {
  if (state.go) return location.assign(state.go);
  const [current, next] = state.ballots;
  $("count").textContent = $("count").dataset.text.replace("{n}", state.done + 1).replace("{total}", state.total);
  Object.assign($("progress"), { max: state.total, value: state.done });
  $("pending").hidden = Boolean(current);
  form.hidden = !current;
  if (!current) {
    ballot = null;
    player.stop();
    await pause(1.5);
    return show(await post("deal"));
  }
  if (afresh || current.code !== ballot?.code) open(current);
  if (next) player.preload(next);
}

function open(current) {
  const mine = (ballot = { ...current });
  const note = (change) => {
    Object.assign(mine, change);
    if (mine === ballot) refresh();
  };
  for (const group of form.querySelectorAll("[data-players]")) group.hidden = +group.dataset.players !== mine.players;
  $("screen").classList.toggle("two", mine.players === 2 && sideBySide);
  tells?.close();
  refresh();
  player.open(mine, {
    started: () => startClock(mine),
    watched: () => note({ watched: true, failed: false }),
    failed: () => note({ failed: true }),
  });
  $("count").focus({ preventScroll: true });
  scrollTo(0, 0);
}

async function send() {
  const mine = ballot;
  if (mine.sending || !mine.verdict) return;
  const fields = new FormData(form);
  const more = { verdict: mine.verdict, next: player.ready, ...player.watching };
  for (const [name, value] of Object.entries(more)) fields.set(name, value);
  mine.sending = true;
  refresh();
  let answer;
  do {
    await pause(answer?.wait ?? 0);
    answer = await post(`${mine.code}/vote`, fields, () => say("offline"));
  } while (answer.wait && answer.wait < mine.seconds);
  // A refusal means that another tab has moved on, or the clip was withdrawn. Ask what is next.
  show(answer.error ? await post("deal") : answer, true);
}

function choose(verdict) {
  ballot.verdict = verdict;
  if (tells?.open(ballot, callsHuman[verdict])) refresh();
  else send();
}

form.addEventListener("click", (event) => {
  const button = event.target.closest(".verdicts button");
  if (button && !button.disabled) choose(button.value);
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  send();
});
$("again").addEventListener("click", () => player.again());
addEventListener("keydown", (event) => {
  const typing = event.target.matches?.("input:not([type])");
  if (!ballot || typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  // By its place on the keyboard too, since some layouts need Shift for a digit.
  const digit = /^\d$/.exec(event.key) ?? /(?<=^Digit)\d$/.exec(event.code);
  // The confidence scale is numbered too, and there a digit must not change the verdict.
  const scale = event.target.closest?.("#tells:not([hidden])")?.querySelectorAll("[name=confidence]");
  if (digit) (scale?.length ? scale : buttons())[digit[0] - 1]?.click();
  else if (event.key.toLowerCase() === "r") $("again").click();
});
addEventListener("pageshow", (event) => event.persisted && location.reload());

show(JSON.parse($("state").textContent));
