// The play page: one client for every game. It shows frames and sends input, and knows nothing of the opponent.
import { Input } from "./input.js";
import { Picture, bestCodec, fallBack } from "./picture.js";
import { Thumbs } from "./thumbs.js";

const $ = (id) => document.getElementById(id);
const setup = JSON.parse($("setup").textContent);
const SILENCE = 3000; // milliseconds without a frame or a word, after which the connection is made again
const GIVE_UP = 15000;
const SPARE_EVERY = 1000; // how often a tab that has been replaced looks whether the other is still there

let codec = await bestCodec();
let socket = null;
let phase = null;
let match = null;
let lastHeard = 0;
let wish = null; // why the socket is opened: see messages.py

const send = (message) => socket?.readyState === WebSocket.OPEN && socket.send(JSON.stringify(message));
const picture = new Picture($("view"), setup, {
  drawn(frame, tick) {
    send({ type: "drawn", frame });
    if (phase === "countdown" || phase === "reconnecting") enter("playing");
    if (phase !== "playing" || !setup.hasClock) return;
    const left = Math.ceil(match.seconds - tick / setup.tickRate);
    $("clock").textContent = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  },
  broken() {
    codec = fallBack();
    if (socket) connect();
  },
});
const input = new Input($("screen"), $("view"), $("sensitivity"), setup, {
  send,
  turned: (degrees) => picture.turn(degrees),
  tagged,
});
const thumbs = setup.touch && new Thumbs({
  key: (code, down) => phase === "playing" && send({ type: "key", code, down }),
  tagged: (verdict) => phase === "playing" && tagged(verdict),
});

function tagged(verdict) {
  send({ type: "tag", verdict });
  showTag(verdict);
  if (setup.practice) $("tag-lesson").classList.add("done");
}

function showTag(verdict) {
  $("tag").hidden = !verdict;
  $("tag").textContent = $("tag").dataset[verdict] ?? "";
  for (const button of document.querySelectorAll("[data-tag]")) button.setAttribute("aria-pressed", button.dataset.tag === verdict);
}

function layOut() {
  document.body.classList.toggle("thumbs", document.body.classList.contains("touch") && phase !== "ready");
}

function useTouch() {
  document.body.classList.add("touch");
  layOut();
}

function showHint() {
  $("grab").hidden = phase !== "playing" || !setup.fieldOfView || Boolean(document.pointerLockElement);
}

function enter(next) {
  if (next === phase) return;
  phase = next;
  for (const part of document.querySelectorAll("[data-phase]")) part.hidden = !part.dataset.phase.split(" ").includes(next);
  input.setActive(next === "playing");
  if (thumbs && next === "playing") thumbs.pressAgain();
  layOut();
  showHint();
  const onward = document.querySelector(".overlay:not([hidden]) :is(a, button)");
  if (onward) {
    document.exitPointerLock?.();
    // Not at once: the player may still be pressing a key that would work the button.
    setTimeout(() => $("stopping").hidden && onward.focus({ preventScroll: next === "ready" }), next === "ready" ? 0 : 1000);
  }
}

function finish(ending) {
  hangUp();
  $("clock").textContent = "";
  enter(ending);
}

const handlers = {
  waiting({ place }) {
    send({ type: "here" });
    match = null;
    $("place").textContent = place;
    enter(place ? "queue" : "waiting");
    if (!place && document.hidden) hangUp(); // no match should start while nobody is looking
  },
  match(message) {
    match = { ...message, startsAt: performance.now() + 1000 * message.countdown };
    showTag(message.tag);
    if (phase !== "reconnecting" || message.countdown) enter("countdown");
    countDown();
  },
  learnt({ lessons }) {
    for (const lesson of lessons) $("lessons").children[lesson].classList.add("done");
  },
  result({ you, opponent }) {
    for (const [id, score] of Object.entries({ you, opponent })) if ($(id)) $(id).textContent = Math.round(100 * score) / 100;
    finish("result");
  },
  void: () => finish("void"),
  again: () => finish("again"),
  replaced: () => finish("replaced"),
  moved_on() {
    hangUp();
    location.reload();
  },
};

function hangUp() {
  if (socket) socket.onclose = socket.onmessage = null;
  socket?.close();
  socket = null;
}

function connect() {
  hangUp();
  picture.reset(codec);
  if (phase === "playing") enter("reconnecting");
  const address = new URL(`socket?trial=${setup.trial}&wish=${wish}&codec=${codec}`, location.href.replace(/^http/, "ws"));
  const mine = (socket = new WebSocket(address));
  mine.openedAt = performance.now();
  mine.binaryType = "arraybuffer";
  mine.onmessage = ({ data }) => {
    lastHeard = performance.now();
    wish = "resume";
    if (typeof data !== "string") return picture.receive(data);
    const message = JSON.parse(data);
    handlers[message.type](message);
  };
  mine.onclose = () => setTimeout(() => socket === mine && retry(), 500);
}

function retry() {
  if (wish === "spare") return hangUp();
  if (performance.now() - lastHeard > GIVE_UP) return finish("lost");
  if (wish === "resume") enter("reconnecting");
  connect();
}

function countDown() {
  $("countdown").textContent = Math.max(1, Math.ceil((match.startsAt - performance.now()) / 1000));
}

function join(why) {
  [wish, match, lastHeard] = [why, null, performance.now()];
  if (why !== "spare") enter("waiting");
  connect();
}

// A tab that nobody is looking at takes nothing from another.
function takeUp() {
  if (socket || document.hidden) return;
  if (phase === "replaced") join("spare");
  else if (phase === "waiting") join(wish ?? "resume");
}

setInterval(() => {
  if (!socket) return;
  const now = performance.now();
  if (phase === "countdown") countDown();
  // The server is silent in the countdown.
  if (now - Math.max(lastHeard, socket.openedAt, match?.startsAt ?? 0) > SILENCE) retry();
}, 100);
setInterval(takeUp, SPARE_EVERY);
document.addEventListener("visibilitychange", takeUp);
document.addEventListener("pointerlockchange", showHint);
$("join").addEventListener("click", () => {
  input.grab();
  join("join");
});
$("take").addEventListener("click", () => join("resume"));
$("retry").addEventListener("click", () => join(wish));
$("enough")?.addEventListener("click", () => send({ type: "end_practice" }));
addEventListener("keydown", (event) => event.key === "Enter" && phase === "playing" && !event.target.closest?.("nav") && $("enough")?.click());
addEventListener("pageshow", (event) => event.persisted && location.reload());

enter(setup.underWay ? "waiting" : "ready");
takeUp();
if (thumbs && matchMedia("(pointer: coarse)").matches) useTouch();
else if (thumbs) {
  // A laptop with a touch screen gets the buttons once its player starts, or reaches for the picture, with a finger.
  $("screen").addEventListener("pointerup", (event) => event.pointerType === "touch" && useTouch());
}
