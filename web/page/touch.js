// Fingers, as a mouse. A tap clicks. On the picture one finger drags, and two pan and zoom.
// Elsewhere a finger scrolls, or drags if it sets off sideways.
import { LEFT, MIDDLE, clickCounter, placeOf } from './input.js';

const TAP_SLACK = 10; // in CSS pixels
const NOTCHES_TO_DOUBLE = 5;

// `layout` gives the picture's rectangle, and the pixels that a notch of the wheel scrolls.
export function listenToTouch(canvas, send, layout) {
  const fingers = new Map();
  const countTap = clickCounter(3 * TAP_SLACK);
  let gesture = 'over', start, last, spread;

  const middle = () => {
    const [a, b = a] = fingers.values();
    return { place: [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], apart: Math.hypot(a[0] - b[0], a[1] - b[1]) };
  };
  const onPicture = ([x, y]) => {
    const { left, top, width, height } = layout();
    return x >= left && x < left + width && y >= top && y < top + height;
  };
  const release = () => {
    if (gesture === 'drag') send('button', ...last, LEFT, false, 0);
    if (gesture === 'pinch') send('button', ...last, MIDDLE, false, 0);
    gesture = 'over';
  };
  const listen = (type, take) =>
    canvas.addEventListener(type, (event) => event.pointerType === 'touch' && take(event));

  listen('pointerdown', (event) => {
    fingers.set(event.pointerId, placeOf(event));
    release();
    if (fingers.size === 1) {
      gesture = 'tap';
      start = last = placeOf(event);
      send('move', ...start);
    } else if (fingers.size === 2 && onPicture(start)) {
      gesture = 'pinch';
      ({ place: last, apart: spread } = middle());
      send('button', ...last, MIDDLE, true, 1);
    }
  });

  listen('pointermove', (event) => {
    if (!fingers.has(event.pointerId)) return;
    fingers.set(event.pointerId, placeOf(event));
    const { place, apart } = middle();
    if (gesture === 'tap') {
      const across = Math.abs(place[0] - start[0]), down = Math.abs(place[1] - start[1]);
      if (Math.hypot(across, down) < (TAP_SLACK * canvas.width) / canvas.clientWidth) return;
      gesture = onPicture(start) || across > down ? 'drag' : 'scroll';
      if (gesture === 'drag') send('button', ...start, LEFT, true, 1);
    }
    if (gesture === 'scroll') send('wheel', (place[1] - last[1]) / layout().wheelPixels);
    if (gesture === 'drag' || gesture === 'pinch') send('move', ...place);
    if (gesture === 'pinch' && apart && spread) send('wheel', NOTCHES_TO_DOUBLE * Math.log2(apart / spread));
    last = place;
    spread = apart;
  });

  for (const type of ['pointerup', 'pointercancel']) {
    listen(type, (event) => {
      fingers.delete(event.pointerId);
      if (gesture === 'tap' && type === 'pointerup') {
        send('button', ...start, LEFT, true, countTap(event));
        send('button', ...start, LEFT, false, 0);
      }
      release();
      // A finger that has left hovers over nothing.
      send('leave');
    });
  }
}
