// Runs the program once. Its files are in memory, and those that it writes go to the page.
'use strict';
/* global createTilewright */

const FOLDER = '/files';
const TURN_ON_EVENT = -1, TURN_NEVER = -2; // as in page.h

let program;
let viewing = false; // the viewer has opened, and this thread gives it its turns
let unshown = 0; // pictures that the page has not painted yet
let wanted = false; // a turn is due as soon as it has
let timer;
const early = []; // messages that came before the viewer opened
const known = new Set(); // the paths of files that are not news

const tell = (...message) => postMessage(message);

function stream(isError) {
  let bytes = [];
  const flush = () => {
    if (bytes.length) tell('print', new TextDecoder().decode(Uint8Array.from(bytes)), isError);
    bytes = [];
  };
  return { flush, put: (byte) => bytes.push(byte) && byte === 10 && flush() };
}
const output = stream(false), errors = stream(true);

function writeFiles(files) {
  for (const [name, content] of files) {
    const path = name.startsWith('/') ? name : `${FOLDER}/${name}`;
    const bytes = content instanceof Blob ? new FileReaderSync().readAsArrayBuffer(content) : content;
    program.FS.mkdirTree(path.slice(0, path.lastIndexOf('/')));
    program.FS.writeFile(path, new Uint8Array(bytes), { canOwn: true });
    known.add(path);
  }
}

function sendNewFiles(folder = FOLDER) {
  const { FS } = program;
  for (const name of FS.readdir(folder).filter((entry) => !entry.startsWith('.'))) {
    const path = `${folder}/${name}`;
    if (known.has(path)) continue;
    if (FS.isDir(FS.stat(path).mode)) {
      sendNewFiles(path);
      continue;
    }
    known.add(path);
    tell('file', name, new Blob([FS.readFile(path)]));
    FS.truncate(path, 0); // It stays, so that the viewer's next file gets another name.
  }
}

function schedule(milliseconds = 0) {
  clearTimeout(timer);
  if (viewing) timer = setTimeout(turn, milliseconds);
}

function turn() {
  wanted = unshown > 0;
  if (wanted) return;
  const wait = program._web_turn();
  if (wait === TURN_NEVER) return void (viewing = false);
  sendNewFiles();
  if (wait !== TURN_ON_EVENT) schedule(wait);
  // Input that waits comes first, so that one thread draws only the latest view.
  if (wait !== 0) program._web_draw_without_thread();
}

const page = {
  tell,
  wake: () => schedule(),
  present(bytes, width, height) {
    unshown++;
    postMessage(['present', bytes.buffer, width, height], [bytes.buffer]);
  },
  finish(status) {
    output.flush();
    errors.flush();
    sendNewFiles();
    viewing = status === 0 && program._web_is_viewing();
    tell(viewing ? 'opened' : 'finish', status);
    for (const message of early.splice(0)) take(message);
    schedule();
  },
};

async function start({ name, module, files, words, encoder, size }) {
  importScripts(`${name}.js`);
  program = await createTilewright({
    page,
    mainScriptUrlOrBlob: `${name}.js`,
    instantiateWasm(imports, done) {
      WebAssembly.instantiate(module, imports).then((instance) => done(instance, module), reportError);
    },
    preRun: [({ ENV }) => Object.assign(ENV, { XDG_CACHE_HOME: '/cache', TILEWRIGHT_ENCODER: encoder })],
    stdin: () => null,
    stdout: output.put,
    stderr: errors.put,
  });
  program.FS.mkdirTree(FOLDER);
  program.FS.chdir(FOLDER);
  writeFiles(files);
  if (size) program._web_resize(...size);
  const argv = ['tilewright', ...words].map((word) => program.stringToNewUTF8(word));
  const list = program._malloc(4 * (argv.length + 1));
  [...argv, 0].forEach((word, i) => program.setValue(list + 4 * i, word, '*'));
  program._web_start(argv.length, list);
}

// Any other message names a function of page.h.
function take([kind, ...values]) {
  if (kind === 'start') {
    start(...values).catch(reportError);
  } else if (kind === 'shown') {
    unshown--;
    if (wanted) schedule();
  } else if (!viewing) {
    if (kind === 'resize' || kind === 'files' || kind === 'drop') early.push([kind, ...values]);
  } else if (kind === 'files') {
    writeFiles(...values);
  } else {
    const types = values.map((value) => (typeof value === 'string' ? 'string' : 'number'));
    program.ccall(`web_${kind}`, null, types, values);
    schedule();
  }
}

onmessage = ({ data }) => take(data);
