// Plays a ballot's clip, or its two clips at once. The video elements stay: phones grant autoplay to the element,
// so one tap lasts for every clip.
import { Memory } from "./memory.js";
import { addresses, Download } from "./proof.js";

const STALL_LIMIT = 20000; // milliseconds without a new frame, after which the clip may be reported
const SAME_LENGTH = 0.3; // seconds by which two clips may differ unremarked
const MAX_COUNT = 9999;
const bookmark = new Memory("sessionStorage", "clip"); // so that a reload carries on from where the clip had got to

export class Player {
  #elements; #screen; #canvas; #button; #on; #ballot;
  #videos = []; // the elements in use
  #stalls = new Map();
  #failed = new Set();
  #saved = {};
  #download = null; // of the clip on screen
  #next = null;
  #buffered = new Set(); // the elements that have the data they need
  #blobs = [];
  #placed = false;

  constructor(screen, canvas, button, bar) {
    this.#elements = [...screen.querySelectorAll("video")];
    this.#screen = screen;
    this.#canvas = canvas;
    this.#button = button;
    button.addEventListener("click", () => this.#play());
    for (const video of this.#elements) this.#listen(video, bar);
    // A clip that runs on in a hidden tab has not been watched.
    document.addEventListener("visibilitychange", () => {
      if (document.hidden && this.#isPlaying) this.#count("hidden");
      if (document.hidden) this.#pause();
      else if (this.#ballot && !this.#saved.watched) this.#play();
    });
    addEventListener("resize", () => this.#stack());
    matchMedia("(orientation: portrait)").addEventListener("change", () => {
      if (screen.classList.contains("showing")) this.#scrollToClip();
    });
    const everyFrame = () => {
      if (this.#isPlaying) this.#stack();
      requestAnimationFrame(everyFrame);
    };
    everyFrame();
  }

  #listen(video, bar) {
    const on = (name, handle) => video.addEventListener(name, () => this.#videos.includes(video) && handle());
    on("playing", () => {
      this.#button.hidden = this.#videos.every((each) => !each.paused || each.ended || each.error);
      this.#takeScreen();
      this.#on.started();
    });
    on("timeupdate", () => {
      if (!video.duration) return;
      this.#markEnded();
      // Of two clips, the one that is behind counts.
      const running = this.#videos.filter((each) => !each.ended).map((each) => each.currentTime);
      const time = running.length ? Math.min(...running) : video.currentTime;
      bar.value = time / this.#ballot.seconds;
      const step = time - (this.#saved.time ?? 0);
      const advances = !video.paused || video.ended;
      if (step > 0 && advances) this.#saved.counts.watched += step;
      bookmark.write(Object.assign(this.#saved, { time }));
      if (advances && video.currentTime && !video.seeking && this.#failed.delete(video)) this.#on.failed(this.#failed.size > 0);
      this.#expectFrames(video);
    });
    on("ended", () => {
      this.#markEnded();
      if (this.#failed.size) this.#yieldScreen();
      if (!this.#videos.every((each) => each.ended)) return;
      bookmark.write(Object.assign(this.#saved, { watched: true }));
      this.#yieldScreen();
      this.#on.watched();
    });
    // A wait for the first frame, as when a reload resumes a clip, is no stall.
    let wasPlaying = false;
    on("playing", () => (wasPlaying = true));
    for (const name of ["seeking", "emptied"]) on(name, () => (wasPlaying = false));
    on("waiting", () => wasPlaying && !video.seeking && this.#count("stalls"));
    on("emptied", () => {
      bar.value = 0;
      this.#markEnded();
    });
    for (const name of ["canplaythrough", "ended"]) {
      on(name, () => {
        this.#buffered.add(video);
        this.#fetchAhead();
      });
    }
    on("error", () => this.#fail(video));
    on("pause", () => {
      if (video.paused && !video.ended && !video.error && !this.#saved.watched) this.#button.hidden = false;
    });
    for (const name of ["loadeddata", "seeked"]) on(name, () => this.#stack());
  }

  // `earlier` has what `watching` gave, if the clip was watched before the page was loaded.
  open(ballot, handlers, earlier) {
    this.stop();
    this.#ballot = ballot;
    this.#on = handlers;
    const counts = { watched: 0, replays: 0, stalls: 0, hidden: 0 };
    this.#saved = { code: ballot.code, counts, ...bookmark.read(ballot.code), ...(earlier && { watched: true, counts: earlier }) };
    this.#button.hidden = true;
    this.#screen.classList.toggle("showing", !this.#saved.watched);
    this.#placed = false;
    this.#failed.clear();
    this.#blobs.forEach(URL.revokeObjectURL);
    this.#buffered.clear();
    for (const each of [this.#download, this.#next]) each?.abort();
    this.#download = this.#next?.code === ballot.code && this.#next.blobs ? this.#next : new Download(ballot);
    this.#blobs = this.#download.blobs?.map((blob) => URL.createObjectURL(blob)) ?? [];
    this.#next = null;
    this.#videos = this.#elements.slice(0, addresses(ballot).length);
    this.#videos.forEach((video, n) => (video.src = this.#blobs[n] ?? addresses(ballot)[n]));
    if (this.#saved.watched) {
      handlers.started();
      handlers.watched();
      this.#download.run();
    } else {
      for (const video of this.#videos) video.currentTime = this.#saved.time ?? 0;
      this.#play();
    }
  }

  // Fetched whole, because phones ignore `preload`.
  // It is known by its ballot, since a signed link may differ from one answer to the next.
  preload(ballot) {
    if (this.#next?.code === ballot.code) return;
    this.#next?.abort();
    this.#next = new Download(ballot);
    this.#fetchAhead();
  }

  // Once the clip on screen has the data it needs. If it is streamed, its proof comes first: a page cannot read the
  // bytes of a video element.
  async #fetchAhead() {
    if (!this.#ballot || this.#buffered.size < this.#videos.length) return;
    const [next, { proven }] = [this.#next, this.#on];
    proven(await this.#download.run());
    next?.run(); // if it fails, it will be streamed when its turn comes
  }

  // The proof for the clip on screen, or "" if it cannot be fetched. With `afresh`, the last attempt is thrown away.
  prove(afresh) {
    if (afresh) {
      const cameWhole = Boolean(this.#download.proof); // and so is spoilt in the cache, too
      this.#download.abort();
      this.#download = new Download(this.#ballot, cameWhole);
    }
    return this.#download.run();
  }

  // The code of the next ballot, if its clip would play as soon as it has loaded.
  get coming() {
    return this.#next && !document.hidden ? this.#next.code : "";
  }

  get watching() {
    return this.#saved.counts;
  }

  again() {
    this.#count("replays");
    this.#placed = false;
    this.#videos.forEach((video, n) => {
      if (video.error || !this.#saved.watched) video.src = addresses(this.#ballot)[n];
      video.currentTime = 0;
    });
    this.#takeScreen();
    this.#play(this.#videos);
  }

  seek(seconds) {
    this.#screen.classList.remove("showing");
    this.#pause();
    for (const video of this.#videos) video.currentTime = seconds;
  }

  stop() {
    this.#pause();
    this.#stalls.forEach((timer) => clearTimeout(timer));
    this.#ballot = null;
    this.#videos = [];
  }

  get #isPlaying() {
    return this.#videos.some((video) => !video.paused);
  }

  #pause() {
    for (const video of this.#videos) video.pause();
  }

  async #play(videos = this.#videos.filter((video) => !video.ended)) {
    for (const video of videos) this.#expectFrames(video);
    try {
      if (document.hidden) this.#button.hidden = false;
      else await Promise.all(videos.map((video) => video.play()));
    } catch (error) {
      if (error.name !== "NotAllowedError") return;
      this.#button.hidden = false;
      this.#button.focus();
    }
  }

  // A clip that stands still while a longer one plays on would look stuck, or as if its player had stopped.
  #markEnded() {
    const hasMore = this.#videos.some((each) => !each.ended && !each.error);
    for (const video of this.#videos) {
      const isShorter = this.#ballot.seconds - video.duration > SAME_LENGTH;
      video.parentElement.classList.toggle("ended", video.ended && isShorter && hasMore);
    }
  }

  #count(what) {
    this.#saved.counts[what] = Math.min(this.#saved.counts[what] + 1, MAX_COUNT);
  }

  #expectFrames(video) {
    clearTimeout(this.#stalls.get(video));
    this.#stalls.set(video, setTimeout(() => video.paused || this.#fail(video), STALL_LIMIT));
  }

  // Once for each viewing, so that a judge who has scrolled away is not pulled back after a stall.
  #takeScreen() {
    this.#screen.classList.add("showing");
    if (!this.#placed) this.#scrollToClip();
    this.#placed = true;
  }

  #scrollToClip() {
    this.#stack();
    this.#screen.scrollIntoView({ block: "nearest" });
  }

  #yieldScreen() {
    this.#screen.classList.remove("showing");
    this.#on.yielded();
  }

  #fail(video) {
    this.#failed.add(video);
    this.#yieldScreen();
    this.#on.started();
    this.#on.failed(true);
  }

  #stack() {
    const [video] = this.#elements;
    const canvas = this.#canvas;
    if (!canvas.offsetParent || video.readyState < video.HAVE_CURRENT_DATA) return;
    const [width, height] = [video.videoWidth / 2, video.videoHeight];
    if (canvas.width !== width || canvas.height !== 2 * height) Object.assign(canvas, { width, height: 2 * height });
    const pen = canvas.getContext("2d");
    pen.drawImage(video, 0, 0);
    pen.drawImage(video, -width, height);
  }
}
