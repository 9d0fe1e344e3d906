// The mouse and the keyboard, as the calls of page.h.

const DOUBLE_CLICK_MILLISECONDS = 350, WHEEL_NOTCH = [100, 3, 1]; // by the event's deltaMode
export const LEFT = 1, MIDDLE = 2;

// Where an event happened, in the canvas's pixels.
export function placeOf(event) {
  const canvas = event.currentTarget, box = canvas.getBoundingClientRect();
  return [((event.clientX - box.left) * canvas.width) / box.width,
          ((event.clientY - box.top) * canvas.height) / box.height];
}

// Returns a function that counts the presses in a row at one place.
export function clickCounter(slack) {
  let last = { time: -Infinity }, count = 0;
  return ({ timeStamp: time, clientX: x, clientY: y }) => {
    const again = time - last.time < DOUBLE_CLICK_MILLISECONDS && Math.hypot(x - last.x, y - last.y) < slack;
    last = { time, x, y };
    return (count = again ? count + 1 : 1);
  };
}

export function listenToMouse(canvas, send) {
  const countClick = clickCounter(6);
  const listen = (type, take) =>
    canvas.addEventListener(type, (event) => {
      if (event.pointerType === 'touch') return;
      send('modifiers', event.shiftKey, event.ctrlKey, event.altKey);
      take(event);
    }, { passive: false });
  // A second button that goes down or up arrives as a move.
  const take = (event) => {
    if (event.button < 0) return send('move', ...placeOf(event));
    const down = !!(event.buttons & [1, 4, 2, 8, 16][event.button]);
    send('button', ...placeOf(event), event.button + 1, down, down ? countClick(event) : 0);
  };
  listen('pointerdown', (event) => {
    canvas.setPointerCapture(event.pointerId);
    take(event);
  });
  listen('pointermove', take);
  listen('pointerup', take);
  listen('pointerleave', () => send('leave'));
  listen('wheel', (event) => {
    event.preventDefault();
    // A touchpad's pinch comes as small turns of the wheel with Ctrl.
    const gain = event.ctrlKey && Math.abs(event.deltaY) < 50 ? 6 : 1;
    send('move', ...placeOf(event));
    send('wheel', (-event.deltaY * gain) / WHEEL_NOTCH[event.deltaMode]);
  });
  // These would open a menu, or leave the page by a side button.
  for (const type of ['contextmenu', 'mouseup']) canvas.addEventListener(type, (event) => event.preventDefault());
}

// SDL's name for a key's place.
function placeName(code) {
  if (code === 'Enter') return 'Return';
  return code.replace(/^(Key|Digit|Arrow)/, '').replace(/^Numpad/, 'Keypad ');
}

// Of the browser's own keys, the viewer takes only Ctrl O and F1. Shift Tab leaves the canvas.
function isTheBrowsers({ key, ctrlKey, metaKey, altKey, shiftKey }) {
  if (ctrlKey || metaKey) return key.toLowerCase() !== 'o';
  return altKey || /^F([2-9]|1\d)$/.test(key) || (key === 'Tab' && shiftKey);
}

export function listenToKeys(canvas, send) {
  for (const down of [true, false]) {
    canvas.addEventListener(down ? 'keydown' : 'keyup', (event) => {
      if (down && isTheBrowsers(event)) return;
      event.preventDefault();
      const typed = [...event.key].length === 1, control = event.ctrlKey || event.metaKey;
      send('modifiers', event.shiftKey, control, event.altKey);
      send('key', placeName(event.code), typed ? event.key.toLowerCase().codePointAt(0) : 0, down, event.repeat);
      if (down && typed && !control) send('text', event.key);
    });
  }
  canvas.addEventListener('blur', () => send('blur'));
}
