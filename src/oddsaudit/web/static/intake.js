// From chosen or dropped files and folders to uploads: { path, content }. Python reads what is in them.

const MEGABYTE = 1e6;

export const chosen = (input) => [...input.files].map((file) => ({ path: file.webkitRelativePath || file.name, file }));

export const typed = (name, text) => [{ path: name, file: new Blob([text]) }];

export const hasFiles = ({ dataTransfer }) => dataTransfer.types.includes("Files");

export async function dropped({ items }) {
  const files = [...items].filter((item) => item.kind === "file");
  const found = files.map((item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    return entry?.isDirectory ? walk(entry) : { path: file.name, file };
  });
  return (await Promise.all(found)).flat();
}

async function walk(entry) {
  if (entry.isFile) return [{ path: entry.fullPath.slice(1), file: await new Promise(entry.file.bind(entry)) }];
  const reader = entry.createReader();
  const found = [];
  for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length; ) {
    for (const child of batch) found.push(...(await walk(child)));
  }
  return found;
}

/** Read the files now: a browser refuses one that has changed since it was chosen. */
export async function toUploads(files, { suffixes, megabytes }, taken = []) {
  const isTable = ({ path }) => !path.includes("/") || suffixes.some((end) => path.toLowerCase().endsWith(end));
  const tables = files.filter(isTable);
  if (!tables.length) throw new Error("There is no table there. Choose Excel or CSV files, or a folder that holds some.");
  if (tables.reduce((bytes, { file }) => bytes + file.size, 0) > megabytes * MEGABYTE) {
    throw new Error(`A browser can take up to ${megabytes} MB. For more, use the oddsaudit command.`);
  }
  const paths = new Set(taken.map(({ path }) => path));
  const read = async ({ path, file }) => ({ path: unique(path, paths), content: await file.arrayBuffer() });
  return Promise.all(tables.map(read));
}

/** Seasons often share a name, such as E0.csv. */
function unique(path, paths) {
  let free = path;
  for (let copy = 2; paths.has(free); copy++) free = path.replace(/(\.[^./]*)?$/, ` (${copy})$1`);
  paths.add(free);
  return free;
}
