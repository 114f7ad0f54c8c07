// Makes commands from a template and a form's values. The syntax is described in `pages/mod.rs`.

const WORD = /(?:"[^"]*"|[^\s"])+/g;
const PART = /"[^"]*"|\{([^{}:!]+)(?::(raw|quoted))?(!)?\}/g;

/**
 * @param {string} value
 * @param {string | undefined} how
 */
function written(value, how) {
  const text = value.replace(/\s+/g, " ");
  const bare = how === "raw" || (how !== "quoted" && /^[\p{L}\p{N}'+\-./:]+$/u.test(text));
  // A command cannot quote a double quote, so names are kept with a curly one.
  return bare ? text : `"${text.replaceAll('"', "”")}"`;
}

/**
 * @param {string} template
 * @param {(name: string) => string[]} valuesOf
 * @returns {string[]}
 */
export function fill(template, valuesOf) {
  return template.split("\n").flatMap((line) => {
    let wanted = true;
    const words = (line.match(WORD) ?? []).flatMap((word) => {
      let complete = true;
      const filled = word.replace(PART, (text, name, how, needed) => {
        if (!name) return text;
        const values = valuesOf(name).map((value) => value.trim()).filter(Boolean);
        complete &&= values.length > 0;
        wanted &&= values.length > 0 || !needed;
        return values.map((value) => written(value, how)).join(",");
      });
      return complete ? [filled] : [];
    });
    if (words.at(-1) === "@") words.pop();
    return wanted && words.length > 0 ? [words.join(" ")] : [];
  });
}
