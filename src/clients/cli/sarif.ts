import { thisRelease } from '../../core/host/package.ts';
import type { Checked } from '../shared/check.ts';
import type { Meta } from '../shared/words.ts';

const RULES: Record<string, [title: string, about: string]> = {
  boundaries: ['Forbidden dependency', 'A file depends on one that .context/policies.json forbids it to.'],
  no_new_cycles: ['Import cycle', 'Files load each other at run time, in a cycle that is new or has grown.'],
  no_broken_references: ['Broken file', 'A file has a syntax error, or imports a file that was not found.'],
  no_new_unused: ['Unused code', 'Nothing uses a declaration or a file, or only other unused code does.'],
};

/**
 * A check as SARIF 2.1.0. `prefix` leads from the top of the checkout, where code scanning starts its paths, to the project.
 * GitHub's action adds the fingerprint that it goes by, and warns of any other under that name.
 */
export function sarifOf({ policies, violations }: Checked, { gaps, complete }: Meta, prefix: string): object {
  const rules = policies.map((id) => {
    const [title = id, about = id] = RULES[id] ?? [];
    const help = `${about} Mend it, or accept it with \`lode check --baseline <file> --update-baseline\`.`;
    return { id, shortDescription: { text: title }, fullDescription: { text: about }, help: { text: help } };
  });
  const results = violations.flatMap(({ policy, severity, message, fix, file, line, key }) => {
    if (file === null) return [];
    const uri = (prefix + file).split('/').map(encodeURIComponent).join('/');
    return {
      ruleId: policy,
      ruleIndex: policies.indexOf(policy),
      level: severity,
      // Brackets would make a link, and braces a placeholder.
      message: { text: `${message} ${fix}`.replace(/[[\]\\]/g, '\\$&').replace(/[{}]/g, '$&$&') },
      locations: [{ physicalLocation: { artifactLocation: { uri }, region: { startLine: line ?? 1 } } }],
      partialFingerprints: { 'lodegraphKey/v1': key },
    };
  });
  // Code scanning refuses a result that has no place.
  const placeless = violations.filter(({ file }) => file === null);
  const toolExecutionNotifications = [
    ...placeless.map(({ message, severity }) => ({ level: severity, message: { text: message } })),
    ...(complete ? [] : gaps)
      .filter((gap) => placeless.every(({ message }) => message !== gap.message))
      .map(({ message }) => ({ level: 'warning', message: { text: message } })),
  ];
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'Lodegraph', semanticVersion: thisRelease().version, rules } },
        invocations: [
          { executionSuccessful: placeless.every(({ severity }) => severity !== 'error'), toolExecutionNotifications },
        ],
        results,
      },
    ],
  };
}
