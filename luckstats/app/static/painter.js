// Paints a picture's shapes on a canvas. report/card/picture.py defines them.
"use strict";

const painter = (() => {
  // The font of report/card/painter.py, or else one as wide.
  const FONTS = '"DejaVu Sans", Verdana, sans-serif';

  function trace(context, points) {
    context.beginPath();
    for (const [x, y] of points) context.lineTo(x, y);
  }

  const shapes = {
    text(context, { x, y, text, size, width, align, bold }) {
      const fits = (words) => context.measureText(words).width <= width;
      for (let smaller = size; smaller >= Math.floor((size * 2) / 3); smaller--) {
        context.font = `${bold ? "bold " : ""}${smaller}px ${FONTS}`;
        if (fits(text)) break;
      }
      const letters = [...text];
      let shown = text;
      while (!fits(shown) && letters.pop()) shown = `${letters.join("").trimEnd()}…`;
      context.textAlign = align;
      context.fillText(shown, x, y + 0.35 * size);
    },
    rect(context, { x, y, width, height, radius }) {
      context.beginPath();
      context.roundRect(x, y, width, height, radius);
      context.fill();
    },
    circle(context, { x, y, radius }) {
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      context.fill();
    },
    line(context, { points, width, dash }) {
      trace(context, points);
      Object.assign(context, { lineWidth: width, lineJoin: "round", lineCap: "butt" });
      context.setLineDash(dash ? [dash, dash] : []);
      context.stroke();
    },
    polygon(context, { points }) {
      trace(context, points);
      context.fill();
    },
  };

  function png(picture) {
    const canvas = make("canvas", { width: picture.width, height: picture.height });
    const context = canvas.getContext("2d");
    context.fillStyle = picture.background;
    context.fillRect(0, 0, picture.width, picture.height);
    for (const shape of picture.shapes) {
      context.fillStyle = context.strokeStyle = shape.colour;
      shapes[shape.shape](context, shape);
    }
    return new Promise((resolve, reject) => {
      canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("it could not be painted"))));
    });
  }

  return { png };
})();
