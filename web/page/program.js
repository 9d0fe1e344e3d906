// One run of the tilewright program, in a worker of its own.
import { fetchBytes, loadProgram } from './browser.js';

// The user's files by their paths. They stay in this page.
export const userFiles = new Map();

// Only these can need the textures that were encoded with the site.
const mayEncode = (words) => words.some((word) => /lesson|astc/i.test(word));

export class Run {
  #worker;
  #stopped = false;

  // `on` has a function for each message of worker.js that matters to the caller.
  constructor(words, on, size) {
    this.#start(words, on, size).catch((error) => {
      if (this.#stopped) return;
      on.print(`tilewright: error: cannot start: ${error.message}\n`, true);
      on.finish(2);
    });
  }

  async #start(words, on, size) {
    const { name, module, fonts, site } = await loadProgram();
    const paths = mayEncode(words) ? site.encoded : [];
    const encoded = await Promise.all(paths.map(async (path) => [`/${path}`, await fetchBytes(path)]));
    if (this.#stopped) return;
    this.#worker = new Worker('worker.js');
    this.#worker.onmessage = ({ data: [kind, ...values] }) => on[kind]?.(...values);
    this.#worker.onerror = (event) => {
      on.print(`tilewright: error: the program stopped: ${event.message ?? 'it did not load'}\n`, true);
      on.finish(2);
    };
    const files = [...fonts, ...encoded, ...userFiles];
    this.send('start', { name, module, files, words, encoder: site.encoder, size: size?.() });
  }

  send(...message) {
    this.#worker?.postMessage(message);
  }

  stop() {
    this.#stopped = true;
    if (!this.#worker) return;
    this.#worker.onmessage = this.#worker.onerror = null;
    this.#worker.terminate();
  }
}
