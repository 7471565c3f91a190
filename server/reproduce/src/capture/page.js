"use strict";

const LONG_PRESS_MILLIS = 500;
const WHEEL_PAUSE_MILLIS = 400;
const part = (id) => document.getElementById(id);

// One at a time, so that the app gets them in the order in which they were made.
let queue = Promise.resolve();
let isOver = false;
let pictures = 0;

function send(message) {
  queue = queue.then(async () => {
    if (isOver) return;
    try {
      const response = await fetch("do", { method: "POST", body: JSON.stringify(message) });
      await show(await response.json(), message);
    } catch {
      end("reprose has stopped. It has saved the trace so far.");
    }
  });
}

async function show(state, message) {
  const item = (line) => Object.assign(document.createElement("li"), { textContent: line });
  part("events").replaceChildren(...state.events.map(item));
  part("events").scrollTop = part("events").scrollHeight;
  part("status").textContent = state.toasts.join(" ");
  part("typing").hidden = state.field === null || state.over;
  if (state.over) {
    end(`${state.failure ? `The app failed with ${state.failure}. ` : ""}The trace is saved.`);
    return;
  }
  if (state.field !== null && message.do !== "type") {
    part("text").value = state.field;
    part("text").focus();
  }
  part("screen").src = `screen.png?${pictures++}`;
  await part("screen").decode().catch(() => (part("status").textContent = "This screen cannot be drawn."));
}

function end(text) {
  isOver = true;
  document.body.classList.add("over");
  part("status").textContent = text;
}

function spot(event) {
  const frame = part("screen").getBoundingClientRect();
  return [(event.clientX - frame.left) / frame.width, (event.clientY - frame.top) / frame.height];
}

part("screen").onpointerdown = (down) => {
  part("screen").setPointerCapture(down.pointerId);
  part("screen").onpointerup = (up) => {
    const held = up.timeStamp - down.timeStamp > LONG_PRESS_MILLIS || down.button === 2;
    send({ do: "finger", from: spot(down), to: spot(up), held });
  };
};
part("screen").oncontextmenu = (event) => event.preventDefault();

let lastWheel = -Infinity;
part("screen").onwheel = (event) => {
  event.preventDefault();
  if (event.timeStamp - lastWheel < WHEEL_PAUSE_MILLIS || event.deltaY === 0) return;
  lastWheel = event.timeStamp;
  const [x, y] = spot(event);
  send({ do: "finger", from: [x, y], to: [x, y - Math.sign(event.deltaY) / 4], held: false });
};

part("text").oninput = () => send({ do: "type", text: part("text").value });
document.onkeydown = (event) => {
  if (event.key === "Escape") send({ do: "back" });
};
for (const button of document.querySelectorAll("button")) {
  button.onclick = () => send({ do: button.dataset.do });
}
send({ do: "look" });
