// natural publishes types for its root module only.
declare module "natural/lib/natural/stemmers/porter_stemmer.js" {
  const porter: Record<`step${"1a" | "1b" | "1c" | 2 | 3 | 4 | "5a" | "5b"}`, (word: string) => string>;
  export default porter;
}
