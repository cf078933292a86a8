// Paints a picture's shapes on a canvas. report/picture.py defines them; painter.py is the other painter.
"use strict";

const painter = (() => {
  // The other painter's font, or else one as wide.
  const FONTS = '"DejaVu Sans", Verdana, sans-serif';

  function trace(pen, points) {
    pen.beginPath();
    for (const [x, y] of points) pen.lineTo(x, y);
  }

  const shapes = {
    text(pen, { x, y, text, size, width, align, bold }) {
      const fits = (words) => pen.measureText(words).width <= width;
      for (let smaller = size; smaller >= Math.floor((size * 2) / 3); smaller--) {
        pen.font = `${bold ? "bold " : ""}${smaller}px ${FONTS}`;
        if (fits(text)) break;
      }
      const letters = [...text];
      let shown = text;
      while (!fits(shown) && letters.pop()) shown = `${letters.join("").trimEnd()}…`;
      pen.textAlign = align;
      pen.fillText(shown, x, y + 0.35 * size);
    },
    rect(pen, { x, y, width, height, radius }) {
      pen.beginPath();
      pen.roundRect(x, y, width, height, radius);
      pen.fill();
    },
    circle(pen, { x, y, radius }) {
      pen.beginPath();
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      pen.fill();
    },
    line(pen, { points, width, dash }) {
      trace(pen, points);
      Object.assign(pen, { lineWidth: width, lineJoin: "round", lineCap: "butt" });
      pen.setLineDash(dash ? [dash, dash] : []);
      pen.stroke();
    },
    polygon(pen, { points }) {
      trace(pen, points);
      pen.fill();
    },
  };

  function png(picture) {
    const canvas = make("canvas", { width: picture.width, height: picture.height });
    const pen = canvas.getContext("2d");
    pen.fillStyle = picture.background;
    pen.fillRect(0, 0, picture.width, picture.height);
    for (const shape of picture.shapes) {
      pen.fillStyle = pen.strokeStyle = shape.colour;
      shapes[shape.shape](pen, shape);
    }
    return new Promise((resolve, reject) => {
      canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("it could not be painted"))));
    });
  }

  return { png };
})();
