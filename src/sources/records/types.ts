import type { DecodeOptions } from "../decode.js";
import type { Fields } from "../json-values.js";

export interface SourceRecord {
  /** Undefined if the record has none. */
  id: string | undefined;
  /** Set if the id's field was only guessed, so that it may repeat: the id without the number that tells repeats apart. */
  guessedId: string | undefined;
  /** Whether the id names a paper, which the exports of other databases may hold too. */
  isReference: boolean;
  title: string;
  text: string;
  /** The two as they were typed, markup included. */
  typed: readonly [title: string, text: string];
  metadata: Record<string, unknown>;
  /** Where the record starts: a line, or a workbook's row. */
  line: number;
}

/** The fields that were taken, spelled as in the file. */
export interface FieldChoice {
  id: string | undefined;
  title: string | undefined;
  /** Empty if the records have titles only. */
  text: string[];
}

export const RECORD_FORMATS = ["jsonl", "json", "csv", "tsv", "text"] as const;

export interface RecordOptions extends DecodeOptions {
  id?: string;
  title?: string;
  text?: readonly string[];
  /** By default a file's extension decides, and the content of standard input. */
  format?: (typeof RECORD_FORMATS)[number];
  /** A workbook's sheet, by name. */
  sheet?: string;
  /** Called before the first batch, and again with the whole choice if later records add to it. */
  onFields?: (fields: FieldChoice) => void;
  /** Told of a workbook's sheets that are not read. */
  onWarning?: (message: string) => void;
}

/** A record before its fields have been given their roles. */
export interface RawRecord {
  fields: Fields;
  line: number;
}
