// The replay viewer. Whatever comes from the match is set as text, never as markup.
const $ = (id) => document.getElementById(id);
const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};
const blob = (id, type) => {
  const text = atob($(id).textContent);
  return new Blob([new Uint8Array(text.length).map((_, n) => text.charCodeAt(n))], { type });
};

const match = await new Response(blob("match").stream().pipeThrough(new DecompressionStream("gzip"))).json();
const [video, end, rate] = [$("video"), match.actions.length, match.tickRate];
const MOST_LISTED = 500;
let [tick, seat, marks] = [0, match.seat, []];

// Neighbouring ticks become one mark, which is described by `words(ticks)`.
function runs(ticks, kind, title, words) {
  const found = [];
  for (const each of ticks.map(Number)) {
    if (found.at(-1)?.at(-1) === each - 1) found.at(-1).push(each);
    else found.push([each]);
  }
  return found.map((run) => ({ kind, title, first: run[0], last: run.at(-1), words: words(run) }));
}

function marksOf(index) {
  const { ms, refused } = match.seats[index];
  const slow = Object.keys(ms).filter((each) => ms[each] > match.slowMs);
  const longest = (run) => `It took up to ${Math.max(...run.map((each) => ms[each]))} ms, of ${match.slowMs} ms a tick.`;
  return [
    ...match.seats.flatMap(({ name, failure }) =>
      failure ? [{ kind: "failure", title: `${name} failed`, first: end, last: end, words: failure }] : []),
    ...runs(Object.keys(refused), "failure", "Refused", (run) => refused[run[0]]).map((mark) => ({ ...mark, byTick: refused })),
    ...runs(slow, "slow", "Slow", longest),
    ...match.moments.filter((each) => each.seat === index).map((each) => ({ ...each, kind: "machine", title: "Machine judge" })),
  ].sort((one, other) => one.first - other.first);
}

function showMarks() {
  marks = marksOf(seat);
  $("marks").replaceChildren(...marks.map(({ kind, title, first, last }) => {
    const mark = make("span", { className: kind, title, onclick: () => go(first) });
    mark.style.left = `${(100 * first) / (end || 1)}%`;
    mark.style.width = `${(100 * (last - first)) / (end || 1)}%`;
    return mark;
  }));
  const rows = marks.slice(-MOST_LISTED).map(({ kind, title, first, last, words }) => {
    const when = first === last ? `tick ${first}` : `ticks ${first} to ${last}`;
    const parts = [make("b", {}, title), `, ${when}: ${words.split("\n")[0]}`];
    return make("li", { className: kind }, make("button", { onclick: () => go(first) }, ...parts));
  });
  if (marks.length > MOST_LISTED) rows.unshift(make("li", {}, `These are the last ${MOST_LISTED} of ${marks.length}.`));
  $("list").replaceChildren(...(rows.length ? rows : [make("li", { className: "quiet" }, "This player has none.")]));
}

// As text and pictures. Whatever fits on a line gets one line.
function spell(value, indent = "") {
  if (value?.$picture) return [value.about, make("img", { src: `data:image/jpeg;base64,${value.$picture}`, alt: "What it saw" })];
  if (value === null || typeof value !== "object") return [JSON.stringify(value)];
  const [entries, isList] = [Object.entries(value), Array.isArray(value)];
  const named = (key, parts) => (isList ? parts : [`${key}: `, ...parts]);
  const parts = entries.map(([key, each]) => named(key, spell(each, `${indent}  `)));
  const [open, close] = isList ? "[]" : "{}";
  const line = parts.map((each) => each.join("")).join(", ");
  const isText = parts.flat().every((each) => typeof each === "string") && !line.includes("\n");
  if (isText && (line.length < 56 || entries.every(([, each]) => isList && typeof each === "number"))) return [open + line + close];
  return [open, ...parts.flatMap((each) => [`\n${indent}  `, ...each]), `\n${indent}${close}`];
}

function fill(id, parts, otherwise) {
  $(id).classList.toggle("quiet", !parts);
  $(id).replaceChildren(...(parts || [otherwise]));
}

// Python writes NaN and Infinity, which JSON lacks.
function parsed(text) {
  try {
    return spell(JSON.parse(text));
  } catch {
    return [text];
  }
}

function show() {
  const { observed, ms, printed, failure } = match.seats[seat];
  const [action, isTimed] = [match.actions[tick]?.[seat], Object.keys(ms).length > 0];
  const absent = tick < end ? "It was not its turn." : "The match is over.";
  const unknown = isTimed ? absent : "This was not recorded.";
  $("scrub").value = tick;
  $("position").textContent = $("scrub").ariaValueText = `Tick ${tick} of ${end}, ${(tick / rate).toFixed(2)} s`;
  fill("did", action && spell(action), tick === end && failure ? "It failed." : absent);
  fill("took", tick in ms && [`${ms[tick]} ms`], unknown);
  fill("printed", printed[tick] && [printed[tick]], isTimed || failure ? "Nothing in this tick." : unknown);
  fill("observed", observed[tick] && parsed(observed[tick]), action ? "It was left out, for its size." : absent);
  $("here").replaceChildren(...marks.filter(({ first, last }) => first <= tick && tick <= last).map((mark) =>
    make("pre", { className: mark.kind }, make("b", {}, `${mark.title}. `), mark.byTick?.[tick] ?? mark.words)));
}

function go(wanted) {
  video.pause();
  tick = Math.max(0, Math.min(end, wanted));
  video.currentTime = (tick + 0.5) / rate; // the middle of its frame, clear of rounding
  show();
}

function follow() {
  if (video.paused && !video.ended) return;
  const now = Math.min(end, Math.floor(video.currentTime * rate));
  if (now !== tick) {
    tick = now;
    show();
  }
  if (!video.ended) requestAnimationFrame(follow);
}

function toggle() {
  if (!video.paused || !end) return go(tick);
  if (tick === end) go(0);
  video.play().catch(() => {}); // a step has interrupted it
}

function without(picture) {
  video.hidden = $("play").disabled = true;
  Object.assign($("no-picture"), { hidden: false, textContent: picture });
}

const KEYS = {
  " ": toggle,
  ArrowLeft: (step) => go(tick - step),
  ArrowRight: (step) => go(tick + step),
  Home: () => go(0),
  End: () => go(end),
  n: () => go(marks.find(({ first }) => first > tick)?.first ?? tick),
  p: () => go(marks.findLast(({ first }) => first < tick)?.first ?? tick),
};
addEventListener("keydown", (event) => {
  const act = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
  const isTaken = event.target.matches(event.key === " " ? "select, button" : "select");
  if (!act || isTaken || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  act(event.shiftKey ? 10 : 1);
});

const usual = Math.min(8, match.speed);
for (const speed of [...new Set([0.25, 0.5, 1, 2, 4, 8, usual])].sort((one, other) => one - other)) {
  $("speed").add(new Option(`${speed}×`, speed, false, speed === usual));
}
match.seats.forEach(({ name }, index) => $("seat").add(new Option(`Player ${index + 1}: ${name}`, index, false, index === seat)));
$("speed").onchange = () => (video.defaultPlaybackRate = video.playbackRate = Number($("speed").value));
$("seat").onchange = () => {
  seat = Number($("seat").value);
  showMarks();
  show();
};
Object.assign($("scrub"), { max: end, oninput: () => go(Number($("scrub").value)) });
$("back").onclick = () => go(tick - 1);
$("forward").onclick = () => go(tick + 1);
$("play").onclick = video.onclick = toggle;
video.onplay = video.onpause = () => {
  $("play").textContent = video.paused ? "Play" : "Pause";
  follow();
};
video.onerror = () => without("This browser cannot show the picture, which is H.264 video.");
if (end) video.src = URL.createObjectURL(blob("mp4", "video/mp4"));
else without("There is no picture, because the match ended before its first tick was played.");
$("speed").onchange();
showMarks();
go(match.seats.some(({ failure }) => failure) ? end : 0);
