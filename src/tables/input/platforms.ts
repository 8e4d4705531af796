/** The columns that a survey platform adds to the answers: times, places, progress and its own ids. */

/** Names are compared in lower case, without spaces and punctuation. A `mark` is a name that only this platform uses. */
const PLATFORMS: readonly { readonly marks: string; readonly others: string }[] = [
  // Qualtrics, by its columns' names, their wording and their ids for import.
  {
    marks: String.raw`durationinseconds|location(latitude|longitude|accuracy)|distributionchannel|recordeddate|responsetype|externaldatareference|qtotalduration`,
    others: String.raw`startdate|enddate|status|ipaddress|progress|duration|finished|responseid|recordid|responseset|recipient\w+|externalreference|userlanguage|q(recaptcha|relevantid|ballotbox|duplicate|straightlining|unanswered)\w*|\w*(firstclick|lastclick|pagesubmit|clickcount)|fl\d+do\w*|randomid`,
  },
  // SurveyMonkey
  { marks: "collectorid", others: String.raw`respondentid|startdate|enddate|ipaddress|customdata\d*` },
  // LimeSurvey, by codes and by wording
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

const LEAST_COLUMNS = 3;

/** The positions of a platform's own columns. `aliases` are each column's name, and its wording and id if it has them. */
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
      return own.length >= LEAST_COLUMNS ? own : [];
    }),
  );
}
