// A household's notes, and questions about them. A language model wrote both, and the judgements are model-labelled.

/** Each note's id, title and text. */
const ROWS = `
checkup | Annual checkup | The doctor wants a blood test before the next visit in March. Do not eat for twelve hours beforehand. She also asked about my sleep.
dentist | Dentist | The filling in the lower left tooth is loose. Avoid chewing nuts on that side. The surgery is closed on Fridays.
pills | Tablets | Take one 500mg tablet with breakfast and one at night. The pharmacy needs three days to refill the prescription.
back | Sore back | Stretching each morning helps the ache in my lower back. Lifting boxes makes it worse, so bend the knees.
flu | When the children are ill | Keep them home if the fever is over 38. Phone the school before nine, and give plenty of water.
car | Car service | The garage changed the oil and the brake pads. The front tyres are worn and should be replaced before winter.
bike | Bicycle | Oil the chain every month. The spare inner tube and the pump are in the shed, on the top shelf.
train | Getting to the office | The 7:42 train is quicker than the bus, and a monthly ticket is cheaper than paying each day. It is often late on Mondays.
flight | Lisbon | Our plane leaves at six in the morning, so book a taxi for four. One suitcase each, up to 20 kilos. The hotel is near the harbour.
passport | Passports | Mine expires in August. A new one takes six weeks and needs two photographs. They are kept in the blue folder.
holiday | Days off | I have 25 days of holiday a year, and five can be carried over. Ask the manager two weeks ahead.
salary | Pay | My salary comes on the 25th. The rise of three percent starts in April, and the bonus is paid in December.
tax | Tax return | The deadline is 31 January. Gather the receipts for the home office and the statement of interest from the bank.
mortgage | Mortgage | The fixed rate ends in June. We still owe 125,000, and may repay a tenth each year without a penalty.
insurance | Home insurance | The policy covers fire, theft and flood. It does not cover the bicycle outside the house. The excess is 250.
card | Lost card | If the bank card is lost or stolen, freeze it in the app at once, and then call the number on the statement.
budget | Spending | We spend too much on restaurants. Cooking at home four nights a week would save about 200 a month.
boiler-on | Turning the heating on | Set the dial on the boiler to winter and press the flame button. Bleed the radiators if they stay cold at the top.
boiler-off | Turning the heating off | Set the dial on the boiler to summer and press the flame button. The radiators stay cold, and the water stays hot.
leak | Dripping tap | The kitchen tap drips when the washer is worn. Shut the valve under the sink first. The plumber charges 80 for a visit.
fuse | Power cut | If the lights go out, check the fuse box in the cellar. The torch and the candles are in the drawer by the back door.
rubbish | Bins | Rubbish is collected on Tuesday, and paper and glass every second Thursday. Put the bins out the evening before.
paint | Painting the bedroom | The colour is pale grey, and two tins were enough. Sand the walls first and leave a day between the coats.
sofa | New sofa | The sofa is 210 wide, so it must come in through the window. Delivery is free, and they take the old one away.
mice | Mice in the attic | We heard scratching above the bedroom. Traps with peanut butter caught two. Block the gap by the chimney.
lawn | Lawn | Cut the grass weekly from April, and never too short in a dry spell. The mower needs its blade sharpened.
tomato | Tomatoes | Sow the seeds indoors in March, and plant them out after the last frost. Water daily and feed once the flowers appear.
dog | Bruno | The dog needs two walks a day and his injection each May. The vet says that he is too heavy, so no more scraps.
cat | Feeding the cat | Half a tin in the morning and dry food at night. The neighbour has a key and will come when we are away.
bread | Bread | Mix 500 g of flour with water, salt and yeast. Let the dough rise overnight, and bake it for 40 minutes in a hot oven.
soup | Lentil soup | Fry an onion and two carrots, add the lentils and the stock, and simmer for half an hour. It freezes well.
wifi | Wifi | The password is on the label under the router. If the internet is slow, unplug the router for a minute.
backup | Backups | The laptop is copied to the external disk each Sunday. The photographs also go to an append-only archive in the cloud.
printer | Printer | When the paper jams, open the rear flap and pull gently. Black ink is cheapest in packs of three.
phone | Phone contract | The contract ends in October. Cancel it a month before, or it renews for a year at a higher price.
school | School term | Term starts on 4 September. The uniform needs name labels, and the teacher wants a reading book brought each day.
piano | Piano lessons | Lessons are on Wednesday at five and cost 20 each. Practise the scales for ten minutes daily before the exam.
swim | Swimming | The pool opens at seven on weekdays. Bring a coin for the locker. The children's class is on Saturday.
gift | Mother's birthday | She turns seventy on 12 May. Gift ideas: a scarf, theatre tickets, or a framed picture of the grandchildren.
wedding | Cousin's wedding | The ceremony is at two in the village church, with dinner afterwards. My suit needs cleaning. Reply by the end of the month.
lawyer | Our wills | The lawyer keeps the signed wills, and we have copies in the blue folder. Review them if we move house.
films | Films to watch | The one about the lighthouse keeper, the comedy that won the prize, and anything with subtitles for practising Spanish.
running | Running plan | Run three times a week, and add a kilometre each fortnight. The race is in September. Buy new shoes after 600 km.
sleep | Sleeping better | No coffee after noon and no screens in bed. Keep the room cool and dark, and get up at the same time each day.`;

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

const cellsOf = (table: string) => Array.from(table.trim().split("\n"), (line) => line.split(" | "));

export const NOTES = cellsOf(ROWS).map(([id, title, text]) => ({ id, title, text }));
export const QUESTIONS = cellsOf(ASKED).map(([text, answer]) => ({ text, answer }));
