"use strict";
// Reads the proof of a record or of a task, by itself or inside a report. Nothing is trusted yet.

/**
 * @typedef {object} TrailRecord
 * @property {string} id
 * @property {string} type
 * @property {string} task_id
 * @property {string} agent_id
 * @property {string} [session_id]
 * @property {string | null} content
 * @property {string} timestamp
 * @property {string} prev_hash
 * @property {string} hash
 *
 * @typedef {{ index: bigint, path: Bytes[], record: TrailRecord }} Entry
 * @typedef {{ origin: string, size: bigint, root: Bytes, note: Note }} Checkpoint
 * @typedef {{ root: Bytes, task: string, count: bigint, note: Note }} Statement
 * @typedef {{ entries: Entry[], checkpoint: Checkpoint, statement?: Statement }} Proof
 */

const MAX_PROOF_BYTES = 64 * MIB;
const MAX_FILE_BYTES = 88 * MIB;
const MAX_PATH = 63;
const RECORD_PROOF_HEADER = "c2sp.org/tlog-proof@v1";
const TYPES = ["plan", "analysis", "decision", "reflection"];
const REQUIRED_FIELDS = ["id", "type", "task_id", "agent_id", "timestamp", "prev_hash", "hash"];

/**
 * @param {string} saved
 * @returns {Proof}
 */
function readProof(saved) {
  const text = withoutLead(saved);
  if (text.startsWith("{")) return readTaskProof(text);
  if (text.startsWith(RECORD_PROOF_HEADER)) return readRecordProof(text);
  throw new Refusal("other", "it is neither a report nor the proof of a record or a task");
}

/**
 * Returns the proof that a report holds. The report is searched as text, and never parsed or run.
 *
 * @param {string} report
 */
function proofInReport(report) {
  const start = /(?:^|[\r\n])<script type="text\/plain" id="proof">[\r\n]/.exec(report);
  if (!start) throw new Refusal("other", "it is a web page, but no whole report");
  const from = start.index + start[0].length;
  const end = report.indexOf("<", from);
  if (end < 0 || !report.startsWith("/script>", end + 1)) throw new Refusal("cut", "the report stops before its end");
  return proofInBlock(report.slice(from, end));
}

/** @param {string} block Lines of base64. */
function proofInBlock(block) {
  const encoded = block.replace(/[\r\n]/g, "");
  // A browser shows what it has of a page, and the proof is the page's last part.
  if (encoded.length % 4 !== 0 && /^[\w+/=]*$/.test(encoded)) throw new Refusal("cut", "the report stops before its end");
  const bytes = readBase64(encoded, "the report's proof");
  if (bytes.length === 0) throw new Refusal("other", "it is a blank page, which holds no proof");
  wellFormed(bytes.length <= MAX_PROOF_BYTES, "the proof is over the limit of 64 MiB");
  return readUtf8(bytes, "the report's proof");
}

/**
 * @param {string} text
 * @returns {Proof}
 */
function readRecordProof(text) {
  const whole = `${stripEnd(text).replaceAll("\r\n", "\n")}\n`;
  const split = whole.indexOf("\n\n");
  if (split < 0) throw new Refusal("cut", "the proof stops before its checkpoint");
  const [header, extra, index, ...hashes] = whole.slice(0, split).split("\n", MAX_PATH + 4);
  wellFormed(header === RECORD_PROOF_HEADER, "line 1 has more than a proof's header");
  wellFormed(extra?.startsWith("extra "), "line 2 does not hold the record");
  wellFormed(index?.startsWith("index "), "line 3 does not hold the record's position");
  wellFormed(hashes.length <= MAX_PATH, "the path has more than 63 hashes");
  const json = readUtf8(readBase64(extra.slice("extra ".length), "the record"), "the record");
  const record = readRecord(parseJson(json, "the record"), "the record");
  wellFormed(record.content !== null, "the record has no content");
  const entry = {
    index: readDecimal(index.slice("index ".length), "the record's position"),
    path: hashes.map((hash) => readHash(hash, "a hash of the path")),
    record,
  };
  return { entries: [entry], checkpoint: readCheckpoint(whole.slice(split + 2)) };
}

/**
 * @param {string} text
 * @returns {Proof}
 */
function readTaskProof(text) {
  const proof = parseJson(text, "the proof");
  if (!isObject(proof) || !("checkpoint" in proof || "statement" in proof)) {
    throw new Refusal("other", "it is JSON, but not the proof of a task");
  }
  const { checkpoint, records, statement } = withKeys(proof, "checkpoint,records,statement", "the proof");
  wellFormed(Array.isArray(records), "the proof has no list of records");
  const entries = records.map((given, i) => {
    const what = `record ${i + 1}`;
    const { index, path, record } = withKeys(given, "index,path,record", what);
    wellFormed(Array.isArray(path), `${what} has no path`);
    return {
      index: readDecimal(typeof index === "number" ? String(index) : "", `the position of ${what}`),
      path: path.map((hash) => readHash(hash, `a hash in the path of ${what}`)),
      record: readRecord(record, what),
    };
  });
  return { entries, checkpoint: readCheckpoint(checkpoint), statement: readStatement(statement) };
}

/**
 * @param {unknown} value
 * @param {string} keys In order, with commas.
 * @param {string} what
 */
function withKeys(value, keys, what) {
  wellFormed(
    isObject(value) && JSON.stringify(Object.keys(value).sort()) === JSON.stringify(keys.split(",")),
    `${what} has a part too many or too few`,
  );
  return value;
}

/**
 * @param {unknown} value
 * @param {string} what
 */
function readRecord(value, what) {
  wellFormed(isObject(value) && "content" in value, `${what} is not a whole record`);
  for (const [field, text] of Object.entries(value)) {
    const mayBeNull = field === "content" || field === "session_id";
    wellFormed(mayBeNull || REQUIRED_FIELDS.includes(field), `${what} has an unknown field`);
    if (mayBeNull && text === null) continue;
    wellFormed(typeof text === "string" && text.isWellFormed(), `the ${field} of ${what} is not text`);
    const limit = field === "content" ? 16 * MIB : 1024;
    wellFormed(3 * text.length <= limit || utf8(text).length <= limit, `the ${field} of ${what} is too long`);
  }
  for (const field of REQUIRED_FIELDS) wellFormed(field in value, `${what} has no ${field}`);
  wellFormed(TYPES.includes(String(value.type)), `${what} has an unknown type`);
  return /** @type {TrailRecord} */ ({ ...value, session_id: value.session_id ?? undefined });
}

/**
 * @param {unknown} whole
 * @returns {Checkpoint}
 */
function readCheckpoint(whole) {
  const note = readNote(whole, "the checkpoint");
  const [origin, size, root] = note.lines;
  wellFormed(root !== undefined && !note.lines.includes(""), "the checkpoint lacks a line, or has a blank one");
  wellFormed(origin === stripStart(stripEnd(origin)), "the trail's name has spaces around it");
  return {
    origin,
    size: readDecimal(size, "the checkpoint's size"),
    root: readHash(root, "the checkpoint's root hash"),
    note,
  };
}

/**
 * Reads the signer's word on how many records the task has.
 *
 * @param {unknown} whole
 * @returns {Statement}
 */
function readStatement(whole) {
  const note = readNote(whole, "the statement");
  const [header, root, quoted, count] = note.lines;
  wellFormed(note.lines.length === 4 && header === "decision-trail task v1", "the statement is not that of a task");
  const task = parseJson(quoted, "the statement's task");
  wellFormed(
    typeof task === "string" && task.isWellFormed() && canonical(task) === quoted,
    "the statement's task is not a canonical JSON string",
  );
  return {
    root: readHash(root, "the statement's root hash"),
    task,
    count: readDecimal(count, "the statement's count"),
    note,
  };
}
