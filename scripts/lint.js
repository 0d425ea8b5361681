// The checks of scripts/lint, which first installs the tools and configures build/lint.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = path.resolve(fileURLToPath(import.meta.url), '../..');
const NOT_OURS = /^(build|\.|node_modules$)/;
const INCLUDE_FOLDERS = ['src', 'include', 'tests', '.'];
// Clang meets GCC's warning flags, and a deprecated call inside GCC 12's own std::stable_sort.
const CLANG_FLAGS = ['-Wno-unknown-warning-option', '-Wno-deprecated-declarations'];
const TIDY = [
  ...['clang-tidy-22', '-p', 'build/lint', '--quiet', '--removed-arg=-fstack-reuse=none'],
  ...CLANG_FLAGS.map((flag) => `--extra-arg=${flag}`),
];
const TIDY_JOBS = 2;
/** Holds one empty file for each passed check, named by the hash of all that the check read. */
const TIDY_CACHE = 'build/lint-cache';

/** @param {string} file */
const read = (file) => fs.readFileSync(file, 'utf8');

/**
 * @param {string} entry a file or a folder
 * @returns {string[]}
 */
function filesUnder(entry) {
  if (!fs.statSync(entry).isDirectory()) return [entry];
  return fs
    .readdirSync(entry)
    .filter((name) => entry !== '.' || !NOT_OURS.test(name))
    .flatMap((name) => filesUnder(path.join(entry, name)));
}

/**
 * @param {string[]} command
 * @returns {Promise<{ ok: boolean, output: string }>}
 */
function run([program, ...args]) {
  return new Promise((resolve) => {
    const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'] });
    let output = '';
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => (output += text));
    }
    child.on('error', (error) => resolve({ ok: false, output: `${error.message}\n` }));
    child.on('close', (status) => resolve({ ok: status === 0, output }));
  });
}

/**
 * Shows the command's output only if it fails.
 * @param {string[]} command
 */
async function passes(command) {
  const { ok, output } = await run(command);
  if (!ok) process.stderr.write(output);
  return ok;
}

/** @param {string} file */
function includesOf(file) {
  return [...read(file).matchAll(/^\s*#\s*include "(.+?)"/gm)].map((match) => match[1]);
}

/**
 * The file and the project's files that it includes, however indirectly.
 * @param {string} source
 */
function withHeaders(source) {
  const files = new Set([source]);
  for (const file of files) {
    for (const name of includesOf(file)) {
      const places = [path.dirname(file), ...INCLUDE_FOLDERS].map((at) => path.resolve(at, name));
      const header = places.find((place) => fs.existsSync(place));
      if (header) files.add(path.relative('.', header));
    }
  }
  return [...files];
}

/**
 * A folder of src may include only itself, the folders before it and the public headers.
 * @param {string[]} files
 */
function checkFolderOrder(files) {
  const order = read('CMakeLists.txt').match(/foreach\(folder\s+([^)]+)\)/)?.[1].split(/\s+/) ?? [];
  const faults = files
    .filter((file) => file.startsWith('src/'))
    .flatMap((file) => {
      const folder = file.split('/')[1];
      if (!order.includes(folder)) return [`${file}: src/${folder} is not in CMakeLists.txt`];
      const allowed = ['matiz', ...order.slice(0, order.indexOf(folder) + 1)];
      return includesOf(file)
        .filter((name) => name.includes('/') && !allowed.includes(name.split('/')[0]))
        .map((name) => `${file}: includes ${name}, which does not come before src/${folder}`);
    });
  for (const fault of faults) console.error(fault);
  return faults.length === 0;
}

/**
 * The units that compile the sources among `files`, and one more for each header that those lack.
 * @param {string[]} files
 * @param {Map<string, string[]>} units what each includes
 */
function unitsCovering(files, units) {
  /** @type {Set<string>} */
  const chosen = new Set();
  const sourcesFirst = [...files].sort((a, b) => Number(b.endsWith('.cpp')) - Number(a.endsWith('.cpp')));
  for (const file of sourcesFirst) {
    const holders = [...units.keys()].filter((unit) => units.get(unit)?.includes(file));
    if (holders.length === 0) console.error(`clang-tidy: skipping ${file}, which this build leaves out`);
    else if (!holders.some((unit) => chosen.has(unit))) chosen.add(holders[0]);
  }
  return chosen;
}

/**
 * The settings of the folder that a unit's sources are in. clang-tidy would look beside the unit.
 * @param {string} unit
 */
function settingsFor(unit) {
  let folder = path.dirname(unit.replace(/^build\/lint\//, ''));
  while (!fs.existsSync(path.join(folder, '.clang-tidy'))) folder = path.dirname(folder);
  return `--config-file=${path.join(folder, '.clang-tidy')}`;
}

/** @param {string[]} files */
async function checkTidy(files) {
  /** @type {{ file: string, command: string }[]} */
  const database = JSON.parse(read('build/lint/compile_commands.json'));
  const commands = new Map(database.map((entry) => [path.relative('.', entry.file), entry.command]));
  const settings = [
    (await run([TIDY[0], '--version'])).output,
    TIDY,
    ['.clang-tidy', ...filesUnder('.').filter((file) => file.endsWith('/.clang-tidy'))].map(read),
  ];

  const ours = [...commands.keys()].filter((unit) => fs.existsSync(unit));
  const units = new Map(ours.map((unit) => [unit, withHeaders(unit)]));
  const queue = [];
  for (const source of unitsCovering(files, units)) {
    const inputs = [settings, source, commands.get(source), units.get(source)?.map(read)];
    const hash = createHash('sha256').update(JSON.stringify(inputs)).digest('hex');
    const receipt = path.join(TIDY_CACHE, hash);
    if (!fs.existsSync(receipt)) queue.push({ source, receipt });
  }

  fs.mkdirSync(TIDY_CACHE, { recursive: true });
  const pending = queue.entries();
  let ok = true;
  const work = async () => {
    for (const [index, { source, receipt }] of pending) {
      console.error(`clang-tidy [${index + 1}/${queue.length}] ${source.replace(/^build.lint.|.CMakeFiles.*/g, '')}`);
      if (await passes([...TIDY, settingsFor(source), source])) fs.writeFileSync(receipt, '');
      else ok = false;
    }
  };
  await Promise.all(Array.from({ length: TIDY_JOBS }, work));
  return ok;
}

/** @param {string[]} names */
async function lint(names) {
  const missing = names.filter((name) => !fs.existsSync(name));
  if (missing.length > 0) {
    console.error(`lint: no such file: ${missing.join(', ')}`);
    return 2;
  }
  const entries = names.map((name) => path.relative(ROOT, fs.realpathSync(name)) || '.');
  process.chdir(ROOT);
  const files = (entries.length > 0 ? entries : ['.']).flatMap(filesUnder);
  const cpp = files.filter((file) => /\.[ch]pp$/.test(file));
  const javaScript = files.filter((file) => /\.[cm]?js$/.test(file));
  const typed = files.filter((file) => /\.[cm]?[jt]s$/.test(file) && !file.startsWith('tests/'));

  /** @type {[string, string[], () => boolean | Promise<boolean>][]} */
  const checks = [
    ['clang-format', cpp, () => passes(['clang-format-19', '--dry-run', '--Werror', ...cpp])],
    ['folder order', cpp, () => checkFolderOrder(cpp)],
    ['ESLint', javaScript, () => passes(['node_modules/.bin/eslint', '--max-warnings=0', ...javaScript])],
    ['tsc', typed, () => passes(['node_modules/.bin/tsc', '--noEmit'])],
    ['clang-tidy', cpp, () => checkTidy(cpp)],
  ];
  const failed = [];
  for (const [name, subjects, check] of checks) {
    if (subjects.length > 0 && !(await check())) failed.push(name);
  }
  console.error(failed.length > 0 ? `lint: failed: ${failed.join(', ')}` : 'lint: passed');
  return failed.length > 0 ? 1 : 0;
}

process.exitCode = await lint(process.argv.slice(2));
