import { type Fields, isObject, textOf } from "../json-values.js";
import { nthId } from "./ids.js";
import { checkChosen, chooseByName, chooseForFile } from "./choose.js";
import { fieldsNamed, IDS, LIKELY_TITLES, mayBeProse, normaliseFieldName, TEXTS } from "./names.js";
import type { FieldChoice, RawRecord, RecordOptions, SourceRecord } from "./types.js";

/** Which fields are the id, title, text and metadata, in records whose keys are exactly `fields`. */
interface Plan extends FieldChoice {
  fields: string[];
  /** True if the id field was guessed and is not in `IDS`. A repeated id then gets a suffix such as `#2`. */
  mayRepeat: boolean;
  /** The other fields with a name in `TEXTS`, which supply the text if the `text` fields are empty. */
  fallbackText: string[];
  metadata: string[];
}

/** The maximum number of `Plan` objects to cache, one for each distinct list of field names. */
const MAX_CACHED_PLANS = 1000;

/**
 * Maps the raw records of one file to an id, a title, a text and metadata. The records need not share their
 * fields.
 */
export class RecordMapper {
  private choice: FieldChoice;
  /**
   * The fields that occur beside a text field in the file's first records. They are not guessed to be the
   * text of a record that lacks one.
   */
  private readonly nonTextFields: Set<string>;
  private readonly plans = new Map<string, Plan>();
  private lastPlan: Plan | undefined;
  private readonly idCounts = new Map<string, number>();

  constructor(
    sample: readonly Fields[],
    name: string,
    private readonly options: RecordOptions,
    /** True if the records are table rows, in which an empty cell is a missing value. In JSON, "" is a value. */
    private readonly isTable: boolean,
    /** The default id, title and text fields of a mailbox or a bibliographic export, which replace guessing. */
    private readonly usual?: FieldChoice,
  ) {
    const fields = [...new Set(sample.flatMap(Object.keys))];
    if (usual) checkChosen(fields, options, name);
    this.choice = usual ? chooseByName(fields, options, usual) : chooseForFile(fields, sample, options, name);
    const { text } = this.choice;
    const withText = sample.filter(
      (record) => text.length === 0 || text.some((field) => Object.hasOwn(record, field)),
    );
    this.nonTextFields = new Set(withText.flatMap(Object.keys));
    options.onFields?.(this.choice);
  }

  map({ fields, line }: RawRecord): SourceRecord {
    const plan = this.planFor(fields);
    let text = joinFields(fields, plan.text);
    let others = plan.metadata;
    if (plan.fallbackText.length > 0 && text.trim() === "") {
      const spare = plan.fallbackText.filter((field) => textOf(fields[field]) !== "");
      text = joinFields(fields, spare);
      others = others.filter((field) => !spare.includes(field));
      this.reportTextFields(spare);
    }
    const title = plan.title === undefined ? "" : textOf(fields[plan.title]).trim();
    const id = this.idOf(fields, plan);
    const metadata = this.metadataOf(fields, others);
    const guessedId = plan.mayRepeat ? id : undefined;
    return {
      id: guessedId === undefined ? id : this.numbered(guessedId),
      guessedId,
      isReference: plan.mayRepeat && this.usual !== undefined,
      title,
      text,
      original: [title, text],
      metadata,
      line,
    };
  }

  private planFor(record: Fields): Plan {
    const fields = Object.keys(record);
    const last = this.lastPlan;
    if (last?.fields.length === fields.length && fields.every((field, at) => field === last.fields[at])) {
      return last;
    }
    const key = JSON.stringify(fields);
    const plan = this.plans.get(key) ?? this.makePlan(fields, record);
    if (this.plans.size < MAX_CACHED_PLANS) this.plans.set(key, plan);
    this.lastPlan = plan;
    return plan;
  }

  private makePlan(fields: string[], record: Fields): Plan {
    const { id, title, text: byName } = chooseByName(fields, this.options, this.usual);
    const unassigned = fields.filter((field) => field !== id && field !== title);
    const isGuessing = !this.options.text?.length && !this.usual;
    const text = byName.length > 0 || !isGuessing ? byName : this.unnamedText(unassigned, record);
    const rest = unassigned.filter((field) => !text.includes(field));
    const mayRepeat =
      id !== undefined && this.options.id === undefined && !IDS.includes(normaliseFieldName(id));
    const isLikelyTitle = title !== undefined && LIKELY_TITLES.includes(normaliseFieldName(title));
    const kept = new Set([...rest, mayRepeat && id, isLikelyTitle && title]);
    this.reportTextFields(text);
    const fallbackText = isGuessing ? fieldsNamed(rest, TEXTS) : [];
    return {
      fields,
      id,
      title,
      text,
      mayRepeat,
      fallbackText,
      metadata: fields.filter((field) => kept.has(field)),
    };
  }

  /**
   * Chooses the text fields of a record that has none with a name such as `text` or `body`. These are the
   * file's text fields or, if the record lacks them, its own fields that may be prose.
   */
  private unnamedText(unassigned: string[], record: Fields): string[] {
    const usual = unassigned.filter((field) => this.choice.text.includes(field));
    if (usual.length > 0) return usual;
    return unassigned.filter(
      (field) => !this.nonTextFields.has(field) && mayBeProse(field) && /\p{L}/u.test(textOf(record[field])),
    );
  }

  /** Adds any new text fields to `choice`, and calls `onFields` if there were some. */
  private reportTextFields(text: readonly string[]): void {
    const added = text.filter((field) => !this.choice.text.includes(field));
    if (added.length === 0) return;
    this.choice = { ...this.choice, text: [...this.choice.text, ...added] };
    this.options.onFields?.(this.choice);
  }

  private idOf(fields: Fields, plan: Plan): string | undefined {
    const typed = plan.id === undefined ? "" : textOf(fields[plan.id]);
    if (typed.trim() === "") return undefined;
    // The id is copied, because a cell is a slice of its input chunk and would keep the whole chunk in
    // memory.
    return this.isTable ? Buffer.from(typed.trim()).toString() : typed;
  }

  private numbered(guessedId: string): string {
    const count = (this.idCounts.get(guessedId) ?? 0) + 1;
    this.idCounts.set(guessedId, count);
    return nthId(guessedId, "#", count);
  }

  /**
   * Returns the named fields as metadata. Empty table cells are dropped, and a JSON `metadata` object is
   * merged in.
   */
  private metadataOf(fields: Fields, names: readonly string[]): Fields {
    if (names.length === 0) return {};
    const entries = names.map((name): [string, unknown] => [name, fields[name]]);
    if (this.isTable) return Object.fromEntries(entries.filter(([, cell]) => cell !== ""));
    const nested = entries.find(([name, value]) => name === "metadata" && isObject(value));
    const own = Object.fromEntries(entries.filter((entry) => entry !== nested));
    return nested ? { ...own, ...(nested[1] as Fields) } : own;
  }
}

function joinFields(fields: Fields, names: readonly string[]): string {
  if (names.length === 1) return textOf(fields[names[0]]);
  return names
    .map((name) => textOf(fields[name]))
    .filter(Boolean)
    .join("\n\n");
}
