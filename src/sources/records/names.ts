/** What exports call their fields. Each list is in order of preference, and spelled as by `plain`. */
const names = (list: string): readonly string[] => list.split(" ");

/** Ids that a file promises to be unique. */
export const IDS = names("_id id");

/** Fields that usually identify a record, but may have blanks and repeats. */
export const LIKELY_IDS = names(
  "docid documentid docno recordid paperid articleid responseid uuid uid identifier pmid eid utuniquewosid ut key doi",
);

export const TITLES = names("title articletitle documenttitle ti headline titel titre titulo titolo");

/** Fields that serve as a title when there is none, and stay in the metadata. */
export const LIKELY_TITLES = names("subject heading name");

export const TEXTS = names(
  "text body content contents abstract abstractnote abstracttext ab fulltext bodytext pagecontent reviewtext texte texto testo inhalt",
);

/** Fields that are the text only when none of TEXTS is there. */
export const LIKELY_TEXTS = names(
  "description summary passage paragraph document article message post review comment comments question answer response feedback note notes resume resumen resumo zusammenfassung beschreibung",
);

/** Fields that run to many words without being prose. */
const NOT_PROSE =
  /^(first|book|group)?(authors?|editors?|affiliations?|citation|journal|source|publi|venue|conference|keywords|tags|address|url|date|metadata)/;

/** Without case, accents, spaces or punctuation; `_id` alone keeps its underscore. */
export function plain(field: string): string {
  const lower = field.trim().toLowerCase();
  return lower === "_id" ? lower : lower.normalize("NFD").replace(/[^\p{L}\p{N}]/gu, "");
}

/** The fields that have one of these names, the most preferred first. */
export function called(fields: readonly string[], wanted: readonly string[]): string[] {
  const spelled = fields.map(plain);
  return wanted.flatMap((name) => fields.filter((_, at) => spelled[at] === name));
}

export function mayBeProse(field: string): boolean {
  return !NOT_PROSE.test(plain(field)) && !LIKELY_IDS.includes(plain(field));
}

/** Whether any field has a name that marks an id, a title or a text. */
export function hasKnownName(fields: readonly string[]): boolean {
  return called(fields, [...IDS, ...LIKELY_IDS, ...TITLES, ...TEXTS, ...LIKELY_TEXTS]).length > 0;
}
