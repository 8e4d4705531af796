/**
 * Extra stop words by language: function words that the lists of the `natural` package lack, and that would
 * otherwise dominate topics. (Its Chinese list has Simplified characters only.) Contractions need no entry:
 * the analyser reduces "we'll" to "we", and treats a word that ends in "n't" like "not".
 */
export const FUNCTION_WORDS: Readonly<Record<string, string>> = {
  en: `
    across afterwards against almost alone along already although always amid among amongst anybody
    anyhow anyone anything anyway anywhere around away became become becomes becoming beforehand behind
    beside besides beyond despite done down eg either else elsewhere enough especially etc even ever
    every everybody everyone everything everywhere except former formerly furthermore gets getting give
    given gives go goes going gone having hence hereafter hereby herein hers herself however ie indeed
    instead just latter least less let likewise made makes making may maybe meanwhile moreover mostly
    namely nearly neither nevertheless no nobody none nonetheless nor not nothing nowhere off often once
    one ones onto others otherwise per perhaps please put quite rather re really say saying says seem
    seemed seeming seems several shall somebody somehow someone something sometime sometimes somewhat
    somewhere thence thereafter thereby therefore therein thereof thereupon though throughout thus
    together toward towards unless unlike unto upon us versus via viz vs went whatever when whence
    whenever whereas whereby wherein whereupon wherever whether whichever whilst whoever whose will
    within without yes yet yourselves`,
  es: `
    al algo algunos ante antes aquí así aún cada como con contra cual cuando del desde donde dos durante
    ella ellas ellos entre era eran es esa esas ese eso esos esta están estar estas este esto estos está
    estaba fue fueron ha había han hasta hay le les mas me mi mientras mismo mucho muy nada ni nos
    nosotros otra otras otro otros pero poco porque puede pueden qué quien se sea según ser será si sido
    sin sino son su sus también tan tanto te tiene tienen toda todas todo todos tras tu unas uno unos
    usted ya yo`,
  fr: `
    alors après aussi autre autres avant bien ça car celle celles celui ceux chaque chez comme comment
    contre depuis dont donc elles encore entre fait faut lors moins où parce peu peut peuvent plus puis
    quand selon si sous tous tout toute toutes très vers`,
  pt: `
    ainda antes cada era eram está estão estava foi foram há já mais mas muito não onde outra outras
    outro outros pode podem quando são se seja sem ser será sido sobre também tem têm ter tinha toda
    todas todo todos um uma umas uns`,
  ru: `
    а без более будет будем будут бы был была были было быть в вам вас ваш ведь весь во вот все всего всех
    вы где да даже для до его ее ей ему если есть еще же за здесь и из или им их к как какой когда кто ли
    либо лишь меня мне между может можно мой мы на над надо нам нас наш не него нее ней нет ни ним них но ну
    нужно о об однако он она они оно от очень перед по под после потом потому почему поэтому при про с сам
    свой своей своего свои своих себе себя со среди так также такой там те тебе тебя тем теперь то тогда
    того тоже той только том тот тут ты у уже хотя чего чем через что чтобы эта эти этим этих это этого этой
    этом этот эту я является который которая которое которые которого которой котором которую которых`,
  zh: `
    這 這個 這些 這樣 這裡 這種 那個 那些 那麼 一個 一些 一種 我們 你們 他們 她們 它們 什麼
    怎麼 為 為了 因為 與 於 對 對於 關於 從 將 會 來 個 們 並 並且 還 還是 還有 沒 沒有 無
    無法 當 時 時候 後 之後 之前 之間 然後 則 讓 給 卻 該 應 應該 請 您 您的 每個 各個 某個
    任何 這是 或是 此 該項 僅 只有 已經 已经 雖然 儘管 無論 不論 不會 不会 不能 能夠 能够 必須
    必须 需要 可能 進行 进行 透過 經由 根據 作為 由於 其中 其他 以下 下列 同時 之间 之后 中 内
    內 上 下 裡 嗎 呢 著 過 一下 若要 請按 也可以 可以 即可 是否 就會 將會 都會 的是 不是
    一張 兩個 两个`,
  ja: `
    する します しました しま して した され される されます されて されている しない できる
    できます でき ます ません ました です でした ある あり あります いる います ください くだ さい
    なる なり なります なら ならば こと もの ため よう とき ところ これ それ この その これら
    それら という として について により によって における に対して から まで より など また または
    および ただし すべて 場合 次 際 等 上 下 中 内 的 各`,
};
