// The play page: one client for every game. It shows frames and sends input, and knows nothing of the opponent.
import { Input } from "./input.js";
import { Picture, bestCodec } from "./picture.js";

const $ = (id) => document.getElementById(id);
const setup = JSON.parse($("setup").textContent);
const SILENCE = 3000; // milliseconds without a frame, after which the connection is made again
const GIVE_UP = 15000;

let codec = await bestCodec();
let socket = null;
let phase = null;
let match = null;
let lastHeard = 0;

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
    codec = "jpeg";
    connect();
  },
});
const input = new Input($("screen"), $("view"), $("sensitivity"), setup, {
  send,
  turned: (degrees) => picture.turn(degrees),
  tagged(verdict) {
    send({ type: "tag", verdict });
    showTag(verdict);
    if (setup.practice) $("tag-lesson").classList.add("done");
  },
});

function showTag(verdict) {
  $("tag").hidden = !verdict;
  $("tag").textContent = $("tag").dataset[verdict] ?? "";
}

function showHint() {
  $("grab").hidden = phase !== "playing" || !setup.fieldOfView || Boolean(document.pointerLockElement);
}

function enter(next) {
  phase = next;
  for (const part of document.querySelectorAll("[data-phase]")) part.hidden = !part.dataset.phase.split(" ").includes(next);
  input.setActive(next === "playing");
  showHint();
  const onward = document.querySelector(".overlay:not([hidden]) :is(a, button)");
  if (onward) {
    document.exitPointerLock?.();
    // Not at once: the player may still be pressing a key that would work the button.
    setTimeout(() => onward.focus({ preventScroll: next === "ready" }), next === "ready" ? 0 : 1000);
  }
}

function finish(ending) {
  hangUp();
  $("clock").textContent = "";
  enter(ending);
}

const handlers = {
  waiting({ place }) {
    match = null; // a practice that was cut off starts again
    $("place").textContent = place;
    enter(place ? "queue" : "waiting");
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
    if (!setup.practice) [$("you").textContent, $("opponent").textContent] = [you, opponent];
    finish("result");
  },
  void: () => finish("void"),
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
  const address = new URL(`socket?trial=${setup.trial}&codec=${codec}`, location.href.replace(/^http/, "ws"));
  const mine = (socket = new WebSocket(address));
  mine.openedAt = performance.now();
  mine.binaryType = "arraybuffer";
  mine.onmessage = ({ data }) => {
    lastHeard = performance.now();
    if (typeof data !== "string") return picture.receive(data);
    const message = JSON.parse(data);
    handlers[message.type](message);
  };
  mine.onclose = () => setTimeout(() => socket === mine && retry(), 500);
}

function retry() {
  if (performance.now() - lastHeard > GIVE_UP) return finish("lost");
  if (match) enter("reconnecting");
  connect();
}

function countDown() {
  $("countdown").textContent = Math.max(1, Math.ceil((match.startsAt - performance.now()) / 1000));
}

function join() {
  lastHeard = performance.now();
  enter("waiting");
  connect();
}

setInterval(() => {
  if (!socket) return;
  const now = performance.now();
  if (phase === "countdown") countDown();
  // The server is silent until frames are due, so until then an open socket counts as a sign of life.
  if (!match || now < match.startsAt) {
    if (socket.readyState === WebSocket.OPEN) lastHeard = now;
  } else if (now - Math.max(lastHeard, socket.openedAt) > SILENCE) retry();
}, 100);
document.addEventListener("pointerlockchange", showHint);
$("join").addEventListener("click", () => {
  input.grab();
  join();
});
$("enough")?.addEventListener("click", () => send({ type: "end_practice" }));
addEventListener("keydown", (event) => event.key === "Enter" && phase === "playing" && $("enough")?.click());
addEventListener("pageshow", (event) => event.persisted && location.reload());

if (setup.underWay) join();
else enter("ready");
