/**
 * Splits a list of the names that exports give to a field. Each list in this file is in order of preference,
 * and is normalised as by `normaliseFieldName`.
 */
const names = (list: string): readonly string[] => list.split(" ");

/** The names of id fields whose values must be unique in a file. */
export const IDS = names("_id id");

/** The names of fields that usually identify a record, but may have blanks and repeats. */
export const LIKELY_IDS = names(
  "docid documentid docno recordid paperid articleid responseid uuid uid identifier pmid eid utuniquewosid ut key doi",
);

export const TITLES = names("title articletitle documenttitle ti headline titel titre titulo titolo");

/** The names of fields that serve as the title if no field of `TITLES` exists. They also stay in the metadata. */
export const LIKELY_TITLES = names("subject heading name");

export const TEXTS = names(
  "text body content contents abstract abstractnote abstracttext ab fulltext bodytext pagecontent reviewtext texte texto testo inhalt",
);

/** The names of fields that serve as the text only if no field of `TEXTS` exists. */
export const LIKELY_TEXTS = names(
  "description summary passage paragraph document article message post review comment comments question answer response feedback note notes resume resumen resumo zusammenfassung beschreibung",
);

/**
 * Matches the normalised name of a field that may have many words without being prose, such as `authors` or
 * `journaltitle`.
 */
const NOT_PROSE =
  /^(first|book|group)?(authors?|editors?|affiliations?|citation|journal|source|publi|venue|conference|keywords|tags|address|url|date|metadata)/;

/** Normalises a field name by removing case, accents, spaces and punctuation. Only `_id` keeps its underscore. */
export function normaliseFieldName(field: string): string {
  const lower = field.trim().toLowerCase();
  return lower === "_id" ? lower : lower.normalize("NFD").replace(/[^\p{L}\p{N}]/gu, "");
}

/** Returns the fields whose normalised names are in `wanted`, in the order of `wanted`. */
export function fieldsNamed(fields: readonly string[], wanted: readonly string[]): string[] {
  const normalised = fields.map(normaliseFieldName);
  return wanted.flatMap((name) => fields.filter((_, at) => normalised[at] === name));
}

export function mayBeProse(field: string): boolean {
  return !NOT_PROSE.test(normaliseFieldName(field)) && !LIKELY_IDS.includes(normaliseFieldName(field));
}

/** Returns true if any field has a name that is known to mean an id, a title or a text. */
export function hasKnownName(fields: readonly string[]): boolean {
  return fieldsNamed(fields, [...IDS, ...LIKELY_IDS, ...TITLES, ...TEXTS, ...LIKELY_TEXTS]).length > 0;
}
