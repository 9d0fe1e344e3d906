// Files that the user drops or chooses, and those that the program writes.

// Of several files, the one to open is the first of the best kind. A capture has any name.
const KINDS = [/\.(glb|gltf|vrm)$/i, /\.(obj|ply|stl|fbx|dae|3mf)$/i, /\.capture$/i, /\.hdr$/i, /./];

export function mainPath(files) {
  const paths = files.map(([path]) => path).sort((a, b) => a.split('/').length - b.split('/').length);
  const path = KINDS.map((kind) => paths.find((each) => kind.test(each))).find(Boolean);
  return path?.startsWith('-') ? `./${path}` : path;
}

async function readEntry(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))]];
  const reader = entry.createReader(), files = [];
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    for (const child of some) files.push(...(await readEntry(child)));
  }
  return files;
}

// Each with its path, and folders with all that they hold.
export async function droppedFiles(transfer) {
  const items = [...transfer.items].filter((item) => item.kind === 'file');
  const read = (item) => {
    const entry = item.webkitGetAsEntry(), file = item.getAsFile();
    return entry ? readEntry(entry) : [[file.name, file]];
  };
  return (await Promise.all(items.map(read))).flat();
}

// A link that downloads the file, and shows it if it is a picture.
export function downloadLink(name, blob) {
  const link = Object.assign(document.createElement('a'), { download: name, textContent: name });
  link.href = URL.createObjectURL(blob);
  if (/\.(png|gif)$/i.test(name)) link.prepend(Object.assign(new Image(), { src: link.href, alt: '' }));
  return link;
}
