// Decodes frames and draws each as it comes. Turns that the server has not shown yet are made up for by a shift.

const H264 = { codec: "avc1.42E01F", optimizeForLatency: true, hardwareAcceleration: "prefer-software" };
const HEADER_BYTES = 17;
const MAX_SHIFT = 30; // degrees
// A decoder has this many looks, 100 ms apart, to give a frame back. Counting them forgives a page that froze.
const DECODER_LOOKS = 15;

// Browsers offer WebCodecs only on HTTPS and localhost.
export async function bestCodec() {
  try {
    if (sessionStorage.getItem("codec")) return "jpeg";
  } catch {
    // Storage is blocked: each page finds out for itself.
  }
  try {
    for (const hardwareAcceleration of ["prefer-software", "no-preference"]) {
      // Software first: some hardware decoders hold frames back.
      if ((await VideoDecoder.isConfigSupported(Object.assign(H264, { hardwareAcceleration }))).supported) return "h264";
    }
  } catch {
    // No decoder at all.
  }
  return "jpeg";
}

// For this tab's later matches too, so that none of them loses its first moments.
export function fallBack() {
  try {
    sessionStorage.setItem("codec", "jpeg");
  } catch {
    // As above.
  }
  return "jpeg";
}

export class Picture {
  #canvas; #pen; #on; #focalLength; #decoder; #image; #connection;

  constructor(canvas, setup, handlers) {
    [canvas.width, canvas.height] = setup.size;
    this.#canvas = canvas;
    this.#pen = canvas.getContext("2d", { alpha: false, desynchronized: true });
    this.#on = handlers;
    this.#focalLength = setup.fieldOfView && canvas.width / 2 / Math.tan((setup.fieldOfView * Math.PI) / 360);
    setInterval(() => this.#connection?.owed && ++this.#connection.looks === DECODER_LOOKS && handlers.broken(), 100);
  }

  // The server counts frames and turns from the start of each connection.
  reset(codec) {
    const connection = (this.#connection = { asked: 0, shown: 0, frame: 0, headers: new Map(), chunks: [], owed: 0, hasGiven: false, looks: 0 });
    if (this.#decoder?.state === "configured") this.#decoder.close();
    this.#decoder = null;
    if (codec !== "h264") return;
    this.#decoder = new VideoDecoder({
      output: (image) => {
        this.#show(connection, image.timestamp, image);
        Object.assign(connection, { owed: connection.owed - 1, hasGiven: true, looks: 0 });
        this.#feed(connection);
      },
      error: () => connection === this.#connection && this.#on.broken(),
    });
    this.#decoder.configure(H264);
  }

  receive(message) {
    const connection = this.#connection;
    const header = new DataView(message);
    const frame = header.getUint32(0, true);
    const isKey = header.getUint8(16);
    const data = new Uint8Array(message, HEADER_BYTES);
    // After a reconnection, a frame meant for the old decoder can still arrive first.
    if (!isKey && !connection.hasKey) return;
    connection.hasKey = true;
    connection.headers.set(frame, { tick: header.getUint32(4, true), shown: header.getFloat64(8, true) });
    if (!this.#decoder) {
      createImageBitmap(new Blob([data], { type: "image/jpeg" })).then((image) => this.#show(connection, frame, image), () => {});
    } else {
      connection.chunks.push(new EncodedVideoChunk({ type: isKey ? "key" : "delta", timestamp: frame, data }));
      this.#feed(connection);
    }
  }

  // The first frame goes in alone. A decoder that holds frames back then stalls and is noticed, and does not just lag.
  #feed(connection) {
    if (connection !== this.#connection || this.#decoder.state !== "configured") return;
    while (connection.chunks.length && (!connection.owed || connection.hasGiven)) {
      connection.owed += 1;
      this.#decoder.decode(connection.chunks.shift());
    }
  }

  turn(degrees) {
    this.#connection.asked += degrees;
    this.#draw();
  }

  #show(connection, frame, image) {
    const { tick, shown } = connection.headers.get(frame);
    connection.headers.delete(frame);
    if (connection !== this.#connection || frame < connection.frame) return image.close();
    Object.assign(connection, { frame, shown });
    this.#image?.close();
    this.#image = image;
    this.#draw();
    this.#on.drawn(frame, tick);
  }

  #draw() {
    if (!this.#image) return;
    const { width, height } = this.#canvas;
    const ahead = Math.max(-MAX_SHIFT, Math.min(MAX_SHIFT, this.#connection.asked - this.#connection.shown));
    const shift = Math.round(this.#focalLength * Math.tan((ahead * Math.PI) / 180));
    if (shift) {
      // The strip that has not been seen yet is filled with the nearest column.
      const [column, left] = shift > 0 ? [width - 1, width - shift] : [0, 0];
      this.#pen.drawImage(this.#image, column, 0, 1, height, left, 0, Math.abs(shift), height);
    }
    this.#pen.drawImage(this.#image, -shift, 0, width, height);
  }
}
