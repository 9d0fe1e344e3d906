// Finds what this browser can do, and fetches the module that suits it.

const asked = new URLSearchParams(location.search);

// Reloads the page, once, if a service worker can isolate it. It then never returns.
export async function isolate() {
  if (crossOriginIsolated || top !== self || !navigator.serviceWorker) return;
  try {
    // The mark survives the reload, so a browser that stays unisolated does not loop.
    if (history.state === 'reloaded') return;
    await navigator.serviceWorker.register('isolate.js');
    await navigator.serviceWorker.ready;
  } catch {
    return; // A private window may refuse, and then has one thread.
  }
  history.replaceState('reloaded', '');
  location.reload();
  await new Promise(() => {});
}

export async function fetchBytes(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`the site lacks ${path} (${response.status})`);
  return response.arrayBuffer();
}

async function multiplyAddIsFused() {
  const probe = await fetchBytes('probe.wasm');
  if (!WebAssembly.validate(probe)) return false;
  const { multiplyAdd } = (await WebAssembly.instantiate(probe)).instance.exports;
  // The square is 1 + 2^-11 + 2^-24, and rounding it to a float loses the last term.
  const factor = 1 + 2 ** -12;
  return multiplyAdd(factor, factor, -(1 + 2 ** -11)) === 2 ** -24;
}

async function fetchProgram() {
  const name = asked.get('module') !== 'exact' && (await multiplyAddIsFused()) ? 'fused' : 'exact';
  const site = JSON.parse(new TextDecoder().decode(await fetchBytes('site.json')));
  const [module, ...fonts] = await Promise.all([
    fetchBytes(`${name}.wasm`).then((bytes) => WebAssembly.compile(bytes)),
    ...site.fonts.map(async (path) => [`/${path}`, await fetchBytes(path)]),
  ]);
  return { name, module, fonts, site };
}

let program;
export const loadProgram = () => (program ??= fetchProgram());
