// Draws the shapes of a scene on a canvas.

export const INK = "#1f2937";
const FONT = "12px system-ui, sans-serif";

/** A context that counts in CSS pixels, on a canvas cleared and set to this size.
 * @param {HTMLCanvasElement} canvas @param {Point} size */
export function penOn(canvas, [width, height]) {
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("the browser has no canvas");
  const [across, down] = [width, height].map((side) => Math.max(1, Math.round(side * devicePixelRatio)));
  if (canvas.width === across && canvas.height === down) pen.reset();
  else [canvas.width, canvas.height] = [across, down];
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.lineCap = pen.lineJoin = "round";
  pen.font = FONT;
  pen.textBaseline = "middle";
  return pen;
}

/** @param {Size} size @param {number} zoom */
const pixels = (size, zoom) => Math.min(Math.max(size.ground * zoom, size.least), size.most ?? Infinity);

/** @param {View} view @param {Point} point @returns {Point} */
export const toPixel = (view, [x, y]) => [view.x + x * view.zoom, view.y + y * view.zoom];

/** @param {View} view @param {Point} pixel @returns {Point} */
export const toPoint = (view, [x, y]) => [(x - view.x) / view.zoom, (y - view.y) / view.zoom];

/** @param {Point} a @param {Point} b */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** Runs `draw` in the scene's units.
 * @param {CanvasRenderingContext2D} pen @param {View} view @param {() => void} draw */
export function inScene(pen, view, draw) {
  pen.save();
  pen.transform(view.zoom, 0, 0, view.zoom, view.x, view.y);
  draw();
  pen.restore();
}

/** `onLoad` is called when an image is ready to be drawn.
 * @param {Shape} shape @param {() => void} onLoad @returns {Drawer} */
export function drawerOf(shape, onLoad) {
  switch (shape.kind) {
    case "area": {
      const path = new Path2D(shape.path);
      return (pen, view) => inScene(pen, view, () => {
        pen.fillStyle = shape.colour;
        pen.fill(path, "evenodd");
      });
    }
    case "lines": {
      const path = new Path2D(shape.path);
      return (pen, view) => inScene(pen, view, () => {
        pen.strokeStyle = shape.colour;
        pen.lineWidth = pixels(shape.width, view.zoom) / view.zoom;
        pen.setLineDash(shape.dashes.map((share) => share * pen.lineWidth));
        pen.stroke(path);
      });
    }
    case "image": {
      const image = loadImage(shape.address, onLoad);
      return (pen, view) => drawImage(pen, view, image, shape.pixel);
    }
    case "marks":
      return (pen, view) => drawMarks(pen, view, shape);
    case "tag":
      return (pen, view) => drawTag(pen, shape.text, toPixel(view, shape.at), shape.colour);
  }
}

/** White text on a tag, about a pixel.
 * @param {CanvasRenderingContext2D} pen @param {string} text @param {Point} pixel @param {string} colour */
export function drawTag(pen, text, [x, y], colour) {
  const width = pen.measureText(text).width;
  pen.fillStyle = colour;
  pen.beginPath();
  pen.roundRect(x - width / 2 - 5, y - 9, width + 10, 18, 4);
  pen.fill();
  pen.fillStyle = "white";
  pen.fillText(text, x - width / 2, y + 1);
}

/** An image of several trips, without the pixels of those that are hidden.
 * @param {Extract<Shape, {kind: "image"}>} shape
 * @param {string} tripOfPixel An image whose colours are the trips' indices.
 * @param {() => boolean[]} tripsShown
 * @param {() => void} onLoad
 * @returns {Drawer} */
export function tripsImageDrawer(shape, tripOfPixel, tripsShown, onLoad) {
  const [image, owners] = [shape.address, tripOfPixel].map((address) => loadImage(address, onLoad));
  const masked = document.createElement("canvas");
  let maskedFor = "";
  return (pen, view) => {
    const shown = tripsShown();
    if (shown.every(Boolean)) return drawImage(pen, view, image, shape.pixel);
    if (!image.complete || !owners.complete) return;
    if (maskedFor !== shown.join()) mask(masked, image, owners, shown);
    maskedFor = shown.join();
    drawImage(pen, view, masked, shape.pixel);
  };
}

/** @param {HTMLCanvasElement} canvas @param {HTMLImageElement} image @param {HTMLImageElement} owners
 * @param {boolean[]} shown */
function mask(canvas, image, owners, shown) {
  [canvas.width, canvas.height] = [image.width, image.height];
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  if (!pen) return;
  pen.drawImage(owners, 0, 0);
  const stencil = pen.getImageData(0, 0, image.width, image.height);
  const { data } = stencil;
  for (let at = 0; at < data.length; at += 4) {
    if (!shown[(data[at] << 16) | (data[at + 1] << 8) | data[at + 2]]) data[at + 3] = 0;
  }
  pen.putImageData(stencil, 0, 0);
  pen.globalCompositeOperation = "source-in";
  pen.drawImage(image, 0, 0);
}

/** @param {string} src @param {() => void} onload */
const loadImage = (src, onload) => Object.assign(new Image(), { onload, src });

/** @param {CanvasRenderingContext2D} pen @param {View} view
 * @param {HTMLImageElement | HTMLCanvasElement} image @param {number} pixel Its size in the scene. */
function drawImage(pen, view, image, pixel) {
  inScene(pen, view, () => {
    pen.imageSmoothingEnabled = pixel * view.zoom < 1;
    pen.drawImage(image, 0, 0, image.width * pixel, image.height * pixel);
  });
}

/** @param {CanvasRenderingContext2D} pen @param {View} view @param {Extract<Shape, {kind: "marks"}>} marks */
function drawMarks(pen, view, marks) {
  const radius = pixels(marks.size, view.zoom);
  [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [marks.colour, "white", radius / 2];
  for (const [x, y, angle] of marks.places) {
    const [cos, sin] = [Math.cos(angle) * radius, Math.sin(angle) * radius];
    pen.beginPath();
    for (const [a, b] of marks.outline) {
      pen.lineTo(view.x + x * view.zoom + a * cos - b * sin, view.y + y * view.zoom + a * sin + b * cos);
    }
    pen.closePath();
    if (marks.rim) pen.stroke();
    pen.fill();
  }
}
