/** Recognises the metadata columns that survey platforms add to an export: times, locations, progress and ids. */

/**
 * Regular expressions for each survey platform's column names, in lower case without spaces or punctuation.
 * `marks` matches the names that identify the platform. `others` matches its remaining metadata columns,
 * which count only if a column matches `marks`.
 */
const PLATFORMS: readonly { readonly marks: string; readonly others: string }[] = [
  // Qualtrics, whose columns are recognised by their names, their descriptions or their import ids.
  {
    marks: String.raw`durationinseconds|location(latitude|longitude|accuracy)|distributionchannel|recordeddate|responsetype|externaldatareference|qtotalduration`,
    others: String.raw`startdate|enddate|status|ipaddress|progress|duration|finished|responseid|recordid|responseset|recipient\w+|externalreference|userlanguage|q(recaptcha|relevantid|ballotbox|duplicate|straightlining|unanswered)\w*|\w*(firstclick|lastclick|pagesubmit|clickcount)|fl\d+do\w*|randomid`,
  },
  // SurveyMonkey
  { marks: "collectorid", others: String.raw`respondentid|startdate|enddate|ipaddress|customdata\d*` },
  // LimeSurvey, whose exports use either codes or full text as column names.
  {
    marks: "startlanguage|lastpage",
    others: String.raw`id|responseid|submitdate|datesubmitted|seed|token|startdate|datestarted|datestamp|datelastaction|ipaddr|ipaddress|interviewtime|totaltime|(group|question)time\w*`,
  },
  // Microsoft Forms
  { marks: "completiontime", others: "id|starttime|email|name|lastmodifiedtime|totalpoints|quizfeedback" },
  // SoSci Survey
  {
    marks: "questnnr|timesum",
    others: String.raw`case|serial|ref|mode|started|time\d{3}|mailsent|lastdata|status|finished|qviewer|lastpage|maxpage|missing|missrel|timersi|degtime`,
  },
  // REDCap
  { marks: String.raw`redcap\w+`, others: String.raw`recordid|\w+complete|\w+timestamp` },
  // KoboToolbox and ODK
  {
    marks: "submissiontime|submissiondate|validationstatus",
    others: String.raw`start|end|today|deviceid|id|uuid|index|status|submittedby|version|\w*(latitude|longitude|altitude|precision)|attachments\w+|edits|formversion|submitterid`,
  },
  // Alchemer
  {
    marks: "timestarted|legacycomments",
    others: "responseid|datesubmitted|status|contactid|sessionid|ipaddress|longitude|latitude|postal",
  },
];

const MIN_COLUMNS = 3;

/**
 * Returns the indices of the columns that contain a survey platform's metadata. `aliases` lists each column's
 * name, followed by its text in any further header rows, such as a description or an import id.
 */
export function platformColumns(aliases: readonly (readonly string[])[]): Set<number> {
  const keys = aliases.map((names) =>
    names.map((name) =>
      (/ImportId\W+(\w+)/.exec(name)?.[1] ?? name).toLowerCase().replace(/[\s\p{P}]/gu, ""),
    ),
  );
  const matching = (names: string): number[] => {
    const pattern = new RegExp(`^(?:${names})$`);
    return [...keys.keys()].filter((j) => keys[j].some((key) => key.length < 60 && pattern.test(key)));
  };
  return new Set(
    PLATFORMS.flatMap(({ marks, others }) => {
      const own = matching(marks).length > 0 ? matching(`${marks}|${others}`) : [];
      return own.length >= MIN_COLUMNS ? own : [];
    }),
  );
}
