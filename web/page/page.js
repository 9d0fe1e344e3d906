// The page: a viewer on the canvas, and above it the output of any other command.
import { isolate } from './browser.js';
import { downloadLink, droppedFiles, mainPath } from './files.js';
import { listenToKeys, listenToMouse } from './input.js';
import { Run, userFiles } from './program.js';
import { listenToTouch } from './touch.js';
import { commandOf, fragmentOf, splitWords } from './words.js';

const MOST_DENSITY = 2; // A phone's 3 would more than double the pixels to draw.
const MOST_SIDE = 4096;
const LINK_DELAY_MILLISECONDS = 400; // Browsers refuse an address that changes on every frame.

const element = (id) => document.getElementById(id);
const canvas = element('canvas'), field = element('command'), status = element('status');

let viewer, command; // the two runs
let layout = {};
let viewLine = 'tilewright view', commandLine; // the second while its output is open
let linkTimer;

const send = (...message) => viewer?.send(...message);

function say(text) {
  status.textContent = text;
  status.hidden = !text;
}

function canvasSize() {
  const { clientWidth: width, clientHeight: height } = canvas;
  const density = Math.min(devicePixelRatio, MOST_DENSITY, MOST_SIDE / Math.max(width, height));
  return [Math.max(1, Math.round(width * density)), Math.max(1, Math.round(height * density)), density];
}

function updateAddress() {
  clearTimeout(linkTimer);
  linkTimer = undefined;
  history.replaceState(null, '', fragmentOf(commandLine ?? viewLine));
}

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Only a secure page has a clipboard, so the user copies the text from the field.
    field.value = text;
    field.select();
    return false;
  }
}

function view(line, words) {
  let complaints = '', described;
  viewer?.stop();
  viewLine = line;
  canvas.width = 0;
  say(words.includes('--lesson') ? 'Measuring the lesson in this browser…' : 'Loading…');
  canvas.focus();
  viewer = new Run(words, {
    print: (text) => (complaints += text),
    opened: () => say(''),
    finish() {
      viewer.stop();
      viewer = undefined;
      say(`${complaints}\nDrop a file here, or click Tilewright above to start again.`);
    },
    present(bytes, width, height) {
      if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
      canvas.getContext('2d').putImageData(new ImageData(new Uint8ClampedArray(bytes), width, height), 0, 0);
      const run = viewer;
      requestAnimationFrame(() => run.send('shown'));
    },
    describe(title, shown) {
      if (shown === described) return;
      viewLine = described = shown;
      document.title = `${title} - Tilewright`;
      if (document.activeElement !== field && !commandLine) field.value = shown;
      linkTimer ??= setTimeout(updateAddress, LINK_DELAY_MILLISECONDS);
    },
    place: (left, top, width, height, wheelPixels) => (layout = { left, top, width, height, wheelPixels }),
    choose: (environment) => Object.assign(element('files'), { accept: environment ? '.hdr' : '' }).click(),
    file: (name, blob) => downloadLink(name, blob).click(),
    copy,
  }, canvasSize);
}

function closeOutput() {
  command?.stop();
  command = commandLine = undefined;
  element('output').hidden = true;
  element('text').replaceChildren();
  for (const link of element('results').children) URL.revokeObjectURL(link.href);
  element('results').replaceChildren();
}

function openOutput(line) {
  closeOutput();
  commandLine = line;
  element('ran').textContent = line;
  element('close').textContent = 'Stop';
  element('output').hidden = false;
  return {
    print: (text) => element('text').append(text),
    file: (name, blob) => element('results').append(downloadLink(name, blob)),
    finish() {
      command?.stop();
      element('close').textContent = 'Close';
    },
  };
}

function run(line) {
  field.value = line;
  let words;
  try {
    words = splitWords(line);
  } catch (error) {
    const output = openOutput(line);
    output.print(`tilewright: error: ${error.message}\n`);
    return output.finish();
  }
  if (words[0] === 'view' && !words.includes('--help')) {
    closeOutput();
    view(line, words);
  } else {
    command = new Run(words, openOutput(line));
  }
}

function open(files) {
  if (!files.length) return;
  for (const [path, file] of files) userFiles.set(path, file);
  const path = mainPath(files);
  if (viewer) {
    send('files', files);
    send('drop', path);
    canvas.focus();
  } else if (splitWords(viewLine).includes(path)) {
    run(viewLine); // The link named this file.
  } else {
    view('tilewright view', ['view', path]);
  }
}

function follow() {
  run(commandOf(location.hash));
  if (commandLine && !viewer) say('');
}

await isolate();
listenToMouse(canvas, send);
listenToKeys(canvas, send);
listenToTouch(canvas, send, () => layout);
new ResizeObserver(() => send('resize', ...canvasSize())).observe(canvas);
addEventListener('hashchange', follow);
addEventListener('dragover', (event) => event.preventDefault());
addEventListener('drop', async (event) => {
  event.preventDefault();
  open(await droppedFiles(event.dataTransfer));
});
element('files').onchange = ({ target }) => {
  open([...target.files].map((file) => [file.name, file]));
  target.value = '';
};
element('form').onsubmit = (event) => {
  event.preventDefault();
  history.pushState(null, '', fragmentOf(field.value));
  follow();
};
element('close').onclick = () => {
  closeOutput();
  if (!viewer) run('tilewright view');
  updateAddress();
};
element('link').onclick = async ({ target }) => {
  updateAddress();
  if (await copy(location.href)) target.textContent = 'Copied';
  setTimeout(() => (target.textContent = 'Link'), 1500);
};
follow();
