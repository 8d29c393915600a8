export { javaRules as csharpRules } from '../java/rules.ts';
