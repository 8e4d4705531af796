import type { DecodeOptions } from "../decode.js";
import type { Fields } from "../json-values.js";

/** One record of a data file, with its fields mapped to an id, a title, a text and metadata. */
export interface SourceRecord {
  id: string | undefined;
  /**
   * The id without the `#2` suffix that tells repeats apart. Defined only if the id field was guessed and is
   * not `id` or `_id`, so that its values may repeat.
   */
  guessedId: string | undefined;
  /** True if the id names a paper or a mail message, so that another file may have a record with the same id. */
  isReference: boolean;
  title: string;
  text: string;
  /** The title and the text as they were written, before markup was removed. `derivedId` hashes these. */
  original: readonly [title: string, text: string];
  metadata: Record<string, unknown>;
  /** The line on which the record starts, or its row number in a workbook. */
  line: number;
}

/** The fields of a data file that were used as the id, the title and the text, spelt as in the file. */
export interface FieldChoice {
  /** The name of the id field, or undefined if there is none and ids are derived from the content. */
  id: string | undefined;
  /** The name of the title field, or undefined if there is none. */
  title: string | undefined;
  /** The names of the text fields. The list is empty if the records have only titles. */
  text: string[];
}

export const RECORD_FORMATS = ["jsonl", "json", "csv", "tsv", "text"] as const;

/** Options for reading the records of a data file, such as JSON Lines or a table. */
export interface RecordOptions extends DecodeOptions {
  /**
   * The name of the field that contains each record's id. By default, it is found by a name such as `_id`,
   * `id` or `doi`. A record without an id gets one derived from its content.
   */
  id?: string;
  /**
   * The name of the field that contains each record's title. By default, it is found by a name such as
   * `title` or `headline`.
   */
  title?: string;
  /**
   * The names of the fields that contain each record's text, joined in this order. By default, they are found
   * by names such as `text`, `body` or `abstract`, or else as the one field that contains prose.
   */
  text?: readonly string[];
  /**
   * The format of the records. `text` reads the whole input as one record. By default, a file's extension
   * decides, and the format of standard input is detected from its content.
   */
  format?: (typeof RECORD_FORMATS)[number];
  /** The name of the workbook sheet to read. The default is the first visible sheet that contains a table. */
  sheet?: string;
  /** Called with the chosen fields before the first batch, and again whenever later records add a text field. */
  onFields?: (fields: FieldChoice) => void;
  /** Called with each warning, such as that a workbook has other sheets, or that a row of totals was skipped. */
  onWarning?: (message: string) => void;
}

/** A record as parsed, before its fields have been mapped to an id, a title and a text. */
export interface RawRecord {
  fields: Fields;
  line: number;
}
