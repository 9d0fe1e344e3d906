// Splits a command line as a POSIX shell does, but expands nothing.
export function splitWords(line) {
  const part = /\s+|'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|([^\s'"\\]+)/sy;
  const words = [];
  let open = false;
  while (part.lastIndex < line.length) {
    const match = part.exec(line);
    if (!match) throw new Error('a quote is not closed');
    const text = match[1] ?? match[2]?.replace(/\\(["\\$`])/g, '$1') ?? match[3] ?? match[4];
    if (text !== undefined) words.push((open ? words.pop() : '') + text);
    open = text !== undefined;
  }
  return words[0] === 'tilewright' ? words.slice(1) : words;
}

// A link holds the command after its #, with a plus for each space.
export function fragmentOf(line) {
  const encoded = encodeURIComponent(line.replace(/^\s*tilewright\s+/, ''));
  return `#${encoded.replace(/%(2C|3A|3D|2F)/g, decodeURIComponent).replaceAll('%20', '+')}`;
}

export function commandOf(fragment) {
  const [line] = new URLSearchParams(`=${fragment.slice(1).replaceAll('&', '%26')}`).values();
  return `tilewright ${line || 'view'}`;
}
