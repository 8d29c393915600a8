/** Where a template has code. Each group is one kind of place, and `path` is a script that it loads. */
const CODE = new RegExp(
  [
    // A server fills in a comment too, so one ends where an expression starts.
    String.raw`<!--[\s\S]*?(?:-->|(?=\{[{%]|<%)|$(?![\s\S]))|\{#\s[\s\S]{0,2000}?#\}|<style\b[\s\S]*?(?:<\/style|$(?![\s\S]))`,
    // Markdown's fenced examples, in MDX.
    '^```[\\s\\S]*?(?:^```|$(?![\\s\\S]))',
    String.raw`<script\b[^<>]{0,300}?\bsrc=["'](?<path>[^"'<>]+)`,
    String.raw`<script\b[^<>]{0,300}>([\s\S]*?)(?:<\/script|$(?![\s\S]))`,
    String.raw`^(?<![\s\S])---\r?\n([\s\S]*?)^---`,
    String.raw`^((?:import|export)\s.*)`,
    String.raw`<\?(?:php|=)([\s\S]*?)(?:\?>|$(?![\s\S]))`,
    // Blade's blocks and directives.
    String.raw`@php\s([\s\S]{0,5000}?)@endphp|(?<!\w)@\w+ ?\((?=.{0,300}?(?:\$|::))(.{0,500})\)`,
    String.raw`<%([\s\S]*?)(?:%>|$(?![\s\S]))`,
    // An attribute that binds or handles something.
    String.raw`(?<=\s)(?:[:@#*]|v-|ng-|x-|th:|hx-on|on[a-zA-Z:]|[([])[\w.:()[\]-]{0,60}=(?:"([^"]{0,5000})"|'([^']{0,5000})')`,
    String.raw`@(?:if|else if|for|switch|case|let|defer)\b([^{\r\n]*)`,
    String.raw`<([A-Z][\w.]*)`,
    String.raw`(?:use|transition|in|out|animate):([\w$.]+)`,
    // Braces with two more levels inside them, which covers `{{ }}` and `{% %}`.
    String.raw`\{((?:[^{}<]|<(?![a-z/])|\{(?:[^{}]|\{[^{}]{0,1000}\}){0,2000}\}){1,2000})`,
  ].join('|'),
  'dgm',
);

/** The stretches of a template that are code, in any of the common template languages. */
export function codeInMarkup(text: string): [start: number, end: number, isPath: boolean][] {
  return [...text.matchAll(CODE)].flatMap(({ indices, groups }) => {
    const place = indices?.slice(1).find((each) => each !== undefined);
    return place ? [[...place, groups?.path !== undefined]] : [];
  });
}
