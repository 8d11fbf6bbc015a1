// Shows one ballot after another. The server holds the judge's place. This page remembers how far a clip got, and a
// verdict from when it is chosen until it is stored.
import { Memory } from "./memory.js";
import { Player } from "./player.js";
import { Tells } from "./tells.js";

const $ = (id) => document.getElementById(id);
const form = $("ballot");
const callsHuman = JSON.parse($("calls-human").textContent);
const player = new Player($("screen"), $("stacked"), $("play"), $("watched"));
const tells = $("tells") && new Tells($("tells"), player);
const draft = new Memory("localStorage", "verdict");
const PROOF_TRIES = 3; // before the judge is told
const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

let ballot = null; // the one on screen, with what has happened to it
let onward = null; // what "Continue" does, while the judge has something to read first

// The verdict of a tab that was opened before the site was upgraded. See `_reload` in `judging.views`.
const carried = readCarried();

function readCarried() {
  if (location.search !== "?kept") return null;
  const text = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
  try {
    return { ...JSON.parse(decodeURIComponent(text)), watched: true, sent: true };
  } catch {
    return null;
  }
}

// `onRetry` hears of each attempt whose answer never came.
async function post(path, fields = new FormData(), onRetry = () => {}) {
  for (let delay = 0.5; ; delay = Math.min(2 * delay, 5)) {
    fields.set("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
    try {
      const response = await fetch(path, {
        method: "POST",
        body: new URLSearchParams(fields),
        headers: { Accept: "application/json" },
        signal: AbortSignal.timeout?.(30000),
      });
      if (response.status === 403) await renewToken();
      else if (response.status < 500) return { status: response.status, ...(await response.json()) };
    } catch {
      // Offline, or the answer was lost. Every call can safely be made twice.
    }
    onRetry();
    await pause(delay);
  }
}

// The form's token has expired, as after signing in from another tab. A reload might not bring the verdict back.
async function renewToken() {
  const response = await fetch(location.href);
  const token = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("[name=csrfmiddlewaretoken]");
  if (token) form.elements.csrfmiddlewaretoken.value = token.value;
  else if (response.ok) await leave(response.url, ballot?.verdict && !ballot.saved ? "over" : "");
}

const buttons = () => [...form.querySelectorAll(`.verdicts[data-players="${ballot.players}"] button`)];

// Whether there is no verdict to give, but only the questions. It then counts as chosen with the first answer.
const onlyQuestions = () => form.dataset.question === "rating" && !(form.dataset.sole && ballot.players === 1);
const ask = (verdict, wasOpen) => tells?.open(ballot, verdict, callsHuman[verdict], wasOpen);

function refresh() {
  const { watched, failed, clockDone, sending, offline, saved, verdict } = ballot;
  if (watched && clockDone && !verdict && !onward && onlyQuestions() && !tells.isOpen) ask("rated");
  for (const button of buttons()) {
    button.disabled = Boolean(sending) || !clockDone || !(watched || (failed && button.value === "broken"));
    if (tells) button.setAttribute("aria-pressed", button.value === verdict);
  }
  $("again").disabled = Boolean(sending && !saved) || !(watched || failed);
  const state = saved ? "saved" : offline ? "offline" : sending ? "saving" : failed ? "broken" : "watch";
  const choose = state === "watch" && watched && clockDone;
  $("status").textContent = $("status").dataset[choose ? (ballot.players === 2 ? "choose" : "chooseOne") : state];
}

function tell(what, cause = "") {
  $("notice").hidden = !what;
  $("notice").textContent = what ? `${$("notice").dataset[what]} ${cause}` : "";
}

// Shows `part` in place of the verdicts, until the judge goes on.
function waitForJudge(part) {
  tells?.close();
  form.hidden = false;
  for (const each of form.querySelectorAll(".verdicts")) each.hidden = true;
  for (const each of [part, $("onward")]) each.hidden = false;
  $("screen").classList.remove("showing");
  scrollTo(0, 0);
  $("onward").focus();
  return new Promise((resolve) => (onward = resolve)).then(() => {
    onward = null;
    for (const each of [part, $("onward")]) each.hidden = true;
  });
}

// With `why`, a verdict was not stored, and the judge reads that first.
async function leave(address, why) {
  if (why) {
    draft.forget(ballot.code);
    Object.assign(ballot, { verdict: null, sending: null });
    tell(why);
    await waitForJudge($("notice"));
  }
  location.assign(address);
  await new Promise(() => {});
}

async function showWhoWasWho({ players, score }) {
  [...$("reveal").querySelectorAll("li")].forEach((row, n) => {
    row.hidden = !players[n];
    if (!players[n]) return;
    row.querySelector("[data-who]").textContent = players[n].who;
    row.querySelector(".good").hidden = players[n].right !== true;
    row.querySelector(".bad").hidden = players[n].right !== false;
  });
  $("score").textContent = score;
  await waitForJudge($("reveal"));
}

async function startClock(mine) {
  if (mine.started) return;
  mine.started = true;
  // It has a wait already if the last vote started its clock. The time since then was not spent watching.
  if (mine.wait !== undefined) mine.delay = (performance.now() - mine.openedAt) / 1000;
  const answer = mine.wait === undefined ? await post(`${mine.code}/start`) : mine;
  if (mine !== ballot) return;
  if (answer.wait === undefined && mine.sending) return; // the vote's answer will say what is next
  if (answer.wait === undefined) return show(answer.go ? answer : await post("deal"), true);
  await pause(answer.wait);
  mine.clockDone = true;
  if (mine === ballot) refresh();
}

async function show(state, afresh = false) {
  if (state.go) return leave(state.go);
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
  const mine = (ballot = { ...current, openedAt: performance.now(), delay: 0 });
  const kept = carried?.code === mine.code ? carried : draft.read(mine.code);
  const note = (change) => {
    Object.assign(mine, change);
    if (mine === ballot) refresh();
  };
  for (const group of form.querySelectorAll("[data-players]")) group.hidden = +group.dataset.players !== mine.players;
  $("screen").classList.toggle("pair", Boolean(mine.second));
  $("screen").classList.toggle("two", mine.players === 2 && !mine.second && "sideBySide" in form.dataset);
  tells?.close();
  refresh();
  const handlers = {
    started: () => startClock(mine),
    watched: () => note({ watched: true, failed: false }),
    failed: (failed) => note({ failed }),
    proven(proof) {
      mine.proof ||= proof;
      if (mine === ballot) remember();
    },
    yielded() {
      if (tells?.isOpen || onward) return;
      scrollTo(0, 0);
      buttons()[0].closest(".verdicts").scrollIntoView({ block: "nearest" });
    },
  };
  player.open(mine, handlers, kept?.watched && kept.watching);
  $("count").focus({ preventScroll: true });
  scrollTo(0, 0);
  if (!kept) return;
  Object.assign(mine, { verdict: kept.verdict, proof: kept.proof });
  ask(kept.verdict, !kept.sent);
  tells?.fill(kept.answers);
  tells?.focus();
  if (kept.sent || !tells) return send();
  remember();
  refresh();
}

function remember() {
  const { code, verdict, proof, watched, sending, saved } = ballot ?? {};
  if (!verdict || saved) return;
  ballot.isKept = draft.write({ code, verdict, proof, watched, sent: Boolean(sending), answers: tells?.answers, watching: player.watching });
}

// The server's answer to the vote. `mine.offline` then says whether an earlier attempt may have got through.
async function vote(mine, startNext) {
  const fields = new FormData(form);
  const [verdict, rating] = mine.verdict.split(":");
  if (rating) fields.set(form.dataset.sole, rating);
  const more = { verdict, next: startNext ? player.coming : "", delay: mine.delay, ...player.watching };
  for (const [name, value] of Object.entries(more)) fields.set(name, value);
  const retrying = () => {
    mine.offline = true;
    refresh();
  };
  // A report on a clip that did not play needs no proof, and waits for none.
  if (!mine.proof && (mine.watched || mine.verdict !== "broken")) mine.proof = await player.prove();
  for (let refusals = 0; ; ) {
    fields.set("proof", mine.proof ?? "");
    const answer = await post(`${mine.code}/vote`, fields, retrying);
    if (answer.unproven && mine === ballot && ++refusals < PROOF_TRIES) {
      await pause(refusals - 1);
      mine.proof = await player.prove(true);
      continue;
    }
    if (!answer.wait) return answer;
    // The server's clock has not run out. Starting it again puts it right if it was set back.
    const { wait = 0 } = await post(`${mine.code}/start`, undefined, retrying);
    await pause(Math.min(answer.wait, wait + mine.delay));
  }
}

// With `address`, the judge is leaving for it.
async function send(address) {
  const mine = ballot;
  if (mine.sending || !mine.verdict) return;
  if (tells && !tells.isComplete) return tells.pointOutMissing();
  mine.sending = true;
  remember();
  tell("");
  refresh();
  const answer = await vote(mine, !address);
  if (answer.status === 400) {
    Object.assign(mine, { sending: false, offline: false });
    remember();
    tell("refused", answer.error);
    return refresh();
  }
  draft.forget(mine.code);
  const lost = answer.saved === "earlier" && !mine.offline ? "earlier" : answer.saved ? "" : answer.go ? "over" : "gone";
  if (lost && (answer.go || address)) return leave(answer.go ?? address, lost);
  mine.saved = true;
  if (address) return leave(address);
  tell(lost);
  if (answer.reveal) {
    refresh();
    await showWhoWasWho(answer.reveal);
    tell("");
  }
  // The hand may have lapsed while the judge was reading.
  show(answer.error || answer.reveal ? await post("deal") : answer, true);
}

function choose(verdict) {
  // With no other verdict to choose, a report is taken back by choosing it again.
  ballot.verdict = onlyQuestions() && ballot.watched && ballot.verdict === verdict ? "rated" : verdict;
  ask(ballot.verdict);
  if (!tells?.isOpen) return send();
  remember();
  refresh();
}

form.addEventListener("click", (event) => {
  const button = event.target.closest(".verdicts button");
  if (button && !button.disabled) choose(button.value);
  else remember();
});
form.addEventListener("input", () => {
  ballot.verdict ??= "rated";
  remember();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (tells?.isOpen) ballot.verdict ??= "rated";
  send();
});
$("again").addEventListener("click", () => player.again());
$("onward").addEventListener("click", () => onward?.());

// Leaving by a link stores the verdict that was chosen, unless ratings are missing. Those stay as a draft.
document.querySelector("header").addEventListener("click", (event) => {
  const link = event.target.closest("a");
  if (!link || !ballot?.verdict || ballot.saved || event.ctrlKey || event.metaKey) return;
  const why = ballot.sending ? "leave" : tells && !tells.isComplete ? "unfinished" : "";
  if (why && confirm($("notice").dataset[why])) return;
  event.preventDefault();
  send(link.href);
});
addEventListener("beforeunload", (event) => {
  if (ballot?.verdict && !ballot.saved && !ballot.isKept) event.preventDefault();
});

// Each key has one meaning, which is written on what it works.
addEventListener("keydown", (event) => {
  const typing = event.target.matches?.("input:not([type]), textarea");
  if (!ballot || typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  // By its place on the keyboard where it types no digit or Latin letter, as on layouts that need Shift for a digit.
  const key = /^[a-z\d]$|^Enter$/i.test(event.key) ? event.key : event.code.replace(/^(Digit|Key)/, "");
  if (!/^\w+$/.test(key) || (key === "Enter" && event.target.matches?.("a, button"))) return;
  const control = [...form.querySelectorAll(`[aria-keyshortcuts="${key}" i]`)].find((each) => !each.closest("[hidden]"));
  if (!control) return;
  event.preventDefault();
  if (control.type === "radio") control.focus();
  control.click();
  if (control.matches(".rating :checked")) tells.goOnFrom(control.closest(".rating"));
});
addEventListener("pageshow", (event) => event.persisted && location.reload());

const first = JSON.parse($("state").textContent);
// A verdict that was chosen before this page was loaded, on a ballot that is no longer open.
const stranded = draft.last;
if (stranded && stranded.code !== first.ballots[0]?.code) {
  draft.forget(stranded.code);
  if (!stranded.sent) tell("gone");
}
show(first);
