import { type Fields, isObject, textOf } from "../json-values.js";
import { nthId } from "./ids.js";
import { checkChosen, chooseByName, chooseForFile } from "./choose.js";
import { called, IDS, LIKELY_TITLES, mayBeProse, plain, TEXTS } from "./names.js";
import type { FieldChoice, RawRecord, RecordOptions, SourceRecord } from "./types.js";

/** How records with one list of fields are read. */
interface Plan extends FieldChoice {
  fields: string[];
  /** The id was only guessed, so that repeats must be told apart. */
  mayRepeat: boolean;
  /** Fields that stand in for the text where that is empty. */
  spare: string[];
  metadata: string[];
}

const KEPT_PLANS = 1000;

/** Turns the raw records of one file into documents. They need not all have the same fields. */
export class RecordMapper {
  private choice: FieldChoice;
  /** Fields seen beside a text, which are therefore not one themselves. */
  private readonly companions: Set<string>;
  private readonly plans = new Map<string, Plan>();
  private lastPlan: Plan | undefined;
  private readonly idCounts = new Map<string, number>();

  constructor(
    sample: readonly Fields[],
    name: string,
    private readonly options: RecordOptions,
    /** In a table an empty cell is no value, while in JSON "" is one. */
    private readonly isTable: boolean,
    /** The fields of a known format, which are not guessed. */
    private readonly usual?: FieldChoice,
  ) {
    const fields = [...new Set(sample.flatMap(Object.keys))];
    if (usual) checkChosen(fields, options, name);
    this.choice = usual ? chooseByName(fields, options, usual) : chooseForFile(fields, sample, options, name);
    const { text } = this.choice;
    const withText = sample.filter(
      (record) => text.length === 0 || text.some((field) => Object.hasOwn(record, field)),
    );
    this.companions = new Set(withText.flatMap(Object.keys));
    options.onFields?.(this.choice);
  }

  map({ fields, line }: RawRecord): SourceRecord {
    const plan = this.planFor(fields);
    let text = joined(fields, plan.text);
    let others = plan.metadata;
    if (plan.spare.length > 0 && text.trim() === "") {
      const spare = plan.spare.filter((field) => textOf(fields[field]) !== "");
      text = joined(fields, spare);
      others = others.filter((field) => !spare.includes(field));
      this.report(spare);
    }
    const title = plan.title === undefined ? "" : textOf(fields[plan.title]).trim();
    const id = this.idOf(fields, plan);
    const metadata = this.pick(fields, others);
    const guessedId = plan.mayRepeat ? id : undefined;
    return {
      id: guessedId === undefined ? id : this.numbered(guessedId),
      guessedId,
      isReference: plan.mayRepeat && this.usual !== undefined,
      title,
      text,
      typed: [title, text],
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
    if (this.plans.size < KEPT_PLANS) this.plans.set(key, plan);
    return (this.lastPlan = plan);
  }

  private makePlan(fields: string[], record: Fields): Plan {
    const { id, title, text: byName } = chooseByName(fields, this.options, this.usual);
    const free = fields.filter((field) => field !== id && field !== title);
    const isGuessing = !this.options.text?.length && !this.usual;
    const text = byName.length > 0 || !isGuessing ? byName : this.unnamedText(free, record);
    const rest = free.filter((field) => !text.includes(field));
    const mayRepeat = id !== undefined && this.options.id === undefined && !IDS.includes(plain(id));
    const isLikelyTitle = title !== undefined && LIKELY_TITLES.includes(plain(title));
    const kept = new Set([...rest, mayRepeat && id, isLikelyTitle && title]);
    this.report(text);
    const spare = isGuessing ? called(rest, TEXTS) : [];
    return { fields, id, title, text, mayRepeat, spare, metadata: fields.filter((field) => kept.has(field)) };
  }

  /** The file's text fields or, in a record that lacks them, the text fields it has instead. */
  private unnamedText(free: string[], record: Fields): string[] {
    const usual = free.filter((field) => this.choice.text.includes(field));
    if (usual.length > 0) return usual;
    return free.filter(
      (field) => !this.companions.has(field) && mayBeProse(field) && /\p{L}/u.test(textOf(record[field])),
    );
  }

  private report(text: readonly string[]): void {
    const added = text.filter((field) => !this.choice.text.includes(field));
    if (added.length === 0) return;
    this.choice = { ...this.choice, text: [...this.choice.text, ...added] };
    this.options.onFields?.(this.choice);
  }

  private idOf(fields: Fields, plan: Plan): string | undefined {
    const typed = plan.id === undefined ? "" : textOf(fields[plan.id]);
    if (typed.trim() === "") return undefined;
    // A cell is a slice of the chunk it came from, which a kept id would keep in memory too.
    return this.isTable ? Buffer.from(typed.trim()).toString() : typed;
  }

  private numbered(guessedId: string): string {
    const count = (this.idCounts.get(guessedId) ?? 0) + 1;
    this.idCounts.set(guessedId, count);
    return nthId(guessedId, "#", count);
  }

  private pick(fields: Fields, names: readonly string[]): Fields {
    if (names.length === 0) return {};
    const entries = names.map((name): [string, unknown] => [name, fields[name]]);
    if (this.isTable) return Object.fromEntries(entries.filter(([, cell]) => cell !== ""));
    const nested = entries.find(([name, value]) => name === "metadata" && isObject(value));
    const own = Object.fromEntries(entries.filter((entry) => entry !== nested));
    return nested ? { ...own, ...(nested[1] as Fields) } : own;
  }
}

function joined(fields: Fields, names: readonly string[]): string {
  if (names.length === 1) return textOf(fields[names[0]]);
  return names
    .map((name) => textOf(fields[name]))
    .filter(Boolean)
    .join("\n\n");
}
