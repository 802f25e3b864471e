// Draws the shapes of a scene on a canvas.

const FONT = "12px system-ui, sans-serif";

/** A context that counts in CSS pixels, on a canvas cleared and set to this size.
 * @param {HTMLCanvasElement} canvas @param {Point} size */
export function penOn(canvas, [width, height]) {
  canvas.width = Math.max(1, Math.round(width * devicePixelRatio));
  canvas.height = Math.max(1, Math.round(height * devicePixelRatio));
  const pen = canvas.getContext("2d");
  if (!pen) throw new Error("the browser has no canvas");
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.lineCap = pen.lineJoin = "round";
  pen.font = FONT;
  pen.textBaseline = "middle";
  return pen;
}

/** @param {Size} size @param {number} zoom */
const pixels = (size, zoom) => Math.min(Math.max(size.ground * zoom, size.least), size.most ?? Infinity);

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
      const image = new Image();
      image.addEventListener("load", onLoad);
      image.src = shape.address;
      return (pen, view) => inScene(pen, view, () => {
        pen.imageSmoothingEnabled = shape.pixel * view.zoom < 1;
        pen.drawImage(image, 0, 0, image.width * shape.pixel, image.height * shape.pixel);
      });
    }
    case "marks":
      return (pen, view) => drawMarks(pen, view, shape);
    case "tag":
      return (pen, view) => {
        const [x, y] = [view.x + shape.at[0] * view.zoom, view.y + shape.at[1] * view.zoom];
        const width = pen.measureText(shape.text).width;
        pen.fillStyle = shape.colour;
        pen.fillRect(x - width / 2 - 4, y - 9, width + 8, 18);
        pen.fillStyle = "white";
        pen.fillText(shape.text, x - width / 2, y + 1);
      };
  }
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
