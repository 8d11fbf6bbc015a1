// Draws the crop and the masks as boxes on a frame. The form's numbers are the truth, and the address keeps them.

const form = document.querySelector("#framing");
const [regions, stage, result, fault, adder] = ["regions", "stage", "result", "fault", "add"].map((id) => document.getElementById(id));
const boxes = new Map(); // by region
const SMALLEST = 0.5; // percent
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

const isCrop = (region) => region.matches(".crop");
const edgesOf = (region) => [...region.querySelectorAll("input")].map((field) => field.valueAsNumber);
const within = (value, low, high) => Math.min(Math.max(value, low), high);

function setEdges(region, edges) {
  region.querySelectorAll("input").forEach((field, n) => (field.value = Math.round(edges[n] * 10) / 10));
  draw();
}

function moved([left, top, right, bottom], x, y) {
  [x, y] = [within(x, -left, 100 - right), within(y, -top, 100 - bottom)];
  return [left + x, top + y, right + x, bottom + y];
}

const spanning = ([x1, y1], [x2, y2]) => [Math.min(x1, x2), Math.min(y1, y2), Math.max(x1, x2), Math.max(y1, y2)];
const isBox = ([left, top, right, bottom]) => right - left >= SMALLEST && bottom - top >= SMALLEST;

function draw() {
  [...regions.children].forEach((region, number) => {
    const [name, box] = [number ? `Mask ${number}` : "Crop", boxes.get(region)];
    const [left, top, right, bottom] = edgesOf(region);
    region.querySelector("legend").textContent = name;
    if (number) region.querySelector("button").setAttribute("aria-label", `Remove mask ${number}`);
    box.setAttribute("aria-label", `${name} on the frame`);
    box.firstChild.textContent = number || "";
    box.hidden = !(0 <= left && left < right && right <= 100 && 0 <= top && top < bottom && bottom <= 100);
    Object.assign(box.style, { left: `${left}%`, top: `${top}%`, width: `${right - left}%`, height: `${bottom - top}%` });
  });
  adder.disabled = regions.children.length > form.dataset.most;
}

const query = () => new URLSearchParams([...new FormData(form)].filter(([name]) => ["video", "crop", "mask", "seen"].includes(name)));

async function preview() {
  const asked = query();
  history.replaceState(null, "", `?${asked}`);
  if (!result) return;
  const address = `${stage.firstElementChild.src}?${asked}`;
  result.onload = () => (fault.hidden = !(result.hidden = false));
  result.onerror = async () => {
    const response = await fetch(address).catch(() => null);
    if (result.src !== address) return;
    fault.textContent = response?.status === 400 ? await response.text() : "The preview cannot be loaded just now.";
    fault.hidden = !(result.hidden = true);
  };
  result.src = address;
}

let timer;
function changed() {
  draw();
  clearTimeout(timer);
  timer = setTimeout(preview, 150);
}

function remove(region) {
  if (isCrop(region)) setEdges(region, [0, 0, 100, 100]);
  else {
    boxes.get(region).remove();
    region.remove();
  }
  changed();
}

function adopt(region) {
  const box = Object.assign(document.createElement("div"), { className: `box ${isCrop(region) ? "crop" : "mask"}`, tabIndex: 0, region });
  box.append("", document.createElement("i"), document.createElement("i"));
  box.setAttribute("role", "group");
  box.setAttribute("aria-describedby", "how");
  boxes.set(region, box);
  stage?.append(box);
  const button = Object.assign(region.querySelector("button"), { hidden: false });
  button.addEventListener("click", () => (remove(region), isCrop(region) || adder.focus()));
  box.addEventListener("keydown", (event) => {
    if (["Delete", "Backspace"].includes(event.key)) button.click();
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    const [[x, y], [left, top, right, bottom]] = [ARROWS[event.key], edgesOf(region)];
    const edges = event.shiftKey ? [left, top, Math.min(100, right + x), Math.min(100, bottom + y)] : moved(edgesOf(region), x, y);
    if (isBox(edges)) setEdges(region, edges);
    changed();
  });
  return region;
}

const newMask = () => adopt(regions.appendChild(form.querySelector("template").content.firstElementChild.cloneNode(true)));

function pointOf({ clientX, clientY }) {
  const { left, top, width, height } = stage.getBoundingClientRect();
  return [within((100 * (clientX - left)) / width, 0, 100), within((100 * (clientY - top)) / height, 0, 100)];
}

stage?.parentElement.addEventListener("pointerdown", (down) => {
  if (!down.isPrimary || down.button) return;
  down.preventDefault();
  const [box, from, drag] = [down.target.closest(".box"), pointOf(down), new AbortController()];
  let region = box?.region ?? (form.elements.tool.value === "crop" ? regions.firstElementChild : null);
  if (!region && adder.disabled) return;
  const before = box && edgesOf(region);
  // A corner is dragged away from the opposite one.
  const anchor = !box ? from : down.target === box ? null : down.target.nextElementSibling ? before.slice(2) : before.slice(0, 2);
  box?.focus({ preventScroll: true });
  stage.setPointerCapture(down.pointerId);
  const follow = (event) => {
    if (event.pointerId !== down.pointerId) return;
    const to = pointOf(event);
    const edges = anchor ? spanning(anchor, to) : moved(before, to[0] - from[0], to[1] - from[1]);
    if (isBox(edges)) setEdges((region ??= newMask()), edges);
  };
  const end = () => {
    drag.abort();
    boxes.get(region)?.focus({ preventScroll: true });
    changed();
  };
  stage.addEventListener("pointermove", follow, { signal: drag.signal });
  for (const ending of ["pointerup", "pointercancel"]) stage.addEventListener(ending, end, { signal: drag.signal });
});

adder.addEventListener("click", () => {
  const region = newMask();
  setEdges(region, [40, 40, 60, 60]);
  if (stage) form.elements.tool.value = "mask";
  showTool();
  (stage ? boxes.get(region) : region.querySelector("input")).focus();
  changed();
});
regions.addEventListener("input", changed);
const showTool = () => stage?.classList.toggle("cropping", form.elements.tool.value === "crop");
form.addEventListener("change", showTool);
addEventListener("pageshow", showTool);
document.querySelector("#show")?.addEventListener("click", () => location.replace(`?${query()}`));
for (const part of document.querySelectorAll("#add, #show, #tools, #how")) part.hidden = false;
[...regions.children].forEach(adopt);
draw();

while (document.querySelector("#waiting")) {
  await new Promise((resolve) => setTimeout(resolve, 1000));
  const text = await fetch(location).then((response) => response.text(), () => "");
  const waiting = new DOMParser().parseFromString(text, "text/html").querySelector("#waiting");
  if (waiting) document.querySelector("#waiting").replaceChildren(...waiting.childNodes);
  else if (text) {
    location.reload();
    break;
  }
}
