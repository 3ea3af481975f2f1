"use strict";
// A policy: which witnesses count, and how many must have cosigned (C2SP tlog-policy).

/**
 * A witness or a group. It gives the time when it was complete, from each witness's time.
 *
 * @typedef {(times: Map<string, bigint>) => bigint | undefined} Quorum
 */

const MAX_WITNESSES = 90;
const MAX_ENTRIES = 1000;

class Policy {
  /** @type {NoteKey[]} */
  logs = [];
  /** @type {Map<string, NoteKey>} */
  witnesses = new Map();
  /** @type {string | undefined} */
  quorumLabel;
  /** @type {Map<string, Quorum>} */
  #labels = new Map();
  #members = new Set();
  #rawKeys = new Set();

  /** Nothing if the policy asks for no witness. */
  get quorum() {
    return this.#labels.get(this.quorumLabel ?? "none");
  }

  /**
   * Takes the next line. An address is skipped, since the page asks no one.
   *
   * @param {string[]} fields
   */
  async add([word, ...fields]) {
    wellFormed(this.logs.length + this.#labels.size < MAX_ENTRIES, "the policy has more than 1,000 entries");
    if (word === "log") {
      wellFormed(fields.length === 1 || fields.length === 2, "a log line has a key and perhaps an address");
      this.logs.push(await this.#newKey(fields[0], TRAIL_KEY));
    } else if (word === "witness") {
      wellFormed(fields.length === 2 || fields.length === 3, "a witness line has a label, a key and perhaps an address");
      wellFormed(this.witnesses.size < MAX_WITNESSES, "the policy has more than 90 witnesses");
      this.#define(fields[0], (times) => times.get(fields[0]));
      this.witnesses.set(fields[0], await this.#newKey(fields[1], WITNESS_KEY));
    } else if (word === "group") {
      this.#group(fields);
    } else {
      wellFormed(word === "quorum", "it is neither a key nor a line of a policy");
      wellFormed(fields.length === 1 && this.quorumLabel === undefined, "a policy has one quorum line, with one label");
      if (fields[0] !== "none") this.#defined(fields[0]);
      this.quorumLabel = fields[0];
    }
  }

  /** @param {string[]} fields */
  #group([label, threshold, ...names]) {
    wellFormed(names.length > 0, "a group line has a label, a threshold and members");
    const members = names.map((name) => {
      wellFormed(!this.#members.has(name), `“${name}” is a member twice, so it could count twice`);
      this.#members.add(name);
      return this.#defined(name);
    });
    const number = /^[0-9]{1,4}$/.test(threshold) ? Number(threshold) : 0;
    const needed = threshold === "any" ? 1 : threshold === "all" ? members.length : number;
    wellFormed(needed >= 1 && needed <= members.length, `the threshold must be any, all, or from 1 to ${members.length}`);
    // Complete with its k-th earliest member, so that no one clock decides.
    this.#define(label, (times) =>
      members
        .flatMap((member) => member(times) ?? [])
        .sort((a, b) => Number(a - b))
        .at(needed - 1),
    );
  }

  /**
   * @param {string} label
   * @param {Quorum} meaning
   */
  #define(label, meaning) {
    wellFormed(label !== "none" && !this.#labels.has(label), `the label “${label}” is taken`);
    this.#labels.set(label, meaning);
  }

  /** @param {string} label */
  #defined(label) {
    const meaning = this.#labels.get(label);
    wellFormed(meaning, `“${label}” is not defined on an earlier line`);
    return meaning;
  }

  /**
   * @param {string} text
   * @param {number} type
   */
  async #newKey(text, type) {
    const key = await readKey(text, type);
    wellFormed(!this.#rawKeys.has(key.raw), "this key stands in the policy already");
    this.#rawKeys.add(key.raw);
    return key;
  }
}
