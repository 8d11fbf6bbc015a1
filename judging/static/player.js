// Plays clips in one video element: phones grant autoplay to the element, so one tap lasts for every clip.

const STALL_LIMIT = 20000; // milliseconds without a new frame, after which the clip may be reported
const MAX_COUNT = 9999;

// Where the clip on screen had got to, so that a reload carries on from there.
const bookmark = {
  read(code) {
    try {
      const saved = JSON.parse(sessionStorage.getItem("clip"));
      return saved?.code === code ? saved : {};
    } catch {
      return {};
    }
  },
  write(saved) {
    try {
      sessionStorage.setItem("clip", JSON.stringify(saved));
    } catch {
      // Storage is blocked: a reload then starts the clip again.
    }
  },
};

export class Player {
  #video; #screen; #canvas; #button; #on; #ballot; #stall;
  #saved = {};
  #next = null;
  #blob = null;
  #placed = false;

  constructor(video, canvas, button, bar) {
    this.#video = video;
    this.#screen = video.parentElement;
    this.#canvas = canvas;
    this.#button = button;
    button.addEventListener("click", () => this.#play());
    video.addEventListener("playing", () => {
      button.hidden = true;
      this.#takeScreen();
      this.#on.started();
    });
    video.addEventListener("timeupdate", () => {
      if (!video.duration) return;
      bar.value = video.currentTime / video.duration;
      const step = video.currentTime - (this.#saved.time ?? 0);
      if (step > 0 && (!video.paused || video.ended)) this.#saved.counts.watched += step;
      bookmark.write(Object.assign(this.#saved, { time: video.currentTime }));
      this.#expectFrames();
    });
    video.addEventListener("ended", () => {
      bookmark.write(Object.assign(this.#saved, { watched: true }));
      this.#yieldScreen();
      this.#on.watched();
    });
    video.addEventListener("waiting", () => video.currentTime && !video.seeking && this.#count("stalls"));
    video.addEventListener("emptied", () => (bar.value = 0));
    video.addEventListener("error", () => this.#fail());
    video.addEventListener("pause", () => {
      if (this.#ballot && video.paused && !video.ended && !video.error && !this.#saved.watched) button.hidden = false;
    });
    for (const name of ["loadeddata", "seeked"]) video.addEventListener(name, () => this.#stack());
    // A clip that runs on in a hidden tab has not been watched.
    document.addEventListener("visibilitychange", () => {
      if (document.hidden && !video.paused) this.#count("hidden");
      if (document.hidden) video.pause();
      else if (this.#ballot && !this.#saved.watched) this.#play();
    });
    addEventListener("resize", () => this.#stack());
    matchMedia("(orientation: portrait)").addEventListener("change", () => {
      if (this.#screen.classList.contains("showing")) this.#scrollToClip();
    });
    const everyFrame = () => {
      if (!video.paused) this.#stack();
      requestAnimationFrame(everyFrame);
    };
    everyFrame();
  }

  open(ballot, handlers) {
    this.#ballot = ballot;
    this.#on = handlers;
    this.#saved = { code: ballot.code, counts: { watched: 0, replays: 0, stalls: 0, hidden: 0 }, ...bookmark.read(ballot.code) };
    this.#button.hidden = true;
    this.#screen.classList.toggle("showing", !this.#saved.watched);
    this.#placed = false;
    URL.revokeObjectURL(this.#blob);
    this.#blob = this.#next?.code === ballot.code ? this.#next.blob : null;
    this.#next?.download.abort();
    this.#next = null;
    this.#video.src = this.#blob ?? ballot.video;
    if (this.#saved.watched) {
      handlers.started();
      handlers.watched();
    } else {
      this.#video.currentTime = this.#saved.time ?? 0;
      this.#play();
    }
  }

  // Fetched whole, because phones ignore `preload`. It waits until the clip on screen has the data it needs.
  // It is known by its ballot, since a signed link may differ from one answer to the next.
  preload({ code, video: url }) {
    if (this.#next?.code === code) return;
    const next = (this.#next = { code, blob: null, download: new AbortController() });
    const download = async () => {
      try {
        const response = await fetch(url, { signal: next.download.signal, priority: "low" });
        if (response.ok) next.blob = URL.createObjectURL(await response.blob());
      } catch {
        // It will be streamed when its turn comes.
      }
    };
    this.#video.addEventListener("canplaythrough", download, { once: true, signal: next.download.signal });
  }

  // The code of the next ballot, if its clip would play at once.
  get ready() {
    return this.#next?.blob && !document.hidden ? this.#next.code : "";
  }

  get watching() {
    return this.#saved.counts;
  }

  again() {
    this.#count("replays");
    this.#placed = false;
    if (this.#video.error || !this.#saved.watched) this.#video.src = this.#ballot.video;
    this.#video.currentTime = 0;
    this.#takeScreen();
    this.#play();
  }

  seek(seconds) {
    this.#screen.classList.remove("showing");
    this.#video.pause();
    this.#video.currentTime = seconds;
  }

  stop() {
    this.#ballot = null;
    this.#video.pause();
  }

  async #play() {
    this.#expectFrames();
    try {
      if (document.hidden) this.#button.hidden = false;
      else await this.#video.play();
    } catch (error) {
      if (error.name !== "NotAllowedError") return;
      this.#button.hidden = false;
      this.#button.focus();
    }
  }

  #count(what) {
    this.#saved.counts[what] = Math.min(this.#saved.counts[what] + 1, MAX_COUNT);
  }

  #expectFrames() {
    clearTimeout(this.#stall);
    this.#stall = setTimeout(() => this.#video.paused || this.#fail(), STALL_LIMIT);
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
    const form = this.#screen.closest("form");
    if (form.querySelector("#tells:not([hidden])")) return;
    scrollTo(0, 0);
    form.querySelector(".verdicts:not([hidden])").scrollIntoView({ block: "nearest" });
  }

  #fail() {
    this.#yieldScreen();
    this.#on.started();
    this.#on.failed();
  }

  #stack() {
    const video = this.#video;
    const canvas = this.#canvas;
    if (!canvas.offsetParent || video.readyState < video.HAVE_CURRENT_DATA) return;
    const [width, height] = [video.videoWidth / 2, video.videoHeight];
    if (canvas.width !== width || canvas.height !== 2 * height) Object.assign(canvas, { width, height: 2 * height });
    const pen = canvas.getContext("2d");
    pen.drawImage(video, 0, 0);
    pen.drawImage(video, -width, height);
  }
}
