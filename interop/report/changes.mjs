// Seeded changes to a proof: by its signer, by a witness's impostor, and by whoever passes it on.
// Some are harmless. Which ones is for the two verifiers to say.
import { Buffer } from "node:buffer";
import { FIRST_COSIGNED, Key, TRAIL, WITNESSES, chained, policy, recordProof, taskProof } from "./signer.mjs";

const ODD = [
  ..."\0\t\n\r\x0b\x1c\x7f \"\\/,:{}[]<+-=.0Aae\x85\xa0\xe9\u2003\u2014\u2028\u202e\ufeff\ufffd\u{1f600}",
  "\r\n",
  "\n\n",
];
const ODD_TEXTS = [
  ...ODD,
  ...["\ud800", "a\udc00", "\udc00\ud800"],
  ...["", "trail:erasures", "trail:recovery", "Plan", "plan", "0".repeat(64), "x".repeat(1024), "\xe9".repeat(513)],
];
const ODD_VALUES = [null, undefined, true, 0, 1, -1, 1.5, 2 ** 53, "1", "", [], {}, ["plan"]];
const FIELDS = ["id", "type", "task_id", "agent_id", "session_id", "content", "timestamp", "prev_hash", "hash"];
const ED25519_ORDER = 2n ** 252n + 27742317777372353535851937790883648493n;

let state = 1;

/** The Park-Miller generator. */
function below(limit) {
  state = (state * 48271) % 2147483647;
  return state % limit;
}

const pick = (choices) => choices[below(choices.length)];

function spliced(text, at, length, put) {
  return text.slice(0, at) + put + text.slice(at + length);
}

function atSome(text, pattern, replace) {
  const matches = [...text.matchAll(pattern)];
  const match = matches.length > 0 && pick(matches);
  return match ? spliced(text, match.index, match[0].length, replace(...match)) : text;
}

const anyText = (text) =>
  pick([
    () => spliced(text, below(text.length + 1), below(2), pick(ODD)),
    () => spliced(text, below(text.length + 1), 1 + below(3), ""),
    () => atSome(text, /^|$/gm, () => pick(ODD)),
    () => atSome(text, /.*\n/g, (line) => pick(["", line + line, `${line}more\n`])),
    () => atSome(text, /\b\d+\b/g, (digits) => pick([`0${digits}`, `+${digits}`, `${Number(digits) + 1}`, "0", "9223372036854775808"])),
    () => atSome(text, /(.)=/g, (_, last) => pick([last, `${String.fromCharCode(last.charCodeAt(0) + 1)}=`])),
    () => text.slice(0, below(text.length + 1)),
  ])();

const asEscape = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
const MEMBER = /"(\w+)":("(?:[^"\\]|\\.)*"|\d+)/g;

/** Changes of JSON text. */
const SPELLINGS = {
  "duplicate key": (json) =>
    atSome(json, MEMBER, (member, key, value) => {
      const twin = `"${pick([key, asEscape(key) + key.slice(1)])}":${pick([value, '"other"', "null"])}`;
      return pick([`${member},${twin}`, `${twin},${member}`]);
    }),
  "unpaired surrogate": (json) =>
    atSome(json, pick([/\ufffd|\?/g, /(?<=":")/g]), () => pick(["\\ud800", "\\udc00", "\\udc00\\ud800"])),
  escape: (json) => atSome(json, /[a-z/\xe9]/g, (letter) => pick([asEscape(letter), `\\${letter}`])),
  spacing: (json) => atSome(json, /[{}[\],:]/g, (mark) => mark + pick([" ", "\r\n\t", "\xa0", "\f", "/**/", ","])),
  number: (json) =>
    atSome(json, /(?<="index":)\d+/g, (n) =>
      pick([`${n}.0`, `${n}e0`, `${n}0E-1`, `${n}.00000000000000000001`, `-${n}`, `${n}.${"0".repeat(pick([20, 2000]))}`, "1e400"]),
    ),
  "special key": (json) => atSome(json, /\{(?=")/g, () => `{"${pick(["__proto__", "constructor", "", "seq"])}":${pick(["null", "{}"])},`),
};

/** Changes of a proof's parts, after it was signed. */
const EDITS = {
  field: ({ records }) => (pick(records).record[pick(FIELDS)] = pick([pick(ODD_TEXTS), pick(ODD_VALUES)])),
  blanked: ({ records }) => (pick(records).record.content = null),
  part: (proof) => {
    const holder = pick([proof, pick(proof.records)]);
    holder[pick([...Object.keys(holder), "more"])] = pick(ODD_VALUES);
  },
  order: ({ records }) => records.splice(below(records.length), below(2), ...pick([[], [pick(records)]])),
  path: ({ records }) => {
    const { path } = pick(records);
    path.splice(below(path.length + 1), below(2), ...pick([[], [pick(path)], [pick(ODD_VALUES)]]));
  },
  note: (proof) => {
    const note = pick(["checkpoint", "statement"]);
    proof[note] = anyText(proof[note]);
  },
  signature: (proof) => {
    const note = pick(["checkpoint", "statement"]);
    proof[note] = withFalseLine(proof[note], TRAIL);
  },
  cosignature: (proof) => (proof.checkpoint = withFalseLine(proof.checkpoint, pick(WITNESSES))),
};

function withFalseLine(note, key) {
  const text = note.slice(0, note.lastIndexOf("\n\n") + 1);
  const line = note.split(/(?<=\n)/).find((next) => next.startsWith(`\u2014 ${key.name} `));
  const signature = Buffer.from(line.split(" ")[2], "base64").subarray(4);
  const impostor = new Key(key.name, key === TRAIL ? 1 : 4, "impostor");
  const made = pick([
    () => key.line(signature.with(below(signature.length), below(256))),
    () => key.line(signature.subarray(0, below(signature.length))),
    () => key.line(signature, Buffer.alloc(1)),
    () => key.line(signature.subarray(0, -32), plusOrder(signature.subarray(-32))),
    () => key.signs(text),
    () => key.cosigns(text, pick([0, 1, FIRST_COSIGNED - 99, FIRST_COSIGNED + 999, 2n ** 40n, 2n ** 62n, 2n ** 63n])),
    () => key.cosigns(`other ${text}`, FIRST_COSIGNED),
    () => impostor.cosigns(text, FIRST_COSIGNED),
    () => Object.assign(impostor, { id: key.id }).cosigns(text, FIRST_COSIGNED),
    () => impostor.signs(text).repeat(pick([96, 97, 100])),
    () => "",
  ])();
  return note.replace(line, () => pick([made, made + line, line + made]));
}

/** The same scalar by another number, which RFC 8032 refuses. */
function plusOrder(scalar) {
  const sum = BigInt(`0x${Buffer.from(scalar).reverse().toString("hex")}`) + ED25519_ORDER;
  return Buffer.from(sum.toString(16).padStart(64, "0"), "hex").reverse();
}

/** Changes of the whole file. */
const SAVINGS = {
  text: anyText,
  editor: (text) => pick(["", "\ufeff"]) + pick(["", ...ODD]) + text.replaceAll("\n", pick(["\n", "\r\n", "\r"])) + pick(["", ...ODD]),
  bytes: (text) => {
    const bytes = Buffer.from(text);
    const at = pick([below(bytes.length), Math.max(0, bytes.indexOf("\ufffd"))]);
    return Buffer.concat([bytes.subarray(0, at), Buffer.from(pick([[0xff], [0xc0, 0xaf], [0xed, 0xa0, 0x80]])), bytes.subarray(at + pick([0, 3]))]);
  },
};

const SIGNED_ODDITIES = ["signed field", "signed task", "signed checkpoint", "signed statement"];

export const KINDS = [SIGNED_ODDITIES, Object.keys(EDITS), Object.keys(SPELLINGS), Object.keys(SAVINGS), "report"].flat();

function signed(kind) {
  const thoughts = Array.from({ length: 1 + below(4) }, (_, i) => ({
    content: `Caf\xe9 \ufffd? ${i}/4 ${pick(ODD)}`,
    ...pick([{}, { session_id: "s1" }]),
  }));
  if (kind === "signed field") pick(thoughts)[pick(FIELDS)] = pick([pick(ODD_TEXTS), pick(ODD_TEXTS), pick(ODD_VALUES)]);
  if (kind === "signed task") {
    const task_id = pick(ODD_TEXTS);
    thoughts.forEach((thought) => Object.assign(thought, { task_id }));
  }
  const proof = taskProof(chained(thoughts), {
    checkpointText: kind === "signed checkpoint" ? anyText : String,
    statementText: kind === "signed statement" ? anyText : String,
  });
  if (kind === "signed task" && below(2)) EDITS.blanked(proof);
  return proof;
}

/** Returns the next change of a kind: a file's bytes, and the reader's key or policy. */
export function changed(kind, blankPage) {
  const proof = signed(kind);
  const entry = pick(proof.records);
  EDITS[kind]?.(proof);
  const respell = SPELLINGS[kind] ?? String;
  let text = below(3) ? `${respell(JSON.stringify(proof))}\n` : recordProof(proof.checkpoint, entry, respell(JSON.stringify(entry.record) ?? ""));
  if (kind === "report") {
    const end = blankPage.lastIndexOf("<script");
    const lines = Buffer.from(text).toString("base64").replace(/.{1,960}/g, "$&\n");
    const block = blankPage.slice(end).replace("\n", `\n${lines}`);
    text = blankPage.slice(0, end) + pick([anyText, SAVINGS.editor])(block);
  }
  const asksWitnesses = kind === "cosignature" || below(2);
  return {
    kind,
    bytes: Buffer.from((SAVINGS[kind] ?? String)(text)),
    trust: asksWitnesses ? policy(pick(["any", 2, "all"])) : TRAIL.text,
  };
}
