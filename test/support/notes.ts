// The sample notes of corpora/notes, and questions about them. A language model wrote both, and the judgements
// are model-labelled.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { root } from "./cli.js";

const FOLDER = join(root, "corpora/notes");

/** Each question, and the note that answers it. */
const ASKED = `
what did the physician say | checkup
can I eat before the blood test | checkup
problem with my teeth | dentist
how often do I take my medicine | pills
back pain | back
sick kids | flu
automobile repair | car
when to replace the tires | car
where is the bike pump | bike
fastest way to work | train
how much luggage can we take | flight
cab to the airport | flight
renew my passport | passport
how much vacation do I get | holiday
when do my wages arrive | salary
when are taxes due | tax
how much is left on the home loan | mortgage
are we insured against burglary | insurance
someone stole my card | card
how can we save money | budget
turn the heating on | boiler-on
turn the heating off | boiler-off
leaking faucet | leak
where is the flashlight | fuse
which day is garbage collection | rubbish
what color is the bedroom | paint
how big is the couch | sofa
rodents in the loft | mice
mowing | lawn
when to plant tomatoes | tomato
puppy vaccination | dog
who feeds the kitten when we travel | cat
how long to bake a loaf | bread
something to cook with lentils | soup
the internet is not working | wifi
where are my photos stored | backup
printer is jammed | printer
terminate the telephone contract | phone
first day of school | school
price of music lessons | piano
what time does the pool open | swim
present for mom | gift
marriage ceremony | wedding
attorney | lawyer
a good movie | films
jogging schedule | running
trouble sleeping | sleep`;

/** No note answers these. */
export const UNANSWERABLE = [
  "best pizza recipe",
  "symptoms of appendicitis",
  "who won the world cup",
  "how do volcanoes form",
  "capital of Australia",
  "how to tune a guitar",
  "learn to play chess",
  "what time is the solar eclipse",
  "good names for a hamster",
  "how to knit a sweater",
  "history of the Roman empire",
  "install a python package",
  "how many moons does Jupiter have",
  "rules of cricket",
  "where to go skiing",
  "how to write a poem",
];

export const NOTES = readdirSync(FOLDER).map((name) => {
  const [heading, text] = readFileSync(join(FOLDER, name), "utf8").trim().split(/\s*\n/);
  return { id: basename(name, ".md"), title: heading.slice("# ".length), text };
});

export const QUESTIONS = ASKED.trim()
  .split("\n")
  .map((line) => line.split(" | "))
  .map(([text, answer]) => ({ text, answer }));
